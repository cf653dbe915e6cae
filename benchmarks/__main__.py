"""The benchmark's command line."""

import importlib
import time
import traceback

import click

from benchmarks import tables, trackers
from benchmarks.bench import Bench, open_bench

USUAL = ("context", "speed", "hooks", "todoist", "sharing", "slicer", "scale", "files")
SLOW = ("bill", "huge", "sprint")
PEERS_OF = dict.fromkeys(("context", "speed", "sharing"), trackers.PEERS) | {
    "todoist": (trackers.DOIST_SERVER,)
}


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("parts", nargs=-1, type=click.Choice([*USUAL, *SLOW, "all"]))
@click.option("--write", is_flag=True, help="Put the tables into docs/performance.md.")
@click.option("--cpu", is_flag=True, help="Time processes by the CPU that they use, for a busy machine.")
def main(parts: tuple[str, ...], write: bool, cpu: bool) -> None:
    """Measure Todori against its budgets. Exits 1 if one is missed, or a part fails.

    With no part named, all run but the slow ones: bill, huge and sprint.
    """
    chosen = (*USUAL, *SLOW) if "all" in parts else parts or USUAL
    click.echo("Installing the plugin and the peers. The first time, that takes a few minutes.", err=True)
    for packages in filter(None, map(PEERS_OF.get, chosen)):
        trackers.programs(*packages)  # while the user's own npm settings are still in sight
    with open_bench(by_cpu=cpu) as bench:
        troubles = [trouble for part in chosen if (trouble := _run(bench, part, write))]
    click.echo(f"\n{'; '.join(troubles) or 'Every budget holds'}.")
    raise SystemExit(bool(troubles))


def _run(bench: Bench, part: str, write: bool) -> str:
    """Returns what is amiss."""
    module, began = importlib.import_module(f"benchmarks.parts.{part}"), time.monotonic()
    click.echo(f"\n## {part}\n\n{module.__doc__.splitlines()[0]}\n")
    try:
        table = module.run(bench)
    except Exception:  # the other parts still count
        traceback.print_exc()
        return f"{part} failed"
    text = f"{table.markdown()}\n\n{tables.conditions(by_cpu=bench.by_cpu)}"
    click.echo(f"{text} Took {time.monotonic() - began:.0f} s.")
    if write:
        tables.publish(part, text)
    return f"{part}: {table.misses} missed" if table.misses else ""


main(prog_name="scripts/benchmark")
