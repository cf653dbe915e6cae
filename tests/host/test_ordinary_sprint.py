"""One /todoist-execute and one approval finish stories that need commands, a package and an answer."""

import re

import pytest

from tests.support import ordinary_sprint
from tests.support.calculator import assert_built
from tests.support.ordinary_sprint import QUESTION, TITLES, OrdinaryTeam
from tests.support.running import assert_tidy
from todori_core.claude.version import NEWEST_TESTED, OLDEST


@pytest.mark.parametrize(
    ("version", "mode"),
    [
        (OLDEST, "auto"),
        (NEWEST_TESTED, "auto"),
        pytest.param(NEWEST_TESTED, "default", marks=pytest.mark.thorough),
    ],
)
def test_in_a_terminal(host, mode):
    repo = ordinary_sprint.create(host)
    team = OrdinaryTeam(repo.root)
    host.model.reply = team.reply
    terminal = host.terminal("--permission-mode", mode, cwd=repo.root, rows=300)
    terminal.submit("/todoist-execute")
    terminal.accept("Let T2 add and install padding?", timeout=240)
    terminal.accept("Downwards")
    terminal.wait_for("3 built, 0 blocked", 240)

    for task in ("T1", "T2", "T3"):
        assert_built(repo, task)
    assert_tidy(repo)
    assert [job.task for job in team.jobs_of("ae-architect")] == ["T1", "T2", "T3", "T3"], team.jobs[-2].brief
    assert host.model.requests_for("ae-architect")[0].cwd == team.jobs[0].root != repo.root
    host.execute(".venv/bin/python", "-c", "import padding", cwd=repo.root)
    screen = terminal.screen(history=True)
    assert f"2 of 3 · T2 {TITLES[1]} · building" in screen and "the squares are generated" in screen
    assert "T2 waits for your yes" in screen and QUESTION in screen and "Message from" not in screen
    assert not re.search(r"(?i)blocked by|error|dropped|skipped|denied|failed", screen), screen
