"""Tasks as lines of text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from todori_core.board import origins, queries
from todori_core.board.task import Task, task_id, task_ids
from todori_core.memory.labels import established
from todori_core.text import one_line

LISTED = 20


def task_line(task: Task, depth: int = 0) -> str:
    return _joined(_halves(task), depth)


def _joined(halves: tuple[str, ...], depth: int) -> str:
    return ("  " * (1 + min(depth, 20))).join(halves)


def _halves(task: Task) -> tuple[str, str]:
    """What comes before a line's indent, and after it."""
    notes = [f"#{one_line(tag)}" for tag in task.tags]
    if task.assignee:
        notes.append(f"@{one_line(task.assignee)}")
    if task.waits_on:
        more = len(task.waits_on) - LISTED
        notes.append(f"waits on {task_ids(task.waits_on[:LISTED])}{f' and {more} more' if more > 0 else ''}")
    if label := established(task):
        notes.append(f"({label})")
    priority = (
        f"{task.priority}{f'→{task.effective_priority}' if task.effective_priority > task.priority else ''}"
    )
    return f"{task.id:<5} {task.status:<11} {priority:>3}", "  ".join([task.title, *notes])


def board_lines(tasks: Iterable[Task], column_order: list[str]) -> Iterator[str]:
    rank = {column: index for index, column in enumerate(column_order)}
    rows = sorted(
        (queries.Placed.of(task, *_halves(task)) for task in tasks), key=lambda row: rank[row.column]
    )
    for column, group in groupby(queries.as_tree(rows), key=lambda pair: pair[1].column):
        yield column
        yield from ("  " + _joined(row.texts, depth) for depth, row in group)


def task_page(
    task: Task, subtasks: list[Task], criteria: list[str], todoist_url: str | None = None
) -> list[str]:
    facts = {
        "Column": task.column,
        "Parent": task_id(task.parent) if task.parent else "",
        "After": task_ids(task.depends_on),
        "Files": ", ".join(map(str, files)) if isinstance(files := task.details.get("files"), list) else "",
        "In Todoist": todoist_url,
    }
    sections = {
        "Description": task.description.splitlines(),
        "Criteria": criteria,
        "Subtasks": [task_line(child, depth) for depth, child in queries.as_tree(subtasks)],
        "Comments": [
            line
            for comment in task.comments
            for line in f"{comment['created'][:10]} {comment['author']}: {comment['text']}".splitlines()
        ],
    }
    lines = [task_line(task), *(f"{name}: {value}" for name, value in facts.items() if value)]
    lines += origins.describe(task)
    for heading, body in sections.items():
        if body:
            lines += ["", heading, *(f"  {line}" for line in body)]
    return lines
