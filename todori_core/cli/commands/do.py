import os
import sys
from dataclasses import replace
from pathlib import Path

import click

from todori_core.cli.options import TextCommand
from todori_core.cli.output import json_option
from todori_core.cli.turns import emit_turn
from todori_core.sprint import wishes
from todori_core.sprint.preflight import require_committable
from todori_core.sprint.wishes import TypedWish, Wish
from todori_core.workers.protocol import Turn
from todori_core.workers.ticket import KINDS
from todori_core.workspace.project import Project, find_project

EXAMPLES = """\b
Examples:
  todori do "Show the total in the cart"
  todori do --bug crash.log
  pytest 2>&1 | todori do --bug
  todori do T5 "Round it up, not down"    revise a built story, or answer a blocked one
  todori do T7                            build this story alone
"""


@click.command("do", cls=TextCommand, epilog=EXAMPLES)
@click.argument("words", metavar="WISH", nargs=-1)
@click.option("--bug", is_flag=True, help="Reproduce it with a test first.")
@click.option("--kind", type=click.Choice(KINDS), help="A refactor or a chore needs no new test.")
@click.option("--title", default="", help="For the story and the commit. Default: from the wish.")
@click.option("--criterion", "-c", "criteria", multiple=True, help="Repeatable. Default: the wish.")
@click.option(
    "--replace", "replaces", type=int, metavar="N", help="With a revision: in place of criterion N."
)
@click.option("--boost", is_flag=True, help="Build it on Opus.")
@click.option("--take-over", is_flag=True, help="Go on although an open conversation was running the sprint.")
@json_option
def command(
    words: tuple[str, ...],
    bug: bool,
    kind: str | None,
    title: str,
    criteria: tuple[str, ...],
    replaces: int | None,
    boost: bool,
    take_over: bool,
) -> None:
    """Turn one wish into one proved, reviewed commit.

    WISH is a sentence, a pasted error, a file, or - for stdin. The sprint stays as it is. Exits 0 once the
    commit is on your branch.
    """
    if bug and kind not in (None, "bug"):
        raise click.UsageError("Give --bug or --kind, not both.")
    wish = Wish(" ".join(words), "bug" if bug else kind or "feature", title, list(criteria), boost, replaces)
    project = find_project()
    require_committable(project)  # before a board is made
    if _add_to_typed_wish(project, wish):
        emit_turn(Turn("step"))
    elif not _build(project, replace(wish, text=_read(words)), take_over=take_over):
        raise click.exceptions.Exit(1)


def _add_to_typed_wish(project: Project, given: Wish) -> bool:
    """Under /todori-do, the wish is on the board already, and the skill's next step builds it."""
    session = os.environ.get("CLAUDE_CODE_SESSION_ID")
    if not session:
        return False
    with project.open_board(create=False) as board:
        typed = TypedWish.load(project, board)
        if not typed or typed.session != session:
            return False
        kind = "bug" if typed.wish.kind == "bug" else given.kind
        text, replaces = typed.wish.text or given.text, typed.wish.replaces or given.replaces
        typed.wish = replace(given, text=text, kind=kind, replaces=replaces)
        typed.save(project, board)
    return True


def _read(words: tuple[str, ...]) -> str:
    text = " ".join(word for word in words if word != "-")
    if "-" in words or not (words or sys.stdin.isatty()):
        piped = sys.stdin.buffer.read(wishes.MAX_BYTES + 1).decode("utf-8-sig", errors="replace")
        text = f"{text}\n\n{piped}"
    return wishes.full_text(text, Path.cwd())


def _build(project: Project, wish: Wish, *, take_over: bool) -> bool:
    from todori_core.cli.run_display import display
    from todori_core.sprint.runner.plan import Run
    from todori_core.sprint.runner.running import Runner

    with project.open_board() as board, display() as listener:
        return Runner(project, board, Run(), listener).build_wish(wish, take_over=take_over)
