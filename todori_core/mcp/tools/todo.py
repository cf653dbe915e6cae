from dataclasses import dataclass, field
from typing import Literal

from todori_core.errors import TodoriError
from todori_core.mcp.session import Session
from todori_core.memory.working_list.actions import Actions, Reply
from todori_core.memory.working_list.finding import own_key


@dataclass
class Entry:
    title: str
    details: str = ""


@dataclass
class Arguments:
    """Your own plan for this conversation, not the project board. init: replace it by items, start the
    first. complete: only when id (default: the running item) is really done; starts the next. add, move:
    place before an id or under a parent, which becomes a folder. update: title, details, status, or a
    label for the running item ("writing tests"). list: filter by status or parent.
    """

    action: Literal["init", "add", "move", "update", "complete", "list", "get", "delete", "clear"]
    items: list[Entry | str] = field(default_factory=list)
    id: str | None = None
    title: str | None = None
    details: str | None = None
    status: str | None = None
    label: str | None = None
    before: str | None = None
    parent: str | None = None


_TAKES = {
    "init": ("items",),
    "add": ("items", "title", "details", "before", "parent"),
    "move": ("id", "before", "parent"),
    "update": ("id", "title", "details", "status", "label"),
    "complete": ("id",),
    "list": ("status", "parent"),
    "get": ("id",),
    "delete": ("id",),
    "clear": (),
}


def run(session: Session, arguments: Arguments) -> str:
    takes, project = _TAKES[arguments.action], session.project
    given = {name: value for name, value in vars(arguments).items() if value}
    if unused := given.keys() - {"action", *takes}:
        raise TodoriError(
            f"{arguments.action} does not take {', '.join(sorted(unused))}.",
            f"It takes: {', '.join(takes) or 'nothing'}.",
        )
    actions = Actions(project, own_key(project, session.caller.conversation, session.caller.agent))
    return "\n".join(_act(actions, arguments).lines)


def _act(actions: Actions, given: Arguments) -> Reply:
    entries = [(item, "") if isinstance(item, str) else (item.title, item.details) for item in given.items]
    reference, before, parent = given.id or None, given.before or None, given.parent or None
    match given.action:
        case "init":
            return actions.init(entries)
        case "add":
            if given.title or given.details or not entries:
                entries.insert(0, (given.title or "", given.details or ""))
            return actions.add(entries, before, parent)
        case "move":
            return actions.move(reference, before, parent)
        case "update":
            return actions.update(reference, given.title, given.details, given.status or None, given.label)
        case "list":
            return actions.select(given.status, parent)
        case "clear":
            return actions.clear()
        case _:
            return {"complete": actions.complete, "get": actions.get, "delete": actions.delete}[given.action](
                reference
            )
