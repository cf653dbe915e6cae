"""Tasks and their links, drawn as a tree or as Mermaid."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from todori_core.board.standing import OFF_BRANCH_UNITS
from todori_core.board.store import Board
from todori_core.board.task import Identified, Status, task_id
from todori_core.text import one_line

DEEPEST = 20  # below this a branch goes on as a tree of its own, so that lines stay short


@dataclass(slots=True)
class Node(Identified):
    """What a drawing needs of a task. Whole tasks take several times the time and memory."""

    number: int
    title: str
    status: Status
    column: str
    parent: int | None
    position: int
    built: bool
    depends_on: list[int] = field(default_factory=list)


Graph = dict[int, Node]


def around(board: Board, number: int | None = None, *, closed: bool = False) -> Graph:
    """A task with all that it needs and all that waits on it; else the open tasks and what they name."""
    tasks = _whole(board)
    if number is None:
        shown = {task.number for task in tasks.values() if closed or not task.closed}
        shown = _reach(shown, lambda n: [parent] if (parent := tasks[n].parent) else [])
        shown |= {needed for waiter in shown for needed in tasks[waiter].depends_on}
    else:
        below, dependants = _below(tasks), defaultdict(list)
        for task in tasks.values():
            for needed in task.depends_on:
                dependants[needed].append(task.number)
        shown = _reach([number], below.__getitem__) | _reach([number], dependants.__getitem__)
    return {number: task for number, task in tasks.items() if number in shown}


def tree(graph: Graph) -> Iterator[str]:
    """Under each task: its subtasks, and what it comes after. A task is unfolded once."""
    below = _below(graph)
    inner = {number for numbers in below.values() for number in numbers}
    tops = [number for number in reversed(graph) if number not in inner]
    unfolded: set[int] = set()
    while tops:
        stack: list[tuple[int, int | None, str, str]] = [(tops.pop(), None, "", "")]
        while stack:
            number, above, branch, indent = stack.pop()
            task = graph[number]
            line = f"{branch}{'' if above in (None, task.parent) else 'after '}{_label(task)}"
            if above not in (None, task.parent) and task.parent in graph:
                yield f"{line}  (in {task_id(task.parent or 0)})"
            elif below[number] and number in unfolded:
                yield f"{line}  (shown elsewhere)"
            elif below[number] and len(indent) >= 3 * DEEPEST:
                yield f"{line}  (continued below)"
                tops.append(number)
            else:
                yield line
                unfolded.add(number)
                for index, child in enumerate(reversed(below[number])):
                    fork, rail = ("├─ ", "│  ") if index else ("└─ ", "   ")
                    stack.append((child, number, indent + fork, indent + rail))


def mermaid(graph: Graph) -> Iterator[str]:
    """An arrow leads from a task to what waits on it; a dotted line from a parent to its subtask."""
    yield "flowchart TD"
    for task in graph.values():
        label = "".join(
            f"#{ord(c)};" if c.isascii() and not (c.isalnum() or c in " .,-/'?!()") else c
            for c in f"{task.id} {one_line(task.title, 60)}"
        )
        yield f'  {task.id}["{label}"]{":::built" if task.built else ""}'
    for task in graph.values():
        if task.parent in graph:
            yield f"  {task_id(task.parent or 0)} -.- {task.id}"
        yield from (f"  {task_id(needed)} --> {task.id}" for needed in task.depends_on if needed in graph)
    if any(task.built for task in graph.values()):
        yield "  classDef built fill:#d3f0d3,color:#1b3d1b"


def _whole(board: Board) -> Graph:
    rows = board.db.execute(
        f"""SELECT needs, number, title, status, column_name, parent, position,
                built AND root NOT IN {OFF_BRANCH_UNITS}
            FROM tasks LEFT JOIN dependencies ON task = number
                AND (SELECT deleted FROM tasks WHERE number = needs) IS NULL
            WHERE deleted IS NULL ORDER BY number, needs"""
    )
    graph: Graph = {}
    for needs, number, *facts in rows:
        if number not in graph:
            graph[number] = Node(number, *facts)
        if needs:
            graph[number].depends_on.append(needs)
    return graph


def _label(task: Node) -> str:
    state = task.column if task.built and not task.closed else task.status
    return f"{task.id} {one_line(task.title, 80)} [{state}]"


def _below(graph: Graph) -> dict[int, list[int]]:
    below: dict[int, list[int]] = {
        number: [needed for needed in task.depends_on if needed in graph] for number, task in graph.items()
    }
    for task in sorted(graph.values(), key=lambda task: task.position):
        if task.parent in below:
            below[task.parent or 0].append(task.number)
    return below


def _reach(start: Iterable[int], neighbours: Callable[[int], list[int]]) -> set[int]:
    reached = set(start)
    pending = list(reached)
    while pending:
        new = set(neighbours(pending.pop())) - reached
        reached |= new
        pending += new
    return reached
