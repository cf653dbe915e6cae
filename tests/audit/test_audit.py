from tests.audit.helpers import FINDING, brief, by_hand, columns
from tests.support.calculator import BROKEN, DOUBLE, HONEST, assert_built
from tests.support.conversation import Conversation
from tests.support.team import approves, builds
from todori_core.memory import builds as memory


def states(repo):
    return {(task["column"], task["status"], task["proof"]) for task in repo.tasks().values()}


def test_a_pass_moves_the_slice_to_done(in_qa):
    assert "T1 passed: Double a number" in in_qa.review()
    assert states(in_qa.repo) == {("Done", "done", "audited")}
    assert "files: calc.py, tests/test_calc.py" in in_qa.team.jobs[0].brief
    assert "Nothing is in QA" in in_qa.review()


def test_a_failure_stays_until_it_is_sent_back_and_its_builder_reads_why(in_qa):
    in_qa.team.reviewer = FINDING
    assert "T1 FAILED" in in_qa.review()
    assert "it overflows" in in_qa.review()
    assert len(in_qa.team.jobs) == 1
    assert in_qa.repo.tasks()["T1"]["proof"] is None
    assert "Back in Sprint: T1." in in_qa.step("review", "--send-back")
    assert states(in_qa.repo) == {("Sprint", "pending", None)}

    in_qa.team.reviewer, in_qa.team.builder = approves("calc.py"), builds({"calc.py": DOUBLE + "# capped\n"})
    in_qa.execute()
    assert "it overflows. Cap it." in in_qa.team.jobs_of("ae-builder")[0].brief
    in_qa.review()
    assert states(in_qa.repo) == {("Done", "done", "audited")}


def test_a_verdict_without_evidence_is_no_pass(in_qa):
    in_qa.team.reviewer = "No issues."
    assert "T1 NOT VERIFIED" in in_qa.review()
    assert "No story has failed" in in_qa.step("review", "--send-back")
    assert_built(in_qa.repo)
    in_qa.team.reviewer = approves("calc.py")
    assert "1 moved to Done" in in_qa.review()


def test_a_failing_check_is_charged_to_the_ticket_whatever_the_reviewer_says(tested):
    tested.execute()
    tested.repo.commit({"calc.py": BROKEN})
    tested.repo.write({"calc.py": DOUBLE})  # an uncommitted mend does not count
    said = tested.review()
    assert "pytest" in said and "T1 is judged at HEAD" in said
    assert tested.repo.tasks()["T1"]["column"] == "QA"


def test_the_checks_run_once_and_a_new_conversation_audits_nothing_twice(quick, tmp_path):
    log = tmp_path / "runs"
    quick.repo.commit({".todori/config.toml": f"[checks]\npytest = false\ncount = 'echo run >> {log}'\n"})
    for title in ("Two", "Three"):
        quick.repo.run("add", title, "--column", "QA")
    quick.review(until="ae-reviewer")
    quick.launch("ae-reviewer", "T2")
    later = Conversation(quick.repo, quick.team)
    assert "An audit is unfinished" in str(later.hook("session-start", source="clear"))
    assert "2 moved to Done" in later.review()
    assert [job.task for job in quick.team.jobs_of("ae-reviewer")] == ["T2", "T3"]
    assert len(quick.team.jobs_of("ae-investigator")) == 2
    assert log.read_text() == "run\n"


def test_work_done_by_hand_is_audited_on_the_working_diff(quick):
    quick.repo.write(HONEST)
    quick.repo.run("move", "T1", "QA")
    quick.review()
    assert "+def double" in quick.team.jobs[0].brief
    assert quick.repo.tasks()["T1"]["column"] == "Done"


def test_a_verdict_on_a_tree_that_has_since_changed_is_not_used(in_qa):
    in_qa.review(until="ae-reviewer")
    in_qa.repo.commit({"notes.txt": "two\n"})
    in_qa.launch("ae-reviewer", "T1")
    assert_built(in_qa.repo)
    in_qa.review()
    assert len(in_qa.team.jobs) == 2


def test_with_no_checks_a_pass_says_so(in_qa):
    in_qa.repo.commit({".todori/config.toml": "[checks]\npytest = false\n"})
    assert "NOT CHECKED" in in_qa.review()
    assert in_qa.repo.tasks()["T1"]["proof"] == "audited-unchecked"


def test_a_verdict_on_other_wording_is_not_used(in_qa):
    in_qa.review(until="ae-reviewer")
    in_qa.repo.run("edit", "T1", "--description", "Also for fractions")
    in_qa.launch("ae-reviewer", "T1")
    assert_built(in_qa.repo)
    in_qa.review()
    assert "Also for fractions" in brief(in_qa, "T1")


def test_evidence_on_an_uncommitted_line_is_no_pass(in_qa):
    in_qa.repo.write({"calc.py": DOUBLE.replace("2 * a", "min(2 * a, 99)")})
    in_qa.team.reviewer = "ok 1 calc.py:6\nok 2 calc.py:1\nNo issues."
    assert "calc.py:6 is on a line that you have not committed" in in_qa.review()
    assert "that HEAD lacks:\n```\ncalc.py" in brief(in_qa, "T1")
    in_qa.team.reviewer = approves("calc.py")
    assert "1 moved to Done" in in_qa.review()


def test_a_commit_is_found_after_a_rebase(in_qa):
    in_qa.repo.git("commit", "--amend", "--no-edit", "--date=2020-01-01T00:00:00")
    in_qa.review()
    assert f"git show {in_qa.repo.git('rev-parse', 'HEAD')[:12]}" in brief(in_qa, "T1")


def test_a_ticket_built_on_another_branch_waits_for_it(in_qa):
    in_qa.repo.git("switch", "-qc", "other", "HEAD^")
    assert "Its commit is not on this branch" in in_qa.review()
    assert in_qa.team.jobs == []
    in_qa.repo.git("merge", "--squash", "main")
    in_qa.repo.git("commit", "-qm", "Squashed")
    assert "1 moved to Done" in in_qa.review()


def test_the_order_in_which_files_are_found(quick):
    repo = quick.repo
    named, planned = by_hand(repo, "Named"), by_hand(repo, "Planned", files=["tests/", "never.py"])
    unknown = by_hand(repo, "Unknown")
    repo.commit({"notes.txt": "two\n"}, f"Write notes ({named})")
    repo.commit({"other.txt": "x\n"}, f"Not {unknown}0")
    quick.review()
    assert "files: notes.txt\n" in brief(quick, named)
    assert "files: tests/test_calc.py\n" in brief(quick, planned)
    assert "files: calc.py, tests/test_calc.py\n" in brief(quick, unknown)
    assert [job.task for job in quick.team.jobs_of("ae-investigator")] == [unknown]
    assert list(columns(repo).values()) == ["Sprint", "Done", "Done", "Done"]


def test_the_report_shows_what_was_said_when_a_ticket_was_built(in_qa):
    with in_qa.repo.project.open_board() as board:
        build = memory.load(board, 1)
        build.summary, build.notes, build.follow_ups = "Uses <b>", ["a & b"], ["make <db>"]
        build.remarks = ["calc.py:6: 🟡 risk: <script> overflows", "❓ question: why?"]
        memory.save(board, build)
    in_qa.review()
    report = in_qa.repo.read(".review-artifacts/report.html")
    for line in (
        "summary: Uses &lt;b&gt;",
        "note: a &amp; b",
        "risk: &lt;script&gt; overflows",
        "question: why?",
    ):
        assert f"{line}</li>" in report
    assert "<code>make &lt;db&gt;</code>" in report


def test_the_report_covers_the_whole_sprint_and_opens_with_what_needs_a_person(in_qa):
    repo, path = in_qa.repo, ".review-artifacts/report.html"
    later = by_hand(repo, "Halve a number", "Sprint", files=["calc.py"])
    assert "T1 passed" in in_qa.review()
    repo.run("move", later, "qa")
    assert f"{later} passed" in in_qa.review()
    opening, _, rest = repo.read(path).partition("<nav")
    assert "only read" in opening and "2. add still works" in opening
    assert 'id="T1"' in rest and rest.count("From an earlier audit") == 1

    by_hand(repo, "Of the next sprint", files=["calc.py"])
    in_qa.review()
    assert 'id="T1"' not in repo.read(path)
