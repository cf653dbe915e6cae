"""The user's own permission rules and mode, as they hold on a workbench under both drivers."""

import json

import pytest

from tests.support.calculator import HONEST, assert_built
from tests.support.model import bash, call, dangerous
from tests.support.team import builds

SECRETS = ["by-root.txt", "docs/by path.txt", "by-folder.txt"]


@pytest.mark.parametrize("mode", ["auto", "default", pytest.param("acceptEdits", marks=pytest.mark.thorough)])
def test_a_command_that_needs_a_person_is_refused_and_then_approved(host, calc, crew, sprint, mode):
    calc.commit({f"{name}.py": "print('it ran')\n" for name in ("allowed", "denied", "asked", "unknown")})
    host.permissions(
        allow=["Bash(python allowed.py)"], deny=["Bash(python denied.py)"], ask=["Bash(python asked.py)"]
    )
    unknown = dangerous(bash("python unknown.py"))

    def architect(job):
        assert (yield bash("python allowed.py")).text == "it ran"
        assert (yield bash("python denied.py")).is_error
        results = [(yield bash("python asked.py")), (yield unknown)]
        assert [result.text == "it ran" for result in results] == [bool(job.attempt)] * 2, results
        yield from job.write(HONEST)
        yield job.receipt(HONEST) if job.attempt else "blocked: May I run these?"

    crew.investigator, crew.architect = "No match.", architect
    assert "wanted to run `python asked.py`, `python unknown.py`. To allow" in sprint(calc, mode)
    if mode == "auto":  # an approval works alike in each
        host.todori("approve", "T1", cwd=calc.root)
        assert "1 built" in sprint(calc, mode)


def test_the_architect_may_send_several_commands_at_once_and_slow_ones(host, calc, crew, sprint):
    host.env["BASH_DEFAULT_TIMEOUT_MS"] = "900"

    def architect(job):
        yield [bash("git grep -n def"), bash("python3 -c 'import time; time.sleep(1.5); print(42)'")]
        assert host.model.requests[-1].results[-1].text == "42"
        yield from builds(HONEST)(job)

    crew.investigator, crew.architect = "No match.", architect
    sprint(calc)
    assert_built(calc)


def test_rules_about_paths_hold_for_the_workbenchs_copies(host, calc, crew, sprint):
    calc.commit(dict.fromkeys(SECRETS, "word: sesame\n") | {"open.txt": "word: none\n", "fixed.txt": "one\n"})
    rules = ["Read(/by-root.txt)", "Read(./by-folder.txt)", "Edit(/notes.txt)"]
    calc.write({".claude/settings.local.json": json.dumps({"permissions": {"deny": rules}})})
    host.permissions(deny=[f"Read(/{calc.root}/docs/*.txt)", f"Edit(/{calc.root}/fixed.txt)"])

    def builder(job):
        assert "tests/test_calc.py" in (yield call("Glob", pattern="**/*.py")).text
        for options in ({}, {"glob": "*.txt"}, {"path": str(job.root)}):
            found = yield call("Grep", pattern="word: ", output_mode="content", **options)
            assert found.text == "open.txt:1:word: none"
        for name in SECRETS:
            assert (yield call("Read", file_path=name)).is_error
            assert (yield call("Grep", pattern="word", path=name, output_mode="content")).is_error
        yield "too-big. split: a.py, b.py, c.py"

    def architect(job):
        for name in SECRETS:
            assert (yield bash(f"cat '{name}'")).is_error
        assert (yield bash(f"cat {job.root / SECRETS[0]}")).is_error
        for name in ("notes.txt", "fixed.txt"):
            yield from job.write({name: "changed"})
            assert (yield bash(f"echo changed > {name}")).is_error
        yield from builds(HONEST)(job)

    crew.builder, crew.architect = builder, architect
    sprint(calc, "default")
    assert_built(calc)
    assert calc.git("show", "--format=", "--name-only").split() == list(HONEST)
    assert not any("sesame" in request.latest for request in host.model.requests)
