"""The main thread's Bash call of `todori step`, `review`, `retry` or `approve`."""

import re
from pathlib import Path

from todori_core.board import queries
from todori_core.errors import TodoriError
from todori_core.hooks.answers import Answer, Payload, decision, specific
from todori_core.hooks.plan_mode import refusal_in_plan_mode
from todori_core.workers import driver
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import find_project

_RELAYED = r"( --(rerun|send-back|branch)( T\d+)*)?"  # the options that the skills themselves use
# Within single quotes the shell reads nothing. An apostrophe is written '\''.
_ANSWER = r"todori retry T\d+( --hint '[^']*'(\\''[^']*')*)?"


def before_approval(payload: Payload) -> Answer:
    """The host puts the question to the user, whatever the model is otherwise allowed."""
    arguments = payload["tool_input"]
    named = re.fullmatch(r"todori approve ([\w./-]+|'[^']+')( --json)?", arguments["command"].strip())
    if not named:
        return decision(
            "deny", "Run it by itself, with one id or plan, so that the user can be asked: todori approve ID"
        )
    try:
        question, code = _question_and_code(payload["cwd"], named[1].strip("'"))
        command = f"{named[0]} --consent {code}"
    except TodoriError as error:
        return decision("deny", str(error))
    return specific(
        "PreToolUse",
        permissionDecision="ask",
        permissionDecisionReason=question,
        updatedInput={**arguments, "command": command},
    )


def _question_and_code(folder: str, reference: str) -> tuple[str, str]:
    from todori_core.sprint import answers, consent

    project, is_plan = find_project(folder), reference.endswith(consent.PLAN_ENDINGS)
    with project.open_board(create=is_plan) as board:
        if reference == consent.WALKS:
            subject = consent.subject_of_clicks()
            return subject.request, consent.issue_code(board, subject)
        if is_plan:
            from todori_core.planning.set_up import request_in_file

            question = request_in_file(project, board, Path(folder, reference)).question()
            return question, consent.issue_code(board, consent.subject_of_plan(reference, question))
        task = queries.find(board, reference)
        return answers.question(board, task), consent.issue_code(board, consent.subject_of_task(board, task))


def before_retry(payload: Payload) -> Answer | None:
    """The skill passes on the user's answer to a worker's question."""
    if not re.fullmatch(_ANSWER, payload["tool_input"]["command"].strip()) or not _may_be_allowed(payload):
        return None
    project = find_project(payload["cwd"])
    with project.open_board(create=False) as board:
        invited = driver.is_invited(project, board, payload["session_id"], "step")
    return specific("PreToolUse", permissionDecision="allow") if invited else None


def before_step(payload: Payload) -> Answer | None:
    project, session, arguments = find_project(payload["cwd"]), payload["session_id"], payload["tool_input"]
    if refusal := refusal_in_plan_mode(payload):
        return refusal
    alone = re.fullmatch(rf"todori (step|review){_RELAYED}", arguments["command"].strip())
    with project.open_board(create=False) as board:
        try:
            driver.check_in(project, board, session, take_over="--take-over" in arguments["command"])
        except TodoriError as error:
            return decision("deny", Turn("stop", [str(error)]).text())
        invited = alone and driver.is_invited(project, board, session, alone[1])
    if not invited or not _may_be_allowed(payload):
        return None  # in auto mode, a call that is rewritten and not allowed must be typed again
    # A skill's own permission ends with the turn, which a message or a question can end.
    timed = {**arguments, "timeout": driver.BASH_TIMEOUT_SECONDS * 1000}
    return specific("PreToolUse", permissionDecision="allow", updatedInput=timed)


def _may_be_allowed(payload: Payload) -> bool:
    """To leave the sandbox or plan mode is for the user to allow."""
    return not payload["tool_input"].get("dangerouslyDisableSandbox") and not refusal_in_plan_mode(payload)
