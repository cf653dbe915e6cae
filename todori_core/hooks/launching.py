"""The main thread's Agent call that starts a worker."""

import re

from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.hooks.answers import Answer, Payload, decision, specific
from todori_core.workers import assignment as assignments
from todori_core.workers import driver, roles, usage
from todori_core.workers.assignment import Assignment
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import Project, find_project


def before_launch(payload: Payload, agent: str) -> Answer | None:
    project, session = find_project(payload["cwd"]), payload["session_id"]
    relayed = re.fullmatch(r"\s*(T\d+)\s*", str(payload["tool_input"].get("prompt", "")))
    with project.open_board(create=False) as board, board.transaction():
        assignment = Assignment.load(project, board)
        if not relayed and not (assignment and driver.is_driving(project, board, session)):
            return None  # the user's own errand for a worker
        if not assignment or not assignment.needs_worker or driver.held_by_another(project, board):
            return decision("deny", Turn("step", [f"Nothing waits for a new {agent} here."]).text())
        if agent != assignment.agent or (relayed and relayed[1] != task_id(assignment.task)):
            return decision("deny", f"Todori waits for another worker.\n{assignment.turn().text()}")
        brief = assignment.full_brief
        assignments.launch(project, board, assignment, session)
        usage.note_launch(board, assignment)
    arguments = {
        "subagent_type": roles.PREFIX + agent,
        "description": task_id(assignment.task),
        "prompt": brief,
        "model": assignment.model,
        "run_in_background": False,  # in a terminal, the host overrules this
    }
    return specific("PreToolUse", updatedInput=arguments)


def after_return(payload: Payload, agent: str) -> Answer | None:
    """Spare the main thread the receipt, which is on the board, and a turn to ask what is next."""
    project, response = find_project(payload["cwd"]), payload["tool_response"]
    with project.open_board(create=False) as board:
        with board.transaction():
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
        turn = _next_order(project, board, assignment) if assignment.state == "reported" else Turn("step")
    if response.get("isAsync"):
        response = {**response, "canReadOutputFile": False, "canContinueAgent": False}
    elif assignment.state == "reported":
        response = {**response, "content": [{"type": "text", "text": "Recorded."}]}
    return specific("PostToolUse", additionalContext=turn.text(), updatedToolOutput=response)


def _next_order(project: Project, board: Board, assignment: Assignment) -> Turn:
    from todori_core.review.flows import FLOWS
    from todori_core.workers.stepping import step_without_commands

    return step_without_commands(project, board, FLOWS[assignment.flow])
