"""Noting what Todoist said to each command. A batch is no transaction, so each has its own fate."""

from todori_core.board import history, queries
from todori_core.board.store import Board
from todori_core.text import one_line
from todori_core.todoist import comments, footers, mapping, pairs
from todori_core.todoist.card import Card
from todori_core.todoist.commands import Command
from todori_core.todoist.outbox import Batch
from todori_core.todoist.pairs import Pair
from todori_core.todoist.resources import FULL_PROJECT, Refusal, Reply, asked_wait
from todori_core.todoist.state import Link

_UNANSWERED = Refusal(error="no answer", http_code=500)
_FINAL = (400, 403, 404)
_ADRIFT = "adrift"  # stands for the parent of a subtask that must be put back under its own


def take(board: Board, link: Link, batch: Batch, reply: Reply) -> dict[int, str]:
    """Returns why each task that was refused is not in Todoist. Call it before the reply is merged."""
    refused: dict[int, str] = {}
    reasons: dict[str | None, str] = {}  # by the temporary id of what was refused
    unfinished = set(batch.unfinished)
    for command in batch.commands:
        answer = reply.sync_status.get(command.uuid, _UNANSWERED)
        if command.kind == "section_add":
            link.section_attempt += answer is not _UNANSWERED
            if section := reply.temp_id_mapping.get(command.temp_id):
                link.sections[section] = command.args["name"]
        if answer == "ok" or (command.kind == "item_delete" and answer.is_not_found):
            _accept(board, command, reply)
            continue
        unfinished.add(command.places)
        # What needs a task or section that was refused fails for the same reason, whatever Todoist calls it.
        needed = (command.args.get(name) for name in ("id", "item_id", "parent_id", "section_id"))
        reasons[command.temp_id] = next(filter(None, map(reasons.get, needed)), _reason(answer))
        refused.setdefault(command.task, reasons[command.temp_id])
        if command.kind in ("item_add", "note_add") and answer is not _UNANSWERED:
            pair = pairs.of_task(board, command.task)
            pair.attempt += 1
            pair.save(board)
    for parent in {command.places for command in batch.commands} - unfinished - {0}:
        pair = pairs.of_task(board, parent)
        pair.placing = False
        pair.save(board)
    return refused


def are_final(batch: Batch, reply: Reply) -> bool:
    """Whether the refusals would be repeated. One may only follow from another command's passing fault."""
    for command in batch.commands:
        answer = reply.sync_status.get(command.uuid, _UNANSWERED)
        if answer == "ok":
            if command.kind.endswith("_add") and command.temp_id not in reply.temp_id_mapping:
                return False
        elif answer.http_code not in _FINAL:
            return False
    return True


def retry_after(batch: Batch, reply: Reply) -> float:
    """The longest wait that is asked for by a refusal that may pass."""
    waits = [0.0]
    for command in batch.commands:
        answer = reply.sync_status.get(command.uuid, _UNANSWERED)
        if answer != "ok" and answer.http_code not in _FINAL:
            waits.append(asked_wait(answer.error_extra))
    return max(waits)


def moved_subtasks(board: Board, batch: Batch, reply: Reply) -> list[int]:
    """The subtasks of the units that were just moved. Any that came loose was not detached by a person."""
    subtasks = []
    for command in batch.commands:
        if command.kind == "item_move" and "section_id" in command.args:
            unit = queries.lookup(board, command.task)
            subtasks += [child.number for child in queries.descendants(board, unit)] if unit else []
    for item in reply.items:
        pair = pairs.of_item(board, item.id) if subtasks and item.parent_id is None else None
        if pair and pair.task in subtasks and pair.seen and pair.seen.section_id == item.section_id:
            item.parent_id = pair.seen.parent_id
    return subtasks


def mark_left_behind(board: Board, link: Link, subtasks: list[int]) -> None:
    """That subtasks follow their parent to another section is not documented, so it is checked."""
    for task in filter(None, (queries.lookup(board, number) for number in subtasks)):
        pair, unit = pairs.of_task(board, task.number), pairs.of_task(board, task.root).seen
        if (
            pair.is_open
            and pair.seen
            and pair.base
            and unit
            and pair.seen.section_id not in (None, unit.section_id)
        ):
            pair.base.parent = _ADRIFT
            pair.save(board)
            link.queue.append(task.number)


def _accept(board: Board, command: Command, reply: Reply) -> None:
    if command.kind == "note_add":
        comments.note_sent(board, command.comment)
    elif command.task:
        pair = pairs.of_task(board, command.task)
        if command.kind == "item_delete":
            pairs.mark_gone(board, pair)
            return
        if command.kind == "item_add":
            # The answer to a repeated command may lack the id. The task is then known by its footer.
            item = reply.temp_id_mapping.get(command.temp_id)
            pair.item = None if pairs.of_item(board, item) else item
            pair.base, pair.attempt = pair.sent[0] if pair.item else None, pair.attempt + 1
        elif pair.base:
            _note_replaced_text(board, pair, pair.base, command)
            pair.base = pair.base.taking(command.card, command.settles)
        pair.save(board)


def _note_replaced_text(board: Board, pair: Pair, base: Card, command: Command) -> None:
    """The history has the board's own earlier text. This adds Todoist's, where that was different."""
    if pair.seen is None:
        return
    replaced = {}
    for field, name in (("content", "Todoist's title"), ("description", "Todoist's description")):
        if field in command.args:
            versions = (getattr(pair.seen, field), mapping.written(base)[field], command.args[field])
            theirs, ours, new = (footers.split(text)[0] for text in versions)
            if theirs not in (ours, new):
                replaced[name] = [theirs, new]
    if replaced:
        history.record(board, pair.task, "edited", replaced)


def _reason(refusal: Refusal) -> str:
    if refusal.is_full_project:
        return FULL_PROJECT
    if refusal.is_not_found:
        return "Todoist does not find it. If it was deleted there, remove it here too with: todori rm ID"
    return f"Todoist said: {one_line(refusal.error or refusal.error_tag, 80)}. To try again: todori sync"
