"""Dollars for the same work, with Todori and with plain Claude Code. The model's turns are scripted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import click

from benchmarks.bench import Bench
from benchmarks.bill import ways
from benchmarks.bill.prices import Charge
from benchmarks.bill.stories import TOPICS, Story
from benchmarks.bill.ways import Case
from benchmarks.tables import Table, times

KILOBYTES_OF_TALK = 100


@dataclass(frozen=True)
class Way:
    name: str
    charges_for: Callable[[Case], list[Charge]]
    in_conversation: bool = True
    budget: float | None = None  # as a share of plain Claude Code's bill on Opus


SKILLS = Way("`/todoist-execute`, `/todoist-review`", ways.building_skills, budget=0.5)
RUN = Way("`todori run --review`", ways.run_command, in_conversation=False, budget=0.4)
PLANNING = Way("Planning: `/todoist-ticket`, `/todoist-sprint`", ways.planning_skills)
DO_SKILL = Way("`/todori-do`", ways.do_skill)
DO_COMMAND = Way("`todori do --bug`", ways.do_command, in_conversation=False)

CLEAN = Case(tuple(Story(topic, needs_fix=False) for topic in TOPICS))
WITH_FIX_ROUNDS = Case(tuple(Story(topic, needs_fix=True) for topic in TOPICS))
CLEAN_BUG = Case((Story(TOPICS[2], needs_fix=False, is_bug=True),))
BUG_WITH_FIX = Case((Story(TOPICS[2], needs_fix=True, is_bug=True),))
WORK = (
    ("Five clean stories", CLEAN, (SKILLS, RUN, PLANNING)),
    ("Five, each with a fix round", WITH_FIX_ROUNDS, (SKILLS, RUN)),
    ("One bug", CLEAN_BUG, (DO_SKILL, DO_COMMAND)),
    ("One bug, fixed at the second try", BUG_WITH_FIX, (DO_SKILL, DO_COMMAND)),
)


def run(bench: Bench) -> Table:
    table = Table(["", "Requests", "Dollars", "Of plain on Opus", "On Sonnet", "Budget"])
    for name, fresh_case, compared_ways in WORK:
        _add_rows(table, f"{name}, in a fresh conversation", fresh_case, compared_ways)
        after_talk = replace(fresh_case, kilobytes_of_talk=KILOBYTES_OF_TALK)
        _add_rows(table, f"The same after {KILOBYTES_OF_TALK} KB of talk", after_talk, compared_ways)
    return table


def _add_rows(table: Table, heading: str, case: Case, compared_ways: tuple[Way, ...]) -> None:
    click.echo(f"{heading}…", err=True)
    on_opus, on_sonnet = ways.plain_claude_code(case, "opus"), ways.plain_claude_code(case, "sonnet")

    def add_row(name: str, charges: list[Charge], budget: float | None = None) -> None:
        dollars = _total(charges)
        of_opus, of_sonnet = dollars / _total(on_opus), dollars / _total(on_sonnet)
        cells = [name, len(charges), f"{dollars:.3f}", times(of_opus), times(of_sonnet)]
        if budget is None:
            table.add(*cells, "", holds=None)
        else:
            table.add(*cells, f"{budget}×", holds=of_opus <= budget)

    table.add(f"**{heading}**", "", "", "", "", "", holds=None)
    add_row("Plain Claude Code on Opus", on_opus)
    add_row("Plain Claude Code on Sonnet", on_sonnet)
    for way in compared_ways:
        # A terminal's command never sees the talk, so it is measured once.
        measured_case = case if way.in_conversation else replace(case, kilobytes_of_talk=0)
        add_row(way.name, _measure(way, measured_case), way.budget)


@cache
def _measure(way: Way, case: Case) -> list[Charge]:
    return way.charges_for(case)


def _total(charges: list[Charge]) -> float:
    return sum(charge.dollars for charge in charges)
