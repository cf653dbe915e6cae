from pathlib import Path

import click

from todori_core.cli.output import emit, emit_each, json_option, wants_json
from todori_core.errors import TodoriError
from todori_core.text import counted
from todori_core.workspace.files import behind_symlink
from todori_core.workspace.project import Project, find_project


@click.command("export")
@click.argument("file", required=False, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--format",
    "form",
    type=click.Choice(["yaml", "markdown", "md"], case_sensitive=False),
    help="Default: yaml, or markdown for a FILE that ends in .md. Without a FILE, Markdown is printed.",
)
@json_option
def command(file: Path | None, form: str | None) -> None:
    """Write the board to .todori/tasks.yaml or FILE, after merging in what changed there."""
    project = find_project()
    if form in ("markdown", "md") or (not form and file and file.suffix.lower() in (".md", ".markdown")):
        _markdown(project, file)
    elif not form and file and file.suffix.lower() not in (".yaml", ".yml"):
        raise click.UsageError("FILE should end in .yaml or .md. For another name, pass --format.")
    else:
        _yaml(project, file)


def _yaml(project: Project, file: Path | None) -> None:
    from todori_core.formats import exporting, freshness, report

    path = file.resolve() if file else project.seed_path
    if not file and behind_symlink(path, project.root):
        raise TodoriError(f"{path} is a symlink, or lies behind one.", "Remove the link, or name a file.")
    with project.open_board() as board:
        result = exporting.export(board, path)
    if path == project.seed_path:
        freshness.note_exported(project)
    shown, tasks = file or path.relative_to(project.root), counted(result.tasks, "task")
    merged = report.lines(result.merged)
    lines = [f"{shown} had changed, and was merged in first.", *merged] if merged else []
    lines.append(f"Wrote {tasks} to {shown}." if result.written else f"{shown} is up to date, with {tasks}.")
    data = {"path": str(path), "tasks": result.tasks, "written": result.written}
    emit(data | {"merged": report.as_json(result.merged)}, "\n".join(lines))


def _markdown(project: Project, file: Path | None) -> None:
    from todori_core.formats import markdown_export

    with project.open_board(create=False) as board:
        lines = markdown_export.as_markdown(board)
        if file:
            markdown_export.write(file, lines)
            emit({"path": str(file.resolve())}, f"Wrote {file}.")
        elif wants_json():
            emit({"markdown": "\n".join([*lines, ""])}, "")
        else:
            emit_each([], lines)
