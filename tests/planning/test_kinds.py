"""A story's kind is a tag on the board."""

from tests.planning.plans import plan, store, story


def tags(repo):
    return [task["tags"] for task in repo.tasks().values() if not task["parent"]]


def test_storing_again_changes_the_kind_and_no_other_tag(repo):
    store(repo, story("a", kind="BUG"), story("b"), story("c", kind="Chore"), story("d"))
    assert tags(repo) == [["bug"], [], ["chore"], []]
    repo.run("edit", "Story a", "--tag", "mine")
    repo.run("edit", "Story d", "--tag", "bug")

    report = store(repo, story("a", kind="refactor"), story("b", kind="bug"), story("c"), story("d"))

    assert [sorted(some) for some in tags(repo)] == [["mine", "refactor"], ["bug"], [], ["bug"]]
    assert [entry["changed"] for entry in report["stories"]] == [["kind"], ["kind"], ["kind"], []]


def test_an_unknown_kind_is_refused(repo):
    repo.write({"plan.yaml": plan(story("a", kind="epic"))})
    refused = repo.run("ticket", "plan.yaml", code=1)
    assert "Use one of: bug, feature, refactor, chore" in refused.stderr
