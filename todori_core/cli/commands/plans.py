import click

from todori_core.cli.output import emit, json_option
from todori_core.planning.drafts import PlanFile, plan_files
from todori_core.planning.sprint_columns import column_counts, open_counts
from todori_core.text import abridged, counted, cut_bytes, one_line
from todori_core.todoist import mirror
from todori_core.workspace.project import find_project
from todori_core.workspace.starting_place import require_good_start

BRIEF_PLANS = 3


@click.command("plans")
@click.option("--brief", is_flag=True, help="Pull from Todoist, then give the columns and the latest plans.")
@click.option("--columns", is_flag=True, help="List the columns instead, likeliest first.")
@click.option("--advice", is_flag=True, help="Say instead what a plan needs here, such as a set-up or walks.")
@json_option
def command(brief: bool, columns: bool, advice: bool) -> None:
    """List the plan files, stored or still drafts."""
    project = find_project()
    if brief or advice:
        require_good_start(project)
    if advice:
        from todori_core.planning.advice import set_up_advice

        advised = set_up_advice(project)
        emit(advised, "\n".join(advised) or "A plan needs nothing special here.")
        return
    # Without a board, an inner project whose `.todori/` gets only a plan would pass for a plain folder.
    with project.open_board(create=brief and bool(project.prefix)) as board:
        if columns:
            names = list(open_counts(board))
            emit(names, "\n".join(map(one_line, names)))
            return
        todoist = (
            (mirror.catch_up(project, board)[:1] or mirror.describe_link(project, board)) if brief else []
        )
        plans = plan_files(board, project.root)
        lines = [_line(plan) for plan in plans] or ["No plans yet."]
        if brief:
            latest = abridged(lines, BRIEF_PLANS, "{} more: todori plans")
            lines = [cut_bytes(line, 130) for line in [column_counts(board), *latest]]
    emit([plan._asdict() for plan in plans], "\n".join(todoist + lines))


def _line(plan: PlanFile) -> str:
    facts = [plan.state, counted(plan.decisions, "decision"), *([f"spec {plan.spec}"] if plan.spec else [])]
    return one_line(f"{plan.path}: {', '.join(facts)}")
