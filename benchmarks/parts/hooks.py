"""Hooks beside a bare interpreter, in median milliseconds."""

from functools import partial

from benchmarks import backlogs
from benchmarks.bench import Bench, in_turns
from benchmarks.tables import Table, figure, times
from tests.support import calculator
from tests.support.conversation import Conversation

ROUNDS = 41
EVERY_CALL, SESSION_START = 2.5, 5


def run(bench: Bench) -> Table:
    with bench.folder() as folder, bench.repository() as unused:
        busy = calculator.create(folder / "calc", calculator.QUICK_CHECK)
        backlogs.store(busy, backlogs.mixed(10_000))
        Conversation(busy, calculator.team_for(busy)).execute(until="ae-builder")
        hook = partial(bench.hook, busy.root)
        bash = {"tool_name": "Bash", "tool_input": {"command": "git status"}}
        write = {"tool_name": "Write", "tool_input": {"file_path": "notes.txt", "content": "line\n" * 20_000}}
        cases = {
            "PreToolUse, Bash": (partial(hook, "pre-tool-use", **bash), EVERY_CALL),
            "PreToolUse, a Write of 100 KB": (partial(hook, "pre-tool-use", **write), EVERY_CALL),
            "PostToolUse, Bash": (partial(hook, "post-tool-use", **bash, tool_response={}), EVERY_CALL),
            "PermissionRequest": (partial(hook, "permission-request", **bash), EVERY_CALL),
            "SessionStart, where Todori was never used": (
                partial(bench.hook, unused.root, "session-start", source="startup"),
                SESSION_START,
            ),
            "SessionStart, in a sprint on 10,000 tasks": (
                lambda: hook("session-start", source="clear").saying("T1"),
                SESSION_START,
            ),
        }
        medians = in_turns({"bare": bench.bare} | {name: case for name, (case, _) in cases.items()}, ROUNDS)
    table = Table(["", "Time", "Of a bare interpreter", "Budget"])
    table.add("A bare interpreter", figure(medians["bare"]), "", "", holds=None)
    for name, (_, most) in cases.items():
        ratio = medians[name] / medians["bare"]
        table.add(name, figure(medians[name]), times(ratio), f"{most}×", holds=ratio <= most)
    return table
