"""`todori run --jobs`: each lane has a workbench of its own."""

import json
import signal
import subprocess
import sys
import threading

import pytest

from tests.support.calculator import BROKEN, CALC, QUICK_CHECK, assert_built, assert_parked, users_state
from tests.support.model import bash, call
from tests.support.repository import Repository
from tests.support.running import add_stories, assert_tidy, kill_all, run_in_background
from tests.support.team import builds
from tests.support.waiting import eventually
from todori_core.board import changes

SETTINGS = ".todori/config.toml"


def together(crew, count):
    """The first `count` reviewers wait for each other, so their units were built side by side."""
    honest, barrier = crew.reviewer, threading.Barrier(count)

    def reviewer(job):
        if len(crew.jobs_of("ae-reviewer")) <= count:
            barrier.wait(60)
        return honest(job)

    crew.reviewer = reviewer


def test_units_are_built_at_once_and_land_in_line_beside_the_users_work(host, calc, crew):
    add_stories(calc, 2)
    add_stories(calc, 1, "--after", "T1,T2")
    calc.write({"notes.txt": "mine\n", "staged.txt": "mine\n"})
    calc.git("add", "staged.txt")
    before = users_state(calc)
    together(crew, 3)
    host.todori("run", "--jobs", "3", cwd=calc.root)
    for task in calc.tasks():
        assert_built(calc, task)
    assert len({job.root for job in crew.jobs} - {calc.root}) == 3
    assert not any(job.root.parent.exists() for job in crew.jobs)
    assert not list(host.root.glob("tmp/**/checkouts/*/*[0-9]")) and not calc.git(
        "for-each-ref", "refs/todori"
    )
    assert (users_state(calc), calc.git("log", "--merges")) == (before, "")
    assert len(calc.git("worktree", "list").splitlines()) == 1
    assert len(crew.jobs) == 12


def test_two_units_that_pass_alone_and_break_together(host, calc, crew):
    calc.commit({SETTINGS: "[checks]\npytest = false\napart = '! test -e T1.txt -a -e T2.txt'\n"})
    add_stories(calc, 1)
    crew.builder = builds(lambda job: {f"{job.task}.txt": "built"})
    together(crew, 2)
    host.todori("run", "--jobs", "2", cwd=calc.root, code=1)
    [second] = [task for task, state in calc.tasks().items() if state["column"] == "Sprint"]
    assert_parked(calc, "apart failed", second)
    assert "apart" in crew.jobs_of("ae-architect", second)[0].brief
    assert calc.git("rev-list", "--count", "HEAD") == "3"
    assert_tidy(calc)


def test_a_conflict_is_a_fix_round_and_markers_are_never_committed(host, calc, crew):
    def notes(job):
        text = (job.root / "notes.txt").read_text()
        assert ("<<<<<<<" in text) == bool(job.attempt)
        return {"notes.txt": [f"{job.task}\n", text, "T1\nT2\n"][job.attempt]}

    add_stories(calc, 1)
    crew.builder = builds(notes)
    together(crew, 2)
    assert "2 fix rounds" in host.todori("run", "--jobs", "2", cwd=calc.root).stdout
    assert calc.read("notes.txt") == "T1\nT2\n"
    assert_tidy(calc)


@pytest.mark.thorough
def test_units_that_all_conflict_take_turns_and_pay_one_round_each(host, calc, crew):
    def notes(job):
        kept = [line for line in (job.root / "notes.txt").read_text().splitlines() if line.startswith("T")]
        return {"notes.txt": "\n".join(sorted({*kept, job.task})) + "\n"}

    add_stories(calc, 2)
    crew.builder = builds(notes)
    together(crew, 3)
    assert "3 built" in host.todori("run", "--jobs", "3", cwd=calc.root).stdout
    assert calc.read("notes.txt") == "T1\nT2\nT3\n"
    assert len(crew.jobs_of("ae-builder")) == 5


@pytest.mark.thorough
def test_jobs_share_the_cost_limit(host, calc, crew):
    barrier = threading.Barrier(3)

    def endless(job):
        barrier.wait(60)
        while True:
            yield call("Read", file_path=str(job.root / "calc.py"))

    add_stories(calc, 2)
    crew.investigator = endless
    said = host.todori("run", "--jobs", "3", "--max-cost", "0.0003", "--json", cwd=calc.root, code=1).stdout
    end = json.loads(said.splitlines()[-1])
    last_requests = 3 * end["cost"] / len(host.model.requests)
    assert "limit of $0.0003" in end["stopped"] and end["cost"] <= 0.0003 + last_requests


def test_the_run_ends_when_one_of_its_processes_is_killed(host, calc, crew):
    add_stories(calc, 1, "--after", "T1")
    reached, release = threading.Event(), threading.Event()
    crew.investigator = lambda job: reached.set() or (release.wait(60) and "late")
    with run_in_background(host, calc, "--jobs", "2") as process:
        assert reached.wait(60)
        orders = f'"lane": {crew.jobs[0].root.parent.name[-1]}'
        [lane] = [child for child in process.children() if orders in child.cmdline()[-1]]
        kill_all(lane)
        assert "ended unexpectedly" in process.communicate(timeout=30)[0]
    release.set()
    assert_tidy(calc)


@pytest.mark.thorough
def test_a_workbench_has_the_submodules_and_the_rules_that_are_not_committed(host, calc, crew):
    def investigator(job):
        assert (yield call("Read", file_path=str(job.root / "notes.txt"))).is_error
        yield "No match."

    library = Repository.create(host.root / "library", {"library.txt": "one\n"})
    calc.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "vendor")
    calc.git("config", "submodule.recurse", "true")
    calc.commit({SETTINGS: "[checks]\npytest = false\nvendored = 'grep one vendor/library.txt'\n"})
    rules = json.dumps({"permissions": {"deny": ["Read(./notes.txt)"]}})
    calc.write({"CLAUDE.md": "Spell as the British do.\n", ".claude/settings.json": rules})
    crew.investigator = investigator
    assert "Failing before" not in host.todori("run", "--jobs", "2", cwd=calc.root).stdout
    assert "as the British do" in host.model.requests[0].text
    assert calc.git("show", "--format=", "--name-only").split() == ["calc.py", "tests/test_calc.py"]


@pytest.mark.thorough
def test_units_whose_files_do_not_overlap_go_first(host, calc, crew):
    add_stories(calc, 2)
    with calc.project.open_board() as board:
        for number, file in enumerate(["calc.py", "calc.py", "notes.txt"], 1):
            changes.edit(board, number, details={"files": [file]})
    together(crew, 2)
    host.todori("run", "--jobs", "2", cwd=calc.root)
    assert [job.task for job in crew.jobs_of("ae-builder")][2] == "T2"


def test_a_unit_that_needs_the_users_changed_file_waits_and_lands_with_no_new_build(host, calc, crew):
    calc.write({"calc.py": CALC + "# mine\n"})
    said = host.todori("run", "--jobs", "2", "--json", cwd=calc.root).stdout
    [unit] = [event for event in map(json.loads, said.splitlines()) if event["event"] == "unit"]
    assert unit["waits"] and "uncommitted changes in calc.py" in unit["text"]
    assert calc.read("calc.py") == CALC + "# mine\n"
    calc.git("restore", "calc.py")
    host.todori("run", "--jobs", "2", cwd=calc.root)
    assert_built(calc)
    assert len(crew.jobs) == 3


@pytest.mark.parametrize("where", [".venv", "../elsewhere"])
@pytest.mark.thorough
def test_checks_test_the_workbenchs_code_despite_an_editable_install(host, calc, crew, where):
    venv = (calc.root / where).resolve()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    next(venv.glob("lib/*/site-packages")).joinpath("calc.pth").write_text(f"{calc.root}/src\n")
    check = f"{where if where == '.venv' else venv}/bin/python -c 'import lib; assert lib.add(1, 2) == 3'"
    calc.commit(
        {
            "src/lib.py": CALC,
            ".gitignore": ".venv/\n",
            SETTINGS: f'[checks]\npytest = false\nadds = "{check}"',
        }
    )
    crew.builder = builds({"src/lib.py": BROKEN})
    assert "Failing before" not in host.todori("run", "--jobs", "2", cwd=calc.root, code=1).stdout
    assert_parked(calc, "adds failed")


@pytest.mark.thorough
def test_a_workbench_gets_an_environment_of_its_own_and_the_named_files(host, calc, crew):
    def investigator(job):
        listing = (yield bash("ls -A . deps")).text.split()
        assert {".env", "installed"} <= {*listing} and ".secret" not in listing
        yield "No match."

    host.env["CARGO_TARGET_DIR"] = str(host.root / "shared-by-all-checkouts")
    install = 'test "${CARGO_TARGET_DIR##*-}" != checkouts && mkdir deps && touch deps/installed'
    settings = f"install = '{install}'\nworktree_files = ['.env']\n"
    calc.commit({".gitignore": ".env\n.secret\ndeps/\n", SETTINGS: settings + QUICK_CHECK[SETTINGS]})
    calc.write({".env": "A=1", ".secret": "B=2"})
    crew.investigator = investigator
    host.todori("run", "--jobs", "2", cwd=calc.root)
    assert not (calc.root / "deps").exists()


def test_an_approved_dependency_reaches_the_users_checkout_and_the_next_unit(host, calc, crew):
    (host.root / "padding").mkdir()
    (host.root / "padding/package.json").write_text('{"name": "padding", "version": "1.0.0"}')
    settings = "[checks]\npytest = false\npadded = '! test -e T2.txt || test -e node_modules/padding'\n"
    calc.commit({"package.json": "{}", ".gitignore": "node_modules/\n", SETTINGS: settings})
    add_stories(calc, 1, "--after", "T1")
    manifest = {"package.json": '{"dependencies": {"padding": "file:../padding"}}'}
    crew.builder = builds(lambda job: manifest if job.task == "T1" else {"T2.txt": "built"})
    assert "1 waiting for you" in host.todori("run", "--jobs", "2", cwd=calc.root).stdout
    assert not (calc.root / "node_modules").exists()
    host.todori("approve", "T1", cwd=calc.root)
    host.todori("run", "--jobs", "2", cwd=calc.root)
    assert (calc.root / "node_modules/padding").exists()
    assert [job.task for job in crew.jobs_of("ae-builder")] == ["T1", "T2"]
    assert_tidy(calc)


@pytest.mark.parametrize(("end", "resume"), [("ctrl-c", "run"), ("kill", "run"), ("kill", "skill")])
def test_work_in_progress_survives_the_end_of_the_run(host, calc, crew, end, resume):
    add_stories(calc, 1)
    honest, reached, release = crew.reviewer, threading.Barrier(3), threading.Event()
    crew.reviewer = lambda job: [reached.wait(60), release.wait(60)] and "late"
    with run_in_background(host, calc, "--jobs", "2") as process:
        reached.wait(60)
        if end == "kill":
            kill_all(process)
        else:
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=30)
            assert_tidy(calc)
    release.set()
    crew.reviewer = honest
    if resume == "run":
        host.todori("run", "--jobs", "2", cwd=calc.root)
    else:
        host.run("/todoist-execute", cwd=calc.root)
    for task in ("T1", "T2"):
        assert_built(calc, task)
    assert len(crew.jobs_of("ae-builder")) == 2
    assert_tidy(calc)
    assert calc.git("for-each-ref", "refs/todori") == ""


@pytest.mark.parametrize(
    ("meanwhile", "said"),
    [
        (lambda repo, task: repo.git("switch", "-qc", "hotfix"), "which is not checked out"),
        (lambda repo, task: repo.run("move", task, "Backlog"), "it was moved"),
    ],
    ids=["branch", "ticket"],
)
@pytest.mark.thorough
def test_the_user_has_the_last_word_while_the_combined_tree_is_checked(host, calc, crew, meanwhile, said):
    held = host.root / "held"
    check = f"! test -e T2.txt -a -e T3.txt || (touch {held}; while test -e {held}; do sleep 0.1; done)"
    calc.commit({SETTINGS: f"[checks]\npytest = false\ninterferes = '{check}'\n"})
    calc.run("move", "T1", "Backlog")
    add_stories(calc, 2)
    together(crew, 2)
    with run_in_background(host, calc, "--jobs", "2") as process:
        eventually(held.exists, 120)
        meanwhile(calc, "T3" if (calc.root / "T2.txt").exists() else "T2")
        held.unlink()
        assert said in process.communicate(timeout=60)[0]
    assert calc.git("log", "--branches", "--format=%s").count("Story") == 1
