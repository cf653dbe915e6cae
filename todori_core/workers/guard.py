"""The ceilings on a worker's tool calls."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from todori_core.board.store import Board
from todori_core.workers import assignment as assignments
from todori_core.workers import paths, roles
from todori_core.workers.assignment import Assignment
from todori_core.workers.paths import ImpossibleWriteError, RefusedError
from todori_core.workers.stored import Stored
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
READING_TOOLS = ("Read", "Grep", "Glob")
LOOKUP_TOOLS = ("WebFetch", "WebSearch", "Skill", "ListMcpResourcesTool", "ReadMcpResourceTool")
TOO_BIG = (
    f"ae-builder may change at most {roles.BUILDER_FILES} files. "
    "Stop, and send only: too-big. split: (every file that the work needs)"
)
_NOBODY_TO_ASK = (
    "This needs a person's permission, and nobody is asked in mid-sprint. Go on without it if you can. "
    "If the ticket cannot be built without it, send only `blocked: ` and what you need."
)


@dataclass(frozen=True)
class Call:
    agent: str
    session: str
    worker: str
    cwd: Path
    tool: str
    arguments: dict[str, Any]

    @property
    def target(self) -> Path:
        """The file or folder that a file tool reaches. These tools follow symlinks."""
        names = (self.arguments.get(key) for key in ("file_path", "notebook_path", "path"))
        return Path(os.path.realpath(self.cwd / os.path.expanduser(next(filter(None, names), "."))))


@dataclass
class LooseBuilders(Stored):
    """The files of builders that the user started outside a sprint."""

    kind = "loose-builders"

    files: dict[str, list[str]] = field(default_factory=dict)


def permit(project: Project, board: Board, call: Call) -> bool:
    """Raises RefusedError, or says whether the run that the user started covers this call.

    What is neither refused nor covered is for the user's own Claude Code to decide.
    """
    assignment = assignments.of_worker(project, board, call.agent, call.session, call.worker)
    if not assignment and assignments.has_had_job(project, board, call.worker):
        raise RefusedError("Your job is over. Stop now.")
    if call.tool == "Bash":
        return _permit_command(project, call, assignment)
    if call.tool in WRITING_TOOLS:
        return _permit_write(project, board, call, assignment)
    if call.tool in (*READING_TOOLS, "ToolSearch"):
        return False
    if not assignment or call.agent != roles.ARCHITECT or not _is_for_looking_up(call.tool):
        raise RefusedError(f"{call.agent} may not use {call.tool} here.")
    return False


def _is_for_looking_up(tool: str) -> bool:
    """Docs, and the user's own skills and MCP tools. Whatever else a new host offers is refused."""
    return tool in LOOKUP_TOOLS or (tool.startswith("mcp__") and "_todori_board__" not in tool)


def answer_prompt(project: Project, board: Board, call: Call) -> bool:
    """The host is about to ask a person. Raises RefusedError, or says whether to allow it unasked."""
    assignment = assignments.of_worker(project, board, call.agent, call.session, call.worker)
    if not assignment:
        return False
    # The host asks about any file outside the project, and the workbench lies outside.
    if (
        call.tool in READING_TOOLS
        and assignment.workbench
        and call.target.is_relative_to(project.top_of(Path(assignment.workbench)))
    ):
        return True
    # A rule of the user's may ask about a command, and they have answered since.
    if call.tool == "Bash" and call.arguments["command"].strip() in assignment.permissions.approved_commands:
        return True
    remember_refusal(project, board, call)
    raise RefusedError(_NOBODY_TO_ASK)


def remember_refusal(project: Project, board: Board, call: Call) -> None:
    """Keep a command that the user's Claude Code would not run unasked, for `todori approve`."""
    with board.transaction():
        assignment = assignments.of_worker(project, board, call.agent, call.session, call.worker)
        if assignment and call.agent == roles.ARCHITECT and call.tool == "Bash":
            assignment.activity.refused_commands.append(call.arguments["command"].strip())
            assignment.save(project, board)


def _permit_write(project: Project, board: Board, call: Call, assignment: Assignment | None) -> bool:
    if call.agent not in roles.WRITERS:
        raise RefusedError(f"{call.agent} is read-only, and writes nothing. Send your receipt.")
    if assignment:
        _count_write(project, board, call, Path(assignment.workbench))
        return True
    path = paths.writable(project, project.root, call.target)
    if call.agent == roles.BUILDER:
        _count_loose_write(project, board, call.worker, path)
    return False


def _count_write(project: Project, board: Board, call: Call, workbench: Path) -> None:
    """A refusal is recorded too, since it decides where the unit goes next."""
    refusal = ""
    with board.transaction():
        assignment = Assignment.load(project, board)
        assert assignment
        activity = assignment.activity
        try:
            written = sorted({*activity.written, paths.writable(project, workbench, call.target)})
        except ImpossibleWriteError as error:
            activity.impossible_writes[error.path] = error.cause
            refusal = f"{error} If the ticket needs this file, send only `blocked: ` and why."
        else:
            if call.agent == roles.BUILDER and len(written) > roles.BUILDER_FILES:
                activity.overreached, refusal = True, TOO_BIG
            else:
                activity.written = written
        assignment.save(project, board)
    if refusal:
        raise RefusedError(refusal)


def _count_loose_write(project: Project, board: Board, worker: str, path: str) -> None:
    with board.transaction():
        files = (LooseBuilders.load(project, board) or LooseBuilders()).files
        files[worker] = sorted({*files.pop(worker, []), path})
        if len(files[worker]) > roles.BUILDER_FILES:
            raise RefusedError(TOO_BIG)
        LooseBuilders(dict(list(files.items())[-50:])).save(project, board)


def _permit_command(project: Project, call: Call, assignment: Assignment | None) -> bool:
    if call.agent == roles.BUILDER:
        raise RefusedError("ae-builder runs no commands. Use Read, Grep and Edit.")
    if call.arguments.get("run_in_background") or call.arguments.get("dangerouslyDisableSandbox"):
        raise RefusedError(
            "A worker's commands run in the foreground, and inside the sandbox if there is one."
        )
    if call.agent == roles.ARCHITECT:
        return _permit_on_workbench(project, call, assignment) if assignment else _permit_loose(project, call)

    from todori_core.workers.shell.judge import judge

    root = Path(assignment.workbench) if assignment and assignment.workbench else project.root
    ruling = judge(
        call.arguments["command"], call.cwd, project.top_of(root), architect=False, check_commands=[]
    )
    if ruling.refusal:
        raise RefusedError(ruling.refusal)
    return assignment is not None and ruling.contained


def _permit_on_workbench(project: Project, call: Call, assignment: Assignment) -> bool:
    from todori_core.languages.check import Check
    from todori_core.workers.shell.bounds import seen_from_top
    from todori_core.workers.shell.workbench import Bounds, decide

    permissions = assignment.permissions
    bounds = Bounds(
        workbench=project.top_of(Path(assignment.workbench)),
        users_checkout=project.top,
        checks=[seen_from_top(Check.from_json(check), project.prefix) for check in permissions.checks],
        allowed_patterns=permissions.allowed_commands,
        approved_commands=permissions.approved_commands,
    )
    decision = decide(call.arguments["command"], call.cwd, bounds)
    if decision.verdict == "refuse":
        raise RefusedError(decision.reason)
    return decision.verdict == "allow"


def _permit_loose(project: Project, call: Call) -> bool:
    """Outside a sprint the architect stands in the user's checkout, where it may lose nothing of theirs."""
    from todori_core.checks.detection import detect_checks
    from todori_core.languages.check import READING_KINDS
    from todori_core.workers.shell.judge import judge

    checks = [
        check.command for check in detect_checks(project) if check.kind in READING_KINDS and not check.missing
    ]
    ruling = judge(call.arguments["command"], call.cwd, project.root, architect=True, check_commands=checks)
    if ruling.refusal:
        raise RefusedError(ruling.refusal)
    git = Git(project.root)
    for operation in ruling.operations:
        path = paths.writable(project, project.root, operation.source)
        if not project.git_dir or not git.mode_at("HEAD", path):
            raise RefusedError(f"{path} is not a tracked file, so it may not be moved or deleted.")
        if git.uncommitted_paths(path):
            raise RefusedError(f"{path} has uncommitted changes, so it may not be moved or deleted.")
        if operation.target:
            paths.writable(project, project.root, operation.target)
    return False
