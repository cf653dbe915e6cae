"""Plans that Todori 0.1.0 stored keep their ids and their coverage. That version wrote the sample."""

import json
from pathlib import Path

import pytest

from tests.planning.plans import store, story
from todori_core.board import records
from todori_core.planning.planned_spec import PlannedSpec
from todori_core.planning.spec.files import SpecFile
from todori_core.planning.stored_plans import StoredPlan

LINES = (Path(__file__).parents[1] / "samples/plan-records-1.jsonl").read_text("utf-8").splitlines()
SAMPLES = {sample["record"]["title"]: sample for sample in map(json.loads, LINES)}


def restore(repo, *titles):
    for title in titles:
        sample = SAMPLES[title]
        store(repo, story("a", covers=sample["covers"]), title=title)
        repo.write({sample["record"]["spec"]: sample["text"]})
        with repo.project.open_board() as board:
            records.save(board, "plan", title, sample["record"])


def store_again(repo, title):
    record = SAMPLES[title]["record"]
    fields = {name: record[name] for name in ("title", "spec", "out_of_scope")}
    report = store(repo, story("a", covers=SAMPLES[title]["covers"]), **fields)
    return [warning["text"] for warning in report["warnings"] if "duplicate" not in warning["text"]]


def states(repo):
    found = {}
    for entry in repo.json("coverage"):
        if entry["id"] in SAMPLES[entry["plan"]]["states"]:
            found.setdefault(entry["plan"], {})[entry["id"]] = entry["state"]
    return found


def test_every_id_has_the_state_it_had_also_when_the_plan_is_stored_again(repo):
    expected = {title: sample["states"] for title, sample in SAMPLES.items()}
    restore(repo, *SAMPLES)
    assert states(repo) == expected
    assert "left the spec" not in repo.run("sprint").stdout

    assert {title: found for title in SAMPLES if (found := store_again(repo, title))} == {}
    assert states(repo) == expected


@pytest.mark.parametrize(
    "title",
    ["demands in running text", "requirement headings", "gherkin in a fence", "a spreadsheet without ids"],
)
def test_a_plan_file_keeps_its_ids_in_a_new_clone(repo, title):
    repo.write({SAMPLES[title]["record"]["spec"]: SAMPLES[title]["text"]})

    assert store_again(repo, title) == []


def test_text_that_was_never_listed_shows_as_uncovered(repo):
    restore(repo, "demands in running text")

    assert "They are opaque." in [entry["text"] for entry in repo.json("coverage") if not entry["stories"]]


@pytest.mark.parametrize(
    ("title", "old", "new", "changes"),
    [
        ("ids and stories", "Photos open", "Photos close", {"FR-002": "changed"}),
        ("ids and stories", "show photos", "show films", {"US1": "changed"}),
        ("ids and stories", "- **FR-002** — Photos open\n", "", {"FR-002": "gone"}),
        ("ids and stories", "### User", "New words.\n\n### User", {}),
        ("one numbered list", "2. Remove", "2. Pay\n3. Remove", {"2": "renumbered"}),
        ("a spreadsheet with ids", "Open", "In review", {}),
        ("a spreadsheet without ids", "Open", "Done", {}),
        ("a spreadsheet with ids", "renew a loan", "renew", {"FR-1": "changed"}),
    ],
)
def test_an_edit_since_then_is_noticed(title, old, new, changes):
    sample = SAMPLES[title]
    file = SpecFile(Path(sample["record"]["spec"]), sample["text"].replace(old, new))

    spec = PlannedSpec(StoredPlan.from_document(sample["record"]), file)

    found = {x.before.id: x.kind for x in spec.changes if x.before and x.before.id in sample["states"]}
    assert {name: kind for name, kind in found.items() if kind} == changes
