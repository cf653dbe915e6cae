"""Who works on what. A claim is the status in-progress together with an assignee."""

from todori_core.board import changes, moves, queries, records, references
from todori_core.board.standing import IS_LACKING
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id, task_ids
from todori_core.errors import TodoriError
from todori_core.text import listed, one_line

_ABOVE = """WITH RECURSIVE above(number) AS (
    SELECT :task UNION ALL SELECT parent FROM tasks JOIN above USING (number) WHERE parent IS NOT NULL)"""
_FAMILY = f"""{_ABOVE}, below(number) AS (
    SELECT :task UNION ALL SELECT tasks.number FROM below JOIN tasks ON parent = below.number)
    SELECT number FROM above UNION SELECT number FROM below"""


def claim(
    board: Board,
    owner: str,
    reference: str | None = None,
    *,
    force: bool = False,
    checkout: str = ".",
    conversation: str | None = None,
) -> Task:
    """Take the named task, else the best ready one. The last two tell later where the owner is, or was."""
    with board.transaction(owner):
        task = queries.next_ready(board, owner) if reference is None else queries.find(board, reference)
        if task is None:
            raise TodoriError("No task is ready.", "See what is held and what waits with: todori status")
        if not task.live:
            raise _not_open(task, queries.get(board, task.root))
        if reference is not None and task.root in queries.unapproved_units(board):
            raise TodoriError(
                f"{task.id} holds text from someone else in Todoist, which the user has not approved.",
                f"The user can read it, and allow it, with: todori approve {task_id(task.root)}",
            )
        if reference is not None and not force and (task.assignee, task.status) != (owner, "in-progress"):
            refuse_if_held(board, task, owner)
            _refuse_if_not_ready(board, task)
        changes.edit(board, task.number, status="in-progress", assignee=owner)
        if records.load(board, "owner", owner) != checkout:
            records.save(board, "owner", owner, checkout)
        if records.load(board, "owner-conversation", owner) != conversation:
            records.save(board, "owner-conversation", owner, conversation)
        return queries.settled(board, task.number)


def keep_or_claim(board: Board, owner: str, *, checkout: str = ".", conversation: str | None = None) -> Task:
    """The task that the owner has begun, else the best ready one. Safe to repeat."""
    with board.transaction():
        condition = "assignee = :owner AND live AND status = 'in-progress'"
        begun = list(queries.select(board, condition, {"owner": owner}, limit=1))
        return begun[0] if begun else claim(board, owner, checkout=checkout, conversation=conversation)


def release(board: Board, owner: str, reference: str | None = None, *, force: bool = False) -> Task:
    with board.transaction(owner):
        task = _own_task(board, owner) if reference is None else queries.find(board, reference)
        if not task.assignee and not (task.live and task.status == "in-progress"):
            raise TodoriError(f"Nobody holds {task.id}.", "See the claims with: todori status")
        if task.assignee not in (None, owner) and not force:
            raise _held(task.number, task.assignee, owner)
        give_up(board, task)
        return queries.settled(board, task.number)


def finish(board: Board, owner: str, reference: str | None = None, *, force: bool = False) -> Task:
    """Close a task by hand, with its subtasks."""
    with board.transaction(owner):
        task = _own_task(board, owner) if reference is None else queries.find(board, reference)
        if not force:
            refuse_if_held(board, task, owner, ignore_parents=task.assignee == owner)
        moves.set_status(board, task.number, "done")
        return queries.settled(board, task.number)


def give_up(board: Board, task: Task) -> None:
    begun = task.live and task.status == "in-progress"
    changes.edit(board, task.number, status="pending" if begun else task.status, assignee=None)


def held_by(board: Board, owner: str) -> list[tuple[int, str]]:
    """The number and title of each task that the owner has begun, else of each that is theirs."""
    query = "SELECT number, title, status FROM tasks WHERE assignee = ? AND live ORDER BY number"
    rows = board.db.execute(query, (owner,)).fetchall()
    return [row[:2] for row in [row for row in rows if row[2] == "in-progress"] or rows]


def sole_owner_at(board: Board, checkout: str, conversation: str | None) -> str | None:
    """The one owner whose open claim was made in this conversation, or else in this checkout."""
    owners = _owners_at_work(board)
    conversations = records.load_all(board, "owner-conversation")
    found = [owner for owner in owners if conversation and conversations.get(owner) == conversation]
    if not found:
        checkouts = records.load_all(board, "owner")
        found = [owner for owner in owners if checkouts.get(owner) == checkout]
    return found[0] if len(found) == 1 else None


def refuse_if_held(board: Board, task: Task, owner: str, *, ignore_parents: bool = False) -> None:
    """A claim covers a task's subtasks, and keeps others from taking its parent whole."""
    parents = f"AND number NOT IN ({_ABOVE} SELECT number FROM above)" if ignore_parents else ""
    other = board.db.execute(
        f"""SELECT number, assignee FROM tasks
            WHERE number IN ({_FAMILY}) {parents} AND live AND assignee <> :owner LIMIT 1""",
        {"task": task.number, "owner": owner},
    ).fetchone()
    if other:
        raise _held(other[0], other[1], owner)


def _held(number: int, holder: str | None, owner: str) -> TodoriError:
    return TodoriError(
        f"{task_id(number)} is held by {one_line(holder or '', 80)}, not by {one_line(owner, 80)}.",
        "Leave it to them, or override that with --force.",
    )


def _not_open(task: Task, unit: Task) -> TodoriError:
    state = task.status if task.closed else f"built, and in {task.column}"
    if unit.built:
        return TodoriError(f"{task.id} is {state}.", f"To reopen it: todori move {unit.id} backlog")
    closed = unit if unit.closed else task
    return TodoriError(f"{task.id} is {state}.", f"To reopen it: todori edit {closed.id} --status pending")


def _owners_at_work(board: Board) -> list[str]:
    begun = "assignee IS NOT NULL AND live AND status = 'in-progress'"
    return [owner for (owner,) in board.db.execute(f"SELECT DISTINCT assignee FROM tasks WHERE {begun}")]


def _own_task(board: Board, owner: str) -> Task:
    held = held_by(board, owner)
    if not held:
        advice = "Name one by its id, or see the claims with: todori status"
        if others := [one_line(name, 40) for name in _owners_at_work(board)]:
            advice = f"Tasks are held by {listed(others)}. If one of those is you, name it as the owner."
        raise TodoriError(f"{owner} holds no task.", advice)
    if len(held) > 1:
        raise TodoriError(
            f"{owner} holds {len(held)} tasks:{references.listing(held)}", "Name one by its id."
        )
    return queries.get(board, held[0][0])


def _refuse_if_not_ready(board: Board, task: Task) -> None:
    """A subtask also waits on what its parents and its own subtasks need from elsewhere."""
    rows = board.db.execute(
        f"""WITH family AS ({_FAMILY})
            SELECT DISTINCT needs FROM family CROSS JOIN tasks waiter USING (number)
                CROSS JOIN dependencies ON task = waiter.number
                CROSS JOIN tasks needed ON needed.number = needs
            WHERE waiter.live AND {IS_LACKING} AND needed.deleted IS NULL AND needs NOT IN family
            ORDER BY needs LIMIT {references.LISTED}""",
        {"task": task.number},
    )
    if waits_on := [number for (number,) in rows]:
        raise TodoriError(
            f"{task.id} waits on {task_ids(waits_on)}.", "Take that first, or go ahead with --force."
        )
