"""From a requirement to its story, commit and review."""

import pytest

from tests.planning.plans import plan, store, story
from todori_core.board import moves
from todori_core.memory import builds

SPEC = "".join(f"- FR-00{number}: Need {number}\n" for number in range(1, 7))
STORIES = [story(key, covers=[f"fr{number}"]) for number, key in enumerate("abcd", 1)]


@pytest.fixture
def report(repo):
    repo.write({"spec.md": SPEC})
    return store(repo, *STORIES, out_of_scope={"FR-005": "Next year"}, options=["--spec", "spec.md"])


def states(repo, *arguments):
    return [entry["state"] for entry in repo.json("coverage", *arguments)]


def test_gaps_are_reported(report):
    assert report["uncovered"] == [{"id": "FR-006", "text": "Need 6", "line": 6}]
    assert (report["out_of_scope"], report["warnings"]) == (["FR-005"], [])


def test_each_requirement_is_traced(repo, report):
    commit = repo.commit({"a.py": ""})
    with repo.project.open_board() as board:
        builds.save(board, builds.Build(1, "built", commits=[commit]))
        moves.move(board, 1, "Done", proof="audited")
        moves.move(board, 2, "QA", proof="built")
    repo.run("done", "T3")

    assert states(repo) == ["reviewed", "built", "closed by hand", "planned", "out of scope", "uncovered"]
    assert f"→ T1 Story a (Done) → {commit[:7]} → passed checks and audit" in repo.run("coverage").stdout
    assert states(repo, "plan.yaml") == states(repo, "WISHLIST") == states(repo, "--spec", "spec.md")


def test_a_cancelled_story_covers_nothing(repo, report):
    repo.run("edit", "T1", "--status", "cancelled")

    assert states(repo)[0] == "uncovered"
    assert store(repo, *STORIES)["uncovered"][0]["id"] == "FR-001"


def test_a_changed_spec_points_at_the_stories_to_look_at(repo, report):
    repo.write({"spec.md": SPEC.replace("Need 1", "Need more").replace("FR-002: Need 2", "FR-007: Other")})

    changes = {entry["id"]: entry["change"] for entry in repo.json("spec", "spec.md") if entry["change"]}
    assert changes == {"FR-001": "changed", "FR-007": "new", "FR-002": "gone"}
    assert states(repo)[:2] == ["changed", "uncovered"]
    warnings = {entry["story"]: entry["text"] for entry in store(repo, *STORIES)["warnings"]}
    assert warnings["a"].startswith("FR-001 changed in the spec")
    assert warnings["b"].startswith("the spec has no fr2")


@pytest.mark.parametrize(
    ("spec", "was", "traced", "warnings"),
    [
        (
            "1. Sign in\n2. Save\n3. See\n",
            [None, "1", "2"],
            [[], ["T1"], ["T2"]],
            ["1 is now 2", "2 is now 3"],
        ),
        ("1. See\n", ["2", None], [["T2"], ["T1"]], ["what was 1 has left", "2 is now 1"]),
        (
            "1. Save\n2. See\n# More\n1. Share\n",
            ["1", "2", None, None],
            [["T1"], ["T2"], []],
            ["1 is now R-", "2 is now R-"],
        ),
    ],
)
def test_a_renumbered_requirement_keeps_its_stories(repo, spec, was, traced, warnings):
    stories = story("save", covers=["1"]), story("see", covers=["2"])
    repo.write({"spec.md": "1. Save\n2. See\n"})
    store(repo, *stories, spec="spec.md")
    repo.write({"spec.md": spec})

    assert [entry["was"] for entry in repo.json("spec", "spec.md")] == was
    assert [[task["id"] for task in entry["stories"]] for entry in repo.json("coverage")] == traced
    found = store(repo, *stories, options=["--dry-run"])["warnings"]
    assert [entry["text"][: len(start)] for entry, start in zip(found, warnings, strict=True)] == warnings


def test_a_plan_that_follows_the_new_numbers_gets_no_warning(repo):
    repo.write({"spec.md": "1. Save\n"})
    store(repo, story("save", covers=["1"]), spec="spec.md")
    repo.write({"spec.md": "1. Sign in\n2. Save\n"})

    report = store(repo, story("in", covers=["1"]), story("save", covers=["2"]))

    assert report["warnings"] == report["uncovered"] == []
    assert states(repo) == ["planned", "planned"]


def test_coverage_outlives_the_spec_file(repo, report):
    before = states(repo)
    repo.write({"spec.md": None})
    store(repo, *STORIES, out_of_scope=["FR-005"])

    assert states(repo) == before


def test_a_requirement_can_be_named_by_its_words(repo):
    repo.write({"spec.md": "\ufeff- [ ] Add an item.\r\n- [ ] Pay\r\n".encode()})

    report = store(repo, story("a", covers=["add an item"]), spec="spec.md")

    assert [entry["text"] for entry in report["uncovered"]] == ["Pay"]


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("missing.md", [], "is not a file"),
        ("../outside.md", [], "outside the project"),
        ("https://example.com/prd", [], "is a URL"),
        ("", ["--spec", "missing.md"], "cannot be read"),
        ("", ["--spec", "design.pdf"], "List its requirements in Markdown"),
    ],
)
def test_a_spec_that_cannot_be_used_stores_nothing(repo, spec, options, cause):
    repo.write(
        {"../outside.md": "1. Secret\n", "design.pdf": b"%PDF", "plan.yaml": plan(story("a"), spec=spec)}
    )

    assert cause in repo.run("ticket", "plan.yaml", *options, code=1).stderr
    assert repo.tasks() == {}


PRD = """\
# Library
For readers.
## Loans
- Renew a loan for two more weeks
- Return a book
- FR-1: Pay a fee
## Later
- E-books
### Much later
- FR-2: Audio books
## Notes
Written in May.
"""


def by_text(repo):
    return {entry["text"]: entry["state"] for entry in repo.json("coverage")}


def gaps(report):
    return [entry["text"] for entry in report["uncovered"]]


@pytest.fixture
def library(repo):
    repo.write({"spec.md": PRD})
    stories = story("loans", covers=["Loans"]), story("pay", covers=["FR-1"])
    return store(repo, *stories, spec="spec.md", out_of_scope={"Library, Later, Notes": "Not now"})


def test_a_section_is_covered_or_excused_in_one_line(repo, library):
    assert library["warnings"] == library["uncovered"] == []
    found = by_text(repo)
    assert (found["Return a book"], found["Audio books"]) == ("planned", "out of scope")
    assert "Later (with 2 passages)" in repo.run("coverage").stdout


def test_no_name_stands_for_too_much(repo):
    repo.write({"spec.md": PRD})
    excuses = {"Library": "The title", "Later": "Not now", "Notes": None}

    report = store(repo, story("a", covers=["Loans", "E-books"]), spec="spec.md", out_of_scope=excuses)

    assert gaps(report) == ["Pay a fee", "Written in May."]
    assert report["warnings"][0]["text"].startswith("Notes has no reason")
    assert by_text(repo)["E-books"] == "planned"


def test_a_section_that_nothing_covers_is_one_gap(repo):
    repo.write(
        {"spec.md": "## Now\n1. Add\n## Then\n- Pay\n- Print\n", "plan.yaml": plan(story("a", covers=["1"]))}
    )

    assert repo.run("ticket", "plan.yaml", "--spec", "spec.md").stdout.endswith(" Then (with 2 passages)\n")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("- Return a book\n", "- Return a book\n- Reserve\n", {"Loans": "changed", "Reserve": "changed"}),
        ("- Return a book\n", "", {"Loans": "changed"}),
        ("- Return", "- [x] Return", {"Loans": "planned"}),
        ("## Notes", "## Fees\n- Waive\n## Notes", {"Waive": "uncovered"}),
        ("## Later", "## Now", {"E-books": "uncovered"}),
        ("- FR-1", "## Maybe\n- FR-1", {"Pay a fee": "changed"}),
    ],
)
def test_an_edit_in_a_section_is_not_hidden_by_its_name(repo, library, old, new, expected):
    repo.write({"spec.md": PRD.replace(old, new)})

    assert by_text(repo).items() >= expected.items()


def test_a_reworded_passage_keeps_its_story(repo):
    repo.write({"spec.md": PRD})
    store(repo, story("a", covers=["Renew a loan for two more weeks"]), spec="spec.md")
    repo.write({"spec.md": PRD.replace("two more", "three more")})

    assert by_text(repo)["Renew a loan for three more weeks"] == "changed"
    assert [entry["id"] for entry in repo.json("sprint")["stories"]] == ["T1"]


@pytest.mark.parametrize(
    "edited",
    [
        PRD.replace("- FR-1: Pay a fee\n", ""),
        PRD.replace("FR-1: Pay a fee", "~~FR-1: Pay a fee~~"),
        PRD.replace("- FR-1: Pay a fee\n## Later", "## Later\n- FR-1: Pay a fee"),
    ],
    ids=["deleted", "struck out", "moved to an excused section"],
)
def test_a_story_whose_requirement_has_left_the_spec_is_flagged(repo, library, edited):
    def flagged():
        proposal = repo.json("sprint")
        gone = [x["stories"][0]["id"] for x in repo.json("coverage") if x["state"] == "gone"]
        return gone, [(entry["id"], entry["reason"]) for entry in proposal["left_out"]]

    repo.write({"spec.md": edited})
    assert flagged() == (["T2"], [("T2", "FR-1 has left the spec")])
    assert "T2: FR-1 has left the spec" in repo.run("sprint", "--pin", "T2").stdout

    store(repo, story("loans", covers=["Loans"]), out_of_scope={"Later": "Not now"})
    assert flagged() == (["T2"], [("T2", "FR-1 has left the spec")])

    repo.write({"spec.md": PRD})
    assert flagged() == ([], [])


def test_a_story_that_still_has_a_requirement_is_proposed_with_a_note(repo):
    repo.write({"spec.md": SPEC})
    store(repo, story("a", covers=["FR-1", "FR-2"]), spec="spec.md")
    repo.write({"spec.md": SPEC.replace("- FR-002: Need 2\n", "")})

    proposal = repo.json("sprint")

    assert [entry["id"] for entry in proposal["stories"]] == ["T1"]
    assert proposal["notes"][-1].startswith("T1: FR-2 has left the spec")


@pytest.mark.parametrize(
    ("name", "table", "after", "state"),
    [
        ("a.csv", "ID,Need,Status\nFR-1,Renew a loan,Open\n", "Done on 3 May", "planned"),
        ("a.csv", "id;estado;rango;necesidad\nFR-1;Open;Alta;Renovar un préstamo\n", "Hecho", "planned"),
        ("a.md", "| ID | 要件 | 状態 |\n|-|-|-|\n| FR-1 | 貸出を延長できる | Open |\n", "完了", "planned"),
        ("a.csv", "ID,Need,Door,Status\nFR-1,Renew a loan,Open,New\n", "Shut", "changed"),
        ("a.csv", "ID,Need,Access\nFR-1,Readers can renew a loan online,Open\n", "Staff", "changed"),
        ("a.csv", "ID,Need,Status\nFR-1,Renew a loan,200 Open\n", "Shut", "changed"),
    ],
)
def test_a_status_column_is_no_part_of_the_requirement(repo, name, table, after, state):
    repo.write({name: table})
    store(repo, story("a", covers=["FR-1"]), spec=name)
    repo.write({name: table.replace("Open", after, 1)})

    assert states(repo) == [state]
    assert ("in the spec went from Open" in repo.run("coverage").stdout) == (state == "planned")
