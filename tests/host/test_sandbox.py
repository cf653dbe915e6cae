"""All four skills with Claude Code's sandbox on, and no way out of it."""

import pytest

from tests.support.calculator import BROKEN, HONEST, assert_built
from tests.support.installing import QUICK_CHECKS, type_all_skills
from tests.support.model import bash, in_turn
from tests.support.repository import Repository
from tests.support.wishlist import WishlistTeam
from todori_core.board import recovery

USERS_WORK = {"shop/money.py": "this is half an edit(\n", "notes.txt": "Mine.\n", "staged.txt": "Mine too.\n"}

pytestmark = pytest.mark.usefixtures("sandbox")


@pytest.fixture
def shop(host):
    """Without mypy, which fails now and then in the sandbox if psutil is installed beside it."""
    shop = host.example()
    shop.commit(QUICK_CHECKS, "Skip mypy")
    return shop


def take_to_done(host, shop, leave_out):
    host.model.reply = WishlistTeam(shop.root).reply
    start, stories = shop.git("rev-parse", "HEAD"), 3 - len(leave_out)
    *_, built, audited = type_all_skills(host, shop, leave_out)
    assert f"{stories} built, 0 blocked" in built and f"{stories} moved to Done, 0 failed" in audited
    assert "NOT CHECKED" not in built + audited
    assert not any(result.is_error for request in host.model.requests for result in request.results)
    # The sandbox puts empty files in the checkout, which no commit may hold.
    assert all(path.endswith(".py") for path in shop.git("diff", "--name-only", start, "HEAD").split())
    return built


def test_the_board_works_though_the_home_folder_cannot_be_written(host, shop):
    host.model.reply = in_turn(bash("! touch ~/.cache/probe && todori add 'Sell tea'"))
    host.run("Go", "--allowedTools", "Bash", cwd=shop.root)
    assert shop.tasks()["T1"]["title"] == "Sell tea"
    copies = sorted(host.home.glob("**/todori/boards/*/*.db"))
    assert recovery.describe(copies[-1]).tasks == 1  # a hook has made it


def test_ending_a_check_ends_no_other_process(host, shop):
    """There, /proc may number processes in one way and signals in another."""
    probe = """
        import pathlib, subprocess
        from todori_core.workspace.processes import started

        with started("sleep 60 & sleep 60 & wait", pathlib.Path.cwd()) as check:
            check.wait(0.3)
            others = [subprocess.Popen(["sleep", "60"]) for _ in range(30)]
        print(sum(other.poll() is None for other in others), "live on, check", check.process.poll())
        for other in others:
            other.kill()
    """
    shop.write({"probe.py": probe})
    host.model.reply = in_turn(bash(f"PYTHONPATH={host.plugin} python probe.py"))
    host.run("Go", "--allowedTools", "Bash", cwd=shop.root)
    assert host.model.requests[-1].result.text.startswith("30 live on, check -")


@pytest.mark.thorough
def test_a_clean_checkout(host, shop):
    take_to_done(host, shop, leave_out=["T6", "T5"])
    assert shop.git("status", "--porcelain") == "?? .todori/plans/"


@pytest.mark.thorough
def test_a_linked_worktree_with_the_users_uncommitted_work(host, shop):
    shop.git("worktree", "add", "-b", "feature", host.root / "linked")
    linked = Repository(host.root / "linked")
    linked.write(USERS_WORK)  # it would fail every check, so they must run on a scratch checkout
    linked.git("add", "staged.txt")
    before = linked.git("status", "--porcelain")
    assert "1 fix round" in take_to_done(host, linked, leave_out=["T6"])
    assert linked.git("status", "--porcelain").replace("?? .todori/plans/\n", "") == before
    assert {name: linked.read(name) for name in USERS_WORK} == USERS_WORK
    assert shop.git("log", "-1", "--format=%s") == "Skip mypy"


def test_the_architect_runs_the_checks_in_any_folder(host, calc, crew, sprint):
    def architect(job):
        yield from job.write({"calc.py": BROKEN})
        assert "sum" in (failed := (yield bash("todori checks"))).text and failed.is_error, failed
        yield from job.write(HONEST)
        assert not (passed := (yield bash("todori checks"))).is_error, passed
        yield bash("cd tests")
        assert (yield bash("printenv UV_NO_SYNC")).text == "1"
        yield job.receipt(HONEST)

    crew.investigator, crew.architect = "No match.", architect
    assert "0 fix rounds" in sprint(calc)
    assert_built(calc)
    assert calc.git("show", "--format=", "--name-only").split() == list(HONEST)
