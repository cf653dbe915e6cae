"""In the real Claude Code, workers may try a walk and open its screenshots, with nobody asked."""

import re
import tempfile

import pytest

from tests.support.model import bash, call
from tests.support.team import approves
from tests.walks.apps import ADDING, DEAD_BUTTON, EMPTY_PAGE, LIVE_BUTTON, give_walks, grades


@pytest.mark.thorough
@pytest.mark.parametrize("driver", ["skill", "run"])
def test_the_architect_tries_a_walk_and_both_workers_open_its_pictures(host, calc, crew, sprint, driver):
    calc.commit({"index.html": EMPTY_PAGE})
    give_walks(calc, [ADDING])
    opened = []

    def open_pictures(text):
        for path in re.findall(r"/\S+\.png", text):
            opened.append(not (yield call("Read", file_path=path)).is_error)

    def architect(job):
        yield from job.write({"index.html": DEAD_BUTTON})
        yield from open_pictures((yield bash("todori walk")).text)
        yield from job.write({"index.html": LIVE_BUTTON})
        yield bash("todori walk --criterion 2 --steps '[{visit: /}, {see: Reading list}]'")
        yield job.receipt(["index.html"])

    def reviewer(job):
        yield from open_pictures(job.brief)
        yield approves("index.html")(job)

    crew.investigator, crew.architect, crew.reviewer = "No match.", architect, reviewer
    with tempfile.TemporaryDirectory(prefix="t-", dir="/tmp") as folder:  # Chromium needs a short path
        host.env["TMPDIR"] = folder
        said = sprint(calc, mode="default")
    assert grades(calc) == ["seen", "seen"], said
    assert opened == [True] * 5
