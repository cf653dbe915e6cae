import os
import time

import pytest

from tests.audit.helpers import FINDING, brief, by_hand, columns, type_skill
from tests.support.calculator import DOUBLE, assert_built
from tests.support.conversation import Conversation
from tests.support.team import approves, builds
from todori_core.audit import queue
from todori_core.board import changes

MEMO = ".claude/ae/shared_context_review.md"


def cached(repo):
    return list((repo.project.state_dir / "checks").glob("*.json"))


def decision(conversation, command):
    answer = conversation.hook("pre-tool-use", tool_name="Bash", tool_input={"command": command})
    return answer.get("hookSpecificOutput", {}).get("permissionDecision")


@pytest.mark.parametrize(
    ("typed", "references"),
    [
        ("", []),
        ("t1, #2 and rerun", ["t1", "#2"]),
        ("12 leave", ["12"]),
        ("send back", []),
        ("be thorough, 3 times over", []),
        ("please look at T7.", ["T7"]),
        ('"add 2 numbers"', ["add 2 numbers"]),
        ("T1x", ["T1x"]),
    ],
)
def test_the_skills_arguments(board, typed, references):
    changes.add(board, title="Add 2 numbers")
    assert queue.references_in(board, typed) == references


def test_a_named_ticket_is_audited_alone_in_any_column_and_across_clear(in_qa):
    other = by_hand(in_qa.repo, "Old work", "Backlog", files=["calc.py"])
    type_skill(in_qa, other.lower())
    in_qa.review(until="ae-reviewer")
    later = Conversation(in_qa.repo, in_qa.team)
    assert f"/todoist-review {other.lower()}" in str(later.hook("session-start", source="clear"))
    later.review()
    assert columns(in_qa.repo) == {"T1": "QA", "T2": "QA", other: "Done"}
    assert "prompt=T1" in later.step("review", "T2")  # a subtask stands for its story


def test_an_unknown_ticket_is_refused_once(in_qa):
    assert 'no task "T99"' in in_qa.repo.run("review", "T99", code=1).output
    type_skill(in_qa, "T99")
    assert 'no task "T99"' in in_qa.repo.run("review", code=1).output
    assert "prompt=T1" in in_qa.step("review")


def test_deciding_per_ticket(quick):
    for title in ("Two", "Three"):
        by_hand(quick.repo, title, files=["calc.py"])
    quick.team.reviewer = FINDING
    quick.review()
    quick.review()
    assert len(quick.team.jobs) == 2 and len(quick.repo.tasks()["T2"]["comments"]) == 1
    assert "T1 has not failed" in quick.repo.run("review", "--send-back", "T3", "T1", code=1).output
    assert "Back in Sprint: T3." in quick.step("review", "--send-back", "T3")
    assert columns(quick.repo) == {"T1": "Sprint", "T2": "QA", "T3": "Sprint"}


def test_rerun_hands_the_conversation_to_execute(in_qa):
    in_qa.team.reviewer = FINDING
    type_skill(in_qa)
    in_qa.review()
    assert decision(in_qa, "todori step") is None
    assert in_qa.step("review", "--rerun").endswith("NEXT step\n")
    assert decision(in_qa, "todori step") == "allow"
    in_qa.team.reviewer, in_qa.team.builder = approves("calc.py"), builds({"calc.py": DOUBLE + "# capped\n"})
    in_qa.execute()
    assert "No story has failed" in in_qa.step("review", "--send-back")
    in_qa.review()
    assert "What was wrong in the last round:\n```\ncalc.py:6" in brief(in_qa, "T1")


def test_the_memo_keeps_what_recurs_and_goes_with_the_cache_when_the_queue_drains(quick):
    repo = quick.repo
    for title in ("Two", "Three", "Four"):
        by_hand(repo, title, files=["calc.py"])
    quick.team.reviewer = lambda job: approves("calc.py")(job) if job.task == "T4" else FINDING
    quick.review()
    assert "it overflows. Cap it. (2 times: T2, T3)" in repo.read(MEMO)
    assert "- T4 passed: Four" in repo.read(MEMO) and cached(repo)
    assert "(2 times: T2, T3)" in brief(quick, "T4")
    repo.commit({"calc.py": DOUBLE})
    quick.team.reviewer = approves("calc.py")
    quick.review()
    assert not (repo.root / MEMO).exists() and not cached(repo)
    assert "Nothing is in QA" in quick.review()
    assert "Three" in repo.read(".review-artifacts/report.html")
    assert len(list((repo.root / ".review-artifacts/earlier").iterdir())) == 1
    assert repo.git("status", "--porcelain") == ""


def test_after_a_week_nothing_is_remembered(in_qa):
    in_qa.team.reviewer = FINDING
    in_qa.review()
    os.utime(in_qa.repo.root / MEMO, (0, time.time() - 8 * 24 * 3600))
    assert "prompt=T1" in in_qa.step("review")
    assert not (in_qa.repo.root / MEMO).exists()


def test_nothing_is_written_through_a_symlink(in_qa, tmp_path):
    (tmp_path / "outside").mkdir()
    (in_qa.repo.root / ".review-artifacts").symlink_to(tmp_path / "outside")
    assert_built(in_qa.repo)
    assert "The report could not be written: A symlink" in in_qa.review()
    assert not list((tmp_path / "outside").iterdir())
