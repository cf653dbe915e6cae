"""Starting one worker with the user's own `claude -p`."""

import json
import os
import re
import shutil
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import task_id
from todori_core.claude.headless_settings import for_workbench
from todori_core.errors import TodoriError
from todori_core.memory import bills
from todori_core.sprint.runner import worker_plugin
from todori_core.sprint.runner.events import emit
from todori_core.sprint.runner.plan import Run
from todori_core.text import one_line
from todori_core.workers import assignment as assignments
from todori_core.workers import roles, usage
from todori_core.workers.assignment import Assignment
from todori_core.workers.driver import BASH_TIMEOUT_SECONDS
from todori_core.workspace import git
from todori_core.workspace.log import log_event
from todori_core.workspace.processes import Finished, run_process
from todori_core.workspace.project import Project

AGAIN = "Then run again: it goes on from here."
# A worker must not take itself for part of a conversation that started the run.
_WITHHELD = ("CLAUDECODE", "CLAUDE_PID", "CLAUDE_CODE_SESSION_", "CLAUDE_CODE_MESSAGING_")
_ARCHITECTS_TOOLS = "Read,Edit,Write,Bash,WebFetch,WebSearch,Skill,ToolSearch"  # MCP tools come on top


def find_claude() -> str:
    if not (claude := shutil.which("claude")):
        raise TodoriError("`claude` is not on the PATH.", "Install Claude Code, and log in to it.")
    return claude


def work(project: Project, board: Board, plugin: Path) -> None:
    """Run the lane's assignment. Trouble that is not the ticket's is raised, and counts for nothing."""
    assignment = Assignment.load(project, board)
    assert assignment
    with Run.changing(project, board) as run:
        units = len(queries.unit_numbers_in(board, board.roles["sprint"])) if project.lane else 1
        budget = run.allot(project.lane_key, min(run.jobs, units))
    if budget == 0:
        raise _over_budget(run)
    session, brief = str(uuid.uuid4()), _without_mentions(assignment.full_brief, _folder(project, assignment))
    with board.transaction():
        assignments.launch(project, board, assignment, session, worker=session)
        usage.note_launch(board, assignment)
    emit("worker-started", assignment.task, agent=assignment.agent, model=assignment.model)
    try:
        finished = _start(project, assignment, plugin, brief, budget, run.worker_timeout)
        result = _result(finished.output)
        _account(project, board, assignment, result)
        if result.get("subtype") == "error_max_turns":
            assignments.note_ended(project, board, session, out_of_turns=True)
        if not _has_reported(project, board):
            _explain_silence(project, run, assignment, finished, result)
    except BaseException:
        assignments.interrupt(project, board)
        raise


def _start(
    project: Project, assignment: Assignment, plugin: Path, brief: str, budget: float | None, seconds: float
) -> Finished:
    options = {
        "--agent": roles.PREFIX + assignment.agent,
        "--model": assignment.model,
        "--session-id": assignment.session,
        "--plugin-dir": str(plugin),
        "--max-turns": worker_plugin.max_turns(plugin, assignment.agent),
        "--output-format": "json",
    }
    if assignment.agent == roles.ARCHITECT:  # its calls are for the user's own mode and rules to judge
        flags = ["--tools", _ARCHITECTS_TOOLS, "--mcp-config", str(plugin / worker_plugin.MCP_CONFIG)]
    else:
        flags = ["--permission-mode", "dontAsk", "--strict-mcp-config"]
    if assignment.workbench:
        options["--settings"] = json.dumps(for_workbench(project, Path(assignment.workbench)))
    if budget:
        options["--max-budget-usd"] = f"{max(budget, 1e-6):.6f}"
    command = [find_claude(), "-p", *flags, *(part for pair in options.items() for part in pair)]
    inherited = {name: value for name, value in git.environment().items() if not name.startswith(_WITHHELD)}
    variables = {
        "TODORI_WORKER": roles.PREFIX + assignment.agent,
        "CLAUDE_ENV_FILE": str(worker_plugin.SHELL_SETUP),
        "BASH_DEFAULT_TIMEOUT_MS": str(BASH_TIMEOUT_SECONDS * 1000),  # a test run may take over two minutes
    }
    with tempfile.TemporaryFile() as prompt:
        prompt.write(brief.encode())
        prompt.seek(0)
        return run_process(
            command, _folder(project, assignment), seconds, variables, stdin=prompt, inherited=inherited
        )


def _folder(project: Project, assignment: Assignment) -> Path:
    return Path(assignment.workbench) if assignment.workbench else project.root


def _result(output: str) -> dict[str, Any]:
    for line in reversed(output.splitlines()):
        with suppress(ValueError):
            parsed = json.loads(line)
            match parsed[-1] if isinstance(parsed, list) and parsed else parsed:  # a list, with `verbose` set
                case {"type": "result"} as result:
                    return dict(result)
    return {}


def _account(project: Project, board: Board, assignment: Assignment, result: dict[str, Any]) -> None:
    cost, models = result.get("total_cost_usd", 0), result.get("modelUsage", {})
    model = max(models, key=lambda name: models[name].get("costUSD", 0), default="")
    bill = usage.bill_from_result(result)
    with Run.changing(project, board) as run:
        run.cost += cost
        run.shares.pop(project.lane_key, None)
        usage.note_usage(board, assignment, model=model)
        if models:
            usage.note_bill(board, assignment, bill)
    tokens = bills.count_tokens(bill)
    emit("worker-ended", assignment.task, agent=assignment.agent, model=model, tokens=tokens, cost=cost)


def _has_reported(project: Project, board: Board) -> bool:
    assignment = Assignment.load(project, board)
    return assignment is not None and assignment.state == "reported"


def _explain_silence(
    project: Project, run: Run, assignment: Assignment, finished: Finished, result: dict[str, Any]
) -> None:
    who = f"{assignment.agent} on {task_id(assignment.task)}"
    if finished.timed_out:
        raise TodoriError(
            f"{who} ran for over {run.worker_timeout:g} seconds.", f"Raise --worker-timeout. {AGAIN}"
        )
    if result.get("subtype") == "error_max_budget_usd":
        raise _over_budget(run)
    if result and not result.get("is_error"):
        raise TodoriError(
            "Todori's hooks are off, so no worker could be guarded or believed.",
            "Remove disableAllHooks from your Claude Code settings.",
        )
    log_event(project, assignment.agent, f"{task_id(assignment.task)}: no report. {finished.output[-2000:]}")
    said = result.get("result") or " ".join(result.get("errors", [])) or finished.output[-300:]
    reason = one_line(said, 300).rstrip(".") or f"exit status {finished.code}"
    raise TodoriError(
        f"Claude Code could not run {who}: {reason}.",
        f"That does not count against the story. Mend it, or wait for it to pass. {AGAIN}",
    )


def _over_budget(run: Run) -> TodoriError:
    return TodoriError(
        f"The cost limit of ${run.max_cost:g} is reached, or too near for a worker to finish.",
        f"Run again to go on from here{'. With fewer --jobs, each worker may spend more' * (run.jobs > 1)}.",
    )


def _without_mentions(brief: str, root: Path) -> str:
    """In a prompt, @PATH attaches that file. No ticket may reach outside the repository that way."""

    def escaped(mention: re.Match[str]) -> str:
        target = Path(os.path.realpath(root / os.path.expanduser(mention[1])))
        return "@" if target.is_relative_to(root) and not mention[1].startswith('"') else "\\@"

    return re.sub(r"(?<![A-Za-z0-9'\"`])@(?=(\S{1,1000}))", escaped, brief)
