"""The planner is told of an app's data, and a plan's seed command is tried before it is saved."""

import json

import pytest

from tests.audit.web_apps import DJANGO, configure

PLAN = ".todori/plans/teas.yaml"
SERVER = 'exec python3 -m http.server --bind "$HOST" "$PORT"'


def write_plan(repo, **setup):
    story = {"id": "S1", "title": "List the teas", "criteria": ["The menu shows Sencha"]}
    story |= {"role": "guest", "goal": "to see the teas", "benefit": "I can choose one"}
    repo.write({PLAN: json.dumps({"title": "Teas", "setup": setup, "stories": [story]})})


@pytest.mark.parametrize(
    ("files", "is_told"),
    [
        ({}, False),
        ({"index.html": "<h1>Tea</h1>"}, False),
        ({"manage.py": DJANGO["manage.py"]}, False),
        (DJANGO, True),
    ],
    ids=["library", "plain pages", "an API", "pages with data"],
)
def test_only_the_planner_of_pages_with_data_hears_of_seeding(quick, files, is_told):
    quick.repo.write(files)
    assert ("seed: COMMAND" in quick.repo.run("plans", "--advice").stdout) == is_told


def test_a_seed_command_is_tried_away_from_the_users_files(quick):
    repo = quick.repo
    configure(repo, dev_command=SERVER)
    write_plan(repo, migrate="touch tables", seed="cat no-such-rows")
    assert "no-such-rows" in repo.run("approve", PLAN, code=1).output
    assert repo.project.settings.seed == ""

    write_plan(repo, migrate="touch tables", seed="cat tables")
    assert "The app starts with that data." in repo.run("approve", PLAN).stdout
    assert (repo.project.settings.migrate, repo.project.settings.seed) == ("touch tables", "cat tables")
    assert not (repo.root / "tables").exists()
