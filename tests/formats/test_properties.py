import tempfile
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from todori_core import yaml_text
from todori_core.board import changes, columns, moves, queries
from todori_core.board.store import Board
from todori_core.board.task import STATUSES
from todori_core.errors import TodoriError
from todori_core.formats import reading
from todori_core.formats.exporting import export
from todori_core.formats.items import Document
from todori_core.formats.merging import merge

AWKWARD = ["no", "1.10", "1e3", "~", "", " a", "a\n", "\n\n a \n", "a\r\nb", "<<", "=", "\x85", "<<<<<<< x\n"]
texts = st.text(max_size=12) | st.sampled_from(AWKWARD)
data = st.recursive(
    texts | st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
few = st.integers(1, 5)


@pytest.fixture(autouse=True)
def ticking_clock(monkeypatch):
    """Two people do not act within one millisecond, as two boards in one process would."""
    times = (datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=second) for second in count())
    monkeypatch.setattr("todori_core.clock.datetime", SimpleNamespace(now=lambda zone: next(times)))


def tagged(board, number, other, text):
    changes.edit(board, number, tags=[*queries.get(board, number).tags[other % 2 :], text])


ACTIONS = [
    lambda board, number, other, text: changes.add(board, title=f"t{text}"),
    lambda board, number, other, text: changes.add(board, title="part", parent=number, criteria=[text]),
    lambda board, number, other, text: changes.edit(board, number, description=text, details={text: other}),
    lambda board, number, other, text: changes.edit(board, number, assignee=f"w{other}", priority=other),
    lambda board, number, other, text: changes.comment(board, number, text),
    lambda board, number, other, text: changes.set_dependencies(board, number, [other]),
    lambda board, number, other, text: moves.set_status(board, number, STATUSES[other]),
    lambda board, number, other, text: moves.set_parent(board, number, other if other > 1 else None),
    lambda board, number, other, text: moves.move(
        board, number, columns.resolve(board, f"C{other}", create=True)
    ),
    lambda board, number, other, text: moves.move(board, number, "QA"),
    lambda board, number, other, text: moves.delete(board, number),
    tagged,
]
steps = st.lists(st.tuples(st.sampled_from(ACTIONS), few, few, texts), max_size=8)


def play(board, script):
    for action, *arguments in script:
        with suppress(TodoriError):
            action(board, *arguments)


def started(script):
    board = Board(None)
    play(board, [(ACTIONS[0], 0, 0, number) for number in range(4)] + script)
    return board


def comparable(board):
    """The board, apart from its ids and the order of comments."""
    tasks = {task.number: task for task in queries.select(board)}
    return {
        task.uuid: replace(
            task,
            number=0,
            root=tasks[task.root].uuid,
            parent=task.parent and tasks[task.parent].uuid,
            depends_on={tasks[number].uuid for number in task.depends_on},
            waits_on={tasks[number].uuid for number in task.waits_on},
            comments={comment["uuid"] for comment in task.comments},
        )
        for task in tasks.values()
    }


def dumped(value):
    return yaml_text.dump(value).decode()


@given(st.dictionaries(texts, data))
def test_yaml_comes_back_as_it_was(value):
    assert yaml_text.typed(yaml_text.load(dumped(value))) == value


@given(texts)
def test_other_readers_see_the_same_text(text):
    assert yaml.safe_load(dumped({"title": text})) == {"title": text}


@given(steps, steps)
def test_export_then_import_loses_nothing(first, second):
    with tempfile.TemporaryDirectory() as folder, started(first + second) as board, Board(None) as fresh:
        path = Path(folder, "tasks.yaml")
        export(board, path)
        assert not export(fresh, path).written
        assert list(queries.select(fresh)) == list(queries.select(board))
        assert columns.names(fresh) == columns.names(board)


@settings(max_examples=150)
@given(steps, st.lists(st.tuples(steps, steps, st.booleans()), min_size=1, max_size=3))
def test_two_clones_come_to_agree(shared, rounds):
    with tempfile.TemporaryDirectory() as folder, started(shared) as ours, Board(None) as theirs:
        path = Path(folder, "tasks.yaml")
        export(ours, path)
        export(theirs, path)
        for here, there, discarded in rounds:
            play(ours, here)
            play(theirs, there)
            if discarded:
                export(ours, Path(folder, "never-pushed.yaml"))
            export(theirs, path)
            export(ours, path)
        for board in (theirs, ours, theirs, ours):
            export(board, path)
        assert comparable(ours) == comparable(theirs)
        assert not export(theirs, path).written


@given(st.lists(st.tuples(st.none() | st.integers(0, 7), st.sets(st.integers(0, 8), max_size=3)), max_size=8))
def test_any_links_are_stored_or_reported(graph):
    document = Document("any")
    for key, (parent, needs) in enumerate(graph):
        document.add(
            f"k{key}",
            1,
            title="t",
            parent=(parent and f"k{parent}") or None,
            depends_on=[f"k{n}" for n in needs],
        )
    with Board(None) as board:
        notes = merge(board, document).notes
        stored = sum(len(task.depends_on) + bool(task.parent) for task in queries.select(board))
    assert stored + len(notes) == sum(len(needs) + bool(parent) for parent, needs in graph)


PIECES = [
    "tasks:", "- title: a", "  subtasks:", "  - ", "[", "]", "{", "}", '"tasks":', '{"id":1,"title":"a"',
    ",", '"', "- [ ] ", "T001 ", "depends on T001", "# ", "```", ">", "\n", "\n", "  ", "task,", "note,",
    "null", "\0", "&a ", "*a",
]  # fmt: skip


@settings(max_examples=400)
@given(
    st.sampled_from(
        [("a.md", "- [ ] "), ("a.yaml", "tasks:\n"), ("a.json", ""), ("a.jsonl", ""), ("a", "type,content\n")]
    ),
    st.lists(st.sampled_from(PIECES), max_size=12),
)
def test_any_text_is_read_or_refused_at_a_line(start, pieces):
    try:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, start[0]).write_text(start[1] + "".join(pieces))
            document = reading.parse(Path(folder, start[0]))
    except TodoriError as error:
        assert ", line " in error.cause
    else:
        assert all(document.item(stub).values["title"] for stub in document.stubs)
