import json
import signal
import subprocess
import sys
from dataclasses import asdict

import psutil
import pytest

from tests.checks.helpers import found, make_environment, package, places, run, settings, statuses
from tests.support.repository import Repository
from tests.support.waiting import eventually
from todori_core.checks import cache
from todori_core.checks.comparison import unchecked
from todori_core.checks.results import CheckResult
from todori_core.languages.check import Check
from todori_core.workspace import processes


def test_no_checks_is_never_a_pass(repo):
    repo.write({"package.json": package({"test": 'echo "Error: no test specified" && exit 1'})})
    output = repo.run("checks", code=1).output
    assert "passed" not in output and "[checks]" in output
    assert repo.json("checks", code=1) == repo.json("checks", "--list") == []


def test_the_command_shows_what_why_and_how_it_went(repo):
    repo.write(settings(good="true", bad="echo wrong thing; exit 3", absent="no-such-tool ."))
    listed = repo.run("checks", "--list").output
    assert "named in the settings" in listed and "no-such-tool is not installed" in listed
    assert "wrong thing" in repo.run("checks", code=1).output
    rows = [(row["name"], row["command"], row["status"]) for row in repo.json("checks", code=1)]
    assert rows[0] == ("good", "true", "passed") and [row[2] for row in rows[1:]] == ["failed", "missing"]


def test_it_works_outside_git(tmp_path):
    folder = Repository(tmp_path)
    folder.write({"a": "1", "test_a.py": "def test_a(): pass", **settings(rewrite="echo 2 > a")})
    assert [row["status"] for row in folder.json("checks", code=1)] == ["passed", "failed"]
    assert folder.read("a") == "1"
    assert sorted(path.name for path in tmp_path.iterdir()) == [".todori", "a", "test_a.py"]


def test_checks_and_results_survive_json(repo):
    repo.write({"package.json": package({"lint": "false"}), "test_a.py": "def test_a(): assert 0"})
    for check in found(repo).values():
        assert Check.from_json(json.loads(json.dumps(asdict(check)))) == check
    for result in run(repo).values():
        assert CheckResult.from_json(json.loads(json.dumps(asdict(result)))) == result


def test_a_result_lasts_until_the_tree_or_the_environment_changes(repo):
    packages = make_environment(repo.root / ".venv")
    repo.commit({".gitignore": ".env\n", **settings(tests="true")})
    repo.write({"a": "candidate"})
    assert not run(repo)["tests"].cached
    repo.commit({"a": "candidate"})
    assert run(repo, "HEAD")["tests"].cached
    for change in ({"a": "edited"}, {".env": "A=1"}, {packages / "new-1.0.dist-info/METADATA": ""}):
        repo.write(change)
        assert [run(repo)["tests"].cached for _ in range(2)] == [False, True]


def test_the_cache_is_bounded_and_a_damaged_entry_is_ignored(repo, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    repo.commit(settings(a="true", b="true", c="true"))
    run(repo)
    entries = list(repo.project.scratch("checks").glob("*.json"))
    assert len(entries) == 2
    for entry in entries:
        entry.write_text("{")
    assert set(statuses(run(repo)).values()) == {"passed"}


def test_lint_and_tests_run_side_by_side(repo, tmp_path):
    meeting = f"touch {tmp_path}/%s; until [ -e {tmp_path}/%s ]; do sleep 0.1; done"
    repo.commit(settings(lint=meeting % ("a", "b"), tests=meeting % ("b", "a")))
    assert statuses(run(repo)) == {"lint": "passed", "tests": "passed"}


def test_one_rerun_tells_flaky_tests_from_failing_ones(repo, tmp_path):
    tests = f"""
        from pathlib import Path
        def test_flaky():
            runs = Path("{tmp_path}/runs")
            runs.write_text(runs.read_text() + "x" if runs.exists() else "x")
            assert runs.read_text() != "x"
        def test_red(): assert 0
    """
    repo.commit({"test_a.py": tests})
    before = run(repo)["pytest"]
    assert before.tests == {"test_a.py::test_flaky": "flaky", "test_a.py::test_red": "failed"}
    assert (before.status, places(before)) == ("failed", [("test_a.py", 7)])
    repo.commit({"other": ""})
    run(repo, baseline=[before])
    assert (tmp_path / "runs").read_text() == "xxx"  # an old failure is not run again


def test_an_unknown_command_can_be_flaky(repo, tmp_path):
    repo.commit(settings(tests=f"[ -e {tmp_path}/ran ] || {{ touch {tmp_path}/ran; exit 1; }}"))
    assert repo.json("checks")[0]["status"] == "flaky"


def test_only_the_check_that_edits_files_fails_for_it(repo):
    repo.commit(settings(format="echo more >> README.md", lint="true", tests="mkdir out; date > out/a"))
    for _ in range(2):  # the second time, both writers are known, and run alone
        results = run(repo, reuse=lambda result: False)
        assert statuses(results) == {"format": "failed", "lint": "passed", "tests": "passed"}
        assert "README.md: the check changed this file" in results["format"].output


def test_caches_are_not_left_behind_and_the_users_own_are_kept(repo):
    repo.commit(settings(tests="mkdir -p a/__pycache__; touch a/__pycache__/a.pyc .coverage"))
    repo.write({".eslintcache": "mine"})
    assert run(repo)["tests"].ok and not (repo.root / "a").exists()


def test_doubtful_runs_are_not_reported_as_checked(repo):
    repo.commit({"pytest.ini": "", "a.py": "", **settings(chain="false && true", late="cd . && nope")})
    checks, results = list(found(repo).values()), run(repo)
    reasons = "\n".join(unchecked(checks, list(results.values())))
    for expected in ("pytest: It ran no test", "the rest never ran", "late: A tool is missing"):
        assert expected in reasons


def test_a_check_that_runs_out_of_time_proves_nothing(repo):
    repo.commit(settings(1, slow="sleep 60"))
    result = run(repo)["slow"]
    assert result.status == "timeout" and "check_timeout" in result.inconclusive


@pytest.mark.parametrize("script", ["generated/client/a.py", ".todori/check.sh"])
def test_an_edit_to_code_that_no_tree_holds_ends_the_cache(repo, script):
    repo.commit({".gitignore": "generated/\n", **settings(tests=f"sh {script}")})
    repo.write({script: "true"})
    assert [run(repo)["tests"].cached for _ in range(2)] == [False, True]
    repo.write({script: "false"})
    assert statuses(run(repo)) == {"tests": "failed"}


def test_a_linked_env_file_counts_by_its_content(repo, tmp_path):
    repo.commit({".gitignore": ".env\n", **settings(tests="grep good .env")})
    (repo.root / ".env").symlink_to(tmp_path / "shared.env")
    for text, status in (("good", "passed"), ("bad", "failed")):
        (tmp_path / "shared.env").write_text(text)
        assert statuses(run(repo)) == {"tests": status}


def test_a_failure_is_not_lost_in_the_middle_of_a_long_output(repo, monkeypatch):
    monkeypatch.setattr(processes, "OUTPUT_LIMIT", 200_000)
    scripts = {
        "lint": "ruff check && run-s lint:a lint:b",
        "lint:a": "sh long.sh 1",
        "lint:b": "sh long.sh 0",
    }
    repo.commit({"package.json": package(scripts), "long.sh": "printf '%300000s\\n' ok; exit $1"})
    assert statuses(run(repo)) == {"lint": "failed"}


def test_sigterm_ends_the_checks_and_keeps_those_that_had_ended(repo, tmp_path):
    repo.commit(
        settings(first="true", second=f"echo $$ > {tmp_path}/p; mv {tmp_path}/p {tmp_path}/pid; sleep 60")
    )
    process = subprocess.Popen([sys.executable, "-m", "todori_core", "checks"], cwd=repo.root)
    eventually((tmp_path / "pid").exists)
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 128 + signal.SIGTERM
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
    assert len(list(repo.project.scratch("checks").glob("*.json"))) == 1
    assert run(repo, checks=[found(repo)["first"]])["first"].cached


def test_a_make_target_runs_although_a_folder_has_its_name(repo):
    repo.commit({"Makefile": "test:\n\tsh test/all\n", "test/all": "exit 1"})
    assert statuses(run(repo)) == {"test": "failed"}
