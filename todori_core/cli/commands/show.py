from dataclasses import asdict

import click

from todori_core.board import history, queries
from todori_core.board.store import Board
from todori_core.cli.output import emit, json_option
from todori_core.cli.task_text import task_page
from todori_core.memory import branch_watch, builds
from todori_core.memory.evidence import criteria_lines
from todori_core.workspace.project import find_project

NO_BILL = "No bill was recorded. These tokens are the sum of its workers' contexts."


@click.command("show")
@click.argument("reference", metavar="ID")
@click.option("--history", "with_history", is_flag=True, help="Also every change to it.")
@json_option
def command(reference: str, with_history: bool) -> None:
    """Show a task in full."""
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        task = queries.find(board, reference)
        subtasks = queries.descendants(board, task)
        build = builds.load(board, task.number)
        events = history.of_task(board, task.number) if with_history else []
        url = _todoist_url(board, task.number)
    spent = build and {**asdict(build), "tokens": build.tokens}
    criteria, graded = build.graded(task) if build else ([], [])
    lines = task_page(task, subtasks, criteria_lines(criteria or task.criteria, graded), url)
    if task.standing == "off-branch":
        lines += [
            "",
            f"Switch to its branch, or merge that. To build it again: todori move T{task.root} sprint",
        ]
    if build and (build.workers or build.audit_workers):
        lines += ["", f"Cost: {builds.cost_text([build])}"]
        lines += [f"  {line}" for line in builds.bill_lines([build]) or [NO_BILL]]
    if build and build.said:
        lines += ["", "From its workers", *(f"  {line}" for line in build.said)]
    if build and build.follow_ups:
        lines += ["", "To run in your checkout", *(f"  {command}" for command in build.follow_ups)]
    if build and build.failure:
        lines += ["", "Last failure", *(f"  {line}" for line in build.failure.splitlines())]
    data = {**task.as_json(), "subtasks": [child.id for child in subtasks], "build": spent}
    data["bill"] = _bill_as_json(build) if build else None
    data["evidence"] = [
        {"criterion": entry["criterion"], "grade": entry["grade"], "test": entry["test"]} for entry in graded
    ]
    if with_history:
        data["history"] = [asdict(event) | {"task": task.id} for event in events]
        lines += ["", "History", *(f"  {event}" for event in events)]
    emit(data, "\n".join(lines))


def _bill_as_json(build: builds.Build) -> dict[str, object] | None:
    if not (by_role := builds.bills_by_role([build])):
        return None
    return {
        "roles": by_role,
        "total": builds.total_bill([build]),
        "unbilled_workers": builds.count_unbilled_workers([build]),
    }


def _todoist_url(board: Board, number: int) -> str | None:
    """Read here, since `todoist.pairs` would load pydantic."""
    query = "SELECT item FROM todoist_pairs WHERE task = ? AND json_extract(data, '$.gone') IS NOT TRUE"
    [item] = board.db.execute(query, (number,)).fetchone() or [None]
    return f"https://app.todoist.com/app/task/{item}" if item else None
