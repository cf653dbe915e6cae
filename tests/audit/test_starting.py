"""Real Django in a real browser: the audit starts it with no settings, and blames no ticket for set-up."""

import pytest

from tests.audit.helpers import brief, by_hand, columns, last_comment
from tests.audit.web_apps import DJANGO, SEED, SETTINGS, TEAS, URLS, configure, install_django, make_database
from tests.support.team import approves, builds


def ticket_with(repo, files, **details):
    task = by_hand(repo, "List the teas", **details)
    repo.commit(files, f"List the teas ({task})")
    return task


def assert_not_verified(quick, task, *said):
    summary = quick.review()
    assert f"{task} NOT VERIFIED" in summary and "0 failed" in summary
    for text in said:
        assert text in summary and text in last_comment(quick.repo, task)
    assert columns(quick.repo)[task] == "QA" and not quick.team.jobs_of("ae-reviewer", task)


def test_a_page_that_needs_a_migration_and_seed_data(quick):
    repo = quick.repo
    install_django(repo)
    users_data = make_database(repo.root / "db.sqlite3")
    configure(repo, seed=SEED)
    task = ticket_with(repo, TEAS)
    assert f"{task} passed" in quick.review()
    told = brief(quick, task)
    assert "shows /menu/ at desktop width" in told and "console error: teas: Sencha" in told
    assert (repo.root / "db.sqlite3").read_bytes() == users_data


def test_a_server_that_cannot_start(quick):
    repo = quick.repo
    install_django(repo, {"shop/settings.py": SETTINGS + 'KEY = os.environ["PAYMENT_KEY"]\n'})
    configure(repo)
    task = ticket_with(repo, TEAS)
    assert_not_verified(quick, task, "KeyError: 'PAYMENT_KEY'", "[dev_variables]")
    assert "Traceback" in repo.read(".review-artifacts/screenshots.log")
    assert "KeyError: 'PAYMENT_KEY'" in repo.run("doctor", code=None).output


@pytest.mark.thorough
def test_the_mend_on_the_card_works(quick):
    install_django(quick.repo, {"shop/settings.py": SETTINGS + 'KEY = os.environ["PAYMENT_KEY"]\n'})
    configure(quick.repo)
    task = ticket_with(quick.repo, TEAS)
    assert "NOT VERIFIED" in quick.review()
    quick.repo.run("config", "set", "dev_variables.PAYMENT_KEY", "none")
    assert f"{task} passed" in quick.review()


@pytest.mark.thorough
@pytest.mark.parametrize("debug", [True, False])
def test_a_failure_on_every_page_is_set_up(quick, debug):
    middleware = 'import os\n\n\ndef check(rest):\n    return lambda request: os.environ["LICENCE"]\n'
    settings = SETTINGS + f'DEBUG, MIDDLEWARE = {debug}, ["shop.licence.check"]\n'
    install_django(quick.repo, {"shop/licence.py": middleware, "shop/settings.py": settings})
    configure(quick.repo)
    task = ticket_with(quick.repo, TEAS, routes=["/menu/"])
    assert_not_verified(quick, task, "like /, which the ticket does not touch: KeyError: 'LICENCE'")


@pytest.mark.thorough
def test_a_failure_on_its_own_page_fails_the_ticket(quick):
    install_django(quick.repo)
    configure(quick.repo)
    task = ticket_with(quick.repo, {**TEAS, "shop/urls.py": URLS.replace("names}", "nmes}")})
    assert "1 failed" in quick.review()
    assert "/menu/ answers with status 500 (server error: NameError" in last_comment(quick.repo, task)
    assert not quick.team.jobs_of("ae-reviewer")


@pytest.mark.thorough
def test_a_ticket_that_breaks_the_layout_fails(quick):
    install_django(quick.repo, TEAS)
    configure(quick.repo)
    broken = DJANGO["shop/templates/base.html"] + "{% url 'nowhere' %}"
    task = ticket_with(quick.repo, {"shop/templates/base.html": broken})
    assert "1 failed" in quick.review()
    assert "NoReverseMatch" in last_comment(quick.repo, task)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("settings", "route", "said"),
    [({}, "/tea/1", "has no data to show. Set seed"), ({"migrate": False}, "/menu/", "no such table: tea")],
)
def test_a_page_without_its_data_is_not_the_tickets_fault(quick, settings, route, said):
    install_django(quick.repo)
    configure(quick.repo, **settings)
    assert_not_verified(quick, ticket_with(quick.repo, TEAS, routes=[route]), said)


@pytest.mark.thorough
def test_a_template_that_no_page_shows_says_so(quick):
    install_django(quick.repo, TEAS)
    configure(quick.repo)
    task = ticket_with(quick.repo, {"shop/templates/mail.html": "<p>Your order has left us</p>\n"})
    assert "No screenshot shows shop/templates/mail.html" in quick.review()
    assert quick.repo.tasks()[task]["proof"] == "audited-unchecked"


@pytest.mark.thorough
def test_the_sprint_says_at_its_start_that_no_page_can_be_seen(quick):
    install_django(quick.repo, {"shop/settings.py": SETTINGS + 'KEY = os.environ["PAYMENT_KEY"]\n'})
    configure(quick.repo)
    quick.team.builder, quick.team.reviewer = builds(TEAS), approves("calc.py")
    said = quick.execute()
    assert said.count("No page of the app can be verified") == 1 and "KeyError: 'PAYMENT_KEY'" in said


@pytest.mark.thorough
def test_plain_pages_need_no_setting(quick):
    quick.repo.commit({"docs/index.html": "<h1>Tea</h1>\n"})
    configure(quick.repo)
    task = ticket_with(quick.repo, {"docs/menu.html": "<h1>Menu</h1>\n"})
    assert f"{task} passed" in quick.review()
    assert "shows /menu.html at phone width" in brief(quick, task)
