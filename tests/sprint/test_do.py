"""/todori-do and `todori revise`, in a simulated conversation."""

import pytest

from tests.support.calculator import CALC, DOUBLE, DOUBLE_TESTS, HONEST, assert_built
from tests.support.team import builds
from todori_core.board import changes
from todori_core.sprint.state import Sprint
from todori_core.workers import briefs
from todori_core.workers.ticket import Ticket

TRACE = """Traceback (most recent call last):
  File "calc.py", line 2, in add
    return a + b  # $(touch owned) `touch owned`
TypeError: it's "no" number"""


def writes_a_note(job):
    return HONEST if job.task == "T1" else {"notes.txt": f"{job.task} {job.attempt}\n"}


@pytest.fixture
def talk(quick):
    quick.team.builder = builds(writes_a_note)
    return quick


def subjects(talk):
    return talk.repo.git("log", "--format=%s").splitlines()


def test_a_wish_becomes_one_commit_and_the_sprint_is_left_alone(talk):
    before = talk.repo.tasks()["T1"]
    said = talk.do("Mention the version in the notes")
    assert subjects(talk) == ["Mention the version in the notes (T2)", "Start"]
    assert talk.repo.tasks()["T2"]["criteria"] == ["Mention the version in the notes"]
    assert [job.agent for job in talk.team.jobs] == ["ae-architect", "ae-reviewer"]
    assert "notes.txt | 2" in said and "read: calc.py:1" in said and "To undo it: todori undo T2" in said
    assert talk.step().endswith("NEXT stop\n") and talk.repo.tasks()["T1"] == before
    with talk.repo.project.open_board() as board:
        assert Sprint.load(talk.repo.project, board) is None
    assert "Sprint: 1 built" in talk.execute()


@pytest.mark.thorough
def test_the_skill_adds_a_title_and_criteria_and_the_wish_stays_as_typed(talk):
    talk.do(TRACE, "--kind", "chore", "--title", "Refuse text", "-c", "text is refused")
    task = talk.repo.tasks()["T2"]
    assert (task["title"], task["criteria"], task["tags"]) == ("Refuse text", ["text is refused"], ["chore"])
    assert task["description"] == TRACE and all(TRACE in job.brief for job in talk.team.jobs)


def test_a_pasted_log_reaches_the_builder_whole_and_the_commit_without_its_secrets(talk):
    talk.repo.write({".env": "API_KEY=sk-0123456789\n"})
    talk.do(f"Traceback:\n  {talk.repo.root}/calc.py:2 db://ann:hunter2@host\nError: bad key sk-0123456789")
    assert "  calc.py:2 db://ann:hunter2@host" in talk.team.jobs[0].brief
    message = talk.repo.git("log", "-1", "--format=%B")
    assert message.startswith("Error: bad key [hidden] (T2)") and "calc.py:2" in message
    assert not any(secret in message for secret in ("hunter2", "sk-0123", str(talk.repo.root)))


@pytest.mark.parametrize("until", [pytest.param("ae-builder", marks=pytest.mark.thorough), "ae-reviewer"])
def test_a_unit_in_mid_build_goes_on_afterwards_from_where_it_was(talk, until):
    talk.execute(until=until)
    talk.repo.run("add", "Urgent", "--column", "Sprint", "--priority", "99")
    before = talk.repo.tasks()["T1"]
    talk.do("Mention the version")
    assert talk.repo.tasks()["T1"] == before and talk.repo.read("calc.py") == CALC
    assert "Sprint: 2 built" in talk.execute()
    assert subjects(talk)[:3] == ["Urgent (T2)", "Double a number (T1)", "Mention the version (T3)"]
    assert [len(talk.team.jobs_of(agent, "T1")) for agent in ("ae-investigator", "ae-builder")] == [1, 1]


def test_after_an_answer_only_that_ticket_goes_on(talk):
    honest = talk.team.builder
    talk.team.builder = lambda job: honest(job) if job.attempt else "blocked: Which version?"
    assert "T2 asks: Which version?" in talk.do("Mention the version")
    talk.do("T2 the newest")
    assert subjects(talk) == ["Mention the version (T2)", "Start"]
    assert all("Hint: the newest" in job.brief for job in talk.team.jobs[1:])


def test_a_guess_of_the_planner_is_not_given_as_the_users_decision(talk):
    with talk.repo.project.open_board() as board:
        changes.edit(board, 1, details={"decisions": ["Assumed: no floats", "Negatives count"]})
        brief = briefs.quoted(Ticket.of(board, 1))
    assert "Decided with the user:\n- Negatives count\n\nGuessed by the planner" in brief


@pytest.mark.thorough
def test_the_same_wish_again_makes_no_second_ticket(talk):
    talk.do("Mention the version", until="ae-reviewer")
    talk.do("Mention the version")
    assert list(talk.repo.tasks()) == ["T1", "T2"] and len(talk.team.jobs) == 2


@pytest.mark.parametrize(
    ("wish", "cause"),
    [("", "There is no wish"), ("T9", "There is no task"), ("logs/crash.txt", "There is no file")],
)
def test_a_wish_that_is_refused_builds_nothing(talk, wish, cause):
    assert cause in talk.do(wish) and cause in talk.step()
    assert not talk.team.jobs and list(talk.repo.tasks()) == ["T1"]


@pytest.mark.thorough
def test_a_wish_in_another_conversation_does_not_disturb_the_sprint(talk):
    talk.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "todori step"})
    talk.hook("prompt-expansion", command_name="todori:todori-do", command_args="Other", session_id="other")
    talk.relay("step")
    assert subjects(talk) == ["Double a number (T1)", "Start"]


def test_a_revision_outranks_the_older_criteria_and_has_a_commit_of_its_own(talk):
    talk.execute()
    talk.repo.run("edit", "T1", "--comment", "Mind the floats")
    talk.team.builder = builds({"calc.py": DOUBLE.replace("2 * a", "a * 2")})
    said = talk.do("T1: Put the factor last")
    assert subjects(talk)[:2] == ["Put the factor last (T1)", "Double a number (T1)"]
    for job in talk.team.jobs[-2:]:
        assert "3. Put the factor last" in job.brief and "Criterion 3 is a revision" in job.brief
        assert "Mind the floats" in job.brief
    assert "To undo the story with its revisions" in said
    talk.repo.run("undo", "T1")
    assert talk.repo.read("calc.py") == CALC
    talk.team.builder = builds(HONEST)
    talk.execute()
    assert subjects(talk)[0] == "Double a number (T1)"


@pytest.mark.parametrize(
    ("options", "criteria"),
    [
        ([], ["double(2) is 4", "add still works", "-1 doubles too"]),
        (["--replace", "1"], ["-1 doubles too", "add still works"]),
        (["--replace", "3"], ["double(2) is 4", "add still works", "-1 doubles too"]),
    ],
)
def test_revise_adds_or_replaces_a_criterion(talk, options, criteria):
    talk.repo.run("add", "Test it", "--parent", "T1", "-c", "it is tested")
    talk.repo.run("done", "T1")
    task = talk.repo.json("revise", "T1", "-1 doubles too", *options)
    assert (task["criteria"], task["column"], task["status"]) == (criteria, "Sprint", "pending")
    assert talk.repo.tasks()["T2"]["criteria"] == ([] if "3" in options else ["it is tested"])


def test_revise_refuses_what_it_cannot_do_and_changes_nothing(talk):
    assert "not built yet" in talk.repo.run("revise", "T1", "Faster", code=1).stderr
    talk.repo.run("done", "T1")
    before = talk.repo.tasks()
    for arguments, cause in [
        (["Faster", "--replace", "0"], "no criterion 0"),
        (["Faster", "--replace", "3"], "no criterion 3"),
        (["add still  works"], "already criterion 2"),
        ([" "], "is empty"),
    ]:
        assert cause in talk.repo.run("revise", "T1", *arguments, code=1).stderr
    assert talk.repo.tasks() == before


def test_the_skill_can_replace_a_criterion_and_says_which_changes_it_does_not_see(talk):
    talk.repo.run("done", "T1")
    talk.repo.write({"notes.txt": "mine\n"})
    said = talk.do("T1 --replace 2 Halve too", until="ae-architect")
    assert talk.repo.tasks()["T1"]["criteria"] == ["double(2) is 4", "Halve too"]
    assert "Revising T1: Halve too" in said and "without your changes in notes.txt" in said


@pytest.mark.thorough
def test_a_proof_outlasts_a_revision_and_is_replayed_from_its_own_commit(tested):
    tested.do("Double numbers")
    text_test = "\n\ndef test_text():\n    assert calc.double('2') == 4\n"
    revised = {
        "calc.py": DOUBLE.replace("2 * a", "2 * int(a)"),
        "tests/test_calc.py": DOUBLE_TESTS + text_test,
    }
    tested.team.builder = builds(revised)
    tested.team.reviewer = (
        "ok 1 calc.py:6 tests/test_calc.py::test_double\n"
        "ok 2 calc.py:6 tests/test_calc.py::test_text\nNo issues."
    )
    assert "2 of 2 criteria proved" in tested.do("T2 Take text too")
    assert "criterion 1: tests/test_calc.py::test_double" in tested.team.jobs[-1].brief
    assert tested.repo.run("verify").exit_code == 0
    assert "Code replayed 2 proofs, and a reviewer judged 0 of 1" in tested.review()


@pytest.mark.thorough
def test_a_bug_is_reproduced_and_its_revision_need_not_be(tested):
    tested.repo.commit({"calc.py": DOUBLE.replace("2 * a", "3 * a")})
    tested.team.builder = builds({"calc.py": DOUBLE, "tests/test_calc.py": DOUBLE_TESTS})
    assert "proved: tests/test_calc.py::test_double" in tested.do("--bug double(2) gives 6")
    assert_built(tested.repo, "T2")
    assert "Kind: bug" in tested.team.jobs[0].brief
    tested.team.builder = builds({"calc.py": DOUBLE.replace("2 * a", "a + a")})
    tested.do("T2 Add, do not multiply")
    assert subjects(tested)[0] == "Add, do not multiply (T2)"
