"""Asking each question once during one piece of work, such as a stage or a run of the checks.

It is for answers that the work itself does not change: what a commit holds, git's settings, which of the
user's files are ignored. Outside such a piece of work, nothing is remembered.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

Answer = TypeVar("Answer")


class _Memory(NamedTuple):
    answers: dict[Hashable, Any]
    last_actions: dict[Hashable, Callable[[], None]]


_current: ContextVar[_Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """One piece of work. Inside another, it is a part of that."""
    if _current.get():
        yield
        return
    memory = _Memory({}, {})
    token = _current.set(memory)
    try:
        yield
    finally:
        _current.reset(token)
        for action in memory.last_actions.values():
            action()


def remembered(question: Hashable, ask: Callable[[], Answer]) -> Answer:
    """The answer, which the caller must not change."""
    memory = _current.get()
    if memory is None:
        return ask()
    if question not in memory.answers:
        memory.answers[question] = ask()
    answer: Answer = memory.answers[question]
    return answer


def do_at_end(name: Hashable, action: Callable[[], None]) -> None:
    """Do it once, when the piece of work that is under way ends."""
    memory = _current.get()
    assert memory
    memory.last_actions[name] = action
