"""A unit is built away from the user's checkout, and leaves nothing behind."""

import shutil
import subprocess

import pytest

from tests.support.calculator import (
    BROKEN,
    DOUBLE,
    HONEST,
    QUICK_CHECK,
    assert_built,
    files_and_rounds,
    users_state,
)
from tests.support.model import bash, call
from tests.support.team import builds
from todori_core.sprint import machine

SECRET = "KEY=only-in-the-env-file\n"
IGNORED = {".env": SECRET, "uploads/photo.txt": "a photo\n"}


@pytest.fixture
def busy(temporary_folder, quick):
    """A checkout with ignored, untracked, unstaged, staged and stashed work."""
    repo = quick.repo
    repo.commit({".gitignore": ".env\nuploads/\n"})
    repo.write({"notes.txt": "stashed\n"})
    repo.git("stash", "-q")
    repo.write({**IGNORED, "notes.txt": "unstaged\n", "staged.txt": "staged\n", "dump.sql": "untracked\n"})
    repo.git("add", "staged.txt")
    return quick


def everything_in(repo):
    paths = [path for path in repo.root.rglob("*") if path.relative_to(repo.root).parts[0] != ".git"]
    files = {path: path.read_bytes() for path in [*paths, repo.root / ".git/index"] if path.is_file()}
    refs = [line for line in repo.git("for-each-ref").splitlines() if "refs/todori/" not in line]
    return files, refs, repo.git("stash", "list"), repo.git("worktree", "list")


def before_each_stage(monkeypatch, action):
    """Call `action(unit)` whenever a unit has come to another stage."""
    run_stage, last = machine.run_stage, []

    def watched(context, may_run_commands):
        if last != [context.unit.stage]:
            last[:] = [context.unit.stage]
            action(context.unit)
        return run_stage(context, may_run_commands)

    monkeypatch.setattr(machine, "run_stage", watched)


def test_the_users_checkout_is_unchanged_until_the_commit_lands(busy, monkeypatch):
    def architect(job):
        for theirs in (
            call("Write", file_path=str(repo.root / "calc.py"), content=""),
            bash(f"rm {repo.root}/.env"),
        ):
            assert (yield theirs).is_error
        assert (job.root / ".env").read_text() == SECRET
        assert not (yield bash("echo > .env; rm -r uploads")).is_error
        yield from builds(HONEST)(job)

    repo, unchanged = busy.repo, {}
    wrecking = QUICK_CHECK[".todori/config.toml"] + "wrecking = 'echo > .env; rm -r uploads'\n"
    repo.write({".todori/config.toml": wrecking})
    state, before = users_state(repo), everything_in(repo)
    before_each_stage(monkeypatch, lambda unit: unchanged.update({unit.stage: everything_in(repo) == before}))
    busy.team.investigator, busy.team.architect = "No match.", architect
    busy.execute()
    assert_built(repo)
    assert [stage for stage, same in unchanged.items() if not same] == ["finish"]
    assert len(unchanged) == 7
    assert (users_state(repo), {name: repo.read(name) for name in IGNORED}) == (state, IGNORED)


def test_a_scaffolder_that_overwrites_gitignore_lays_nothing_bare(busy):
    def scaffolder(job):
        yield from job.write({".gitignore": "dist/\n", "calc.py": DOUBLE})
        yield bash("cp uploads/photo.txt uploads/copy.txt")
        yield job.receipt([".gitignore", "calc.py"])

    busy.team.investigator, busy.team.architect = "No match.", scaffolder
    busy.execute()
    assert busy.repo.git("show", "--format=", "--name-only").split() == [".gitignore", "calc.py"]


@pytest.mark.parametrize("files", [HONEST, {"calc.py": BROKEN}], ids=["built", "parked"])
def test_nothing_of_the_users_is_left_in_git_or_in_the_temporary_folder(busy, temporary_folder, files):
    repo, busy.team.builder = busy.repo, builds(files)
    busy.execute()
    for name in ("dump.sql", "notes.txt", *IGNORED):
        stored = subprocess.run(["git", "cat-file", "-e", repo.git("hash-object", name)], cwd=repo.root)
        assert stored.returncode, name
    kept = [] if files is HONEST else ["refs/todori/parked/T1-1"]
    assert repo.git("for-each-ref", "--format=%(refname)").split() == ["refs/heads/main", "refs/stash", *kept]
    left = [path for path in temporary_folder.rglob("*") if path.is_file()]
    assert left and not [path for path in left if SECRET.encode() in path.read_bytes()]
    assert not any(job.root.exists() for job in busy.team.jobs)


def test_the_refs_of_earlier_attempts_go_when_the_unit_lands(quick):
    quick.team.builder = builds(lambda job: HONEST if job.attempt == 3 else {"calc.py": BROKEN})
    quick.execute()
    quick.repo.run("retry", "T1", "--afresh")
    quick.execute()
    assert_built(quick.repo)
    assert quick.repo.git("for-each-ref", "refs/todori") == ""


def test_pruning_at_every_stage_does_no_harm(quick, monkeypatch):
    """The unit has a fix round, waits for a file, and is merged onto the user's commit."""
    repo = quick.repo
    before_each_stage(monkeypatch, lambda unit: repo.git("gc", "--quiet", "--prune=now"))
    quick.team.builder = builds(
        lambda job: {"calc.py": DOUBLE} if job.attempt else {"calc.py": BROKEN, "a.txt": "a"}
    )
    repo.write({"calc.py": "mine\n"})
    quick.execute()
    repo.git("checkout", "calc.py")
    repo.commit({"notes.txt": "two\n"})
    quick.execute()
    assert files_and_rounds(quick.repo) == (2, 1)
    assert len(quick.team.jobs_of("ae-architect")) == 1
    repo.git("fsck", "--no-dangling")


@pytest.mark.parametrize("stage", ["prepare", "locate", "build", "check", "review", "commit", "finish"])
def test_a_wiped_temporary_folder_costs_no_round(temporary_folder, quick, monkeypatch, stage):
    def wipe_once(unit):
        if unit.stage == stage and not wiped:
            wiped.append(stage)
            shutil.rmtree(temporary_folder)
            temporary_folder.mkdir()

    wiped = []
    before_each_stage(monkeypatch, wipe_once)
    quick.execute()
    assert files_and_rounds(quick.repo) == (2, 0)
    assert wiped
    # The check stage takes the first snapshot. Until then, the builder's files are nowhere else.
    builders = quick.team.jobs_of("ae-builder")
    assert (len(builders), len(quick.team.jobs)) == ((2, 4) if stage == "check" else (1, 3))
    assert "Already changed" not in builders[-1].brief


def test_a_fix_round_goes_on_from_its_attempt_after_a_wipe(temporary_folder, quick):
    quick.team.builder = builds(
        lambda job: {"calc.py": DOUBLE} if job.attempt else {"calc.py": BROKEN, "a.txt": "a"}
    )
    quick.execute(until="ae-architect")
    shutil.rmtree(temporary_folder)
    temporary_folder.mkdir()
    quick.execute()
    assert files_and_rounds(quick.repo) == (2, 1)
