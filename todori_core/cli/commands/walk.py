from dataclasses import asdict

import click

from todori_core.cli.output import emit, json_option
from todori_core.errors import TodoriError
from todori_core.workspace.project import find_project


@click.command("walk")
@click.argument("reference", metavar="[ID]", default="")
@click.option("--criterion", type=click.IntRange(min=1), metavar="N", help="Only this criterion's walks.")
@click.option("--steps", metavar="YAML", default="", help="Try these for that criterion instead.")
@click.option("--phone", is_flag=True, help="Take those steps at a phone's width.")
@click.option("--drop", is_flag=True, help="On a workbench, drop that criterion's walks.")
@json_option
def command(reference: str, criterion: int | None, steps: str, phone: bool, drop: bool) -> None:
    """Take a story's walks through the running app. Exits 1 unless all pass.

    On a workbench it needs no ID, and steps that pass become the criterion's walk.
    """
    from todori_core.sprint import walk_trial

    project, request = find_project(), walk_trial.WalkRequest(criterion, steps, on_phone=phone)
    if (steps or drop) and not criterion:
        raise click.UsageError("--steps and --drop need --criterion.")
    if drop and criterion:
        if not project.workbench:
            raise TodoriError("Only a worker drops a walk this way.", "Take it out of the story's plan.")
        walk_trial.drop_walks(project, criterion)
        emit([], f"Criterion {criterion} has no walk now. The reviewer will have to accept that.")
        return
    if project.workbench:
        results = walk_trial.walk_workbench(project, request)
    elif reference:
        results = walk_trial.walk_working_tree(project, reference, request)
    else:
        raise click.UsageError("Name a story, as in: todori walk T1")
    reports = [result.report() for result in results]
    all_pass = all(result.status == "passed" for result in results)
    if project.workbench and steps and all_pass:
        reports.append(f"It is now the walk for criterion {criterion}.")
    emit([asdict(result) for result in results], "\n\n".join(reports))
    if not all_pass:
        raise click.exceptions.Exit(1)
