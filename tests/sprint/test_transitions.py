from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from todori_core.sprint.state import FIX_ROUNDS, Rules, Stage, Unit
from todori_core.sprint.transitions import TRANSITIONS, Event, apply

ENDS = ("finish", "park")
COSTLY = ("failed", "no-verdict")
ORDER = get_args(Stage)


def outcomes_of(stage):
    return [outcome for source, outcome in TRANSITIONS if source == stage]


def repeats_for_free(stage, outcome):
    return outcome not in COSTLY and ORDER.index(TRANSITIONS[stage, outcome]) <= ORDER.index(stage)


def test_only_a_change_from_outside_or_a_hand_over_repeats_a_stage_for_free():
    free = {(stage, outcome) for stage, outcome in TRANSITIONS if repeats_for_free(stage, outcome)}
    assert {step for step in free if step[1] != "outdated"} == {("build", "unbuilt"), ("commit", "reworded")}


@given(st.data(), st.integers(0, 5))
def test_any_sequence_of_events_ends_after_two_fix_rounds_at_most(data, free_repeats):
    unit, failures = Unit(1, "A story", "owner", "main", Rules()), 0
    for _ in range(len(ORDER) * (1 + FIX_ROUNDS + free_repeats)):
        possible = [
            name for name in outcomes_of(unit.stage) if free_repeats or not repeats_for_free(unit.stage, name)
        ]
        outcome = data.draw(st.sampled_from(possible))
        free_repeats -= repeats_for_free(unit.stage, outcome)
        failures += outcome in COSTLY
        apply(unit, Event(outcome, "it is wrong"))
        assert unit.round == min(failures, FIX_ROUNDS)
        if unit.stage in ENDS:
            break
    assert unit.stage == ("park" if failures > FIX_ROUNDS else "finish")
    assert unit.parking.reason == ("after 2 fix rounds, it is wrong" if unit.stage == "park" else "")


def test_parking_costs_no_round_at_any_stage():
    for stage in set(ORDER) - set(ENDS):
        unit = Unit(1, "A story", "owner", "main", Rules(), stage=stage)
        apply(unit, Event("parked", "Which one?", parking="question"))
        assert (unit.stage, unit.round, unit.parking.waits_for_user) == ("park", 0, True)
