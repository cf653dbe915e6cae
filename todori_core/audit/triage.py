"""The end of an audit: a card for each ticket that did not pass, and sending those back."""

from todori_core.audit import memo, queue
from todori_core.audit.judging import was_judged
from todori_core.audit.state import NOT_SEEN, Audit, History, Request, Result, Smoke, TestOutcomes
from todori_core.board import moves, queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id
from todori_core.errors import TodoriError
from todori_core.memory import move_log
from todori_core.sprint.preflight import NOT_CHECKED
from todori_core.text import counted, one_line
from todori_core.workers import assignment as assignments
from todori_core.workers.assignment import Assignment
from todori_core.workers.ticket import AUTHOR
from todori_core.workspace.project import Project

_LABELS = {"failed": "FAILED", "unverified": "NOT VERIFIED"}


def conclude(project: Project, board: Board, audit: Audit, tasks: list[Task]) -> list[str]:
    """Write the report, sum up, and end the run."""
    asked = {task.number for task in tasks}
    results = [
        item for item in audit.results.values() if item["outcome"] == "passed" or item["task"] in asked
    ]
    trees = dict.fromkeys(result["case"]["scope"]["tree"] for result in results)
    passes = [audit.smoke[tree] for tree in trees]
    if results:
        from todori_core.audit import report

        lines = [*_summary(board, results, passes), report.write(project, board, results, passes)]
    else:
        lines = [f"Nothing is in {board.roles['qa']}. Build a sprint with /todoist-execute."]
    if any(result["outcome"] == "failed" for result in results):
        lines.append("To move what failed back to the sprint: todori review --send-back")
    settled = all(result["outcome"] == "passed" for result in results)
    if (
        settled
        and (results or History.load(project, board))
        and not queries.units_in(board, board.roles["qa"])
    ):
        memo.wipe(project, board)
    with board.transaction():
        if (left := Assignment.load(project, board)) and left.flow == "review":
            assignments.close(project, board)
        Request.remove(project, board)
        Audit.remove(project, board)
        TestOutcomes.remove(project, board)
    return lines


def failed(project: Project, board: Board) -> list[Task]:
    """Those whose last audit failed, and that nobody has moved or built again since."""
    verdicts = (History.load(project, board) or History()).latest().values()
    pairs = ((queries.lookup(board, int(item["task"][1:])), item) for item in verdicts)
    return [
        task
        for task, verdict in pairs
        if task and verdict["outcome"] == "failed" and task.column == verdict["column"]
        if not task.proof and task.parent is None and task.status != "cancelled"
    ]


def send_back(project: Project, board: Board, references: list[str]) -> list[Task]:
    """All that failed, or those named. The next builder's brief finds the findings on the tickets."""
    with board.transaction(AUTHOR):
        tasks = failed(project, board)
        if references:
            numbers, tasks = {task.number for task in tasks}, queue.named(board, references)
            if other := next((task for task in tasks if task.number not in numbers), None):
                raise TodoriError(
                    f"{other.id} has not failed an audit, so nothing was sent back.",
                    f"To rebuild it anyway: todori move {other.id} sprint",
                )
        for task in tasks:
            moves.move(board, task.number, board.roles["sprint"])
    move_log.log_board_moves(project, board)
    return tasks


def _summary(board: Board, results: list[Result], passes: list[Smoke]) -> list[str]:
    lines = [
        line for outcome in _LABELS for item in results if item["outcome"] == outcome for line in _card(item)
    ]
    gaps = [reason for smoke in passes for reason in smoke["unchecked"]]
    gaps += [reason for result in results for reason in result["case"]["unchecked"]]
    lines += dict.fromkeys(f"{NOT_CHECKED} {reason}" for reason in gaps)
    if red := sorted({check["name"] for smoke in passes for check in smoke["checks"] if check["unowned"]}):
        lines.append(f"Failing in the repository, charged to no story: {', '.join(red)}. See: todori checks")
    replayed = sum(len(result["case"]["replayed"]) for result in results)
    judged = sum(was_judged(result) for result in results)
    lines.append(
        f"Code replayed {counted(replayed, 'proof')}, "
        f"and a reviewer judged {judged} of {counted(len(results), 'story', 'stories')}."
    )
    outcomes = [result["outcome"] for result in results]
    unverified = f", {outcomes.count('unverified')} not verified" if "unverified" in outcomes else ""
    done = f"{outcomes.count('passed')} moved to {board.roles['done']}"
    return [*lines, f"Audit: {done}, {outcomes.count('failed')} failed{unverified}."]


def _card(result: Result) -> list[str]:
    first, *others = result["reasons"]
    limit = 800 if first.startswith(NOT_SEEN) else 240  # room for the server's exception, and the mend
    return [
        f"{task_id(result['task'])} {_LABELS[result['outcome']]}: {one_line(result['title'], 60)}",
        f"  {one_line(first, limit)}{f' (+{len(others)} more)' if others else ''}",
    ]
