"""Linking a board to a project, and undoing that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Role
from todori_core.errors import TodoriError
from todori_core.text import folded, one_line
from todori_core.todoist import credentials, offers, pairs, reading, surroundings
from todori_core.todoist.client import Client, not_yet_linked
from todori_core.todoist.resources import RemoteProject, Reply
from todori_core.todoist.state import ACTOR, FULL, Link
from todori_core.todoist.syncing import Report, Sync, noting_trouble, only_sync
from todori_core.workspace.project import Project
from todori_core.workspace.settings import settings_paths

MAX_NAME = 120


@dataclass
class Preview:
    """What linking would change in Todoist, beyond adding sections."""

    name: str
    shared: bool
    roles: dict[Role, str]
    spare_sections: list[str]
    uploads: list[str]  # each task's id and title
    completions: list[str]  # open in Todoist, but closed here or in the Done section


def link(
    project: Project,
    board: Board,
    name: str,
    *,
    create: bool,
    roles: Mapping[Role, str],
    confirm: Callable[[Preview], None],
) -> tuple[Preview, Report]:
    """`confirm` raises to refuse, and then nothing has changed on either side."""
    with Client(credentials.require_token()) as client, only_sync(project, 60):
        run = Sync(board, client)
        with not_yet_linked():
            preview = _establish(project, run, name, create, roles, confirm)
        with noting_trouble(board):
            run.pull()  # the user may have been slow to answer
            run.push()
    return preview, run.report


def unlink(project: Project, board: Board) -> str:
    """Returns the project's name."""
    if not Link.load(board).active:
        raise TodoriError("This board is not linked to Todoist.", "There is nothing to remove.")
    with only_sync(project, 60), board.transaction():
        link = Link.load(board)
        replace(link, active=False, trouble="", held={}, quiet_until=0).save(board)
    return link.name


def _establish(
    project: Project,
    run: Sync,
    name: str,
    create: bool,
    roles: Mapping[Role, str],
    confirm: Callable[[Preview], None],
) -> Preview:
    board, client = run.board, run.client
    found = _find(client, name, create)
    link = _link_to(board, found.id if found else "")
    if found:
        reply = reading.changes(client, board, link)
    else:
        reply = Reply(sync_token=FULL, projects=[RemoteProject(id="", name=name)])
    sections = [section.name for section in surroundings.sections_of(link.project, reply)]
    chosen = offers.roles_for(sections, board.roles, roles)
    preview = _preview(Sync(board, client), link, reply, chosen)
    preview.spare_sections = [x for x in sections if one_line(x) not in chosen.values()]
    if preview.uploads or preview.completions:
        confirm(preview)
    if not found:
        made = client.with_sdk(lambda api: api.add_project(name, view_style="board"), repeatable=False)
        link.project = reply.projects[0].id = made.id
    for role, column in chosen.items():
        if column != board.roles[role]:
            from todori_core.workspace.settings_editing import set_setting

            set_setting(settings_paths(project.root)[-1], f"columns.{role}", column)
    with board.transaction(ACTOR):
        _adopt(run, link, reply, chosen)
    return replace(preview, uploads=[])  # which may be as long as the board


def _find(client: Client, name: str, create: bool) -> offers.Offer | None:
    if not 0 < len(name.strip()) <= MAX_NAME:
        raise TodoriError(f"A project's name has 1 to {MAX_NAME} characters.", "Give another name.")
    known = offers.projects(client, name)
    matches = [offer for offer in known if name in (offer.id, offer.name)]
    matches = matches or [offer for offer in known if folded(offer.name) == folded(name.removeprefix("#"))]
    if len(matches) > 1:
        ids = ", ".join(offer.id + " (shared)" * offer.shared for offer in matches)
        raise TodoriError(
            f'{len(matches)} projects are called "{one_line(name)}": {ids}.', "Name one by its id."
        )
    if not matches and not create:
        nearest = ", ".join(f'"{one_line(offer.name, 60)}"' for offer in known[: offers.PAGE])
        raise TodoriError(
            f'Todoist has no project "{one_line(name)}".{f" The nearest: {nearest}." if nearest else ""}',
            "Name another, or pass --create to make it.",
        )
    return matches[0] if matches else None


def _link_to(board: Board, project: str) -> Link:
    earlier = Link.load(board)
    if project and earlier.project == project:
        return replace(earlier, sync_token=FULL, sections={})
    if earlier.active:
        raise TodoriError(
            f'This board is linked to "{one_line(earlier.name, 60)}".',
            "Unlink it first: todori link --remove",
        )
    return Link(project)


def _preview(run: Sync, link: Link, reply: Reply, roles: dict[Role, str]) -> Preview:
    """Links for a moment, to see what would be sent."""
    board, before = run.board, run.board.roles
    link = replace(link, queue=[*link.queue], sections={}, people={})
    uploads: list[str] = []
    completions: list[str] = []
    with board.transaction(ACTOR):
        board.db.execute("SAVEPOINT preview")
        try:
            _adopt(run, link, reply, roles)
            outbox = link.outbox(board)
            for task in filter(None, (queries.lookup(board, number) for number in sorted(outbox))):
                pair, line = pairs.of_task(board, task.number), f"{task.id} {one_line(task.title, 70)}"
                if task.closed and pair.is_open:
                    completions.append(line)
                elif not pair.exists and (
                    task.parent not in outbox or pairs.of_task(board, task.parent).exists
                ):
                    uploads.append(line)
        finally:
            board.db.execute("ROLLBACK TO preview")
            board.touched.clear()
            board.rewired.clear()
            board.roles = before
    return Preview(link.name, link.shared, roles, [], uploads, completions)


def _adopt(run: Sync, link: Link, reply: Reply, roles: dict[Role, str]) -> None:
    """Closed work that Todoist never had stays on the board alone, and nothing is deleted there."""
    board = run.board
    if roles != board.roles:
        board.assign_roles(roles)
    if Link.load(board).project != link.project or not link.project:
        pairs.forget_all(board)
    if not link.active:
        link.collect(board)
        kept = pairs.existing(board)
        for task in kept:
            if pairs.is_deleted(board, task):
                board.db.execute("DELETE FROM todoist_pairs WHERE task = ?", (task,))
        units = board.db.execute(
            """SELECT number FROM tasks WHERE deleted IS NULL AND root IN (
                SELECT number FROM tasks WHERE parent IS NULL AND status NOT IN ('done', 'cancelled'))"""
        )
        link.queue = [*kept, *(number for (number,) in units)]
    link.active = True
    run.merge(link, reply, linking=True)
    link.save(board)
