"""An audit of uncommitted work. Each step and hook is a process of its own, as under Claude Code."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from tests.audit.helpers import brief, columns
from tests.checks.helpers import copies_of
from tests.support.calculator import CALC
from tests.support.conversation import Conversation
from tests.support.repository import PLUGIN_ROOT

HOOK = "import sys; from todori_core.hooks.main import main; main(sys.argv[1])"


class InProcesses(Conversation):
    def hook(self, event, **payload):
        payload = json.dumps({"session_id": self.session, "cwd": str(self.repo.root), **payload})
        command = [sys.executable, "-c", HOOK, event]
        return json.loads(subprocess.check_output(command, input=payload, text=True, cwd=PLUGIN_ROOT) or "{}")

    def step(self, command="step", *flags):
        self.said.append(self.repo.process(command, *flags).stdout)
        return self.said[-1]


@pytest.fixture
def by_hand(quick):
    quick.repo.write({"double.py": "def double(a):\n    return 2 * a\n", "credentials": "hush\n"})
    quick.repo.write({"calc.py": CALC + "# a long remark\n" * 1000})
    quick.repo.run("move", "T1", "QA")
    quick.team.reviewer = "ok 1 double.py:2\nok 2 calc.py:2\nNo issues."
    return InProcesses(quick.repo, quick.team)


def test_evidence_in_an_untracked_file_counts_and_no_such_file_is_stored(by_hand):
    repo = by_hand.repo
    objects = sorted((repo.root / ".git/objects").rglob("*"))
    by_hand.review(until="ae-reviewer")
    assert copies_of("hush", repo.root / ".git") == []
    by_hand.launch("ae-reviewer", "T1")
    by_hand.review()
    assert columns(repo) == {"T1": "Done"}
    assert "return 2 * a" in repo.read(".review-artifacts/report.html")
    assert sorted((repo.root / ".git/objects").rglob("*")) == objects and copies_of("hush") == []

    assert "double.py: added, untracked" in brief(by_hand, "T1")
    advised = re.search(r"read it with `git (.*)`", brief(by_hand, "T1"))[1]
    assert repo.git(*shlex.split(advised)).count("+# a long remark") == 1000


def test_it_goes_on_when_the_work_is_committed_meanwhile(by_hand):
    by_hand.review(until="ae-reviewer")
    by_hand.repo.git("add", "-A")
    by_hand.repo.git("commit", "-qm", "Double")
    by_hand.launch("ae-reviewer", "T1")
    by_hand.review()
    assert columns(by_hand.repo) == {"T1": "Done"} and len(by_hand.team.jobs) == 1
    assert "return 2 * a" in by_hand.repo.read(".review-artifacts/report.html")
