"""The whole job in the real Claude Code. The model is scripted; edits, tests and commits are real."""

import threading

import pytest

from tests.support.wishlist import SKILLS, WishlistTeam

SUBJECTS = ["Take a product off the list (T6)", "See my saved products (T5)", "Save a product for later (T1)"]


def plan_a_sprint(host, shop):
    team = WishlistTeam(shop.root)
    host.model.reply = team.reply
    for skill in SKILLS[:2]:
        host.run(skill, cwd=shop.root)
    return team


@pytest.mark.thorough
def test_a_spec_goes_through_all_four_skills_to_done(host, shop):
    team = plan_a_sprint(host, shop)
    built = host.run("/todoist-execute boost", cwd=shop.root).stdout
    assert "3 built, 0 blocked" in built
    assert {task["column"] for task in shop.tasks().values()} == {"QA"}
    assert "3 moved to Done, 0 failed" in host.run("/todoist-review", cwd=shop.root).stdout

    assert {(task["column"], task["status"], task["proof"]) for task in shop.tasks().values()} == {
        ("Done", "done", "audited")
    }
    assert shop.git("log", "-3", "--format=%s").split("\n") == SUBJECTS
    assert shop.git("status", "--porcelain") == "?? .todori/"
    assert shop.git("branch", "--show-current") == "main"
    host.execute("python", "-m", "shop", "wish", "TEA", cwd=shop.root)
    assert host.execute("python", "-m", "shop", "wishlist", cwd=shop.root).stdout == "Sencha, 100 g $8.99\n"

    tiers = {(job.agent, job.model.split("-")[1]) for job in team.jobs}
    assert tiers == {
        ("ae-architect", "opus"),
        ("ae-builder", "sonnet"),
        ("ae-reviewer", "sonnet"),
    }
    workers = [request for request in host.model.requests if request.agent != "main"]
    assert all("Money is a whole number of cents" in request.text for request in workers)
    assert not any(result.is_error for request in host.model.requests for result in request.results)
    assert not any("Criteria:" in request.text for request in host.model.requests_for("main"))
    assert shop.json("show", "T5")["build"]["rounds"] == 1
    first = shop.json("show", "T1")["build"]["workers"][0]
    assert (first["agent"], first["tokens"], first["overhead"]) == ("ae-architect", 120, 100)


@pytest.mark.thorough
def test_clear_in_mid_sprint_builds_nothing_twice(host, shop):
    team = plan_a_sprint(host, shop)
    reached, interrupted = threading.Event(), threading.Event()

    def reply(request):
        if request.agent == "ae-reviewer" and "See my saved" in request.brief and not reached.is_set():
            reached.set()
            interrupted.wait(60)
            return "Too late."
        return team.reply(request)

    host.model.reply = reply
    terminal = host.terminal(cwd=shop.root)
    terminal.submit("/todoist-execute")
    terminal.wait_until(reached.is_set, 120)
    terminal.press("Escape")
    terminal.wait_for("Interrupted")
    terminal.submit("/clear")
    terminal.wait_until(lambda: "Interrupted" not in terminal.screen())
    before = len(host.model.requests)
    terminal.submit("/todoist-execute")
    terminal.wait_until(lambda: len(host.model.requests) > before)
    interrupted.set()
    terminal.wait_for("3 built, 0 blocked", 120)

    resumed = host.model.requests[before]
    assert resumed.turn == 0
    assert 'T5 "See my saved products" is in progress, at the review stage' in resumed.text
    assert "Wishlist.add(sku) is idempotent" in resumed.text
    assert shop.git("log", "--format=%s").split("\n") == [*SUBJECTS, "Open the shop"]
    writers = [job.task for job in team.jobs if job.agent in ("ae-builder", "ae-architect")]
    assert writers == ["T1", "T5", "T5", "T6"]  # the second T5 is its fix round
    assert all(worker["tokens"] for worker in shop.json("show", "T6")["build"]["workers"])
