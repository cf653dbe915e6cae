from pathlib import Path

import click

from todori_core.cli.output import emit, json_option
from todori_core.memory import branch_watch
from todori_core.planning import coverage, coverage_text, stored_plans, stories
from todori_core.planning.planned_spec import PlannedSpec, spec_of
from todori_core.planning.spec.files import read_spec
from todori_core.workspace.project import find_project


@click.command("coverage")
@click.argument("plan", required=False)
@click.option("--spec", metavar="FILE", type=Path, help="Default: the spec that the plan was stored with.")
@json_option
def command(plan: str | None, spec: Path | None) -> None:
    """Trace each passage of a spec to its stories, commits and review. PLAN is a title or a plan file."""
    project, given = find_project(), read_spec(spec) if spec else None
    entries, lines = [], []
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        plans, tasks = stored_plans.load_all(board), stories.by_plan(board)
        if plan is not None:
            plans = stored_plans.named(plans, plan)
        elif spec:
            plans = stored_plans.of_spec(board, project.root, spec) or plans
        for name, stored in plans.items():
            own = tasks.get(name, {}).values()
            names = [name for task in own for name in stories.texts(task.details.get("covers"))]
            planned = PlannedSpec(stored, given or spec_of(project.root, stored), names)
            traces = coverage.trace(planned, own)
            commits = coverage_text.commits_of(board, traces)
            entries += [{"plan": stored.title, **coverage_text.as_json(trace, commits)} for trace in traces]
            lines += coverage_text.lines(stored.title, planned.now, traces, commits)
    emit(entries, "\n".join(lines) or "No plan is stored. Start with: /todoist-ticket SPEC")
