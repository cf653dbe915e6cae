"""What an audit establishes about each criterion: the sprint's evidence, held against the audit's own run."""

from dataclasses import dataclass

from todori_core.audit.scope import Scopes
from todori_core.audit.state import Case, ReplayedProof, TestOutcomes
from todori_core.checks.showings import WORDS
from todori_core.memory import builds
from todori_core.memory.evidence import GRADES, Evidence, with_walks
from todori_core.workers.citations import KnownTests
from todori_core.workers.ticket import Ticket

_NOT_PASSING = {"failed": WORDS["red"], "skipped": WORDS["skipped"], None: "is gone, so it is no evidence"}


@dataclass
class Grader:
    ticket: Ticket
    files: list[str]
    outcomes: dict[str, str]  # of every test at the audited tree
    build: builds.Build  # empty for work that was not built here
    replayed: dict[str, ReplayedProof]  # by test
    seen: list[int]  # the criteria whose walks passed in this audit

    @classmethod
    def of(cls, scopes: Scopes, ticket: Ticket, case: Case) -> "Grader":
        scope = case["scope"]
        runs = TestOutcomes.load(scopes.project, scopes.board) or TestOutcomes()
        number = ticket.task.number
        build = builds.load(scopes.board, number) if scope["source"] == "built" else None
        outcomes = runs.by_tree.get(scope["tree"], {})
        replayed = {proof["test"]: proof for proof in case["replayed"]}
        return cls(
            ticket, scope["files"], outcomes, build or builds.Build(number), replayed, case.get("seen", [])
        )

    def known_tests(self) -> KnownTests:
        known, proving = KnownTests(), self._proving()
        for test, outcome in self.outcomes.items():
            passing = known.proving if test in proving else known.passing
            {"failed": known.red, "skipped": known.skipped}.get(outcome, passing).append(test)
        return known

    def shown(self) -> dict[str, str]:
        """For the brief: the tests that the sprint cited or that lie in its files, passing ones first."""
        cited = [entry["test"] for entry in self.build.evidence if entry["test"]]
        files = set(self.files)
        own = [test for test in self.outcomes if test.partition("::")[0] in files]
        shown = {}
        for test in sorted([*cited, *own], key=lambda test: not self._passes(test)):
            if not self._passes(test):
                shown[test] = _NOT_PASSING[self.outcomes.get(test)]
            elif test in self.replayed:
                shown[test] = self.replayed[test]["shown"]
            else:
                shown[test] = "passes"
        return shown

    def grade(self, cited: list[Evidence]) -> list[Evidence]:
        """For each criterion, the stronger of the reviewer's evidence and the sprint's that still holds."""
        earlier = {
            self.build.criteria[entry["criterion"] - 1]: self._regraded(entry)
            for entry in self.build.evidence
            if entry["criterion"] <= len(self.build.criteria) and self._passes(entry["test"])
        }
        by_number, graded = {entry["criterion"]: entry for entry in cited}, []
        for number, text in enumerate(self.ticket.criteria, 1):
            if not (entry := by_number.get(number)):
                continue
            entry = self._regraded(entry)  # a kept verdict may be older than this run
            if (kept := earlier.get(text)) and GRADES.index(kept["grade"]) < GRADES.index(entry["grade"]):
                entry = {**entry, "grade": kept["grade"], "test": kept["test"]}
            graded.append(with_walks(entry, self.seen))
        return graded

    def _regraded(self, entry: Evidence) -> Evidence:
        """The evidence, with the grade that this audit's own runs give its test."""
        if not self._passes(entry["test"]):
            return {**entry, "grade": "read", "test": None}
        if entry["test"] in self._proving():
            return {**entry, "grade": "proved"}
        return {**entry, "grade": "tested"}

    def _proving(self) -> set[str]:
        return {test for test, proof in self.replayed.items() if proof["holds"]}

    def _passes(self, test: str | None) -> bool:
        return self.outcomes.get(test or "") not in _NOT_PASSING
