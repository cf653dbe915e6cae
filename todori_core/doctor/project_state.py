"""The board, the checks, the link to Todoist and the log."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit

from todori_core.board import backups, damage
from todori_core.board.store import Board
from todori_core.claude.settings import HostSettings
from todori_core.doctor.finding import Finding, ok, problem, warning
from todori_core.errors import TodoriError
from todori_core.text import counted, one_line
from todori_core.todoist import credentials, mirror
from todori_core.todoist.state import Link
from todori_core.workspace.log import last_failure, log_path
from todori_core.workspace.project import Project
from todori_core.workspace.system import boards_folder


def board(project: Project) -> Iterator[Finding]:
    with _copy_of_board(project) as copy:
        if not project.board_path.exists() and project.seed_path.is_file():
            from todori_core.formats.seeding import seed

            seed(project, copy)
        tasks = counted(
            copy.db.execute("SELECT count(*) FROM tasks WHERE deleted IS NULL").fetchone()[0], "task"
        )
    nearest = next(path for path in (project.state_dir, *project.state_dir.parents) if path.exists())
    if locked := [
        path for path in (nearest, project.board_path) if path.exists() and not os.access(path, os.W_OK)
    ]:
        yield problem(f"{locked[0]} cannot be written.", "Give your user the right to write it.")
    elif project.board_path.exists():
        kept = counted(len(backups.existing(project.board_path)), "backup")
        yield ok(f"{tasks} and {kept} in {project.state_dir}")
    else:
        start = f", with the {tasks} in tasks.yaml" if project.seed_path.is_file() else ""
        yield ok(f"None yet. It is made on first use{start}.")
    outside = Path(boards_folder())
    nearest = next(path for path in (outside, *outside.parents) if path.exists())
    # In the sandbox, hooks make these copies.
    if not (os.environ.get("SANDBOX_RUNTIME") or (nearest.is_dir() and os.access(nearest, os.W_OK))):
        yield warning(
            f"{nearest} cannot be written, so the board has no copy that would outlive this clone.",
            "Give your user the right to write it, or set XDG_DATA_HOME to another folder.",
        )


def checks(project: Project) -> Iterator[Finding]:
    from todori_core.checks.comparison import NO_CHECKS
    from todori_core.checks.detection import detect_checks
    from todori_core.sprint.preflight import require_runnable

    if not (found := detect_checks(project)):
        cause, _, fix = NO_CHECKS.partition(". ")
        yield warning(f"{cause}.", fix)
        return
    try:
        require_runnable(found)
        report = warning
    except TodoriError:
        report = problem
    if present := [check.name for check in found if not check.missing]:
        yield ok(f"Found {', '.join(present)}. To run them: todori checks")
    yield from (report(f"{check.name} cannot run.", check.missing) for check in found if check.missing)


def todoist(project: Project) -> Iterator[Finding]:
    with _copy_of_board(project) as copy:
        link, waiting = Link.load(copy), mirror.waiting(copy)
    if not link.active:
        yield ok("Not linked, which is optional. To mirror the board: todori login, then todori link NAME")
        return
    settings, host = HostSettings(project), urlsplit(credentials.origin()).hostname or ""
    allowed = [domain for _, domain in settings.listed("sandbox", "network", "allowedDomains")]
    if (path := settings.where("sandbox", "enabled")) and not any(
        fnmatchcase(host, name) for name in allowed
    ):
        change = f'add "{host}" to sandbox.network.allowedDomains'
        yield warning(
            f"The sandbox in {path} does not let skills reach Todoist.", settings.advice(path, change)
        )
    yield _reach(link)
    yield from (warning(line, "Run: todori sync") for line in waiting)


def log(project: Project) -> Iterator[Finding]:
    """An old failure says nothing about today, so it is no warning."""
    failure = last_failure(project)
    yield ok(
        f"{log_path(project)}\nLast failure: {failure}" if failure else f"No failure in {log_path(project)}"
    )


def _reach(link: Link) -> Finding:
    from todori_core.todoist.client import Client, Trouble

    name = f'"{one_line(link.name, 60)}"'
    try:
        with Client(credentials.require_token(credentials.KEYRING_SECONDS), patient=False) as client:
            archived = client.with_sdk(lambda api: api.get_project(link.project)).is_archived
    except Trouble as trouble:
        if trouble.status == 404:
            return problem(f"The project {name} is gone, or not this account's.", "Run: todori link NAME")
        if trouble.may_pass:
            return warning(trouble.cause, f"Check the network. {trouble.next_step}")
        raise
    if archived:
        return problem(f"The project {name} is archived.", "Unarchive it in Todoist.")
    return ok(f"Linked to {name}, and the token works.")


@contextmanager
def _copy_of_board(project: Project) -> Iterator[Board]:
    """A copy, since opening the board itself may upgrade it."""
    path = project.board_path
    with Board(None) as copy:
        if path.exists():
            try:
                damage.check_file(path)
                with damage.open_copy(path) as db:
                    db.backup(copy.db)
            except sqlite3.Error as error:
                raise damage.explain(path, error) from error
        copy.prepare(project.roles)
        yield copy
