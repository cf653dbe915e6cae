"""Before any model is paid: learn what the checks say without this unit."""

from todori_core.sprint import preflight, shelf
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import News, Sprint
from todori_core.workspace.checks.comparison import unchecked
from todori_core.workspace.checks.model import Check
from todori_core.workspace.checks.running import run_checks


def run(context: Context) -> None:
    project, board = context.project, context.board
    checks = [Check.from_json(check) for check in context.unit.checks]
    context.unit.base = context.git("rev-parse", "HEAD")
    results = run_checks(project, checks, context.unit.base)
    warnings = [f"{preflight.NOT_CHECKED} {reason}" for reason in unchecked(checks, results)]
    if red := [result.name for result in results if result.status == "failed"]:
        warnings.append(
            f"Failing before any change: {', '.join(red)}. Only new failures count against a unit."
        )
    shelf.take_up(context)
    with Sprint.changing(context.home, board) as sprint:
        News.tell(project, board, *(line for line in warnings if line not in sprint.warned))
        sprint.warned = sorted({*sprint.warned, *warnings})
        context.save()
