"""Options that several commands share."""

from typing import Any, NoReturn

import click

from todori_core.board.task import PRIORITY_WORDS, STATUSES, status_named


class TextCommand(click.Command):
    """A command whose arguments are prose, so that "--verbose is ignored" is taken for no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [self._marked_as_text(argument) for argument in args])

    @staticmethod
    def _marked_as_text(argument: str) -> str:
        name = argument.partition("=")[0]
        if name.startswith("-") and len(name.split()) > 1:
            return f" {argument}"
        return argument


class _Priority(click.IntRange):
    """A number, or one of the words that plans take."""

    name = "priority"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(PRIORITY_WORDS.get(str(value).strip().lower(), value), param, ctx)

    def fail(
        self, message: str, param: click.Parameter | None = None, ctx: click.Context | None = None
    ) -> NoReturn:
        super().fail("Give a whole number from 0 to 100, or critical, high, medium or low.", param, ctx)


class _Status(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return status_named(str(choice))


PRIORITY = _Priority(0, 100)
STATUS = _Status(STATUSES, case_sensitive=False)

create_option = click.option("--create", is_flag=True, help="Make the column if there is none of that name.")
owner_option = click.option("--owner", help="Act in this name. Default: ccmanager's, else the git branch.")
force_option = click.option("--force", is_flag=True, help="Also if someone else holds the task.")
