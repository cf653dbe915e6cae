"""The user's files, index, stash, branch and git hooks end as they began."""

import shutil

import pytest

from tests.support.calculator import (
    BROKEN,
    CALC,
    HONEST,
    assert_built,
    assert_parked,
    assert_waits_for_files,
    users_state,
)
from tests.support.team import approves, builds
from todori_core.workspace import git


def make_a_mess(repo):
    repo.write({"notes.txt": "stashed\n"})
    repo.git("stash", "-q")
    repo.write({"notes.txt": "staged\n", "new.txt": "staged and new\n"})
    repo.git("add", "notes.txt", "new.txt")
    repo.write({"notes.txt": "unstaged\n", "untracked.txt": "untracked\n"})


def install_hook(repo, name, script):
    repo.write({f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"})
    (repo.root / ".git/hooks" / name).chmod(0o755)


@pytest.mark.parametrize("files", [HONEST, {"calc.py": BROKEN}], ids=["built", "parked"])
def test_staged_unstaged_untracked_and_stashed_work_stays(quick, files):
    make_a_mess(quick.repo)
    before = users_state(quick.repo)
    quick.team.builder = builds(files)
    quick.execute()
    assert users_state(quick.repo) == before
    assert quick.repo.git("diff", "--name-only", "stash^", "HEAD").split() == (
        list(HONEST) if files is HONEST else []
    )


def test_an_edit_made_while_a_worker_runs_is_not_committed_though_the_worker_claims_it(quick):
    def builder(job):
        yield from job.write(HONEST)
        quick.repo.write({"notes.txt": "mine\n"})
        yield job.receipt([*HONEST, "notes.txt"])

    quick.team.builder = builder
    quick.execute()
    assert_built(quick.repo)
    assert quick.repo.git("status", "--porcelain") == " M notes.txt"
    assert "notes.txt" not in quick.repo.git("log", "-1")


def test_a_parked_unit_leaves_bytes_and_permissions_as_they_were(quick):
    repo = quick.repo
    repo.git("config", "core.autocrlf", "true")
    repo.commit({"calc.py": CALC.replace("\n", "\r\n").encode()})
    (repo.root / "calc.py").chmod(0o600)
    quick.team.builder = builds({"calc.py": BROKEN})
    quick.execute()
    assert_parked(repo, "sum failed")
    assert (repo.root / "calc.py").read_bytes() == CALC.replace("\n", "\r\n").encode()
    assert (repo.root / "calc.py").stat().st_mode & 0o777 == 0o600
    assert repo.git("status", "--porcelain") == ""


def test_a_commit_goes_through_gits_filters_and_keeps_odd_names_and_modes(quick):
    name = "odd [name] é*.sh"
    quick.repo.commit({".gitattributes": "*.sh text\n", "odd.sh": "x\n"})
    (quick.repo.root / "odd.sh").chmod(0o755)
    quick.repo.git("commit", "-qam", "Run it")
    quick.team.builder = builds({name: "a\r\n", "odd.sh": "y\n"})
    quick.execute()
    assert quick.repo.git("cat-file", "-s", f"HEAD:{name}") == "2"
    assert quick.repo.git("ls-tree", "HEAD", "odd.sh").startswith("100755")


@pytest.mark.parametrize("messy", [False, True])
def test_git_hooks_run_and_see_only_the_unit(quick, tmp_path, messy):
    log = tmp_path / "log"
    install_hook(
        quick.repo,
        "pre-commit",
        f"git add -A; echo $(git branch --show-current; git diff --cached --name-only) >> {log}",
    )
    install_hook(quick.repo, "commit-msg", 'echo "Seen-By: hook" >> "$1"')
    install_hook(quick.repo, "post-commit", f"echo committed >> {log}")
    if messy:
        make_a_mess(quick.repo)
    before = users_state(quick.repo)
    quick.execute()
    assert_built(quick.repo)
    assert log.read_text() == "main calc.py tests/test_calc.py\ncommitted\n"
    assert "Seen-By: hook" in quick.repo.git("log", "-1")
    assert users_state(quick.repo) == before


@pytest.mark.parametrize(
    ("name", "script", "reason"),
    [
        ("pre-commit", "! grep double calc.py", "after 2 fix rounds, your pre-commit hook refuses"),
        ("pre-commit", "echo not on main; exit 1", "Blocked: your pre-commit hook refuses every commit"),
        ("pre-commit", "echo '# again' >> calc.py; git add calc.py", "pre-commit hook rewrites calc.py"),
        ("pre-commit", "echo 'broken = 1' > calc.py; git add calc.py", "sum failed"),
        ("commit-msg", "exit 1", "commit-msg hook refuses"),
    ],
)
def test_a_hook_that_refuses_or_rewrites_counts_as_a_check(quick, name, script, reason):
    install_hook(quick.repo, name, script)
    quick.execute()
    assert_parked(quick.repo, reason)
    assert quick.repo.git("status", "--porcelain") == ""


def test_a_formatting_hooks_version_is_the_one_reviewed_and_committed(quick):
    install_hook(
        quick.repo, "pre-commit", "grep -q formatted calc.py || { echo '# formatted' >> calc.py; exit 1; }"
    )
    quick.execute()
    assert_built(quick.repo)
    assert "+# formatted" in quick.team.jobs_of("ae-reviewer")[0].brief
    assert quick.repo.git("show", "HEAD:calc.py").endswith("# formatted")
    assert quick.repo.git("status", "--porcelain") == ""


def test_what_a_hook_stages_is_committed_and_what_it_leaves_unstaged_is_not(quick):
    script = "grep ^def calc.py > API.md; chmod +x calc.py; git add API.md calc.py; echo tidied > notes.txt"
    install_hook(quick.repo, "pre-commit", script)
    quick.execute()
    assert_built(quick.repo)
    assert "+def double(a):" in quick.team.jobs_of("ae-reviewer")[0].brief.partition("--- a/calc.py")[0]
    assert quick.repo.git("show", "--format=", "--name-only").split() == ["API.md", *HONEST]
    assert quick.repo.git("ls-tree", "HEAD", "calc.py").startswith("100755")
    assert quick.repo.git("status", "--porcelain") == ""


def test_a_hook_cannot_take_a_file_that_the_user_changed(quick):
    install_hook(quick.repo, "pre-commit", "echo generated > notes.txt; git add notes.txt")
    quick.repo.write({"notes.txt": "mine\n"})
    quick.execute()
    assert_waits_for_files(quick.repo, "notes.txt")
    assert quick.repo.read("notes.txt") == "mine\n"


def test_filtered_files_are_evidence_as_a_checkout_has_them(quick):
    settings = {"filter.packed.clean": "base64", "filter.packed.smudge": "base64 -d", "core.safecrlf": "true"}
    for name, value in settings.items():
        quick.repo.git("config", name, value)
    quick.repo.commit({".gitattributes": "*.csv filter=packed\n*.bat eol=crlf\n"})
    quick.team.builder = builds({"rates.csv": "a\nb\nc\n", "run.bat": "run\n"})
    quick.team.reviewer = lambda job: approves("run.bat")(job).replace("ok 1 run.bat:1", "ok 1 rates.csv:3")
    quick.execute()
    assert_built(quick.repo)
    assert quick.repo.git("show", "HEAD:rates.csv") == "YQpiCmMK"


def no_repository(repo):
    shutil.move(repo.project.board_path, repo.root / ".todori")
    shutil.rmtree(repo.root / ".git")


def start_a_merge(repo):
    repo.git("switch", "-qc", "side")
    repo.commit({"side.txt": "side"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "side")


def no_identity(repo):
    for name in ("user.name", "user.email"):
        repo.git("config", name, "")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (no_repository, "not a git repository"),
        (lambda repo: repo.git("checkout", "-q", "--orphan", "fresh"), "no commit yet"),
        (lambda repo: repo.git("checkout", "-q", "--detach"), "HEAD is detached"),
        (start_a_merge, "merge is under way"),
        (
            lambda repo: repo.git("-c", "sequence.editor=echo break >", "rebase", "-qi", "HEAD"),
            "rebase is under way",
        ),
        (no_identity, "no identity"),
    ],
)
def test_a_repository_that_cannot_take_a_commit_is_refused_before_any_model_is_paid(quick, spoil, message):
    spoil(quick.repo)
    said = quick.repo.run("step", code=1).stdout
    assert message in said and said.endswith("NEXT stop\n")
    assert quick.repo.tasks()["T1"]["status"] == "pending"


def test_a_unit_waits_for_its_own_branch(quick):
    quick.execute(until="ae-reviewer")
    quick.repo.git("switch", "-qc", "other")
    assert "on the branch main" in quick.execute()
    quick.repo.git("switch", "-q", "main")
    quick.execute()
    assert_built(quick.repo)


def test_a_locked_index_stops_the_commit_and_loses_nothing(quick, monkeypatch):
    monkeypatch.setattr(git, "INDEX_WAIT_SECONDS", 1)
    quick.execute(until="ae-reviewer")
    quick.repo.write({".git/index.lock": ""})
    assert "index.lock" in quick.execute()
    quick.repo.write({".git/index.lock": None})
    quick.execute()
    assert_built(quick.repo)
    assert len(quick.team.jobs) == 3


def test_the_reviewer_reads_the_candidate_and_not_the_users_version(quick):
    def reviewer(job):
        assert (job.root / "calc.py").read_text() == CALC
        return approves("notes.txt")(job)

    quick.repo.write({"calc.py": "def add(a, b):  # and double\n    return a + b\n"})
    quick.team.builder, quick.team.reviewer = builds({"notes.txt": "done\n"}), reviewer
    quick.execute()
    assert_built(quick.repo)
