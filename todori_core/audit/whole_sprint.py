"""The results of a sprint's earlier audits, so that each report covers all of it."""

import time
from dataclasses import dataclass, field

from todori_core.audit.state import Result
from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.memory.memos import REVIEW_LIFETIME_SECONDS
from todori_core.workers.stored import Stored
from todori_core.workspace.project import Project


@dataclass
class SprintResults(Stored):
    """Each ticket's last result, and when it was reached. Tickets are keyed by number."""

    kind = "audit-results"

    results: dict[str, Result] = field(default_factory=dict)
    times: dict[str, float] = field(default_factory=dict)


def earlier_results(project: Project, board: Board, latest: list[Result]) -> list[Result]:
    """Those of other tickets that still stand. The latest are kept too, until the sprint is through."""
    now, fresh = time.time(), {str(result["task"]): result for result in latest}
    with board.transaction():
        stored = SprintResults.load(project, board) or SprintResults()
        earlier = {
            key: result
            for key, result in stored.results.items()
            if key not in fresh
            and now - stored.times[key] < REVIEW_LIFETIME_SECONDS
            and _stands(board, result)
        }
        if any(queries.unit_numbers_in(board, board.roles[role]) for role in ("sprint", "qa")):
            times = {key: stored.times[key] for key in earlier} | dict.fromkeys(fresh, now)
            SprintResults(earlier | fresh, times).save(project, board)
        else:
            SprintResults.remove(project, board)
    return list(earlier.values())


def _stands(board: Board, result: Result) -> bool:
    """A person may since have reopened, closed or removed the ticket."""
    task = queries.lookup(board, result["task"])
    if task is None:
        return False
    if result["outcome"] == "passed":
        return task.status == "done"
    return not task.closed
