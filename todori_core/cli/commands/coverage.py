from collections import Counter
from pathlib import Path

import click

from todori_core.board.task import Task
from todori_core.cli.output import emit, json_option
from todori_core.memory import branch_watch
from todori_core.memory.labels import established
from todori_core.planning import coverage, stories
from todori_core.planning.requirements import read_requirements
from todori_core.text import one_line
from todori_core.workspace.project import find_project


@click.command("coverage")
@click.argument("plan", required=False)
@click.option("--spec", metavar="FILE", type=Path, help="Default: the spec that the plan was stored with.")
@json_option
def command(plan: str | None, spec: Path | None) -> None:
    """Trace each requirement to its stories, commits and review. PLAN is a title or a plan file."""
    project = find_project()
    with project.open_board(create=False) as board:
        branch_watch.catch_up(project, board)
        plans, tasks = coverage.stored_plans(board), stories.by_plan(board)
        if plan is not None:
            plans = coverage.plan_named(plans, plan)
        elif spec:
            plans = coverage.plans_of_spec(board, project.root, spec) or plans
        traces = {
            stored["title"]: coverage.trace(
                board,
                stored,
                tasks.get(name, {}).values(),
                read_requirements(spec) if spec else coverage.current_requirements(project.root, stored),
            )
            for name, stored in plans.items()
        }
    emit(
        [{"plan": title, **trace.as_json()} for title, found in traces.items() for trace in found],
        "\n".join(line for title, found in traces.items() for line in _lines(title, found))
        or "No plan is stored. Start with: /todoist-ticket SPEC",
    )


def _lines(title: str, traces: list[coverage.Trace]) -> list[str]:
    if not traces:
        return [f"{title}: no requirements are known. Name its spec with --spec."]
    counts = Counter(trace.state for trace in traces)
    lines = [
        f"{title}: " + ", ".join(f"{counts[state]} {state}" for state in coverage.STATES if counts[state])
    ]
    width = min(max(len(trace.requirement.id) for trace in traces), 20)
    for trace in traces:
        text = one_line(trace.requirement.text, 70)
        lines.append(f"  {trace.requirement.id:<{width}}  {trace.state:<14}  {text}".rstrip())
        below = [_story(task, commits) for task, commits in trace.stories] or [trace.reason]
        lines += [f"  {'':<{width}}  → {line}" for line in below if line]
    return lines


def _story(task: Task, commits: list[str]) -> str:
    steps = [
        f"{task.id} {one_line(task.title, 40)} ({task.column})",
        " ".join(commit[:7] for commit in commits),
    ]
    return " → ".join(filter(None, [*steps, established(task)]))
