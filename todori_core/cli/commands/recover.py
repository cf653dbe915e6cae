from pathlib import Path

import click

from todori_core.cli.output import emit, json_option
from todori_core.workspace.project import find_project
from todori_core.workspace.safekeeping import restoring


@click.command("recover")
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Also if the board is not damaged.")
@json_option
def command(file: Path | None, force: bool) -> None:
    """Bring back a lost or damaged board, plans and settings, from the latest sound backup or from FILE."""
    done = restoring.recover(find_project(), file, force=force)
    data: dict[str, object] = {"replaced": None, "files": done.files}
    lines = []
    if done.backup:
        data |= done.backup.as_json()
        lines.append(f"Restored {done.backup}")
    if done.replaced:
        data["replaced"] = str(done.replaced)
        lines.append(f"The board that it replaced is kept as {done.replaced}")
    for name in done.files:
        if name.endswith(restoring.BESIDE):
            lines.append(f"Restored {name}, beside your newer file of that name.")
        else:
            lines.append(f"Restored {name}")
    emit(data, "\n".join(lines))
