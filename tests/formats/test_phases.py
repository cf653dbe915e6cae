"""No task is offered before the open ones of an earlier phase."""

import io
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from todori_core.board import moves, queries
from todori_core.board.store import Board
from todori_core.formats import markdown, phases
from todori_core.formats.merging import merge


def spec_kit(*sizes):
    numbers = iter(range(1, 1000))
    return "# Tasks\n" + "".join(
        f"## Part {'ABCDEFG'[index]}\n"
        + "".join(f"- [ ] T{next(numbers):03} Step {index}.{n}\n" for n in range(size))
        for index, size in enumerate(sizes)
    )


def ready(repo):
    return [task["id"] for task in repo.json("list", "--ready")]


def phases_in(text):
    document = markdown.read(io.StringIO(text))
    found = [series for series in document.phases if len(series) > 1]
    return [["".join(task.values["title"] for task in phase) for phase in series] for series in found]


def test_a_sprint_and_next_start_with_the_set_up(imported, repo):
    imported("tasks.md", spec_kit(2, 7))
    assert [story["id"] for story in repo.json("sprint")["stories"]][:3] == ["T1", "T2", "T3"]
    repo.run("edit", "T5", "--priority", 90)
    assert repo.json("next")["id"] == "T1"
    repo.run("done", "T1")
    assert ready(repo) == ["T2"]
    repo.run("done", "T2")
    assert len(ready(repo)) == 7


def test_what_is_closed_by_hand_neither_blocks_nor_lets_a_later_phase_pass(imported, repo):
    imported("tasks.md", spec_kit(2, 1, 1, 1))
    repo.run("edit", "T3", "--status", "cancelled")
    repo.run("done", "T4")
    repo.run("edit", "T2", "--status", "deferred")
    assert ready(repo) == ["T1"]
    repo.run("done", "T1")
    assert ready(repo) == ["T5"]


def test_a_stated_dependency_wins_over_the_phases_and_is_not_skipped(imported, repo):
    report = imported("tasks.md", spec_kit(2, 2).replace("Step 0.0", "First (depends on T004)"))
    assert (ready(repo), len(report["notes"])) == (["T2", "T4"], 1)
    repo.run("edit", "T4", "--status", "cancelled")
    assert ready(repo) == ["T2"]


def test_ticking_a_task_changes_only_that_task(imported):
    imported("tasks.md", spec_kit(2, 2, 2))
    assert imported("tasks.md", spec_kit(2, 2, 2).replace("[ ]", "[x]", 1))["updated"] == ["T1"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("## Phase 1: Setup", "## Phase 2: API"),
        ("# ✅ Fase 0 (2 dias)", "# Fase 1 (1 dia)"),
        ("## 第一阶段", "## 第二阶段"),
        ("## Setup (step 3)", "## Core (step 4)"),
        ("## Tasks\n### 1. Setup", "### 2. API"),
        ("**Phase 1**", "**Phase 2**"),
        ("## Phase 3.1", "## Phase 3.2"),
    ],
)
def test_numbered_sections_are_phases(first, second):
    text = f"{first}\n- [ ] a\n- [ ] b\n\n{second}\n- [ ] c\n\n# Ideas\n- [ ] d\n"
    assert phases_in(text) == [["ab", "c"]]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Cart", "Search"), ("v2", "v1"), ("Bug 12", "Bug 57"), ("2025", "2026"), ("2FA", "3D view")],
)
def test_other_sections_are_none(first, second):
    assert phases_in(f"## {first}\n- [ ] a\n## {second}\n- [ ] b\n") == []


def test_headings_with_a_checkbox_keep_their_order():
    assert phases_in("## [ ] 1 a\n- [ ] x\n## [ ] 2 b\n") == [["1 a", "2 b"]]


def test_subheadings_of_a_phase_are_one_phase():
    text = "# T\n## Setup\n- [ ] T001 a\n## Story\n### Tests\n- [ ] T002 b\n### Code\n- [ ] T003 c\n"
    assert phases_in(text) == [["a", "bc"]]


def test_openspec_with_and_without_numbers(imported):
    report = imported("a.md", "## Setup\n- [ ] 1.1 Make it\n## Core\n- [ ] 2.1 Use it\n")
    assert (report["format"], report["board"]["Use it"]["depends_on"]) == ("OpenSpec", ["T1"])
    report = imported("openspec/changes/view/tasks.md", "## Design\n- [ ] Draw\n## Build\n- [ ] Code\n")
    assert (report["format"], report["board"]["Code"]["depends_on"]) == ("OpenSpec", ["T3"])


@settings(max_examples=60)
@given(
    st.lists(st.text(" x->", min_size=1, max_size=10), min_size=2, max_size=5),
    st.sampled_from([0, phases.MOST_LINKS]),
)
def test_any_plan_is_worked_through_in_order(marks_by_phase, most_links):
    text = "".join(
        f"## Phase {index}\n" + "".join(f"- [{mark}] {index}\n" for mark in marks)
        for index, marks in enumerate(marks_by_phase)
    )
    document = markdown.read(io.StringIO(text))
    with patch.object(phases, "MOST_LINKS", most_links), Board(None) as board:
        phases.link(document)
        assert len(merge(board, document).notes) == 1
        built = []
        while numbers := queries.ready_numbers(board):
            built.append(queries.get(board, max(numbers)).title)
            moves.set_status(board, max(numbers), "done")
    assert built == [
        str(index) for index, marks in enumerate(marks_by_phase) for mark in marks if mark == " "
    ]
