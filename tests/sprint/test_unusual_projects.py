"""Repositories and accidents that an ordinary sprint does not meet."""

import shutil
import tempfile

import pytest

from tests.support.calculator import DOUBLE, HONEST, assert_built, assert_parked, files_and_rounds
from tests.support.model import bash
from tests.support.team import builds

SECRET = "KEY=only-in-the-env-file\n"


def committed_files(repo):
    return repo.git("show", "--format=", "--name-only", "--no-renames").split()


def test_ignored_files_that_a_worker_moves_or_copies_stay_out_of_the_commit(quick):
    def architect(job):
        yield bash("mv app shop && cp .env .env.bak")
        yield from builds({"calc.py": DOUBLE})(job)

    repo = quick.repo
    repo.commit({".gitignore": "/.env\n/.env.test\n/app/.env\n/app/media/\n", "app/env.sample": "API_KEY=\n"})
    repo.write(
        {".env": SECRET, "app/.env": "KEY=1\n", ".env.test": "API_KEY=\n", "app/media/photo.txt": "a photo\n"}
    )
    quick.team.investigator, quick.team.architect = "No match.", architect
    said = quick.execute()
    assert committed_files(repo) == ["app/env.sample", "calc.py", "shop/env.sample"]
    assert "The commit leaves out .env.bak" in said


def test_a_file_that_git_would_convert_joins_no_unit_that_left_it_alone(quick):
    def architect(job):
        yield bash("touch -d yesterday old.txt")
        yield from builds({"calc.py": DOUBLE})(job)

    quick.repo.commit({"old.txt": "one\r\n"})
    quick.repo.write({".gitattributes": "*.txt text\n"})
    quick.repo.git("add", ".gitattributes")
    quick.repo.git("commit", "-qm", "Line endings")
    quick.team.investigator, quick.team.architect = "No match.", architect
    quick.execute()
    assert committed_files(quick.repo) == ["calc.py"]


def test_a_sparse_clone_that_lacks_the_other_files(quick, tmp_path):
    repo, origin = quick.repo, tmp_path / "origin"
    repo.commit({"elsewhere/far.txt": "far\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.root.rename(origin)
    repo.root.mkdir()
    repo.git("clone", "-q", "--sparse", "--depth=1", "--filter=blob:none", origin.as_uri(), ".")
    repo.git("config", "include.path", str(origin / ".git/config"))
    repo.git("sparse-checkout", "set", "tests", ".todori")
    shutil.copytree(origin / ".git/todori", repo.root / ".git/todori")
    quick.execute()
    assert_built(repo)
    assert not (repo.root / "elsewhere").exists()


@pytest.mark.parametrize("ignored", [False, True])
def test_hooks_run_from_a_folder_that_the_gate_is_not_given(quick, ignored):
    repo = quick.repo
    repo.write({".hooks/pre-commit": "#!/bin/sh\necho hooked > mark.txt; git add mark.txt\n"})
    (repo.root / ".hooks/pre-commit").chmod(0o755)
    repo.git("config", "core.hooksPath", ".hooks")
    if ignored:
        settings = "worktree_files = []\n" + repo.read(".todori/config.toml")
        repo.write({".hooks/.gitignore": "*\n", ".todori/config.toml": settings})
    quick.execute()
    assert "mark.txt" in committed_files(repo)


def test_a_temporary_folder_inside_the_project(quick, monkeypatch):
    quick.repo.commit({".gitignore": "tmp/\n"})
    (quick.repo.root / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(quick.repo.root / "tmp"))
    monkeypatch.setattr(tempfile, "tempdir", None)
    quick.execute()
    assert_built(quick.repo)


def test_a_project_that_is_moved_in_mid_unit(quick):
    quick.execute(until="ae-builder")
    quick.repo.root = quick.repo.root.rename(quick.repo.root.with_name("my calc"))
    quick.execute()
    assert files_and_rounds(quick.repo) == (2, 0)


def test_a_worker_that_keeps_wrecking_its_workbench_is_not_paid_for_ever(quick):
    def wrecker(job):
        yield from job.write(HONEST)
        shutil.rmtree(job.root / ".git")
        yield job.receipt(HONEST)

    quick.team.builder = wrecker
    assert "T1 blocked: its workbench was lost 3 times" in quick.execute()
    assert len(quick.team.jobs_of("ae-builder")) == 3


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="Git LFS is not installed")
def test_git_lfs_with_a_file_that_was_never_fetched(quick):
    repo = quick.repo
    repo.git("lfs", "install", "--local")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 6\n"
    repo.commit({".gitattributes": "*.bin filter=lfs -text\n", "far.bin": pointer})
    quick.team.builder = builds({"calc.py": DOUBLE, "new.bin": "large\n"})
    quick.execute()
    assert committed_files(repo) == ["calc.py", "new.bin"]
    assert repo.read("new.bin") == "large\n" and "oid sha256:" in repo.git("show", "HEAD:new.bin")


def test_an_edit_to_uncommitted_instructions_is_not_dropped_in_silence(quick):
    quick.repo.write({"CLAUDE.md": "Rules\n"})
    quick.team.builder = builds({"calc.py": DOUBLE, "CLAUDE.md": "Rules\nMore\n"})
    quick.execute()
    assert_parked(
        quick.repo, "CLAUDE.md, which no commit of this repository can hold: it is an untracked file"
    )
    assert quick.repo.read("CLAUDE.md") == "Rules\n"


def test_work_that_the_user_has_committed_meanwhile_costs_no_round(quick):
    quick.execute(until="ae-reviewer")
    quick.repo.commit(HONEST)
    assert "T1 asks: the branch already holds all of its changes" in quick.execute()
    assert len(quick.team.jobs) == 3
