"""`todori checks` on a workbench: the gate's own findings, while the architect can still act on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from todori_core.board.walks import Walk
from todori_core.checks.shell_setup import undo_shell_setup
from todori_core.checks.showings import PROVING, WORDS
from todori_core.errors import TodoriError
from todori_core.sprint.destination import Destination
from todori_core.sprint.stages import check, uncommittable
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Unit
from todori_core.text import cut_bytes
from todori_core.workers.briefs import FEEDBACK_BYTES
from todori_core.workspace.project import Project


class Trial(NamedTuple):
    passed: bool
    text: str


class TrialContext(Context):
    is_final = False

    def save(self) -> None:
        """A trial may outlast its worker, and must not undo what has become of the unit since."""
        with self.board.transaction():
            unit = Unit.load(self.project, self.board)
            if unit and (unit.task, unit.stage) == (self.unit.task, "build"):
                unit.attempt.commit = self.unit.attempt.commit
                unit.attempt.installed = self.unit.attempt.installed
                unit.save(self.project, self.board)

    def amend_walks(self, criterion: int, walks: list[Walk]) -> None:
        with self.board.transaction():
            unit = Unit.load(self.project, self.board)
            if unit and (unit.task, unit.stage) == (self.unit.task, "build"):
                unit.attempt.walks[str(criterion)] = walks
                unit.save(self.project, self.board)


@contextmanager
def trial_context(project: Project) -> Iterator[TrialContext]:
    """For the unit that is being built on this workbench."""
    undo_shell_setup()
    with project.open_board(create=False) as board:
        unit = Unit.load(project, board)
        if not unit or unit.stage != "build":
            raise TodoriError("No story is being built on this workbench.", "Run this in your own checkout.")
        yield TrialContext(project, board, unit, Destination(project))


def try_gate(project: Project) -> Trial:
    """The checks' results are kept by tree, so the gate itself does not compute them again."""
    with trial_context(project) as context:
        unit = context.unit
        earlier_notes = len(unit.account.notes)
        objection = uncommittable.in_snapshot(context)
        taken = unit.attempt.commit
        objection = objection or check.find_objection(context)
    lines = unit.account.notes[earlier_notes:]  # of files that the commit leaves out
    if rewritten := context.git.changed_paths(taken, unit.attempt.commit):
        lines.append(
            f"The project's tools rewrote these, so read them before you edit: {', '.join(rewritten)}"
        )
    if objection is None:
        statuses = ", ".join(f"{name} {status}" for name, status in unit.gate.statuses.items())
        lines += [*unit.gate.unchecked, f"The gate's checks pass{f': {statuses}' if statuses else ''}."]
        lines += [
            f"{test} {WORDS[showing]}" for test, showing in unit.gate.tests.items() if showing not in PROVING
        ]
        lines += [f"The walk for criterion {number} passes." for number in unit.gate.seen]
        lines += [f"The reviewer will have to accept this: {concern}" for concern in unit.gate.concerns]
    elif objection.parking == "approval":
        lines.append(
            f"Nothing was run: {objection.reason}, which needs the user's yes. If you can do without, "
            "take it out and run this again. Else finish the work and its tests, "
            "and send your usual receipt. "
            "Todori then asks, installs it and runs the checks, so that needs no note."
        )
    else:
        lines += [
            f"The gate would refuse this: {objection.reason}.",
            cut_bytes(objection.feedback, FEEDBACK_BYTES),
        ]
    return Trial(objection is None, "\n".join(lines).strip())
