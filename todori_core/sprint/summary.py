"""What the user is told about units and sprints."""

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id, task_ids
from todori_core.memory import builds
from todori_core.sprint import approvals
from todori_core.sprint.state import OLD_FAILURES, PARKED_IN_A_ROW, Sprint, Unit
from todori_core.text import abridged, counted, one_line
from todori_core.todoist import trust

LISTED = 10


def built_line(unit: Unit, files: int) -> str:
    checks = "no new failures" if OLD_FAILURES in unit.check_statuses.values() else "checks ok"
    facts = [unit.commit[:7], counted(files, "file"), "NOT CHECKED in full" if unit.unchecked else checks]
    facts += [f"{name} flaky" for name, status in unit.check_statuses.items() if status == "flaky"]
    facts += [counted(unit.round, "fix round")] if unit.round else []
    facts += [f"{counted(len(unit.overruled), 'finding')} overruled"] if unit.overruled else []
    return f"{task_id(unit.task)} built: {one_line(unit.title, 60)} ({', '.join(facts)})"


def built_comment(unit: Unit) -> str:
    checks = ", ".join(f"{name} {status}" for name, status in unit.check_statuses.items())
    lines = [f"Built in {unit.commit[:7]}.{f' Checks: {checks}.' if checks else ''}"]
    lines += [f"Not checked: {reason}" for reason in unit.unchecked]
    overruled = [f"Overruled by a second reviewer, with no change: {finding}" for finding in unit.overruled]
    return "\n".join([*lines, *unit.changes, *overruled, *unit.notes])


def parked_text(unit: Unit, limit: int = 1000) -> str:
    kept = f" Its attempt is kept at {unit.attempt}." if unit.attempt else ""
    return f"Parked: {one_line(unit.reason, limit).rstrip('.')}.{kept}"


def parked_line(unit: Unit) -> str:
    if unit.parking == "shelved":
        return f"{task_id(unit.task)} is put aside, with its work so far: {unit.reason}."
    return f"{task_id(unit.task)} p{parked_text(unit, 240)[1:]}"


def sprint_lines(board: Board, sprint: Sprint, audit_follows: bool) -> list[str]:
    spent = [build for task in sprint.finished if (build := builds.load(board, task))]
    for build in spent:
        del build.workers[: sprint.earlier_workers.get(task_id(build.task), 0)]
    built = [build.task for build in spent if build.outcome == "built"]
    left = _left_in_sprint(board)
    lines = []
    if sprint.parked_in_a_row >= PARKED_IN_A_ROW:
        lines.append(
            f"Stopped: {PARKED_IN_A_ROW} units in a row were parked. /todoist-execute goes on anyway."
        )
    if spent:
        lines.append(
            f"Sprint: {len(built)} built, {len(spent) - len(built)} parked. {builds.cost_text(spent)}."
        )
    elif not left:
        lines.append(f"Nothing is in {board.roles['sprint']}. Fill it with /todoist-sprint.")
    lines += abridged(left, LISTED, "And {} more: todori list")
    if not audit_follows and (waiting := queries.unit_numbers_in(board, board.roles["qa"])):
        lines.append(f"{counted(len(waiting), 'ticket')} in {board.roles['qa']}: audit with /todoist-review.")
    return lines


def _left_in_sprint(board: Board) -> list[str]:
    lines: list[str] = []
    for task in queries.units_in(board, board.roles["sprint"]):
        if task.status == "blocked" and (names := approvals.asked(board, task.number)):
            lines.insert(
                0, f"{task.id} adds {one_line(', '.join(names))}. To allow that: todori approve {task.id}"
            )
        elif task.status == "blocked":
            lines.append(
                f"{task.id} is blocked: see `todori show {task.id}`, then `todori retry {task.id} --hint …`"
            )
        elif author := trust.awaits_approval(board, task):
            lines.insert(0, f"{task.id} has text from {author}. To allow it: todori approve {task.id}")
        elif task.waits_on:
            lines.append(f"{task.id} was skipped: it waits on {task_ids(task.waits_on[:LISTED])}.")
        elif holders := [x.assignee for x in (task, *queries.descendants(board, task)) if x.assignee]:
            lines.append(f"{task.id} is held by {one_line(holders[0])}.")
        else:
            lines.append(f"{task.id} is {task.status}.")
    return lines
