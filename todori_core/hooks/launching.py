"""The main thread's Agent call that starts a worker."""

import re

from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.hooks.answers import Answer, Payload, decision, specific
from todori_core.hooks.plan_mode import refusal_in_plan_mode
from todori_core.workers import assignment as assignments
from todori_core.workers import driver, usage
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import Project, find_project


class _WrongLaunchError(Exception):
    """What the main thread is told when the pipeline does not wait for this worker."""


def before_launch(payload: Payload, agent: str) -> Answer | None:
    """PreToolUse. The call stays as it is, since auto mode has the model retype one that a hook rewrites."""
    project, session, arguments = find_project(payload["cwd"]), payload["session_id"], payload["tool_input"]
    with project.open_board(create=False) as board:
        try:
            assignment = _awaited(project, board, session, agent, str(arguments.get("prompt", "")))
        except _WrongLaunchError as refusal:
            return decision("deny", str(refusal))
        if assignment is None:
            return None
        if driver.held_by_another(project, board):
            return decision("deny", Turn("step", [f"Nothing waits for a new {agent} here."]).text())
        invited = driver.is_invited(
            project, board, session, "step" if assignment.flow == "execute" else "review"
        )
    if stop := refusal_in_plan_mode(payload):
        return stop
    if arguments.get("isolation"):
        return decision("deny", f"Start it with no isolation.\n{assignment.turn().text()}")
    return specific("PreToolUse", permissionDecision="allow") if invited else None


def start_worker(payload: Payload, agent: str) -> Answer | None:
    """For the hooks module: the worker's brief, model and folder."""
    from todori_core.sprint.progress import current_stage

    project, session = find_project(payload["cwd"]), payload["session_id"]
    with project.open_board(create=False) as board, board.transaction():
        try:
            assignment = _awaited(project, board, session, agent, payload["prompt"])
        except _WrongLaunchError as refusal:
            return {"deny": str(refusal)}
        if assignment is None:
            return None
        brief, progress = assignment.full_brief, current_stage(project, board)
        assignments.launch(project, board, assignment, session)
        usage.note_launch(board, assignment)
    return {
        "prompt": brief,
        "model": assignment.model,
        "description": progress or task_id(assignment.task),
        "workbench": assignment.workbench,
        "checkout": str(project.root),
        "prefix": project.prefix,
    }


def _awaited(project: Project, board: Board, session: str, agent: str, prompt: str) -> Assignment | None:
    """The assignment that this launch is for, or None for the user's own errand."""
    relayed, assignment = re.fullmatch(r"\s*(T\d+)\s*", prompt), Assignment.load(project, board)
    if not relayed and not (assignment and driver.is_driving(project, board, session)):
        return None
    if not assignment or not assignment.needs_worker:
        raise _WrongLaunchError(Turn("step", [f"Nothing waits for a new {agent} here."]).text())
    if agent != assignment.agent or (relayed and relayed[1] != task_id(assignment.task)):
        raise _WrongLaunchError(f"Todori waits for another worker.\n{assignment.turn().text()}")
    return assignment


def after_return(payload: Payload, agent: str) -> Answer | None:
    """Note how the worker's call ended. The next step acts on its report."""
    project, response = find_project(payload["cwd"]), payload["tool_response"]
    with project.open_board(create=False) as board, board.transaction():
        assignment = Assignment.load(project, board)
        worker = response.get("agentId") or (assignment.worker if assignment else "")
        assignment = assignments.of_worker(
            project, board, agent, payload["session_id"], worker, reported=True
        )
        if assignment is None:
            return None
        model, tokens = response.get("resolvedModel", ""), response.get("totalTokens", 0)
        usage.note_usage(board, assignment, model=model, tokens=tokens)
        if response.get("isAsync"):
            assignments.run_in_background(project, board, assignment)
        elif response.get("status") == "completed":
            assignments.note_ended(project, board, worker, out_of_turns=True)
    return specific("PostToolUse", additionalContext=Turn("step").text())
