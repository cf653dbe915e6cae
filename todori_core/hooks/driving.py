"""The main thread's Bash call of `todori step`, `review` or `approve`."""

import re

from todori_core.board import queries
from todori_core.errors import TodoriError
from todori_core.hooks.answers import Answer, Payload, decision, specific
from todori_core.sprint import second_chances
from todori_core.workers import driver
from todori_core.workers.protocol import Turn
from todori_core.workspace.project import find_project

_RELAYED = r"( --(rerun|send-back)( T\d+)*)?"  # the options that the skills themselves use


def before_approval(payload: Payload) -> Answer:
    """The host puts the question to the user, whatever the model is otherwise allowed."""
    named = re.fullmatch(r"todori approve (\w+)(?: --json)?", payload["tool_input"]["command"].strip())
    if not named:
        return decision(
            "deny", "Run it by itself, with one id, so that the user can be asked: todori approve ID"
        )
    try:
        with find_project(payload["cwd"]).open_board(create=False) as board:
            return decision("ask", second_chances.question(board, queries.find(board, named[1])))
    except TodoriError as error:
        return decision("deny", str(error))


def before_step(payload: Payload) -> Answer | None:
    project, session, arguments = find_project(payload["cwd"]), payload["session_id"], payload["tool_input"]
    alone = re.fullmatch(r"todori (step|review)((?: [\w-]+)*)", arguments["command"].strip())
    with project.open_board(create=False) as board:
        try:
            take_over = "--take-over" in arguments["command"]
            driver.check_in(project, board, session, take_over=take_over, unhurried=bool(alone))
        except TodoriError as error:
            return decision("deny", Turn("stop", [str(error)]).text())
        invited = (
            alone
            and re.fullmatch(_RELAYED, alone[2])
            and driver.is_invited(project, board, session, alone[1])
        )
    if not alone:
        return None
    timed = {"updatedInput": {**arguments, "timeout": driver.BASH_TIMEOUT_SECONDS * 1000}}
    # A skill's own permission ends with the turn, which a message or a worker in the background can end.
    if (
        invited
        and not arguments.get("dangerouslyDisableSandbox")
        and payload.get("permission_mode") != "plan"
    ):
        return specific("PreToolUse", permissionDecision="allow", **timed)
    return specific("PreToolUse", **timed)
