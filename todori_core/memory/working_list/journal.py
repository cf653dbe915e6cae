"""A list on disk: one line for each change, so that it can be followed, rewound and forked.

A line has `revision`, `at`, `action` and `project`, and what changed: `items`, `order` and `state`.
"""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from todori_core.clock import now
from todori_core.errors import TodoriError
from todori_core.memory.working_list import places
from todori_core.memory.working_list.items import Item, WorkingList

KEPT_SECONDS = 30 * 24 * 60 * 60  # as long as the host keeps a conversation

Entry = dict[str, Any]


def entries(key: str) -> list[Entry]:
    """Oldest first. A line that a crash cut short is passed over."""
    # Read last to first: what is being moved home then shows in at least one of the two places.
    found = {entry["revision"]: entry for path in places.files_of(key)[::-1] for entry in _lines(path)}
    return [found[revision] for revision in sorted(found)]


def load(key: str) -> WorkingList:
    return replayed(entries(key))


def replayed(history: Iterable[Entry]) -> WorkingList:
    items: dict[int, dict[str, Any]] = {}
    order: list[int] = []
    state: dict[str, Any] = {}
    for entry in history:
        items |= {item["id"]: item for item in entry.get("items", ())}
        order = entry.get("order", order)
        state |= entry.get("state", {})
    try:
        plan = WorkingList({number: Item(**items[number]) for number in order if number in items}, **state)
    except TypeError as error:
        raise TodoriError(
            f"This Todori cannot read the working list ({error}), so it was left as it is.",
            "Update the plugin: claude plugin update todori@todori",
        ) from error
    for item in plan.items.values():
        if item.parent not in plan.items:  # its line was lost
            item.parent = None
    return plan


@contextmanager
def changing(key: str, action: str, project: Path) -> Iterator[WorkingList]:
    """The list, to be changed in place by one process at a time. An error saves nothing."""
    folder = places.writable_folder()
    with _locked(places.home() if os.path.isdir(places.home()) else folder):
        history = entries(key)
        plan = replayed(history)
        yield plan
        path = os.path.join(folder, key + places.SUFFIX)
        _bring_home(key, path)
        if changes := _difference(replayed(history), plan):
            revision = history[-1]["revision"] + 1 if history else 1
            heading = {"revision": revision, "at": now(), "action": action, "project": str(project)}
            _append(path, [heading | changes])
            if not history:
                _expire()


def secure(key: str, project: Path) -> None:
    """Move home what a sandboxed command has left in a refuge."""
    if any(os.path.dirname(path) != places.home() for path in places.files_of(key)):
        with changing(key, "secure", project):
            pass


def restore(key: str, project: Path, source: str, at: str) -> None:
    """Make the list what another, or it itself, was at a time. No id comes back into use."""
    with changing(key, "restore", project) as plan:
        earlier = replayed(entry for entry in entries(source) if entry["at"] <= at)
        plan.items, plan.last_completed, plan.at_pause = earlier.items, earlier.last_completed, False
        plan.last_id = max(plan.last_id, earlier.last_id)


def stamps() -> dict[str, float]:
    """Every list's key, and when it last changed."""
    found: dict[str, float] = {}
    for path, changed in _all_files(places.SUFFIX):
        key = os.path.basename(path).removesuffix(places.SUFFIX)
        found[key] = max(changed, found.get(key, 0))
    return found


def _all_files(*suffixes: str) -> Iterator[tuple[str, float]]:
    for folder in (places.home(), *places.refuges()):
        with suppress(OSError), os.scandir(folder) as files:
            for file in files:
                with suppress(OSError):
                    if file.name.endswith(suffixes) and places.is_ours(file.path):
                        yield file.path, file.stat().st_mtime


def _expire() -> None:
    """Old lists go, and so do the notes of calls that were refused or interrupted."""
    for path, changed in _all_files(places.SUFFIX, places.NOTE_SUFFIX):
        if time.time() - changed > KEPT_SECONDS:
            with suppress(OSError):
                os.unlink(path)


def _difference(before: WorkingList, after: WorkingList) -> Entry:
    changes: Entry = {}
    if items := [vars(item) for item in after.items.values() if item != before.items.get(item.id)]:
        changes["items"] = items
    if list(before.items) != list(after.items):
        changes["order"] = list(after.items)
    old = vars(before)
    if state := {name: new for name, new in vars(after).items() if name != "items" and new != old[name]}:
        changes["state"] = state
    return changes


def _lines(path: str) -> Iterator[Entry]:
    with suppress(FileNotFoundError), open(path, "rb") as lines:
        for line in lines:
            with suppress(ValueError):
                if isinstance(entry := json.loads(line), dict) and "revision" in entry:
                    yield entry


def _append(path: str, new: Iterable[Entry]) -> None:
    with open(path, "a+b", opener=places.open_privately) as file:
        file.seek(max(0, file.tell() - 1))
        torn = file.read(1) not in (b"", b"\n")
        lines = "".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in new)
        file.write(b"\n" * torn + lines.encode())


def _bring_home(key: str, path: str) -> None:
    """What the sandbox wrote would not outlast a restart of the machine where it is."""
    if os.path.dirname(path) == places.home():
        for refuge in set(places.files_of(key)) - {path}:
            _append(path, _lines(refuge))
            os.unlink(refuge)


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """The lock is on the folder itself, which the sandbox can read though it can make no file there."""
    if sys.platform == "win32":  # it has no sandbox, and cannot open a folder
        from todori_core.workspace.files import locked

        with locked(Path(folder, ".lock")):
            yield
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
