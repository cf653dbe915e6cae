import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from todori_core.errors import TodoriError
from todori_core.mcp import answers
from todori_core.mcp.session import Session
from todori_core.text import one_line


@dataclass
class Arguments:
    """Store a plan, as a path or YAML: title, stories[{key,title,role,goal,benefit,criteria,kind?}]."""

    plan: str
    column: str | None = None
    dry_run: bool = False
    offset: int = 0


def run(session: Session, arguments: Arguments) -> dict[str, Any]:
    # A later page comes from the same report, since a second run would find nothing changed.
    if not arguments.offset or session.memory.get("store_plan", [None])[0] != arguments.plan:
        session.memory["store_plan"] = [arguments.plan, _store(session, arguments)]
    lines = session.memory["store_plan"][1]
    return answers.page_from((("report", [line]) for line in lines), arguments.offset)


def _store(session: Session, arguments: Arguments) -> list[str]:
    from todori_core.planning import ticket_text
    from todori_core.planning.ticket import ticket

    root = session.project.root
    with _as_file(arguments.plan, root) as path, session.board(create=not arguments.dry_run) as board:
        report = ticket(board, root, path, column=arguments.column, dry_run=arguments.dry_run)
    return ticket_text.lines(report)


@contextmanager
def _as_file(plan: str, root: Path) -> Iterator[Path]:
    if "\n" not in plan.strip() and not plan.lstrip().startswith("{"):
        path = Path(plan.strip().replace("\0", ""))
        path = (path if path.is_file() else root / path).resolve()
        if not path.is_relative_to(root):
            raise TodoriError(f"{one_line(plan, 200)} is outside the project.", "Pass its text instead.")
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="todori-") as folder:
        path = Path(folder, "plan.yaml")
        path.write_text(plan, encoding="utf-8", errors="replace")
        try:
            yield path
        except TodoriError as error:
            raise TodoriError(error.cause.replace(str(path), "plan"), error.next_step) from None
