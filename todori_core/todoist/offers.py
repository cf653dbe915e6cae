"""The projects and sections from which a user chooses, likeliest first."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from todori_core.board.task import Role
from todori_core.errors import TodoriError
from todori_core.text import cut_bytes, folded, one_line
from todori_core.workspace.project import Project

if TYPE_CHECKING:
    from todori_core.todoist.client import Client

PAGE = 3  # a question holds four options, and one is "Create new"
LOCAL = (
    "The board is local. To link Todoist, run `todori login` in a terminal, then `todori link NAME`; "
    "a Todoist MCP server does not stand in for the token."
)
HOW_TO_CHOOSE = (
    "Ask which to link (Other: more, or stay local). Run `todori link ID` or `todori link 'NAME' --create`; "
    "add `--yes` only once the user agrees to what that lists."
)
USUAL_NAMES: dict[Role, tuple[str, ...]] = {
    "backlog": ("backlog", "product backlog", "to do", "todo", "to-do", "ideas", "later"),
    "sprint": ("sprint", "current sprint", "this sprint", "sprint backlog", "in progress", "doing"),
    "qa": ("qa", "review", "in review", "code review", "testing", "test"),
    "done": ("done", "completed", "complete", "finished", "shipped"),
}


class Offer(NamedTuple):
    id: str
    name: str
    shared: bool


def projects(client: "Client", like: str) -> list[Offer]:
    """Those whose name resembles `like`, then boards, then the most recently changed."""
    from difflib import SequenceMatcher

    found = client.with_sdk(lambda api: [entry for page in api.get_projects(limit=200) for entry in page])

    def likeness(name: str) -> float:
        a, b = _words(name), _words(like)
        ratio = SequenceMatcher(None, a, b).ratio()
        return ratio + 1 if {*a.split()} & {*b.split()} else ratio if ratio > 0.6 else 0

    live = sorted((x for x in found if not x.is_archived), key=lambda x: x.updated_at, reverse=True)
    live.sort(key=lambda x: (bool(x.is_inbox_project), -likeness(x.name), x.view_style != "board"))
    return [Offer(x.id, x.name, x.is_shared or x.workspace_id is not None) for x in live]


def page_lines(offers: list[Offer], page: int) -> list[str]:
    shown = offers[(page - 1) * PAGE : page * PAGE]
    names = [f'{x.id} "{cut_bytes(one_line(x.name), 40)}"{" (shared)" if x.shared else ""}' for x in shown]
    more = len(offers) - page * PAGE
    line = f"Not linked. Todoist projects, likeliest first: {', '.join([*names, 'Create new'])}."
    return [line + (f" {more} more: todori link --page {page + 1}" if more > 0 else "")]


def local_notice(project: Project) -> list[str]:
    """That the board is local, for the first skill that is typed in this project, and for no later one."""
    mark = project.scratch("notices") / "board-is-local"
    before_git_init = project.root / ".todori" / "notices" / mark.name
    if mark.exists() or before_git_init.exists():
        return []
    mark.touch()
    return [LOCAL]


def for_skill(project: Project) -> list[str]:
    from todori_core.todoist import credentials

    try:
        token = credentials.find_token()
        if token is None:
            return local_notice(project)

        from todori_core.todoist.client import Client

        with Client(token, patient=False) as client:
            return [*page_lines(projects(client, project.repository.name), 1), HOW_TO_CHOOSE]
    except TodoriError as error:
        return [f"The board is local. {error.cause}"]


def roles_for(sections: list[str], current: Mapping[Role, str], given: Mapping[Role, str]) -> dict[Role, str]:
    """Each role's column: the one given, else the section of its name, else one that is usually meant."""
    free = {folded(name): one_line(name) for name in sections}
    chosen = {role: free.pop(folded(name), one_line(name)) for role, name in given.items()}
    for role, name in current.items():
        if role not in chosen and folded(name) in free:
            chosen[role] = free.pop(folded(name))
    for role, name in current.items():
        usual = [key for wanted in USUAL_NAMES[role] for key in free if _words(key) == _words(wanted)]
        if role not in chosen:
            chosen[role] = free.pop(usual[0]) if usual else name
    if len({folded(name) for name in chosen.values()} - {""}) < len(chosen):
        raise TodoriError("Each of the four roles needs a section of its own.", "Name four different ones.")
    return {role: chosen[role] for role in current}


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", folded(name)))
