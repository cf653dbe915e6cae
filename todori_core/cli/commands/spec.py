from pathlib import Path

import click

from todori_core.cli.output import emit, json_option
from todori_core.errors import TodoriError
from todori_core.planning import spec_text, stored_plans
from todori_core.planning.planned_spec import PlannedSpec
from todori_core.planning.spec.files import read_spec
from todori_core.text import counted
from todori_core.workspace.project import find_project


@click.command("spec")
@click.argument("file", type=Path)
@click.option("--full", is_flag=True, help="Print the whole text, with each passage's id before it.")
@click.option("--page", metavar="N", type=click.IntRange(min=1), help="A later page of the whole text.")
@json_option
def command(file: Path, full: bool, page: int | None) -> None:
    """List a spec's passages, and what changed since its plan was stored."""
    spec_file, project = read_spec(file), find_project()
    with project.open_board(create=False) as board:
        plans = stored_plans.of_spec(board, project.root, file)
    spec = PlannedSpec(next(reversed(plans.values()), stored_plans.StoredPlan("")), spec_file)

    def text() -> str:
        if not spec.changes:
            return "The spec is empty."
        if full or page:
            return _page(spec_text.pages(spec.changes, spec_file.text), page or 1)
        return "\n".join(map(spec_text.listed, spec.changes))

    emit(lambda: [spec_text.as_json(change, spec.now) for change in spec.changes], text)


def _page(pages: list[str], number: int) -> str:
    if number > len(pages):
        raise TodoriError(f"The spec has only {counted(len(pages), 'page')}.", "Ask for one of those.")
    text = pages[number - 1].rstrip("\n")
    if number == len(pages):
        return text
    return f"{text}\nThat was page {number} of {len(pages)}. Read on with --page {number + 1}"
