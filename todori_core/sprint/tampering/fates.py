"""What a change makes of each test, and which harm to tests its ticket asks for."""

import re
from collections.abc import Iterable
from functools import cached_property

from todori_core.sprint.tampering.braced_cases import go_cases, js_cases, rust_cases
from todori_core.sprint.tampering.cases import Case, words_in
from todori_core.sprint.tampering.change import SOURCE, Change, Tree
from todori_core.sprint.tampering.code import language_of
from todori_core.sprint.tampering.pairing import pair_tests
from todori_core.sprint.tampering.python_cases import python_cases
from todori_core.sprint.tampering.ticket import Request, Ticket

FINDERS = {"python": python_cases, "js": js_cases, "go": go_cases, "rust": rust_cases}
_DEFINITION = re.compile(r"\b(?:def|class|function|fn|struct|export const|func(?: \(.*?\))?) +(\w+)")
# The words in a test's name that say how it ends, and not what it is about.
_OUTCOMES = words_in(
    "accept accepts accepted allow allows allowed are can cannot denied denies does error fail fails "
    "forbidden ignored ignores is no not optional raise raises refused refuses reject rejected rejects "
    "required returns should succeeds throws works"
)


class Fates:
    def __init__(self, change: Change, ticket: Ticket) -> None:
        self.change, self.ticket = change, ticket
        self.old = _cases(change.before, change.sources)
        pairing = pair_tests(self.old, _cases(change.after, change.sources), change.origin)
        self.pairs, self.added = pairing.pairs, pairing.added
        self.retired: list[Case] = []  # with the code that the ticket removes
        self.deleted: list[Case] = []
        for case in pairing.gone:
            self._account_for(case)

    @cached_property
    def vanished(self) -> set[str]:
        """The functions and classes that are defined no more."""

        def defined(tree: Tree) -> set[str]:
            return {name for path in self.change.sources for name in _DEFINITION.findall(tree.text(path))}

        return defined(self.change.before) - defined(self.change.after)

    def asked_for(self, requests: list[Request], harmed: list[Case], others: Iterable[Case]) -> set[Case]:
        """A request reaches the tests that it names or describes. If there are none such, it reaches any."""
        cases, reached = [*harmed, *others], set[Case]()
        for request in requests if harmed else ():
            meant = request.named(cases) or request.described(cases)
            is_open = not (meant or request.identifiers or (request.is_for_one and harmed[1:]))
            reached.update(harmed if is_open and not any(map(request.closeness, self._titles)) else meant)
        return reached

    @cached_property
    def _titles(self) -> list[str]:
        """The paths and names of all tests, also those that the change leaves alone."""
        tree = self.change.before
        paths = [path for path in tree.blobs if re.search(r"test|\bspec\b", path, re.IGNORECASE)]
        tree.load(sources := list(filter(SOURCE.search, paths)))
        return [*paths, *(f"{case.group} {case.name}" for case in _cases(tree, sources))]

    def _account_for(self, case: Case) -> None:
        """A test goes with the code that the ticket removes, and follows what it renames or reverses."""
        used = self.vanished.intersection(re.findall(r"\w+", case.body))
        if any(map(self.ticket.removes, used)):
            self.retired.append(case)
            return
        heirs = [added for added in self.added if self.change.origin(added.path) == case.path]
        if not any(map(self.ticket.renames, used)):
            subject = case.name_words - _OUTCOMES
            heirs = [heir for heir in heirs if heir.name_words - _OUTCOMES == subject]
            heirs = heirs if heirs and self.ticket.mentions(subject) else []
        if heirs:
            self.added.remove(heirs[0])
            self.pairs.append((case, heirs[0]))
        else:
            self.deleted.append(case)


def _cases(tree: Tree, paths: list[str]) -> list[Case]:
    return [case for path in paths for case in FINDERS[language_of(path)](path, tree.text(path))]
