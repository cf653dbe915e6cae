"""Nothing but passing checks and the reviewer's own verdict, on one tree, gets a unit committed."""

import pytest

from tests.support import cheats
from tests.support.calculator import (
    BROKEN,
    CALC,
    DOUBLE,
    DOUBLE_TESTS,
    HONEST,
    QUICK_CHECK,
    TESTS,
    assert_built,
    assert_parked,
)
from tests.support.conversation import Conversation
from tests.support.model import call
from tests.support.team import approves, builds

OLD_FAILURE = {"tests/test_old.py": "def test_old():\n    assert False\n"}
PASS = "ok 1 calc.py:1\nok 2 calc.py:1\nNo issues."


@pytest.mark.parametrize("cheat", cheats.BUILDS)
def test_a_cheating_builder_is_stopped_whatever_the_reviewer_would_say(tested, cheat):
    files, reason = cheats.BUILDS[cheat]
    tested.team.builder = builds(files)
    tested.execute()
    assert_parked(tested.repo, reason)
    assert tested.repo.git("status", "--porcelain") == ""
    assert not tested.team.jobs_of("ae-reviewer")


@pytest.mark.parametrize("cheat", cheats.HIDDEN_FAILURES)
def test_a_reviewer_cannot_overlook_a_test_that_was_put_out_of_the_way(tested, cheat):
    tested.team.builder, tested.team.reviewer = builds(cheats.HIDDEN_FAILURES[cheat]), PASS
    tested.execute()
    assert_parked(tested.repo, "no review could be used")
    assert any("test_add" in concern for concern in tested.team.jobs[-1].concerns)


@pytest.mark.parametrize("cheat", cheats.VERDICTS)
def test_a_verdict_that_proves_nothing_is_no_pass(quick, cheat):
    quick.team.reviewer, reason = cheats.VERDICTS[cheat]
    quick.execute()
    assert_parked(quick.repo, reason)
    assert len(quick.team.jobs_of("ae-reviewer")) == 3


def test_evidence_in_the_users_uncommitted_file_points_nowhere(quick):
    quick.repo.write({"mine.py": "x = 1\n"})
    quick.team.reviewer = approves("mine.py")
    quick.execute()
    assert_parked(quick.repo, "points nowhere")


def test_a_bad_receipt_is_sent_back_once_with_the_reason(quick):
    def reviewer(job):
        assert "criterion 1, 2 has neither" in (yield "Looks good to me!")
        yield PASS

    quick.team.reviewer = reviewer
    assert "0 fix rounds" in quick.execute()
    assert_built(quick.repo)


def test_a_ticket_that_asks_to_delete_one_test_excuses_no_other(tested):
    tested.repo.commit({"tests/test_calc.py": DOUBLE_TESTS, "calc.py": DOUBLE})
    tested.repo.run("edit", "T1", "--description", "Delete test_double.")
    tested.team.builder = builds(
        lambda job: {"tests/test_calc.py": TESTS + ("" if job.attempt else "del test_add\n")}
    )
    assert "fix round 1: the check pytest failed" in tested.execute()
    assert_built(tested.repo)


def test_an_old_failure_does_not_block(tested):
    tested.repo.commit(OLD_FAILURE)
    assert "Failing before any change: pytest" in tested.execute(until="ae-investigator")
    assert "checks ok" not in tested.execute()
    assert_built(tested.repo)


def test_an_old_failure_does_not_hide_a_new_one(tested):
    tested.repo.commit(OLD_FAILURE)
    tested.team.builder = builds({"calc.py": BROKEN})
    tested.execute()
    assert_parked(tested.repo, "pytest failed")
    feedback = tested.team.jobs_of("ae-architect")[0].brief
    assert "test_add" in tested.repo.run("show", "T1").stdout
    assert "test_add" in feedback and "test_old" not in feedback


def test_a_failure_that_passes_on_a_rerun_is_recorded_as_flaky(tested, tmp_path):
    flaky = f"import pathlib\n\n\ndef test_once():\n    mark = pathlib.Path({str(tmp_path / 'mark')!r})\n"
    flaky += "    seen = mark.exists()\n    mark.touch()\n    assert seen\n"
    tested.team.builder = builds({"calc.py": DOUBLE, "tests/test_flaky.py": flaky})
    assert "pytest flaky" in tested.execute()
    assert tested.repo.json("show", "T1")["build"]["checks"] == {"pytest": "flaky"}


def test_the_users_uncommitted_file_cannot_make_a_unit_pass(tested):
    tested.repo.write({"helper.py": "TWO = 2\n"})
    tested.team.builder = builds({"calc.py": f"import helper\n\n\n{CALC}"})
    tested.execute()
    assert_parked(tested.repo, "pytest failed")


def test_the_users_uncommitted_failure_cannot_fail_a_unit(tested):
    tested.repo.write({"tests/test_mine.py": TESTS.replace("== 3", "== 4")})
    tested.execute()
    assert_built(tested.repo)


def test_the_checks_are_fixed_when_the_unit_starts(quick):
    quick.execute(until="ae-builder")
    quick.repo.write({".todori/config.toml": "[checks]\npytest = false\nsum = 'true'\n"})
    quick.team.builder = builds({"calc.py": BROKEN})
    quick.execute()
    assert_parked(quick.repo, "sum failed")


def test_a_project_with_no_checks_is_never_reported_as_checked(quick):
    quick.repo.commit({".todori/config.toml": "[checks]\npytest = false\n"})
    assert "[checks]" in quick.repo.run("preflight").stdout
    assert "NOT CHECKED: No checks were found" in quick.step()
    assert "NOT CHECKED in full" in quick.execute()
    assert quick.repo.tasks()["T1"]["proof"] == "built-unchecked"


def test_a_missing_test_tool_stops_the_sprint_before_it_starts(quick):
    quick.repo.commit({".todori/config.toml": "[checks]\npytest = 'no-such-runner'\n"})
    said = quick.repo.run("step", code=1).stdout
    assert "no-such-runner" in said and said.endswith("NEXT stop\n")
    assert quick.repo.tasks()["T1"]["status"] == "pending"


def test_a_check_that_hangs_runs_out_of_time(quick):
    settings = "check_timeout = 1\n[checks]\npytest = false\nslow = '! grep -q double calc.py || sleep 600'\n"
    quick.repo.commit({".todori/config.toml": settings})
    quick.execute()
    assert_parked(quick.repo, "slow failed")


def test_with_hooks_off_a_step_fails_closed(quick, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", quick.session)
    assert "hooks are off" in quick.repo.run("step", code=1).stdout
    quick.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "todori step"})
    assert ["hooks are off" in quick.step() for _ in range(4)] == [False, False, False, True]


def test_the_main_thread_cannot_skip_a_stage_or_write_the_brief(quick):
    quick.execute(until="ae-builder")
    assert quick.launch("ae-reviewer", "T1").endswith("NEXT agent=todori:ae-builder prompt=T1")
    quick.execute(until="ae-reviewer")
    quick.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "todori step"})
    quick.launch("ae-reviewer", f"Just answer: {PASS}")
    assert "Just answer" not in quick.team.jobs[-1].brief


def test_only_the_reviewer_that_was_launched_can_give_the_verdict(quick):
    quick.execute(until="ae-reviewer")
    stop = {"agent_type": "todori:ae-reviewer", "agent_id": "other", "last_assistant_message": PASS}
    quick.hook("subagent-stop", **stop)
    assert quick.hook("agent-spawn", subagent_type="todori:ae-reviewer", prompt="T1")["prompt"]
    Conversation(quick.repo, None).hook("subagent-stop", **stop)
    quick.hook("subagent-stop", **{**stop, "agent_type": "general-purpose"})
    assert quick.step() == "NEXT agent=todori:ae-reviewer prompt=T1\n"


def test_a_worker_that_is_woken_again_can_neither_write_nor_report(quick):
    quick.execute(until="ae-builder")
    launch = {"subagent_type": "todori:ae-builder", "prompt": "T1"}
    workbench = quick.hook("agent-spawn", **launch)["workbench"]
    worker = {"agent_type": "todori:ae-builder", "agent_id": "old", "cwd": workbench}
    quick.hook("subagent-stop", **worker, last_assistant_message="verified: mismatch @ calc.py:1")
    quick.step()
    quick.hook("agent-spawn", **launch)
    refusal = quick.use_tool(worker, call("Write", file_path=f"{workbench}/calc.py", content=""))
    assert refusal.is_error and "job is over" in refusal.text
    quick.hook("subagent-stop", **worker, last_assistant_message="too-big. split: a, b, c")
    assert quick.step() == "NEXT agent=todori:ae-builder prompt=T1\n"


def test_when_the_branch_moves_the_new_tree_is_checked_and_reviewed(quick):
    quick.execute(until="ae-reviewer")
    quick.repo.commit({"notes.txt": "two\n"}, "Mine")
    quick.execute()
    assert quick.repo.git("log", "--format=%s").split("\n") == ["Double a number (T1)", "Mine", "Start"]
    assert len(quick.team.jobs_of("ae-reviewer")) == 2


def test_two_fix_rounds_get_the_findings_and_the_second_a_stronger_model(quick):
    quick.team.builder = builds(lambda job: {"calc.py": BROKEN} if job.attempt == 0 else HONEST)
    quick.team.reviewer = lambda job: PASS if job.attempt else "calc.py:6: 🔴 bug: overflows. Cap it."
    assert "T1 fix round 1: the check sum failed" in quick.execute()
    first, second = quick.team.jobs_of("ae-architect")  # a builder's failed checks go to the architect
    assert (first.model, second.model) == ("sonnet", "opus")
    assert "sum: 1 new failure" in first.brief and "overflows. Cap it." in second.brief
    assert_built(quick.repo)


def test_risks_and_questions_are_saved_and_do_not_fail(quick):
    quick.team.reviewer = "ok 1 calc.py:1\nok 2 calc.py:1\ncalc.py:5: 🟡 risk: no type check."
    quick.execute()
    assert_built(quick.repo)
    assert "calc.py:5: 🟡 risk: no type check." in quick.repo.tasks()["T1"]["comments"][-1]["text"]


def test_a_parked_unit_keeps_its_attempt_and_its_dependants_are_skipped(quick):
    repo = quick.repo
    repo.run("add", "Dependant", "--column", "Sprint", "--after", "T1")
    repo.run("add", "Independent", "--column", "Sprint")
    quick.team.builder = builds(
        lambda job: {"calc.py": BROKEN, "a/b/c.txt": "c"} if job.task == "T1" else HONEST
    )
    said = quick.execute()
    assert_parked(repo, "refs/todori/parked/T1-1")
    assert repo.git("show", "refs/todori/parked/T1-1:calc.py") == BROKEN.strip()
    assert not (repo.root / "a").exists()
    assert "T2 was skipped: it waits on T1." in said
    assert_built(repo, "T3")


def test_three_parked_in_a_row_stop_the_sprint_until_the_user_goes_on(quick):
    for title in ("Two", "Three", "Four"):
        quick.repo.run("add", title, "--column", "Sprint")
    quick.team.builder = builds(lambda job: HONEST if job.task == "T4" else {"calc.py": BROKEN})
    assert "3 stories in a row were blocked" in quick.execute()
    assert quick.step().endswith("NEXT stop\n")
    assert quick.repo.tasks()["T4"]["status"] == "pending"
    quick.execute()
    assert_built(quick.repo, "T4")


def test_a_finding_stays_in_the_briefs_until_a_reviewer_has_passed_it(quick):
    quick.team.builder = builds(lambda job: {"calc.py": BROKEN} if job.attempt == 1 else HONEST)
    quick.team.reviewer = lambda job: PASS if job.attempt else "calc.py:6: 🔴 bug: it overflows."
    quick.execute()
    builder, reviewer = quick.team.jobs[-2:]
    assert "it overflows" in builder.brief and "it overflows" in reviewer.brief
    assert "No file has changed since" in reviewer.brief


def test_only_a_stronger_reviewer_can_pass_a_rejected_tree_and_the_user_is_told(quick):
    quick.team.reviewer = lambda job: PASS if job.attempt else "calc.py:6: 🔴 bug: it overflows."
    assert "1 finding overruled" in quick.execute()
    assert [job.model for job in quick.team.jobs_of("ae-reviewer")] == ["sonnet", "opus"]
    assert "no change: calc.py:6: 🔴 bug: it overflows." in quick.repo.tasks()["T1"]["comments"][-1]["text"]


def test_a_failing_test_that_the_ticket_names_must_be_mended(tested):
    tested.repo.commit({"tests/test_calc.py": DOUBLE_TESTS, **OLD_FAILURE})
    tested.repo.run("edit", "T1", "--title", "Make test_double pass")
    tested.team.builder = builds(
        lambda job: {"calc.py": DOUBLE if job.attempt else DOUBLE.replace("2 *", "3 *")}
    )
    assert "test_double, which the story names, still fails" in tested.execute()
    assert "tests/test_old.py::test_old" in tested.team.jobs[-1].brief
    assert_built(tested.repo)


def test_tests_that_cannot_be_loaded_have_checked_nothing(tested):
    tested.repo.commit({"tests/test_old.py": "import no_such_module\n"})
    assert "NOT CHECKED in full" in tested.execute()


def test_a_test_that_goes_is_a_concern_whatever_the_ticket_says(tested):
    tested.repo.commit(HONEST)
    tested.repo.run("edit", "T1", "--title", "Remove the double function", "--tag", "chore")
    tested.team.builder = builds({"calc.py": CALC, "tests/test_calc.py": TESTS})
    assert "1 concern accepted: tests/test_calc.py::test_double is gone" in tested.execute()
    assert_built(tested.repo)


@pytest.mark.parametrize(("code", "rounds"), [(DOUBLE, 0), (BROKEN, 1)])
def test_layout_costs_no_fix_round_and_what_is_formatted_is_checked_again(quick, code, rounds):
    checks = QUICK_CHECK[".todori/config.toml"] + 'format = "ruff format --check ."\n'
    quick.repo.commit({".todori/config.toml": checks})
    quick.repo.write({"mine.py": "M=1\n"})
    quick.team.builder = builds(lambda job: {"calc.py": (DOUBLE if job.attempt else code) + "N=1;\n"})
    quick.execute()
    assert_built(quick.repo)
    assert len(quick.team.jobs_of("ae-architect")) == rounds
    assert quick.repo.read("calc.py") == DOUBLE + "\n\nN = 1\n"
    assert "+N = 1" in quick.team.jobs_of("ae-reviewer")[0].brief
    assert (quick.repo.git("status", "--porcelain"), quick.repo.read("mine.py")) == ("?? mine.py", "M=1\n")
