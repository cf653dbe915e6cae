"""Bytes that reach the model, as the real Claude Code sends them."""

import json

from benchmarks import backlogs
from benchmarks.bench import Bench, NoAnswerError
from benchmarks.sprints import growth_per_story, sprint_of
from benchmarks.tables import Table, times
from benchmarks.trackers import TRACKERS, set_up
from tests.support import calculator
from tests.support.host import Host

STORIES = 3
RECORDED = "superpowers †"
NOTE = (
    "† Not measured in this run: recorded for superpowers 6.2.0 on Claude Code 2.1.358. "
    "Its growth per story is its dispatch prompts alone, counted from its templates."
)


def run(bench: Bench) -> Table:
    table = Table(["", "Todori", "Best peer", "Ratio", "Budget"], notes=[NOTE])

    def row(name, ours, most, theirs=0, peer=RECORDED):
        compared = (f"{theirs:,} {peer}", times(ours / theirs)) if theirs else ("", "")
        table.add(name, f"{ours:,.0f}", *compared, f"{most:,}", holds=ours <= most)

    idle, skills = _conversations()
    row("Added to an idle conversation", idle, 1_450, 5_831)
    row("Invoking `/todoist-execute`", skills.pop("todoist-execute"), 2_500, 28_976)
    row(f"The largest other skill, `/{max(skills, key=skills.get)}`", max(skills.values()), 4_000)
    agents = {path.stem: path.stat().st_size for path in (bench.host.plugin / "agents").iterdir()}
    row(f"The largest agent, {max(agents, key=agents.get)}", max(agents.values()), 2_500)
    with sprint_of(STORIES) as (host, repo):
        host.run("/todoist-execute", cwd=repo.root, timeout=300)
        row("Main thread's growth per story", growth_per_story(host, STORIES), 5_000, 10_755)
    with sprint_of(1) as (host, repo):
        host.todori("run", cwd=repo.root, timeout=300)
        row("The same under `todori run`", sum(r.size for r in host.model.requests_for("main")), 0)
    ours, *peers = _tool_lists(bench).items()
    todo = [tool for tool in ours[1] if tool["name"] == "todo"]
    size, name = min((_size(tools), name) for name, tools in peers)
    row("MCP `tools/list`, without `todo`", _size([x for x in ours[1] if x not in todo]), 3_400, size, name)
    row("The `todo` tool", _size(todo), 1_100)
    table.notes.append(f"The peers' `tools/list`: {', '.join(f'{n} {_size(x):,}' for n, x in peers)}.")
    return table


def _conversations() -> tuple[int, dict[str, int]]:
    """What the plugin adds to a first request, and what each skill adds to that."""
    with Host() as host:
        repo = calculator.create(host.root / "calc")

        def first_request(prompt):
            # On a busy machine it can leave before the MCP server is up, and would look smaller.
            for _ in range(10):
                host.run(prompt, cwd=repo.root)
                if not host.plugin or "get_next_task" in host.model.requests[-1].text:
                    return host.model.requests[-1].size
            raise NoAnswerError("Claude Code does not list the plugin's MCP tools.")

        without = first_request("x")
        skills = sorted(folder.name for folder in (host.install().plugin / "skills").iterdir())
        idle = first_request("x")
        return idle - without, {skill: first_request(f"/{skill}") - idle for skill in skills}


def _tool_lists(bench: Bench) -> dict[str, list[dict]]:
    lists = {}
    with bench.folder() as folder:
        for kind in TRACKERS:
            with set_up(kind, bench, folder, backlogs.mixed(5)).serving() as client:
                lists[kind.name] = client.tools()
    return lists


def _size(tools: list[dict]) -> int:
    return len(json.dumps(tools, ensure_ascii=False, separators=(",", ":")).encode())
