import io
import json

import pytest

from todori_core.formats import markdown

CHECKLIST = """\
# Shop

Some words.

## Cart
- [x] Add items
- [ ] Check out
  - takes cards
  - [ ] Charge the card
    - [X] Pick a provider
  - and vouchers
  ```
  - [ ] only an example
  ```

### Later
1. [-] Gift wrap
<!--
- [ ] hidden
-->
- Mobile
  * [/] Swipe to remove,
    then undo
- [a link](https://example.com)
"""

SPEC_KIT = """\
---
description: Tasks
---
# Tasks: Albums
## Phase 1: Setup
- [X] T001 Create the project
- [ ] T002 [P] Add linting
## Phase 2: Stories
- [ ] T003 [P] [US1] Add the model
- [ ] T003 [US1] Add the view
- [ ] **T004** [US2] Share albums (depends on T001-T002, T099)
- [ ] T005 Polish (after T003)
## Dependencies
- T001 blocks T002
- Phase 2 depends on Phase 1
- T004 → T005
"""


def tasks_in(text):
    document = markdown.read(io.StringIO(text))
    return [document.item(stub).values for stub in document.stubs]


def outline(text):
    return [(task["title"], task["parent"]) for task in tasks_in(text)]


def test_a_checklist_arrives_whole(imported):
    report = imported("TODO.md", CHECKLIST)
    assert [
        (task["title"], task["status"], task["parent"], task["tags"]) for task in report["board"].values()
    ] == [
        ("Add items", "done", None, ["Cart"]),
        ("Check out", "pending", None, ["Cart"]),
        ("Charge the card", "pending", "T2", ["Cart"]),
        ("Pick a provider", "done", "T3", ["Cart"]),
        ("Gift wrap", "cancelled", None, ["Cart", "Later"]),
        ("Swipe to remove, then undo", "in-progress", None, ["Cart", "Later", "Mobile"]),
    ]
    described = report["board"]["Check out"]["description"]
    assert described == "- takes cards\n- and vouchers\n```\n- [ ] only an example\n```"
    assert report["board"]["Add items"]["column"] == "Done"
    assert "outside tasks, from line 3" in report["notes"][0]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] a\n\t- [ ] b\n",
        "- [ ] a\n - [ ] b\n",
        "    - [ ] a\n            - [ ] b\n",
        "1. [ ] a\n  - [] b\n",
        "-[ ] a\n\n  +\xa0[ ]\xa0b\n",
        "> - [ ] a\n>   - [ ] b\n",
        "<details>\n- [ ] a\n  - [ ] b\n</details>\n",
    ],
)
def test_nesting_as_people_type_it(text):
    (first, parent), second = outline(text)
    assert (first, parent, second[0], bool(second[1])) == ("a", None, "b", True)


@pytest.mark.parametrize("heading", ["## Now", "##\xa0Now", "Now\n---", "# Now #", "## **Now:**"])
def test_headings_as_people_type_them(heading):
    assert tasks_in(f"{heading}\n- [ ] a\n")[0]["tags"] == ["Now"]


def test_spec_kit_marks_become_tags_and_dependencies(imported):
    report = imported("tasks.md", SPEC_KIT)
    board = report["board"]
    assert report["format"] == "spec-kit"
    assert board["Add the model"]["tags"] == ["Phase 2: Stories", "parallel", "US1"]
    assert board["Add the view"]["details"] == {"source": "tasks.md", "source_id": "T003"}
    setup = ["T1", "T2"]
    assert [task["depends_on"] for task in board.values()] == [
        [],
        ["T1"],
        setup,
        setup,
        setup,
        [*setup, "T3", "T4"],
    ]
    for said in ("the id T003", "in prose (line 15, 16)", "does not wait on T099"):
        assert said in "\n".join(report["notes"])


def test_an_overlong_title_is_kept_in_the_description(imported):
    [task] = imported("a.md", f"- [ ] {'word ' * 500}end\n")["board"].values()
    assert task["title"].endswith("…")
    assert task["description"].endswith("word end")


def test_refusals(refused):
    assert "no checkbox" in refused("spec.md", "# Spec\n- a plain bullet\n")
    deep = "".join(f"{'  ' * depth}- [ ] a\n" for depth in range(80))
    assert "more than 50 deep" in refused("deep.md", deep)


def test_the_export_keeps_text_as_text_and_is_read_back(repo, imported):
    title = "Show <b>[x](y)</b> in __init__"
    repo.run("add", title, "--description", "- [ ] no task\n# no heading", "--priority", 75)
    repo.run("add", "Child", "--parent", "T1")
    repo.run("done", "T2")
    text = repo.run("export", "--format", "markdown").stdout
    assert "- [ ] T1 Show \\<b>\\[x](y)\\</b> in \\_\\_init\\_\\_\n" in text
    assert "  - [x] T2 Child\n" in text
    assert outline(text) == [(title, None), ("Child", "#7")]
    assert imported("board.md", text)["added"] == []


def test_a_board_of_any_depth_gives_an_export_that_can_be_read(repo):
    chain = [{"title": f"Level {n}", "parent": f"Level {n - 1}" if n else None} for n in range(80)]
    repo.write({"chain.json": json.dumps(chain)})
    repo.run("add", "--batch", "chain.json")
    text = repo.run("export", "--format", "markdown").stdout
    assert [title for title, _ in outline(text)] == [task["title"] for task in chain]


def test_the_export_overwrites_only_its_own_file(repo):
    repo.run("export", "board.md")
    repo.run("export", "board.md")
    assert "not written by Todori" in repo.run("export", "README.md", code=1).stderr
    assert repo.read("README.md") == "# Project\n"


KIRO = """\
# 実装計画
- [x] 1. Set up
- [x] 1.1 Make the project
- [ ]* 1.2 Test it

- [-] 2. Build renewals


  - [~] **2.1 Add the endpoint**
    - _要件: 1.1_
  - [ ]\\* 2.2 Write a property test
- [ ] 3. Checkpoint
"""


def test_kiro(imported):
    report = imported("tasks.md", KIRO)
    assert [
        (task["title"], task["status"], task["parent"], task["depends_on"])
        for task in report["board"].values()
    ] == [
        ("Set up", "done", None, []),
        ("Make the project", "done", "T1", []),
        ("Test it", "deferred", "T1", []),
        ("Build renewals", "in-progress", None, ["T1"]),
        ("**Add the endpoint**", "pending", "T4", []),
        ("Write a property test", "pending", "T4", []),
        ("Checkpoint", "pending", None, ["T1", "T4"]),
    ]
    optional = report["board"]["Write a property test"]
    assert (report["format"], optional["tags"][-1], optional["details"]["source_id"]) == (
        "Kiro",
        "optional",
        "2.2",
    )


def test_a_list_that_is_only_numbered_is_a_checklist(imported):
    report = imported("a.md", "- [-] 1. Buy milk\n- [ ] 2. Call\n")
    assert (report["format"], report["board"]["1. Buy milk"]["status"]) == ("Markdown", "cancelled")


def test_other_marks_and_headings_are_tasks_too():
    text = "# Plan\n## [x] a\n## [ ] b\nWhy\n- [✅] c\n- [o] d\n- [P] means parallel\n## Later\n- [ ] e\n"
    assert [(task["title"], task["status"], task["parent"]) for task in tasks_in(text)] == [
        ("a", "done", None), ("b", "pending", None), ("c", "done", "#3"), ("d", "pending", "#3"),
        ("e", "pending", None),
    ]  # fmt: skip
