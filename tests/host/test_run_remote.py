"""`todori run --remote`: clones of one bare repository, which is their only link."""

import contextlib
import signal
import threading

import pytest

from tests.support.calculator import BROKEN
from tests.support.repository import Repository
from tests.support.running import add_stories, freeze, kill_all, run_in_background, signal_all
from tests.support.team import builds

SHARED = ("--remote", "origin", "--branch", "sprint")
SHORT_LEASE = ("--lease", "6")  # only for a run that is to lose it: on a busy machine, a live one could too


@pytest.fixture
def origin(host):
    (host.root / "origin.git").mkdir()
    origin = Repository(host.root / "origin.git")
    origin.git("init", "-q", "--bare")
    origin.git("config", "receive.denyNonFastForwards", "true")
    return origin


def clones(calc, origin, count):
    calc.run("export")
    calc.commit({".todori/tasks.yaml": calc.read(".todori/tasks.yaml")}, "Plan")
    calc.git("push", "-q", str(origin.root), "main")
    for number in range(count):
        calc.git("clone", "-q", str(origin.root), f"../clone-{number}")
    return [Repository(calc.root.with_name(f"clone-{number}")) for number in range(count)]


def landed(origin):
    subjects = origin.git("log", "--reverse", "--format=%s", "main..sprint").splitlines()
    return [subject.rpartition("(")[2].rstrip(")") for subject in subjects]


def hold_the_first_review(crew):
    honest, reached, release = crew.reviewer, threading.Event(), threading.Event()

    def reviewer(job):
        if not reached.is_set():
            reached.set()
            release.wait(120)
        return honest(job)

    crew.reviewer = reviewer
    return reached, release


@pytest.mark.thorough
def test_three_clones_finish_twelve_stories_once_while_one_is_killed(host, calc, crew, origin):
    add_stories(calc, 10)
    add_stories(calc, 1, "--after", "T1,T11")
    doomed, *others = clones(calc, origin, 3)
    reached, release = hold_the_first_review(crew)
    with contextlib.ExitStack() as stack:
        victim = stack.enter_context(run_in_background(host, doomed, *SHARED, *SHORT_LEASE))
        assert reached.wait(60)
        survivors = [stack.enter_context(run_in_background(host, clone, *SHARED)) for clone in others]
        kill_all(victim)
        release.set()
        for process in survivors:
            said = process.communicate(timeout=240)[0]
            assert process.returncode == 0 and " built: " in said, said
    order = landed(origin)
    assert sorted(order) == sorted(f"T{number}" for number in range(1, 13))
    assert order.index("T12") > max(order.index("T1"), order.index("T11"))
    assert len(crew.jobs_of("ae-builder")) == 13  # the victim's story is built again
    host.todori("run", *SHARED, cwd=doomed.root)
    assert landed(origin) == order
    for clone in (doomed, *others):
        assert {task["column"] for task in clone.tasks().values()} == {"QA"}
        assert clone.git("log", "-1", "--format=%s") == "Plan"


@pytest.mark.thorough
def test_a_late_result_is_refused(host, calc, crew, origin):
    sleeper, other = clones(calc, origin, 2)
    reached, release = hold_the_first_review(crew)
    with run_in_background(host, sleeper, *SHARED, *SHORT_LEASE) as process:
        assert reached.wait(60)
        frozen = freeze(process)
        host.todori("run", *SHARED, cwd=other.root)
        release.set()
        signal_all(frozen, signal.SIGCONT)
        assert "this result is refused" in process.communicate(timeout=60)[0]
    assert landed(origin) == ["T1"]


def test_a_unit_parked_on_one_machine_is_not_tried_on_the_next(host, calc, crew, origin):
    crew.builder = builds({"calc.py": BROKEN})
    for clone in clones(calc, origin, 2):
        host.todori("run", *SHARED, cwd=clone.root, code=1)
        assert clone.tasks()["T1"]["status"] == "blocked"
    assert [job.agent for job in crew.jobs[1:]] == ["ae-builder", "ae-architect", "ae-architect"]


def test_without_the_option_nothing_is_pushed(host, calc, crew, origin):
    [clone] = clones(calc, origin, 1)
    before = origin.git("for-each-ref")
    host.todori("run", "--jobs", "2", cwd=clone.root)
    assert origin.git("for-each-ref") == before


def test_a_branch_that_refuses_the_push_stops_the_run_and_keeps_the_work(host, calc, crew, origin):
    [clone] = clones(calc, origin, 1)
    origin.write(
        {"hooks/update": '#!/bin/sh\n[ "$1" != refs/heads/sprint ] || { echo protected; exit 1; }\n'}
    )
    (origin.root / "hooks/update").chmod(0o755)
    assert "protected" in host.todori("run", *SHARED, cwd=clone.root, code=1).stdout
    origin.write({"hooks/update": None})
    host.todori("run", *SHARED, cwd=clone.root)
    assert (landed(origin), len(crew.jobs_of("ae-builder"))) == (["T1"], 1)
