import click

from todori_core.audit import turns
from todori_core.cli.output import emit, json_option
from todori_core.cli.turns import emit_turn, take_over_option
from todori_core.workspace.project import find_project
from todori_core.workspace.starting_place import require_good_start


@click.command("review")
@click.argument("references", metavar="[ID]...", nargs=-1)
@click.option(
    "--send-back", is_flag=True, help="Move the stories that failed, or those named, to the sprint."
)
@click.option("--rerun", is_flag=True, help="Send them back, and go on to build them with `todori step`.")
@click.option(
    "--install-playwright", is_flag=True, help="Only install what screenshots need, into your cache."
)
@take_over_option
@json_option
def command(references: tuple[str, ...], send_back: bool, rerun: bool, install_playwright: bool) -> None:
    """Advance the audit of the stories in QA, or of those named, and say what to do next."""
    if install_playwright:
        from todori_core.app.browser import installing

        folder = installing.install()
        emit({"installed": str(folder)}, f"Playwright is in {folder}.")
        return
    project = find_project()
    require_good_start(project)
    with project.open_board(create=False) as board:
        if send_back or rerun:
            turn = turns.send_back(project, board, list(references), rerun)
        else:
            turn = turns.step(project, board, list(references))
    emit_turn(turn)
