"""`todori do`: turning the pipeline to one ticket, while the sprint stays as it is."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from todori_core.board import changes, moves, new_tasks, queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id, task_ids
from todori_core.errors import TodoriError
from todori_core.sprint import answers, preflight, revising, wishes
from todori_core.sprint.state import SingleTicket
from todori_core.sprint.wishes import TypedWish, Wish
from todori_core.text import listed, one_line
from todori_core.workers import driver, locks
from todori_core.workers.news import News
from todori_core.workers.ticket import HINT, KINDS, Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project


def begin(project: Project, board: Board, wish: Wish, command: str = SingleTicket.command) -> None:
    """Make or find the wish's ticket, and have the pipeline build nothing else."""
    from todori_core.checks.detection import detect_checks

    preflight.require_committable(project)
    preflight.require_runnable(detect_checks(project))
    with board.transaction():
        task = _ticket_for(project, board, wish)
        if task.waits_on:
            raise TodoriError(
                f"{task.id} waits on {task_ids(task.waits_on)}.",
                f"Build that first: todori do {task_id(task.waits_on[0])}",
            )
        SingleTicket(task=task.number, boost=wish.boost, command=command).save(project, board)
        if task.status == "blocked":
            answers.retry(project, board, task, hint="")
        elif task.column != board.roles["sprint"] or task.status == "deferred":
            moves.move(board, task.number, board.roles["sprint"])
            changes.edit(board, task.number, status="pending")
        News.tell(project, board, *_opening_lines(project, Ticket.of(board, task.number)))


def begin_typed(project: Project, board: Board, typed: TypedWish) -> None:
    """Begin what was typed after /todori-do, unless it is another conversation that drives the pipeline."""
    driving = driver.Driver.load(project, board)
    if driving and driving.session not in ("", typed.session):
        return
    text = wishes.full_text(typed.wish.text, Path(typed.folder))
    wish = replace(typed.wish, text=text)
    if re.fullmatch(r"[Tt]\d+", text):  # the user named a story, which the skill has no cause to reword
        wish = Wish(text)
    begin(project, board, wish, "/todori-do")
    TypedWish.remove(project, board)  # only now, so that no step after a refusal builds the sprint


def give_way(project: Project, board: Board) -> None:
    """The user asks for the sprint again. A `todori do` that is still at work keeps its ticket."""
    TypedWish.remove(project, board)
    if SingleTicket.load(project, board) and not driver.held_by_another(project, board):
        with suppress(TodoriError), locks.exclusively(project):
            SingleTicket.remove(project, board)


def _opening_lines(project: Project, ticket: Ticket) -> list[str]:
    lines = [f"Building {ticket.task.id}: {one_line(ticket.task.title, 80)}"]
    if ticket.new_revisions:
        lines = [f"Revising {ticket.task.id}: {one_line(ticket.new_revisions[-1], 80)}"]
    # Unlike `git diff`, this does not rewrite the user's index.
    entries = Git(project.root).fields("--no-optional-locks", "status", "-z", "-uno", "--no-renames", ".")
    if changed := [entry[3:] for entry in entries]:
        lines.append(f"It starts from your last commit, without your changes in {one_line(listed(changed))}.")
    return lines


def _ticket_for(project: Project, board: Board, wish: Wish) -> Task:
    text = wish.text or wish.title
    if not text:
        return _unfinished_ticket(project, board)
    opening = re.fullmatch(r"[Tt](\d{1,15})(?:[:,]?\s+(.*))?", text, re.DOTALL)
    if opening and not opening[2]:
        return _with_options(board, _require_unbuilt(queries.find(board, opening[1])), wish)
    if opening and (task := queries.lookup(board, int(opening[1]))):
        _add_words(project, board, task, opening[2], wish.replaces)
        return queries.get(board, task.number)
    if wish.replaces is not None:
        raise TodoriError("--replace is for a revision.", "Begin with the id of the story to revise.")
    if task := _same_wish(board, text):
        return _with_options(board, task, wish)
    return _new_ticket(project, board, replace(wish, text=text))


def _with_options(board: Board, task: Task, wish: Wish) -> Task:
    """Give a ticket that exists the kind, title and criteria that came with the wish."""
    if wish.kind != "feature":
        other_tags = [tag for tag in task.tags if tag.lower() not in KINDS]
        changes.edit(board, task.number, tags=[*other_tags, wish.kind])
    if wish.criteria and not task.description and task.criteria == [wish.text]:
        changes.edit(board, task.number, description=wish.text)
    changes.edit(board, task.number, title=wish.title or task.title, criteria=wish.criteria or task.criteria)
    return queries.get(board, task.number)


def _unfinished_ticket(project: Project, board: Board) -> Task:
    single = SingleTicket.load(project, board)
    if single and (task := queries.lookup(board, single.task)) and task.live:
        return task
    raise TodoriError("There is no wish.", "Say what you want, or name a file that does.")


def _require_unbuilt(task: Task) -> Task:
    if task.parent is not None:
        raise TodoriError(f"{task.id} is a subtask.", f"Build its story: todori do {task_id(task.root)}")
    if task.status == "cancelled":
        raise TodoriError(f"{task.id} is cancelled.", f"To reopen it: todori edit {task.id} --status pending")
    if not task.live:
        raise TodoriError(
            f"{task.id} is built already.", "To change it, say after its id what should differ."
        )
    return task


def _add_words(project: Project, board: Board, task: Task, words: str, replaces: int | None) -> None:
    """For a built story they are a revision, and for another a hint or an answer. Twice is as once."""
    ticket = Ticket.of(board, task.number)
    hints = [hint["text"] for hint in ticket.hints]
    if one_line(words) in ticket.new_revisions or (task.live and HINT + words in hints):
        return
    if task.status == "blocked" and task.live and replaces is None:
        answers.retry(project, board, _require_unbuilt(task), words)
    elif revising.was_built(board, task) or replaces is not None:
        revising.revise(project, board, task, words, replaces)
    else:
        changes.comment(board, _require_unbuilt(task).number, HINT + words)


def _same_wish(board: Board, text: str) -> Task | None:
    """The ticket of an earlier `todori do` with these words, if that did not get to its commit."""
    for task in queries.units_in(board, board.roles["sprint"]):
        if text == task.description or (task.criteria == [text] and not task.description):
            return task
    return None


def _new_ticket(project: Project, board: Board, wish: Wish) -> Task:
    is_pasted = "\n" in wish.text
    if is_pasted and not wish.title:  # the title becomes the commit's subject
        wish = replace(wish, title=wishes.headline(wishes.publishable(project, wish.text)))
    [number] = new_tasks.create(board, [wish.as_task(board.roles["sprint"])])
    if is_pasted:
        changes.edit(board, number, details={"pasted": True})
    return queries.get(board, number)
