import sys
from pathlib import Path

import click

from todori_core.board import queries
from todori_core.cli.output import emit, json_option
from todori_core.sprint import answers, approvals, consent, progress
from todori_core.workspace.project import find_project


@click.command("approve")
@click.argument("reference", metavar="ID|PLAN|walks")
@click.option("--always", is_flag=True, help="Also add its commands to the setting allow_commands.")
@click.option("--consent", "code", default="", hidden=True)
@json_option
def command(reference: str, always: bool, code: str) -> None:
    """Allow what a story waits for.

    That is new dependencies, refused commands, a fix that is not proved, or text from someone else.

    Given a plan file, allow its `setup`: a repository, a scaffolder, dependencies, commands and checks.

    `walks` lets walks click in an app that gets your .env.
    """
    if reference == consent.WALKS:
        _approve_clicks(code)
        return
    if reference.endswith(consent.PLAN_ENDINGS):
        _approve_plan(reference, code)
        return
    project, lines, approved = find_project(), [], ""
    with project.open_board(create=False) as board:
        task = queries.find(board, reference)
        consent.require_user(project, board, consent.subject_of_task(board, task), code)
        # The offer of --always comes after the approval, when the unit waits for nothing more.
        has_approved = approvals.given(board, task.number).commands and not approvals.asked(
            board, task.number
        )
        if not (always and has_approved):
            approved = answers.approve(project, board, task)
            resuming = progress.building_command(project, board, task.root)
            lines.append(f"{task.id} is approved: {approved}. It goes on with {resuming}")
        commands = approvals.given(board, task.number).commands
    patterns = answers.patterns_to_add(project, commands)
    if patterns and always:
        answers.allow_always(project, patterns)
        lines.append(f"Added to allow_commands in .todori/config.toml: {', '.join(patterns)}")
    elif patterns:
        lines.append(f"To add that to allow_commands, run in a terminal: todori approve {task.id} --always")
    emit(
        {"id": task.id, "approved": approved},
        "\n".join(lines) or "allow_commands has all that it can hold of that.",
    )


def _approve_clicks(code: str) -> None:
    from todori_core.app import clicks

    project = find_project()
    with project.open_board(create=False) as board:
        consent.require_user(project, board, consent.subject_of_clicks(), code)
    _confirm(clicks.QUESTION, code)
    clicks.allow(project)
    emit({"allow_clicks": True}, "Walks may click. Saved as allow_clicks in .todori/config.toml.")


def _confirm(question: str, code: str) -> None:
    if not code:  # else Claude Code has shown it, and asked
        click.echo(question, err=True)
        if sys.stdin.isatty():
            click.confirm("Go on", abort=True, err=True)


def _approve_plan(path: str, code: str) -> None:
    from todori_core.planning import set_up

    project = find_project()
    with project.open_board(create=False) as board:
        request = set_up.request_in_file(project, board, Path(path))
        consent.require_user(project, board, consent.subject_of_plan(path, request.question()), code)
    _confirm(request.question(), code)
    lines = set_up.grant(project, request)
    emit({"plan": path, "done": lines}, "\n".join(lines))
