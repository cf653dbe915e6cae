import math
from typing import Any

import click

from todori_core.cli.output import json_option
from todori_core.cli.run_display import display
from todori_core.sprint.preflight import require_committable
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.runner.running import Runner
from todori_core.workspace.project import find_project


class _Amount(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if not math.isfinite(amount := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return float(amount)


POSITIVE = _Amount(0, min_open=True)


@click.command("run")
@click.option(
    "--jobs", "-j", type=click.IntRange(1, 32), default=1, help="Stories at once, each on a workbench."
)
@click.option("--review", is_flag=True, help="Go on through the audit of QA.")
@click.option("--boost", is_flag=True, help="Run the architect on Opus.")
@click.option("--max-cost", type=POSITIVE, metavar="USD", help="Stop when this much is spent.")
@click.option("--max-units", type=click.IntRange(1), help="Start no more stories than this.")
@click.option(
    "--worker-timeout",
    type=POSITIVE,
    default=Run.worker_timeout,
    metavar="SECONDS",
    show_default=True,
    help="Stop when a worker takes longer.",
)
@click.option("--remote", default="", metavar="NAME", help="Share the sprint through this git remote.")
@click.option("--branch", default="", metavar="NAME", help="With --remote: the branch to push results to.")
@click.option(
    "--lease",
    type=_Amount(1),
    default=Run.lease,
    metavar="SECONDS",
    show_default=True,
    help="With --remote: how long a silent machine keeps its claim.",
)
@click.option("--take-over", is_flag=True, help="Go on although an open conversation was running the sprint.")
@json_option
def command(review: bool, boost: bool, take_over: bool, **limits: Any) -> None:
    """Build the sprint with no main thread. Exits 0 if each story passed or only waits for you."""
    plan = Run(**limits)
    if bool(plan.remote) != bool(plan.branch):
        raise click.UsageError("--remote and --branch go together: the remote, and the branch to push to.")
    if plan.remote and review:
        raise click.UsageError(
            "Audit once, when all machines are done: run `todori run --review` on that branch."
        )
    project = find_project()
    require_committable(project)  # before a board is made
    with project.open_board() as board, display() as listener:
        audit = "todori_core.audit.audit" if review else None
        passed = Runner(project, board, plan, listener).execute(boost=boost, take_over=take_over, audit=audit)
    if not passed:
        raise click.exceptions.Exit(1)
