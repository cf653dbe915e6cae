"""Walks: what a person would do in the running app to check a criterion, as data in a task's details.

No step holds a script or a selector, and none names another host.
"""

import json
import re
from typing import Any, NotRequired, TypedDict
from urllib.parse import unquote

from todori_core.text import folded, one_line

MOST_WALKS, MOST_STEPS, LONGEST_TEXT = 50, 60, 500
# Each verb, with the other fields that its step may have.
_VERBS = {
    "visit": (),
    "click": ("in",),
    "hover": ("in",),
    "fill": ("with", "in"),
    "choose": ("from", "in"),
    "check": ("in",),
    "uncheck": ("in",),
    "press": (),
    "reload": (),
    "back": (),
    "see": ("in",),
    "not_see": ("in",),
    "at": (),
}
_WITHOUT_TEXT = ("reload", "back")
_CHECKS = ("see", "not_see", "at")
_HARMLESS = ("visit", "hover", *_WITHOUT_TEXT, *_CHECKS)
# Dev servers open editors and serve any file under these.
_INTERNAL = re.compile(r"/(__|@(fs|id|vite)\b|\.(?!well-known/)|_next/|node_modules/)", re.IGNORECASE)

Step = dict[str, str]


class Walk(TypedDict):
    criterion: int
    steps: list[Step]
    width: NotRequired[str]  # "phone"; else it is taken at desktop width


def read_walks(written: object) -> list[Walk]:
    """The walks in their one spelling. Raises ValueError, whose text names the fault and the mend."""
    if written in (None, ""):
        return []
    if isinstance(written, dict):
        written = [written]
    if not isinstance(written, list) or len(written) > MOST_WALKS:
        raise ValueError(f"must be a list of at most {MOST_WALKS} walks, each with a criterion and steps")
    walks = []
    for number, walk in enumerate(written, 1):
        try:
            walks.append(read_walk(walk))
        except ValueError as error:
            raise ValueError(f"has a fault in walk {number}: {error}") from None
    return walks


def usable_walks(details: dict[str, Any]) -> list[Walk]:
    """A task's walks. None if they cannot be read, since an import may have put anything there."""
    try:
        return read_walks(details.get("walks"))
    except ValueError:
        return []


def read_walk(written: object) -> Walk:
    """Raises ValueError."""
    if not isinstance(written, dict):
        raise ValueError("it needs a criterion and steps")
    fields = _respelled(written)
    if unknown := fields.keys() - {"criterion", "steps", "width"}:
        raise ValueError(f'"{one_line(min(unknown), 40)}" is no field. Use: criterion, steps, width')
    criterion = str(fields.get("criterion")).strip()
    if not re.fullmatch(r"[1-9][0-9]{0,3}", criterion):
        raise ValueError("its criterion must be the number of one, from 1")
    walk = Walk(criterion=int(criterion), steps=_read_steps(fields.get("steps")))
    width = folded(str(fields.get("width") or "desktop"))
    if width == "phone":
        walk["width"] = width
    elif width != "desktop":
        raise ValueError("its width must be desktop or phone")
    return walk


def verb_of(step: Step) -> str:
    return next(name for name in step if name in _VERBS)


def is_action(step: Step) -> bool:
    """Whether the step could make the app do something, such as send mail."""
    return verb_of(step) not in _HARMLESS


def has_action(walk: Walk) -> bool:
    return any(is_action(step) for step in walk["steps"])


def step_text(step: Step) -> str:
    """Such as: fill "Name" with "Read"."""
    if verb_of(step) in _WITHOUT_TEXT:
        return verb_of(step)
    return " ".join(f"{name} {json.dumps(text, ensure_ascii=False)}" for name, text in step.items())


def walk_text(walk: Walk) -> str:
    steps = ", ".join(step_text(step) for step in walk["steps"])
    return one_line(f"on a phone, {steps}" if "width" in walk else steps)


def stays_on_the_server(path: str) -> bool:
    """Whether the path can only name a page of the app."""
    plain = unquote(path)
    well_formed = re.fullmatch(r"/(?!/)[^\\]{0,2000}", plain) and plain.isprintable()
    return bool(well_formed) and not _INTERNAL.search(plain)


def following_criteria(walks: list[Walk], old: list[str], new: list[str]) -> list[Walk]:
    """The walks for changed criteria. Each moves or goes with its own, and stays if that is reworded."""
    moved = []
    for walk in walks:
        index = walk["criterion"] - 1
        if index >= len(old):  # of a subtask's criterion, or of a task that had none
            moved.append(walk)
        elif old[index] in new:
            moved.append(walk | {"criterion": new.index(old[index]) + 1})
        elif index < len(new) and new[index] not in old:
            moved.append(walk)
    return moved


def _read_steps(written: object) -> list[Step]:
    if not isinstance(written, list) or not 0 < len(written) <= MOST_STEPS:
        raise ValueError(f"its steps must be a list of 1 to {MOST_STEPS}")
    steps = []
    for number, step in enumerate(written, 1):
        try:
            steps.append(_read_step(step))
        except ValueError as error:
            raise ValueError(f"step {number} {error}") from None
    if not any(verb_of(step) in _CHECKS for step in steps):
        raise ValueError("it checks nothing. End it with see, not_see or at")
    return steps


def _read_step(written: object) -> Step:
    if isinstance(written, str):
        written = {written: None}
    fields = _respelled(written) if isinstance(written, dict) else {}
    verbs = [name for name in fields if name in _VERBS]
    if len(verbs) != 1:
        raise ValueError(f"must have exactly one of: {', '.join(_VERBS)}")
    verb = verbs[0]
    if unknown := fields.keys() - {verb, *_VERBS[verb]}:
        raise ValueError(f'cannot have "{one_line(min(unknown), 40)}". Put text that has a comma in quotes')
    if verb in _WITHOUT_TEXT:
        return {verb: ""}
    if verb == "fill" and "with" not in fields:
        raise ValueError("must say what to type, as in {fill: Name, with: Read}")
    step = {name: _read_text(name, fields[name]) for name in (verb, *_VERBS[verb]) if name in fields}
    if verb in ("visit", "at") and not stays_on_the_server(step[verb]):
        raise ValueError("must name a page of the app by its path, like /wishlist, with no host")
    return step


def _read_text(name: str, written: object) -> str:
    if isinstance(written, list | dict):
        raise ValueError(f"needs text after {name}. Put it in quotes")
    text = "" if written is None else str(written)
    if isinstance(written, bool):
        text = text.lower()
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"has more than {LONGEST_TEXT} characters after {name}. Shorten it")
    if name == "with":
        return text
    if not text.strip():
        raise ValueError(f"needs text after {name}")
    return one_line(text)


def _respelled(written: dict[Any, Any]) -> dict[str, Any]:
    return {re.sub(r"[ -]", "_", folded(str(name))): value for name, value in written.items()}
