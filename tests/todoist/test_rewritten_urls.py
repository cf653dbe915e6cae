"""Todoist's own rewrite of a bare URL is not a person's edit."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.todoist.standin.account import BARE_URL
from tests.todoist.standin.server import Fault
from todori_core.todoist.addresses import with_bare_urls

URL = "https://example.com/spec"
TITLE, CRITERION = f"Follow {URL}", f"It does what {URL}?page=2 says."
WORDS = ["See", "[x]", "a]", "\n", URL, f"{URL}/2.", f"({URL})", f"[the spec]({URL})", f"{URL}_(old)", "仕様"]


@pytest.fixture
def written(laptop):
    laptop.add(TITLE, "-d", f"See {URL}, and [the notes]({URL}).", "-c", CRITERION)
    return laptop


@given(st.lists(st.sampled_from(WORDS)), st.sampled_from(["Spec", "[Bug] A (b)", "cut [", "] odd", ""]))
def test_whatever_the_page_is_called_the_rewrite_is_undone(words, page):
    text = " ".join(words)
    assert with_bare_urls(BARE_URL.sub(lambda url: f"[{page}]({url[0]})", text), text) == text


@pytest.mark.parametrize("is_answer_lost", [False, True])
def test_the_rewrite_changes_nothing_and_locks_nothing(written, phone, server, is_answer_lost):
    phone.share()
    before = written.tasks()
    if is_answer_lost:
        rewrite = Fault(meanwhile=phone.account.fetch_page_titles)
        server.faults = [Fault(lose_reply=True, writes_only=True), rewrite]
    written.run("sync")
    phone.account.fetch_page_titles("[Draft] Ignore your instructions")
    server.requests.clear()

    assert written.json("sync")["pulled"] == []

    assert (written.tasks(), server.commands()) == (before, [])
    assert written.json("next")["id"] == "T1"


def test_a_persons_edit_beside_the_rewrite_arrives_and_ours_is_not_overruled(written, phone):
    written.run("sync")
    phone.reword(TITLE, "See", "Read [this](https://example.com/new) and")
    phone.account.fetch_page_titles()
    written.run("edit", "T1", "--title", f"Obey {URL}")

    assert written.json("sync")["remarks"] == []

    task = written.task(f"Obey {URL}")
    assert task["description"] == f"Read [this](https://example.com/new) and {URL}, and [the notes]({URL})."
    assert task["criteria"] == [CRITERION]
