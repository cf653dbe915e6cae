"""One call of `todori review`: a step of the audit, or sending back what failed."""

from todori_core.audit import audit, queue, triage
from todori_core.board.store import Board
from todori_core.sprint.runner.recovery import clear_lanes
from todori_core.sprint.state import Sprint
from todori_core.todoist import mirror
from todori_core.workers import stepping
from todori_core.workers.driver import Invitation
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import Project


def step(project: Project, board: Board, references: list[str]) -> Turn:
    if references:
        queue.ask_for(project, board, [task.id for task in queue.named(board, references)])
    invitation = Invitation.load(project, board)
    turn = stepping.step(project, board, audit.advance, clear_lanes)
    if invitation and turn.action == "stop" and not turn.refused and triage.failed(project, board):
        invitation.save(project, board)  # the skill still has its question to ask
    return turn


def send_back(project: Project, board: Board, references: list[str], rerun: bool) -> Turn:
    with mirror.around(project, board) as todoist:
        moved = ", ".join(task.id for task in triage.send_back(project, board, references))
    invitation = Invitation.load(project, board)
    Invitation.remove(project, board)
    if not moved:
        return Turn("stop", ["No story has failed."])
    said = f"Back in {board.roles['sprint']}: {moved}."
    if not rerun:
        return Turn("stop", [*todoist, said, "/todoist-execute builds them again."])
    Sprint.resume(project, board)
    if invitation:
        Invitation(invitation.session, "step").save(project, board)
    return Turn("step", [*todoist, said, "From here on, run `todori step`."])
