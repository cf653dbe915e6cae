"""PostToolUse: keep the move log, and the copies outside the repository."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from todori_core.board.store import Board
from todori_core.clock import now
from todori_core.errors import TodoriError
from todori_core.memory import move_file
from todori_core.memory.move_log import log_board_moves
from todori_core.workspace.project import Project, find_project
from todori_core.workspace.safekeeping import keeping

TITLE_LENGTH = 500  # Todoist's own limit


def handle(payload: dict[str, Any]) -> None:
    project = find_project(payload.get("cwd"))
    if re.fullmatch(r"mcp__.*update-tasks", str(payload.get("tool_name"))):
        _log_todoist_moves(project, payload.get("tool_input"), payload.get("tool_response"))
    if project.board_path.is_file():
        with suppress(TodoriError), Board(project.board_path) as board:
            log_board_moves(project, board)
        keeping.catch_up(project)  # a command in the sandbox could not


def _log_todoist_moves(project: Project, request: object, response: object) -> None:
    """A move counts when the result shows the task in the section that the call asked for.

    `failures` is not consulted: it also lists a task that moved and then refused another change.
    """
    asked = {(task["id"], task["sectionId"]) for task in _tasks_with_section(request)}
    confirmed = {
        task["id"]: task for task in _tasks_with_section(response) if (task["id"], task["sectionId"]) in asked
    }
    moves = [
        {
            "task_id": task["id"],
            "task_content": str(task.get("content") or "")[:TITLE_LENGTH],
            "section_id": task["sectionId"],
            "project_id": str(task.get("projectId") or ""),
            "timestamp": now(),
            "repository": str(project.repository),
        }
        for task in confirmed.values()
    ]
    if moves:
        move_file.append(moves)


def _tasks_with_section(value: object) -> Iterator[dict[str, Any]]:
    """Tasks, from JSON text, structured content, content blocks or a whole MCP result."""
    match value:
        case str():
            with suppress(ValueError, RecursionError):
                # The host may join the server's JSON block and its summary into one string.
                yield from _tasks_with_section(json.JSONDecoder().raw_decode(value.lstrip())[0])
        case list():
            for item in value:
                yield from _tasks_with_section(item)
        case {"isError": True} | {"is_error": True}:
            return
        case dict() if all(isinstance(value.get(key), str) and value[key] for key in ("id", "sectionId")):
            yield value
        case dict():
            for key in ("tasks", "structuredContent", "content", "text"):
                yield from _tasks_with_section(value.get(key))
