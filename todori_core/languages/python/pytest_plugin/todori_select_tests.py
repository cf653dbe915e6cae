"""A pytest plugin that runs only the tests whose ids are in $TODORI_TESTS, in that order.

It runs in the project's own Python, which may be old, and which has nothing of Todori's.
"""

from __future__ import annotations

import json
import os
from typing import Any

_IDS = json.loads(os.environ.get("TODORI_TESTS") or "[]")
_WANTED = [test_id.partition("::")[::2] for test_id in _IDS]


def pytest_ignore_collect(collection_path: Any) -> bool | None:
    """Files with none of the tests are not even imported."""
    if not _WANTED or collection_path.suffix != ".py" or collection_path.name == "__init__.py":
        return None
    return None if any(_may_be_in(place, collection_path) for place, _ in _WANTED) else True


def pytest_collection_modifyitems(items: list[Any]) -> None:
    if _WANTED:
        items[:] = [item for place, name in _WANTED for item in items if _is_test(item, place, name)]


def pytest_runtest_setup() -> None:
    """Or a test that itself starts pytest would find none of its tests."""
    os.environ.pop("TODORI_TESTS", None)


def _may_be_in(place: str, file: Any) -> bool:
    """`place` is a file's path, or for a test that a class inherits, that class's dotted name."""
    if place.endswith(".py"):
        return bool(file.as_posix().endswith(f"/{place}"))
    return file.stem in place.split(".")


def _is_test(item: Any, place: str, name: str) -> bool:
    if not place.endswith(".py"):
        name = f"{place.rpartition('.')[2]}::{name}"
    return item.nodeid.partition("::")[2] == name and _may_be_in(place, item.path)
