"""The `todori` command: it finds a command's module, and turns errors into messages."""

import gc
import importlib
import os
import sys
from typing import TYPE_CHECKING, Any

import click

from todori_core import __version__
from todori_core.cli import commands
from todori_core.cli.output import report_error
from todori_core.errors import TodoriError
from todori_core.text import printable

if TYPE_CHECKING:
    from todori_core.board.store import Board
    from todori_core.workspace.project import Project


def _seed(project: "Project", board: "Board") -> None:
    from todori_core.formats.seeding import seed

    if notes := seed(project, board):
        click.echo(printable("\n".join(["The board was started from .todori/tasks.yaml.", *notes])), err=True)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(commands.__path__[0])
        return sorted(name.removesuffix(".py").rstrip("_") for name in files if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name  # a keyword cannot name a module
        command: click.Command = importlib.import_module(f"{commands.__name__}.{module}").command
        if ctx.resilient_parsing:  # the shell is asking what may come next
            from todori_core.cli.completing import add_completions

            add_completions(command)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from todori_core.cli.help_text import grouped

        found = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        shown = {name: command for name, command in found.items() if command and not command.hidden}
        width = max(map(len, shown))
        for heading, names in grouped(list(shown)).items():
            room = formatter.width - width - 6
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), shown[name].get_short_help_str(room)) for name in names]
                )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, it shows the status."""
        if args in ([], ["--json"]) and not ctx.resilient_parsing:
            args = ["status", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from todori_core.cli.aftercare import looked_after
        from todori_core.workspace.files import explain
        from todori_core.workspace.project import seeding_with

        try:
            with looked_after(ctx), seeding_with(_seed):
                return super().invoke(ctx)
        except TodoriError as error:
            report_error(error)
        except (BrokenPipeError, EOFError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise  # click deals with these
        except OSError as error:
            report_error(explain(error))
        except Exception as error:
            from todori_core.workspace.log import report_unexpected

            report_error(report_unexpected(f"todori {ctx.invoked_subcommand or ''}", error))
        raise click.exceptions.Exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="todori %(version)s")
def todori() -> None:
    """From a wish or a spec to proved, reviewed commits.

    With no command, it shows what waits for you, and what to type next.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    # Looking for garbage, above all at exit, would take a tenth of a quick command's time.
    gc.set_threshold(20_000)
    try:
        todori(prog_name="todori")
    finally:
        gc.freeze()
