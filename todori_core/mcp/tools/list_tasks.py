from dataclasses import dataclass, field
from typing import Annotated, Any

from todori_core.board import filters
from todori_core.board.task import Status
from todori_core.errors import TodoriError
from todori_core.mcp import answers
from todori_core.mcp.session import Session
from todori_core.validation import USUALLY_ONE


@dataclass
class Arguments(filters.Filter):
    """Find tasks; open ones unless all."""

    status: Annotated[list[Status], USUALLY_ONE] = field(default_factory=list)
    tag: Annotated[list[str], USUALLY_ONE] = field(default_factory=list)
    offset: int = 0
    limit: int | None = None


def run(session: Session, arguments: Arguments) -> dict[str, Any]:
    if arguments.limit is not None and arguments.limit < 1:
        raise TodoriError("The limit must be 1 or more.", "Leave it out for about 2 KB.")
    with session.board() as board:
        tasks = filters.matching(board, arguments, offset=answers.checked_offset(arguments.offset))
        entries = (("tasks", [answers.brief(task)]) for task in tasks)
        found = answers.page(entries, arguments.offset, arguments.limit)
        if waiting := filters.count_waiting_besides(board, arguments):
            found["note"] = f"{waiting} more wait on other tasks. Ask with blocked:true."
        return {"total": filters.count(board, arguments), "tasks": [], **found}
