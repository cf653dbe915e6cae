"""What Todori records of the bill is what the real Claude Code was sent, and what it charged."""

import json

import pytest

from tests.support import calculator, model
from tests.support.host import Host
from todori_core.claude.version import NEWEST_TESTED, OLDEST

USAGE = {
    "input_tokens": 100,
    "cache_creation_input_tokens": 2_000,
    "cache_read_input_tokens": 30_000,
    "output_tokens": 20,
}


@pytest.fixture(autouse=True)
def cached_usage(monkeypatch):
    monkeypatch.setattr(model, "USAGE", USAGE)


def tokens_of(bill):
    return [bill[kind] for kind in ("input", "cache_write", "cache_read", "output")]


def tokens_for(requests):
    return [count * len(requests) for count in USAGE.values()]


@pytest.mark.parametrize("version", [pytest.param(OLDEST, marks=pytest.mark.thorough), NEWEST_TESTED])
def test_under_the_skills_the_roles_add_up_to_the_hosts_own_total(version):
    with Host(version=version) as host:
        repo = calculator.create(host.root / "calc", calculator.QUICK_CHECK)
        host.model.reply = calculator.team_for(repo).reply
        said = json.loads(
            host.install().run("/todoist-execute", "--output-format", "json", cwd=repo.root).stdout
        )

        bill = repo.json("show", "T1")["bill"]
        for role in ("investigator", "builder", "reviewer"):
            assert tokens_of(bill["roles"][role]) == tokens_for(host.model.requests_for(f"ae-{role}"))
        assert tokens_of(bill["roles"]["relay"]) == tokens_for(host.model.requests_for("main"))
        assert bill["total"]["dollars"] == pytest.approx(said["total_cost_usd"], abs=1e-5)
        assert bill["roles"]["builder"]["dollars"] == pytest.approx(5 * bill["roles"]["reviewer"]["dollars"])


@pytest.mark.thorough
def test_a_run_and_its_audit_are_billed_by_role(host, calc, crew):
    said = host.todori("run", "--review", "--json", cwd=calc.root).stdout
    bill = calc.json("show", "T1")["bill"]
    assert list(bill["roles"]) == ["investigator", "builder", "reviewer", "audit"]
    assert tokens_of(bill["total"]) == tokens_for(host.model.requests)
    assert bill["total"]["dollars"] == pytest.approx(json.loads(said.splitlines()[-1])["cost"], abs=1e-4)
