"""The detail pane's text. It is built from parts, so no text of a task is ever read as markup."""

from rich.text import Text

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.memory import builds
from todori_core.memory.evidence import criteria_lines
from todori_core.memory.labels import established
from todori_core.text import one_line, printable
from todori_core.ui.cells import steady

LISTED = 50
MOST_CHARACTERS = 20_000

_NEEDED = """number IN (SELECT needs FROM dependencies JOIN tasks waiter ON waiter.number = task
    WHERE waiter.root = :unit AND waiter.deleted IS NULL) AND root <> :unit"""
_WAITING = """number IN (SELECT task FROM dependencies JOIN tasks needed ON needed.number = needs
    WHERE needed.root = :unit AND needed.deleted IS NULL) AND root <> :unit"""


def details(board: Board, number: int, stage: str | None) -> Text:
    task = queries.lookup(board, number)
    if task is None:
        return Text()
    build = builds.load(board, number)
    criteria, graded = build.graded(task) if build else ([], [])
    facts = [task.status, stage, f"priority {task.priority}", task.assignee and f"@{task.assignee}"]
    facts += [established(task), *(f"#{tag}" for tag in task.tags)]
    comments = [(comment, comment["text"].splitlines()) for comment in reversed(task.comments)]
    sections = {
        "Criteria": criteria_lines(criteria or task.criteria, graded),
        "Depends on": _related(board, _NEEDED, number),
        "Needed by": _related(board, _WAITING, number),
        "Findings and comments": [
            f"{comment['created'][:10]} {comment['author']}: " + "\n  ".join(lines)
            for comment, lines in comments
        ],
        "Cost": [builds.cost_text([build])] if build else [],
        "Subtasks": _related(board, "root = :unit AND number <> :unit", number, "position, number"),
        "Description": task.description.splitlines(),
    }
    text = Text.assemble((f"{task.id} {steady(one_line(task.title))}\n", "bold"))
    text.append(steady(one_line(" · ".join(filter(None, facts)))), "dim")
    for heading, lines in sections.items():
        if body := steady(printable("\n".join(lines))):
            rest = f"… The rest: todori show {task.id}" if len(body) > MOST_CHARACTERS else ""
            text.append(f"\n{heading}\n", "bold cyan").append(body[:MOST_CHARACTERS] + rest)
    return text


def _related(board: Board, condition: str, unit: int, order: str = "number") -> list[str]:
    tasks = list(queries.select(board, condition, {"unit": unit}, order=order, limit=LISTED + 1))
    return [*map(_line, tasks[:LISTED]), *(["and more"] if tasks[LISTED:] else [])]


def _line(task: Task) -> str:
    is_there = task.built and task.standing != "off-branch"
    mark = "✓" if is_there else "✗" if task.status == "cancelled" else "○"
    return f"{mark} {task.id} {one_line(task.title, 120)}"
