"""Units put aside through no fault of their own. Whoever claims one next goes on from its attempt."""

from dataclasses import asdict, replace

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Unit
from todori_core.workers.ledger import committed_version

_LEARNT = (
    "round",
    "locations",
    "agent",
    "model",
    "rerouted",
    "feedback",
    "findings",
    "rejected",
    "overruled",
    "changes",
    "contracts",
    "conflicts",
)


def put(board: Board, unit: Unit) -> None:
    records.save(board, "shelf", str(unit.task), asdict(unit))


def look(board: Board, task: int) -> Unit | None:
    data = records.load(board, "shelf", str(task))
    return Unit(**data) if data else None


def drop(board: Board, task: int) -> None:
    records.remove(board, "shelf", str(task))


def take_up(context: Context) -> None:
    """Set the unit's stage, and bring back its files if it had any."""
    shelved = look(context.board, context.unit.task)
    kept = shelved and (not shelved.attempt or context.git.optional("rev-parse", "--verify", shelved.attempt))
    if not shelved or not shelved.agent or not kept:
        context.unit.stage = "locate"
        return
    conflicts = carry(context, shelved.attempt) if shelved.attempt else []
    learnt = {name: getattr(shelved, name) for name in _LEARNT}
    context.unit = replace(context.unit, **learnt, stage="build" if shelved.left_at == "build" else "check")
    if conflicts:
        context.unit.conflict(conflicts)


def carry(context: Context, attempt: str) -> list[str]:
    """Write what a commit changes onto HEAD. Returns the paths that are left with conflicts."""
    git = context.git
    tree, conflicts = git.merge(f"{attempt}^", "HEAD", attempt)
    modes = {
        path: committed_version(git, tree, path).partition(" ")[0] for path in git.changed_paths("HEAD", tree)
    }
    context.write({path: git.checked_out(tree, path) for path in modes}, modes)
    return conflicts
