"""What a whole sprint costs, through the real Claude Code and a scripted model."""

import time

from benchmarks.bench import Bench
from benchmarks.sprints import growth_per_story, sprint_of
from benchmarks.tables import Table, times
from tests.support.team import wait_for_closing


def run(bench: Bench) -> Table:
    table = Table(["", "Measured", "Ratio", "Budget"])
    growth = _growth_in_a_terminal()
    table.add(
        "Main thread's growth per story, in a terminal",
        f"{growth:,.0f} bytes",
        "",
        "5,000",
        holds=growth <= 5_000,
    )
    one, four = _seconds(jobs=1), _seconds(jobs=4)
    table.add(
        "12 stories at 5 s a reply: `--jobs 1`, `--jobs 4`",
        f"{one:.0f} s, {four:.0f} s",
        times(one / four),
        "3× or more",
        holds=one >= 3 * four,
    )
    return table


def _growth_in_a_terminal() -> float:
    with sprint_of(10, seconds_a_reply=0.5) as (host, repo):
        terminal = host.terminal(cwd=repo.root)
        terminal.submit("/todoist-execute")
        wait_for_closing(host, terminal, "10 built", 900)
        return growth_per_story(host, 10)


def _seconds(jobs: int) -> float:
    with sprint_of(12, seconds_a_reply=5) as (host, repo):
        began = time.perf_counter()
        host.todori("run", "--jobs", jobs, cwd=repo.root, timeout=1800)
        return time.perf_counter() - began
