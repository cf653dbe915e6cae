from pathlib import Path

import click

from todori_core.cli.output import emit, json_option
from todori_core.formats import report
from todori_core.formats.importing import import_file
from todori_core.text import counted
from todori_core.workspace.project import find_project


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--dry-run", is_flag=True, help="Say what would change and store nothing.")
@click.option(
    "--unassigned", is_flag=True, help="Leave out assignees, so that a sprint can take their tasks."
)
@json_option
def command(file: Path, dry_run: bool, unassigned: bool) -> None:
    """Import tasks from a file. A second run changes only what changed.

    FILE is a Markdown checklist; the tasks.md of spec-kit, Kiro or OpenSpec; Backlog.md's folder or one of
    its tasks; the output of `gh issue list --json`; a CSV from Jira, Linear or Todoist, or any with a Title
    column; Task Master's tasks.json; Beads' issues.jsonl; or a tasks.yaml. At most 100 MB and 200,000 tasks.
    """
    result = import_file(find_project(), file, dry_run=dry_run, unassigned=unassigned)
    outcome = result.outcome
    counts = {"tasks": result.tasks, "subtasks": result.subtasks, "dependencies": result.dependencies}
    links = counted(result.dependencies, "dependency", "dependencies")
    lines = [
        f"{file} ({result.format}): {counted(result.tasks - result.subtasks, 'task')}, "
        f"{counted(result.subtasks, 'subtask')}, {links}."
    ]
    lines += [] if outcome.added or outcome.updated or outcome.deleted else ["No task changed."]
    lines += report.lines(outcome, dry_run=dry_run)
    emit({"format": result.format, "dry_run": dry_run, **counts, **report.as_json(outcome)}, "\n".join(lines))
