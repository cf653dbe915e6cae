"""The terms in which a stack's small project and its four stories are written. Each is a module in cases/."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.stacks import cases


@dataclass(frozen=True)
class Story:
    """`edits` gives each path its content, or a function of its text in the stack's `files`."""

    edits: dict
    test: str  # the runner's id of the test that it adds, breaks or removes
    grade: str = "proved"
    place: tuple = ()  # for a failing story: the file and line of the failure


@dataclass(frozen=True)
class Stack:
    """The project has a bug, and at least two tests that pass. Each story starts from `files`."""

    name: str
    files: dict
    checks: list  # the names of those that are found
    bug_fix: Story
    feature: Story  # its test needs a name that is new
    failing: Story
    removed_test: Story
    broken: dict = field(default_factory=dict)  # edits that do not compile, in a file that no test loads
    # Installs the tools on first use, and gives the variables that they need.
    install: Callable[[], dict] = dict
    # Does in the project what its user would have done, such as installing its packages.
    set_up: Callable = lambda repo: None

    def edited(self, edits):
        return {path: edit(self.files[path]) if callable(edit) else edit for path, edit in edits.items()}


def all_stacks():
    modules = pkgutil.iter_modules(cases.__path__)
    return [stack for module in modules for stack in _load(module.name).STACKS]


def _load(name):
    return importlib.import_module(f"{cases.__name__}.{name}")
