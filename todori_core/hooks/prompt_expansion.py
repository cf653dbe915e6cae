"""The user has typed a skill. What they asked for reaches the pipeline with no model in between."""

from todori_core.hooks.answers import Payload

_COMMANDS = {"todori:todoist-execute": "step", "todori:todoist-review": "review"}


def handle(payload: Payload) -> dict[str, str] | None:
    if refusal := _why_not_here(payload["cwd"]):
        return {"decision": "block", "reason": refusal}
    if payload.get("command_name") == "todori:todori-do":
        _keep_wish(payload)
    elif command := _COMMANDS.get(payload.get("command_name", "")):
        from todori_core.sprint import single_ticket
        from todori_core.sprint.state import Sprint
        from todori_core.workers.driver import Invitation
        from todori_core.workspace.project import find_project

        project, words = find_project(payload["cwd"]), payload.get("command_args", "").lower().split()
        with project.open_board(create=False) as board:
            single_ticket.give_way(project, board)
        with project.open_board(create=False) as board, board.transaction():
            Invitation(payload["session_id"], command).save(project, board)
            if command == "step":
                Sprint.resume(project, board, boost="boost" in words)
            else:
                from todori_core.audit import queue

                queue.ask_for(project, board, queue.references_in(board, payload.get("command_args", "")))
    return None


def _why_not_here(folder: str) -> str:
    """Said here, it costs the user no request to a model."""
    from todori_core.errors import TodoriError
    from todori_core.workspace.project import find_project
    from todori_core.workspace.starting_place import require_good_start

    try:
        require_good_start(find_project(folder))
    except TodoriError as error:
        return str(error)
    return ""


def _keep_wish(payload: Payload) -> None:
    from todori_core.sprint.wishes import TypedWish, typed_wish
    from todori_core.workers.driver import Invitation
    from todori_core.workspace.project import find_project

    project, session = find_project(payload["cwd"]), payload["session_id"]
    wish = typed_wish(payload.get("command_args", ""))
    with project.open_board(create=project.git_dir is not None) as board, board.transaction():
        TypedWish(session, payload["cwd"], wish).save(project, board)
        Invitation(session, "step").save(project, board)
