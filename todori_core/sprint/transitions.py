"""A unit's way through the stages. A stage only says what happened, and this table says what follows.

prepare → locate → build → check → review → commit → finish
                     ↑_______|_______|    at most two fix rounds, then park
"""

from dataclasses import dataclass
from typing import Literal

from todori_core.sprint.state import FIX_ROUNDS, Parking, ParkingKind, Stage, Unit

Outcome = Literal[
    "unlocated",  # nobody has looked for the code yet
    "unbuilt",  # a builder has work to do
    "built",
    "passed",
    "already-reviewed",  # it passed the checks, and an earlier verdict still holds
    "failed",  # this costs a round
    "no-verdict",  # so does this, though nothing was said against the code
    "outdated",  # the branch has moved, or the workbench is gone
    "reworded",
    "landed",
    "parked",
]

TRANSITIONS: dict[tuple[Stage, Outcome], Stage] = {
    ("prepare", "unlocated"): "locate",
    ("prepare", "unbuilt"): "build",
    ("prepare", "built"): "check",
    ("prepare", "failed"): "build",
    ("locate", "unbuilt"): "build",
    ("locate", "outdated"): "prepare",
    ("build", "unbuilt"): "build",
    ("build", "built"): "check",
    ("build", "failed"): "build",
    ("build", "outdated"): "prepare",
    ("check", "passed"): "review",
    ("check", "already-reviewed"): "commit",
    ("check", "failed"): "build",
    ("check", "outdated"): "prepare",
    ("review", "passed"): "commit",
    ("review", "failed"): "build",
    ("review", "no-verdict"): "review",
    ("review", "outdated"): "prepare",
    ("commit", "landed"): "finish",
    ("commit", "outdated"): "prepare",
    ("commit", "reworded"): "review",
}  # and from any stage, "parked" leads to park


@dataclass(frozen=True)
class Event:
    """What came of a stage."""

    outcome: Outcome
    reason: str = ""  # for the user. It goes on the ticket, so it holds no code or output.
    feedback: str = ""  # for the next worker
    parking: ParkingKind = "failed"
    needs: tuple[str, ...] = ()  # the dependencies or files for which it is parked


def parked(
    reason: str, kind: ParkingKind = "failed", *, feedback: str = "", needs: list[str] | None = None
) -> Event:
    return Event("parked", reason, feedback, kind, tuple(needs or ()))


def apply(unit: Unit, event: Event) -> None:
    """Move the unit on. Nothing else sets its stage."""
    following = "park" if event.outcome == "parked" else TRANSITIONS[unit.stage, event.outcome]
    costs_a_round = event.outcome in ("failed", "no-verdict")
    unit.attempt.feedback = event.feedback or unit.attempt.feedback
    if following == "build":
        unit.attempt.finished = False
    if following == "park":
        unit.parking = Parking(event.parking, event.reason, list(event.needs))
    elif costs_a_round and unit.round < FIX_ROUNDS:
        unit.round += 1
    elif costs_a_round:
        following = "park"
        unit.parking = Parking("failed", f"after {FIX_ROUNDS} fix rounds, {event.reason}")
    unit.stage = following
