"""The gate and a reviewer that passes anything, without the rest of a sprint."""

from dataclasses import asdict
from typing import NamedTuple

from tests.checks.helpers import install_node_tools, settings
from tests.support.repository import Repository
from todori_core.board import changes, new_tasks
from todori_core.board.store import Board
from todori_core.checks.detection import detect_checks
from todori_core.checks.showings import NOT_PROVING, PROVING
from todori_core.sprint import transitions
from todori_core.sprint.destination import Destination
from todori_core.sprint.stages import check
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Attempt, Rules, Unit
from todori_core.workers.citations import KnownTests
from todori_core.workers.receipts import parse_verdict
from todori_core.workspace.dependencies import manifests_changed
from todori_core.workspace.temporary import digest


class Outcome(NamedTuple):
    said: list[str]
    grade: str | None
    tests: dict[str, str]


class Gate:
    """One project. Its cases share the checkout, the builds and the results on the base."""

    def __init__(self, root, project):
        self.repo = Repository.create(root, {name: text.encode() for name, text in project.files.items()})
        if project.needs == "node":
            install_node_tools(self.repo)
        self.base = self.repo.git("rev-parse", "HEAD")
        # Only the tests run, which is quicker.
        others = [found.name for found in detect_checks(self.repo.project) if found.kind != "tests"]
        if others:
            self.repo.write(settings(600, **dict.fromkeys(others, False)))
        self.checks = detect_checks(self.repo.project)

    def commit(self, edits):
        """A candidate on the base, which stays checked out."""
        texts = {name: edit(self.repo.read(name)) if callable(edit) else edit for name, edit in edits.items()}
        commit = self.repo.commit({name: text and text.encode() for name, text in texts.items()})
        self.repo.git("reset", "-q", "--hard", self.base)
        return commit

    def judge(self, case, title):
        """The builder of this change never mends anything."""
        project, said = self.repo.project, []
        with Board(None) as board:
            task = new_tasks.NewTask(title, tags=[case.wish.kind])
            [number] = new_tasks.create(board, [task])
            changes.edit(board, number, details={"files": case.planned})
            unit = Unit(number, title, "test", "main", Rules(list(map(asdict, self.checks))))
            unit.attempt = Attempt(self.base, self.commit(case.edits))
            unit.workbench = str(project.root)  # only to look for checks, of which no case adds one
            context = Context(project, board, unit, Destination(project))
            _count_as_installed(context)
            while event := check.find_objection(context, may_format=False):
                unit.stage = "check"
                transitions.apply(unit, event)
                if unit.stage == "park":
                    return Outcome([*dict.fromkeys(said), f"parked: {unit.parking.reason}"], None, {})
                said.append(f"sent back: {event.reason}")
            return Outcome([*said, *unit.gate.concerns], _grade(context), unit.gate.tests)


def _count_as_installed(context):
    """No case adds a dependency, so a changed manifest needs no install."""
    git, attempt = context.git, context.unit.attempt
    manifests = manifests_changed(git, attempt.base, attempt.commit)
    attempt.installed = {path: digest(git.file_at(attempt.commit, path)) for path in manifests}


def _grade(context):
    """The reviewer cites every passing test in its brief, and accepts every concern."""
    gate = context.unit.gate
    tests = [test for test, shown in gate.tests.items() if shown in (*PROVING, *NOT_PROVING, "untried")]
    lines = [f"ok 1 README.md:1 {test}" for test in tests or [""]]
    lines += [f"ok C{number} it is meant" for number, _ in enumerate(gate.concerns, 1)]
    verdict = parse_verdict("\n".join(lines), "/project", 1, len(gate.concerns))
    [evidence] = KnownTests.load(context.project, context.board).grade(verdict.citations)
    return evidence["grade"]
