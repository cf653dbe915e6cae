from contextlib import nullcontext

import click

from todori_core.board import queries
from todori_core.board.references import numbers_of
from todori_core.board.store import Board
from todori_core.cli.output import emit, json_option, wants_json
from todori_core.memory import branch_watch
from todori_core.planning import sprint, sprint_text
from todori_core.planning.calibration import calibrated_sizer
from todori_core.planning.sizing import BUDGETS
from todori_core.planning.sprint_columns import source_and_target
from todori_core.todoist import mirror
from todori_core.workspace.project import find_project
from todori_core.workspace.starting_place import require_good_start


@click.command("sprint")
@click.option(
    "--budget",
    type=click.Choice(list(BUDGETS), case_sensitive=False),
    default="medium",
    help="low: 60k tokens, 3–5 stories. medium (the default): 100k, 5–7. high: 150k, 7–10.",
)
@click.option("--apply", is_flag=True, help="Move the stories.")
@click.option("--pin", metavar="ID", multiple=True, help="Take this story and what it needs. Repeatable.")
@click.option("--exclude", metavar="ID", multiple=True, help="Leave this story out. Repeatable.")
@click.option("--from", "source", metavar="COLUMN", help="Default: Backlog.")
@click.option("--to", "target", metavar="COLUMN", help="Default: Sprint. A new name makes a new column.")
@click.option("--overview", is_flag=True, help="Show the columns and what each budget would give.")
@json_option
def command(
    budget: str,
    apply: bool,
    pin: tuple[str, ...],
    exclude: tuple[str, ...],
    source: str | None,
    target: str | None,
    overview: bool,
) -> None:
    """Propose the best sprint that fits a budget, or top up the one under way."""
    if apply and overview:
        raise click.UsageError("--overview moves nothing. Leave it out to use --apply.")
    project = find_project()
    if overview:
        require_good_start(project)
    with (
        project.open_board(create=False) as board,
        mirror.around(project, board) as todoist,
        board.transaction() if apply else nullcontext(),
    ):
        branch_watch.catch_up(project, board)
        board.settle()
        source, target = source_and_target(board, source, target)
        request = sprint.Request(BUDGETS[budget], source, target, _units(board, pin), _units(board, exclude))
        sizer = calibrated_sizer(board, project.root)
        if overview:
            offers = (sprint.propose(board, sizer, request._replace(budget=x)) for x in BUDGETS.values())
            # Only the form that is printed: each budget's proposal may hold a whole long sprint.
            data: object = wants_json() and [sprint_text.as_json(offer, sizer, False) for offer in offers]
            lines = (
                []
                if data
                else [*mirror.describe_link(project, board), *sprint_text.overview(board, offers, sizer)]
            )
        else:
            proposal = sprint.propose(board, sizer, request)
            if apply and proposal.stories:
                from todori_core.planning.sprint_start import start

                start(project, board, sizer, proposal)
            data = sprint_text.as_json(proposal, sizer, apply and bool(proposal.moving))
            lines = sprint_text.lines(board, proposal, sizer, apply)
    emit(
        data | {"todoist": todoist} if todoist and isinstance(data, dict) else data,
        "\n".join(lines + todoist),
    )


def _units(board: Board, references: tuple[str, ...]) -> list[int]:
    return [queries.get(board, number).root for number in numbers_of(board, references)]
