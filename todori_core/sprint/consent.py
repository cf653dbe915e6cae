"""Telling the user's own `todori approve` from a model's.

In their own terminal, the user's word needs no proof. Inside Claude Code, a hook has the host ask them, and
adds a one-time code to the command that runs if they say yes. Without that code it is refused there, so no
way of spelling it gets past the question.
"""

import hashlib
import os
import secrets
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from todori_core.board import records
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.sprint import approvals
from todori_core.workers.driver import Driver
from todori_core.workspace.processes.ending import MARK
from todori_core.workspace.project import Project

PLAN_ENDINGS = (".yaml", ".yml")  # `todori approve` takes a task's id, or the path of a plan
WALKS = "walks"  # or this word


class Subject(NamedTuple):
    """What the user is asked about."""

    key: str
    name: str  # as `todori approve` takes it
    request: str  # all that their yes would allow


def subject_of_task(board: Board, task: Task) -> Subject:
    """Someone else's text is left out: `trust` holds it to the wording that was shown."""
    return Subject(str(task.number), task.id, repr(approvals.asked(board, task.number)))


def subject_of_plan(path: str, question: str) -> Subject:
    return Subject("plan", shlex.quote(path), question)


def subject_of_clicks() -> Subject:
    from todori_core.app.clicks import QUESTION

    return Subject(WALKS, WALKS, QUESTION)


def issue_code(board: Board, subject: Subject) -> str:
    """A code that is good once, and only while the same things are asked for."""
    code = secrets.token_hex(4)
    records.save(board, "consent", subject.key, _digest(code, subject.request))
    return code


def require_user(project: Project, board: Board, subject: Subject, code: str) -> None:
    issued = records.load(board, "consent", subject.key)
    if code and issued == _digest(code, subject.request):
        records.remove(board, "consent", subject.key)
    elif code or _is_started_by_an_agent(project, board):
        raise TodoriError(
            "Only the user can approve, and they were not asked this, so nothing was approved.",
            f"Run it in a terminal, or have Claude run it by itself: todori approve {subject.name}",
        )


def _digest(code: str, request: str) -> str:
    return hashlib.sha256(f"{code}\n{request}".encode()).hexdigest()


def _is_started_by_an_agent(project: Project, board: Board) -> bool:
    """A command can shed its environment, but not that of the processes above it."""
    if project.workbench or os.environ.get("CLAUDECODE") or _is_projects_command(os.environ):
        return True
    drivers = list(Driver.everywhere(board).values())
    with suppress(psutil.Error, OSError):
        return any(_acts_for_agent(process, project, drivers) for process in psutil.Process().parents())
    return False


def _acts_for_agent(process: psutil.Process, project: Project, drivers: list[Driver]) -> bool:
    """Whether it is a Claude Code that works on this project, one of its shells, or a check."""
    with suppress(psutil.Error, OSError):  # another user's process does not show its environment
        if any(driver.is_process(process) for driver in drivers):
            return True
        variables = process.environ()
        if _is_projects_command(variables):
            return True
        if any(driver.session == variables.get("CLAUDE_CODE_SESSION_ID") for driver in drivers):
            return True
        return bool(variables.get("CLAUDECODE")) and Path(process.cwd()).is_relative_to(project.root)
    return False


def _is_projects_command(variables: Mapping[str, str]) -> bool:
    """Todori marks the checks, hooks and installs that it runs. They run a worker's code."""
    return any(name.startswith(MARK) for name in variables)
