"""The process is killed after each write of a three-unit sprint, and the next conversation finishes it."""

import itertools
import os
import shutil
import signal
import sqlite3
import traceback

import pytest

from tests.support import calculator
from tests.support.conversation import Conversation
from tests.support.repository import Repository
from tests.support.team import builds
from todori_core.workspace.git import Git

SHARDS = 6
# Other commands only read, or add objects that nothing refers to yet.
GIT_WRITES = {"update-ref", "reset", "switch", "checkout"}
WORK = {
    "T1": calculator.HONEST,
    "T4": {"docs/new.md": "new\n"},
    "T5": {"pytest.ini": "[pytest]\npythonpath = .\n\n"},
}
USERS_FILES = {"notes.txt": "unstaged\n", "staged.txt": "staged\n", "untracked.txt": "untracked\n"}


def shards(*, always):
    """Shard n kills after write n + 1, and after every sixth from there."""
    return [pytest.param(n, marks=[] if n in always else pytest.mark.thorough) for n in range(SHARDS)]


def die_after_write(number):
    """In a forked child: end it, with no clean-up, straight after its nth write of any kind."""
    writes = itertools.count(1)

    def count():
        if next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    def counting(function, wrote):
        def counted(*arguments, **options):
            result = function(*arguments, **options)
            if wrote(*arguments):
                count()
            return result

        return counted

    class Connection(sqlite3.Connection):
        seen = 0

        def commit(self):
            super().commit()
            if self.seen != self.total_changes:
                self.seen = self.total_changes
                count()

    connect = sqlite3.connect
    sqlite3.connect = lambda *arguments, **options: connect(*arguments, **options, factory=Connection)
    os.replace = counting(os.replace, lambda *_: True)
    os.rename = counting(os.rename, lambda *_: True)
    Git.raw = counting(Git.raw, lambda git, *words: words[0] in GIT_WRITES or "-u" in words)
    Conversation.perform = counting(Conversation.perform, lambda _, call, folder: call.name == "Write")


def run_sprint(repo, work, until):
    team = calculator.team_for(repo)
    team.builder = builds(lambda job: work[job.task], "contract: it holds")
    return Conversation(repo, team).execute(until=until)


def was_killed(repo, work, until, write):
    if (child := os.fork()) == 0:
        try:
            die_after_write(write)
            run_sprint(repo, work, until)
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return bool(status)


def after_each_kill(template, work, shard):
    """Yields the repository after a sprint that was killed, and resumed, at the nth write of each unit."""
    before = calculator.users_state(template)
    for write in itertools.count(shard + 1, SHARDS):
        repo = Repository(shutil.copytree(template.root, template.root.with_name(f"write-{write}")))
        kills = 0
        for next_unit in [*list(work)[1:], None]:
            kills += was_killed(repo, work, next_unit, write)
            run_sprint(repo, work, next_unit)
        if not kills:
            return
        assert calculator.users_state(repo) == before, write
        assert {name: repo.read(name) for name in USERS_FILES} == USERS_FILES
        yield repo


@pytest.fixture
def template(temporary_folder, quick):
    quick.repo.write(USERS_FILES)
    quick.repo.git("add", "staged.txt")
    return quick.repo


@pytest.mark.filterwarnings("ignore:This process.*is multi-threaded")
@pytest.mark.parametrize("shard", shards(always=(0,)))
def test_each_unit_is_committed_once(template, shard):
    for title in ("Write it", "Test it"):
        template.run("add", title, "--parent", "T1")
    template.run("add", "Document it", "--column", "Sprint", "--after", "T1")
    template.run("add", "Tidy up", "--column", "Sprint")
    kills = 0
    for repo in after_each_kill(template, WORK, shard):
        assert repo.git("log", "--format=%s").split("\n") == [
            "Tidy up (T5)",
            "Document it (T4)",
            "Double a number (T1)",
            "Start",
        ]
        assert repo.git("diff", "--name-only", "HEAD~3", "HEAD").split() == sorted(
            itertools.chain(*WORK.values())
        )
        assert {(task["column"], task["proof"]) for task in repo.tasks().values()} == {("QA", "built")}
        assert [len(repo.tasks()[task]["comments"]) for task in WORK] == [1, 1, 1]
        assert repo.git("for-each-ref", "refs/todori") == ""
        kills += 1
    assert kills > 5


@pytest.mark.filterwarnings("ignore:This process.*is multi-threaded")
@pytest.mark.parametrize("shard", shards(always=(1,)))
def test_a_parked_unit_keeps_its_attempt_and_leaves_the_tree_as_it_was(template, shard):
    work = {"T1": {"calc.py": calculator.BROKEN, "new/file.txt": "new\n"}}
    kills = 0
    for repo in after_each_kill(template, work, shard):
        calculator.assert_parked(repo, "refs/todori/parked/T1-1")
        assert repo.git("diff", "--name-only", "HEAD", "refs/todori/parked/T1-1").split() == [*work["T1"]]
        assert repo.git("for-each-ref", "--format=%(refname)", "refs/todori") == "refs/todori/parked/T1-1"
        kills += 1
    assert kills > 10
