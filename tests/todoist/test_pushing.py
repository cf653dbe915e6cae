"""A push sends what changed, undoes nobody's edit, and checks what became of it."""

import pytest

from tests.todoist.standin.server import Fault
from todori_core.todoist import client
from todori_core.todoist.own_comments import outline


@pytest.fixture
def sent(laptop, server):
    laptop.add("Save", "-d", "As planned")
    laptop.run("sync")
    server.requests.clear()
    return laptop


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(client.time, "sleep", (taken := []).append)
    return taken


@pytest.mark.parametrize(("priority", "writes"), [(90, 1), (97, 2)])
def test_a_new_priority_spares_an_edit_of_a_moment_before(sent, desktop, phone, server, priority, writes):
    sent.run("edit", "T1", "--priority", priority)
    server.faults = [Fault(meanwhile=lambda: phone.reword("Save", "planned", "typed"), writes_only=True)]

    sent.run("sync")

    assert server.commands()[0]["args"] == {"id": phone.id("Save"), "priority": 4}
    assert len(server.commands()) == writes
    for task in (sent.task("Save"), desktop.link().task("Save")):
        assert (task["description"], task["priority"]) == ("As typed", priority)


def test_a_write_that_is_tried_again_starts_from_what_todoist_holds_by_then(sent, phone, server):
    sent.run("claim")
    edit = Fault(503, meanwhile=lambda: phone.reword("Save", "planned", "typed"), writes_only=True)
    server.faults = [edit]
    sent.run("sync")
    assert phone.item("Save")["description"].startswith("As typed\n\n[Todori · in-progress]")


def test_the_history_keeps_the_text_that_a_push_replaces(sent, phone):
    typed = "Done when:\n* [x] it saves\n\nMy own layout"
    phone.edit("Save", description=typed)
    sent.run("sync")
    sent.run("edit", "T1", "--description", "Ours")
    assert sent.json("sync")["pulled"] == []
    replaced = sent.json("show", "T1", "--history")["history"][-1]["data"]["Todoist's description"]
    assert replaced[0] == typed


@pytest.mark.parametrize("faults", [[], [Fault(lose_reply=True, writes_only=True)]], ids=["answered", "lost"])
def test_a_new_subtask_that_lost_its_parent_is_put_back(laptop, phone, server, faults):
    server.account.drops_parents, server.faults = True, [*faults]
    laptop.store_plan(1)
    laptop.run("sync")
    assert phone.titles(parent_id=phone.id("Story 1")) == ["db of 1", "api of 1", "ui of 1", "tests of 1"]
    assert [task["parent"] for task in laptop.tasks().values()] == [None, "T1", "T1", "T1", "T1"]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(503, retry_after=7),
        Fault(502, {"Retry-After": 7}, body="<html>"),
        Fault(500, retry_after=7, writes_only=True),
        Fault(refuse={0}, retry_after=7, writes_only=True),
    ],
    ids=["read", "header", "write", "command"],
)
def test_retry_after_is_waited_for_on_every_error_that_is_retried(laptop, phone, server, pauses, fault):
    laptop.add("Kept")
    server.faults = [fault]
    laptop.run("sync")
    assert (pauses, phone.titles()) == ([7], ["Kept"])


@pytest.mark.parametrize("fault", [{"status": 503}, {"refuse": {0}, "writes_only": True}])
def test_a_long_retry_after_is_sat_out(laptop, server, pauses, fault):
    laptop.add("Kept")
    server.faults = [Fault(**fault, retry_after=600)]
    first = laptop.catch_up()
    server.requests.clear()
    assert (laptop.catch_up(), server.requests, pauses) == (first, [], [])


def test_a_batch_that_keeps_timing_out_shrinks_until_all_is_sent(laptop, phone, server, pauses):
    server.commands_in_time = 3
    server.requests.clear()
    laptop.store_plan(3)
    assert phone.titles() == []

    laptop.run("sync")

    sizes = [len(values["commands"]) for _, _, values in server.requests if "commands" in values]
    assert sizes[:3] == [15, 5, 2]
    assert sorted(phone.titles()) == laptop.titles()
    assert phone.titles(parent_id=phone.id("Story 3")) == ["db of 3", "api of 3", "ui of 3", "tests of 3"]


@pytest.mark.parametrize(
    ("comment", "lines"),
    [
        (
            "Failed the audit.\nshop/my cart.py:20: 🔴 bug: the password is hunter2\n🟡 risk: quantity > 1\n"
            "a.py:3: mypy fails: hunter2 is no int\nThe reviewer also wrote: hunter2",
            ["Failed the audit.", "shop/my cart.py:20: 🔴 bug", "🟡 risk", "a.py:3: A check fails"],
        ),
        ("Built in 1a2b3c4. Checks: pytest passed.\ncart.py — set hunter2", ["Built in 1a2b3c4."]),
        ("Waits for your answer: is hunter2 the password?", ["Waits for your answer."]),
        ("Blocked: after 2 fix rounds, hunter2 failed.", ["Blocked."]),
        ("Parked: the check printed hunter2.\n.env: ❓ question: hunter2?", ["Parked.", ".env: ❓ question"]),
        ("hunter2 is all that a later version wrote", []),
    ],
)
def test_of_todoris_own_comments_only_outcome_places_and_severities_are_sent(comment, lines):
    assert outline(comment, "T7").split("\n") == [
        *lines,
        "The rest is on the machine that wrote this: todori show T7",
    ]
