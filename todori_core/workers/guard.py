"""The ceilings on a worker's tool calls."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from todori_core.board.store import Board
from todori_core.sprint.state import Unit
from todori_core.workers import assignment as assignments
from todori_core.workers import paths, roles
from todori_core.workers.ledger import (
    Ledger,
    UsersChangeError,
    committed_version,
    digest,
)
from todori_core.workers.paths import RefusedError
from todori_core.workers.stored import Stored
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

WRITING_TOOLS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
TOO_BIG = (
    f"ae-builder may change at most {roles.BUILDER_FILES} files. "
    "Stop, and send only: too-big. split: (every file that the work needs)"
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
        """The file that a writing tool reaches. These tools follow symlinks."""
        named = self.arguments.get("file_path") or self.arguments["notebook_path"]
        return Path(os.path.realpath(self.cwd / os.path.expanduser(named)))


@dataclass
class LooseBuilders(Stored):
    """The files of builders that the user started outside a sprint."""

    kind = "loose-builders"

    files: dict[str, list[str]] = field(default_factory=dict)


def permit(project: Project, board: Board, call: Call) -> bool:
    """Raises RefusedError, or says whether the sprint that the user started covers this call."""
    assigned = assignments.of_worker(project, board, call.agent, call.session, call.worker) is not None
    if not assigned and assignments.has_had_job(project, board, call.worker):
        raise RefusedError("Your job is over. Stop now.")
    if call.tool == "Bash":
        return _permit_command(project, board, call, assigned)
    if call.tool not in WRITING_TOOLS:
        return False
    if call.agent not in roles.WRITERS:
        raise RefusedError(f"{call.agent} is read-only, and writes nothing. Send your receipt.")
    path = paths.writable(project.root, call.target, in_git=project.git_dir is not None)
    if assigned:
        _announce(project, board, call.agent, {path: digest(_predicted(call))})
    elif call.agent == roles.BUILDER:
        _count_loose_write(project, board, call.worker, path)
    return assigned


def note_result(project: Project, board: Board, call: Call) -> None:
    """After a call has succeeded: what it wrote is the unit's."""
    with board.transaction():
        ledger, git = Ledger.load(project, board), Git(project.root)
        if not ledger or not assignments.of_worker(project, board, call.agent, call.session, call.worker):
            return
        if call.tool not in WRITING_TOOLS:
            ledger.settle(git)
        elif (path := paths.resolved(project.root, call.target)) in ledger.written_by_workers():
            ledger.confirm(git, path)
            ledger.just_written.append(path)
        ledger.save(project, board)


def note_batch_end(project: Project, board: Board, tools: list[str]) -> None:
    """The user's own hooks, such as a formatter, run beside ours. By now they have had their say."""
    with board.transaction():
        ledger = Ledger.load(project, board)
        if ledger and ledger.just_written:
            # A command could have kept the batch open long enough for an edit of the user's own.
            for path in [] if "Bash" in tools else ledger.just_written:
                ledger.confirm(Git(project.root), path)
            ledger.just_written = []
            ledger.save(project, board)


def _permit_command(project: Project, board: Board, call: Call, assigned: bool) -> bool:
    from todori_core.workers.shell.judge import judge

    architect, command = call.agent == roles.ARCHITECT, call.arguments["command"]
    check_commands = _architect_commands(project, board, assigned) if architect else []
    if call.agent == roles.BUILDER:
        raise RefusedError("ae-builder runs no commands. Use Read, Grep and Edit.")
    if call.arguments.get("run_in_background") or call.arguments.get("dangerouslyDisableSandbox"):
        raise RefusedError(
            "A worker's commands run in the foreground, and inside the sandbox if there is one."
        )
    ruling = judge(command, call.cwd, project.root, architect=architect, check_commands=check_commands)
    if ruling.refusal:
        raise RefusedError(ruling.refusal)
    if ruling.operations:
        moves = [(operation.source, operation.target) for operation in ruling.operations]
        expected = _outcome_of_moves(project, Ledger.load(project, board) if assigned else None, moves)
        if assigned:
            _announce(project, board, call.agent, expected, any(move.staged for move in ruling.operations))
    return assigned and bool(ruling.contained or ruling.operations or command.strip() in check_commands)


def _architect_commands(project: Project, board: Board, assigned: bool) -> list[str]:
    from todori_core.workers.briefs import static_commands
    from todori_core.workspace.checks.detection import detect_checks
    from todori_core.workspace.checks.model import Check

    unit = Unit.load(project, board) if assigned else None
    return static_commands(
        [Check.from_json(check) for check in unit.checks] if unit else detect_checks(project)
    )


def _outcome_of_moves(
    project: Project, ledger: Ledger | None, moves: list[tuple[Path, Path | None]]
) -> dict[str, str]:
    git, contents = Git(project.root), dict[str, bytes | None]()
    for source, target in moves:
        path = paths.writable(project.root, source, in_git=True)
        if path not in contents and not (ledger and path in ledger.changed()):
            if not committed_version(git, "HEAD", path):
                raise RefusedError(f"{path} is not a tracked file, so it may not be moved or deleted.")
            if ledger is None and git.uncommitted_paths(path):
                raise RefusedError(f"{path} has uncommitted changes, so it may not be moved or deleted.")
        content = contents.get(path, content_of(project.root / path))
        contents[path] = None
        if target is not None:
            destination = paths.writable(project.root, target, in_git=True)
            if contents.get(destination, content_of(project.root / destination)) is not None:
                raise RefusedError(f"{destination} exists. Choose another name, or delete it first.")
            contents[destination] = content
    return {path: digest(content) for path, content in contents.items()}


def _announce(
    project: Project, board: Board, agent: str, expected: dict[str, str], staged: bool = False
) -> None:
    """A refusal is recorded too, since it decides where the unit goes next."""
    refusal = ""
    with board.transaction():
        ledger = Ledger.load(project, board) or Ledger()
        if (
            agent == roles.BUILDER
            and len(ledger.written_by_workers() | expected.keys()) > roles.BUILDER_FILES
        ):
            ledger.overreached, refusal = True, TOO_BIG
        else:
            try:
                for path, content in expected.items():
                    ledger.announce(Git(project.root), path, content, by_worker=True, staged=staged)
            except UsersChangeError as error:
                ledger.wanted.append(str(error))
                refusal = (
                    f"{error} has uncommitted changes of the user's, so this unit must wait. Stop and say so."
                )
        ledger.save(project, board)
    if refusal:
        raise RefusedError(refusal)


def _count_loose_write(project: Project, board: Board, worker: str, path: str) -> None:
    with board.transaction():
        files = (LooseBuilders.load(project, board) or LooseBuilders()).files
        files[worker] = sorted({*files.pop(worker, []), path})
        if len(files[worker]) > roles.BUILDER_FILES:
            raise RefusedError(TOO_BIG)
        LooseBuilders(dict(list(files.items())[-50:])).save(project, board)


def _predicted(call: Call) -> bytes:
    """What the file will hold, for the case that the host dies before it confirms the write."""
    text = call.arguments.get("content")
    if text is None:
        text = (content_of(call.target) or b"").decode(errors="replace").replace("\r\n", "\n")
        for edit in call.arguments.get("edits", [call.arguments]):
            times = -1 if edit.get("replace_all") else 1
            text = text.replace(edit.get("old_string", ""), edit.get("new_string", ""), times)
    return str(text).encode(errors="replace")
