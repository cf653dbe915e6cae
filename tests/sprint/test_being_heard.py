"""What workers say reaches the user, and the user's answer reaches them."""

import pytest

from tests.support.calculator import BROKEN, DOUBLE, HONEST, assert_built, assert_parked, files_and_rounds
from tests.support.model import bash
from tests.support.repository import Repository
from tests.support.team import builds

QUESTION = "Should double() take text too?"
ANSWER = "Numbers only."


def asks_after_writing(job):
    if ANSWER in job.brief:
        yield from builds({"calc.py": DOUBLE})(job)
    else:
        yield from job.write({"draft.txt": "half\n"})
        yield f"**Blocked:** {QUESTION}"


def test_a_question_parks_at_once_and_the_answer_continues_the_same_sprint(quick):
    repo, team = quick.repo, quick.team
    repo.run("add", "Second", "--column", "Sprint")
    team.builder = lambda job: (
        asks_after_writing if job.task == "T1" else builds({"b.txt": "b"}, "note: b")
    )(job)
    said = quick.execute()
    assert_parked(repo, f"Waits for your answer: {QUESTION}")
    assert f"T1 asks: {QUESTION} To answer: todori retry T1 --hint 'ANSWER'" in said
    assert "Sprint: 1 built, 0 blocked, 1 waiting for you. 5,000 tokens, 0 fix rounds" in said
    assert "fail" not in (said + repo.run("show", "T1").stdout).lower()

    repo.run("retry", "T1", "--hint", ANSWER)
    assert "Sprint: 2 built, 0 blocked. 7,000 tokens, 0 fix rounds" in (later := quick.execute())
    assert "T2 note:" in said
    assert "T2 note:" not in later and "Read: the reviewer read the code" in later
    builder, reviewer = team.jobs[-2:]
    assert QUESTION in builder.brief and ANSWER in reviewer.brief
    assert repo.git("show", "--format=", "--name-only").split() == ["calc.py", "draft.txt"]


def test_afresh_starts_over(quick):
    quick.team.builder = asks_after_writing
    quick.execute()
    quick.repo.run("retry", "T1", "--hint", ANSWER, "--afresh")
    quick.execute()
    assert quick.repo.git("show", "--format=", "--name-only") == "calc.py"
    assert len(quick.team.jobs_of("ae-investigator")) == 2


def test_a_unit_that_failed_goes_on_from_its_attempt_with_its_rounds_again(quick):
    quick.team.builder = builds({"calc.py": BROKEN, "draft.txt": "half\n"})
    quick.execute()
    quick.repo.run("retry", "T1")
    quick.team.builder = builds(lambda job: {"calc.py": DOUBLE if job.attempt == 4 else BROKEN})
    quick.execute()
    assert files_and_rounds(quick.repo) == (2, 1)
    assert "sum: 1 new failure" in quick.team.jobs_of("ae-architect")[2].brief


def test_a_question_in_a_fix_round_does_not_hide_what_failed(quick):
    quick.team.builder, quick.team.architect = builds({"calc.py": BROKEN}), asks_after_writing
    quick.execute()
    quick.repo.run("retry", "T1", "--hint", ANSWER)
    quick.execute()
    assert_built(quick.repo)
    assert "sum: 1 new failure" in quick.team.jobs_of("ae-architect")[-1].brief


def test_questions_do_not_count_as_parked_in_a_row(quick):
    for title in ("Two", "Three", "Four"):
        quick.repo.run("add", title, "--column", "Sprint")
    quick.team.builder = lambda job: f"blocked: What is {job.title}?"
    said = quick.execute()
    assert "4 waiting for you" in said and said.count("To answer: todori retry") == 4


def test_prose_in_place_of_a_receipt_is_quoted(quick):
    quick.team.builder = "Please run makemigrations for me."
    quick.execute()
    assert_parked(quick.repo, 'sent no receipt, and said: "Please run makemigrations for me."')


@pytest.fixture
def fenced_in(quick, tmp_path):
    """A project with a submodule, a nested repository and an ignored folder."""
    repo, library = quick.repo, Repository.create(tmp_path / "library", {"code.txt": "one\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "vendor")
    repo.commit({".gitignore": "dist/\n"})
    Repository.create(repo.root / "nested", {"code.txt": "one\n"})
    repo.write({"dist/code.txt": "one\n"})
    quick.team.investigator = "No match."
    return quick


@pytest.mark.parametrize("tool", ["Write", "Bash"])
@pytest.mark.parametrize(
    ("folder", "cause"),
    [("vendor", "is a submodule"), ("nested", "is another repository"), ("dist", "is ignored by git")],
)
def test_a_write_that_can_never_succeed_parks_at_once_with_its_cause(fenced_in, tool, folder, cause):
    def architect(job):
        if tool == "Write":
            yield from job.write({path: "two\n"})
        else:
            yield bash(f"mkdir -p {folder} && echo two > {path}")
        yield job.receipt([path])

    path, fenced_in.team.architect = f"{folder}/code.txt", architect
    assert "0 fix rounds" in fenced_in.execute()
    assert_parked(fenced_in.repo, cause)
    assert (len(fenced_in.team.jobs), fenced_in.repo.read(path)) == (2, "one\n")


def test_a_worker_that_asks_about_such_a_write_is_heard_too(fenced_in):
    def architect(job):
        yield from job.write({"vendor/code.txt": "two\n"})
        yield "blocked: Shall I wrap the library instead?"

    fenced_in.team.architect = architect
    said = fenced_in.execute()
    assert "vendor is a submodule. It said: Shall I wrap the library instead? To answer: " in said


def test_scratch_files_and_outputs_park_nothing(fenced_in):
    def architect(job):
        yield from job.write({"dist/scratch.txt": "x"})
        yield bash("echo two > dist/code.txt && echo two > notes.txt")
        yield job.receipt(["notes.txt", "dist/code.txt"])

    fenced_in.team.architect = architect
    said = fenced_in.execute()
    assert_built(fenced_in.repo)
    note = "dist/code.txt is not in the commit, since it is ignored by git"
    assert note in said and note in fenced_in.team.jobs[-1].brief


def test_notes_summaries_risks_and_questions_reach_the_user(quick):
    quick.team.investigator, quick.team.builder = (
        "No match.",
        builds(HONEST, "note: the 500 was not reproduced"),
    )
    remarks = ["calc.py:5: 🟡 risk: no type check.", "calc.py:6: ❓ question: floats too?"]
    quick.team.reviewer = "\n".join(["ok 1 calc.py:1", "ok 2 calc.py:1", *remarks])
    closing_lines = quick.execute().partition("Sprint: ")[2]
    shown = quick.repo.run("show", "T1").stdout
    for line in ("summary: as the ticket asks", "note: the 500 was not reproduced", *remarks):
        assert f"T1 {line}" in closing_lines and line in shown
    assert "the 500 was not reproduced" in quick.team.jobs_of("ae-reviewer")[0].brief


def test_the_units_line_says_what_the_user_must_run(quick):
    quick.repo.commit({"manage.py": "import django\n"})
    quick.team.builder = builds({"shop/migrations/0002_price.py": "operations = []\n"})
    [line] = [line for line in quick.execute().splitlines() if line.startswith("T1 built")]
    assert "Run in your checkout: `" in line and line.endswith("manage.py migrate`")
    assert "manage.py migrate" in quick.repo.run("show", "T1").stdout
