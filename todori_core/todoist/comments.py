"""Comments in both directions. They are only ever added."""

from todori_core.board import changes
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.text import one_line
from todori_core.todoist import footers, own_comments, prose, trust
from todori_core.todoist.mapping import derived_uuid
from todori_core.todoist.resources import Note, moment
from todori_core.todoist.state import Link

MAX_COMMENT = 15_000
TODORI = "todori"  # the author of receipts and findings


def unsent(board: Board, task: Task) -> list[dict[str, str]]:
    return [comment for comment in task.comments if _digest(board, comment["uuid"]) is None]


def note_sent(board: Board, uuid: str, digest: str = "") -> None:
    board.db.execute("INSERT OR REPLACE INTO todoist_comments VALUES (?, ?)", (uuid, digest))


def note_lost(board: Board, task: int) -> None:
    """Its comments went with the task in Todoist, so one that is added again needs them too."""
    query = "DELETE FROM todoist_comments WHERE uuid IN (SELECT uuid FROM comments WHERE task = ?)"
    board.db.execute(query, (task,))


def written(comment: dict[str, str], task: Task) -> str:
    text = comment["text"]
    if comment["author"] == TODORI:
        text = own_comments.outline(text, task.id)
    footer = footers.footer("Todori", comment["uuid"], {"by": comment["author"][:80]})
    return f"{prose.cut(text.strip(), MAX_COMMENT - len(footer) - 2)}\n\n{footer}"


def is_news(board: Board, note: Note) -> bool:
    """Whether it is anything but a comment of this board's, or one that was seen as it is."""
    text, uuid, _ = footers.split(note.content)
    uuid = uuid or derived_uuid("comment", note.id)
    known = _digest(board, uuid)
    if not known and _exists(board, uuid):
        note_sent(board, uuid, known := derived_uuid(text))
    return bool(text) and known != derived_uuid(text)


def take(board: Board, link: Link, task: int, note: Note) -> None:
    """An edited comment is added anew, since the first version may have been acted on."""
    text, uuid, data = footers.split(note.content)
    uuid, digest = uuid or derived_uuid("comment", note.id), derived_uuid(text)
    known = _digest(board, uuid)
    note_sent(board, uuid, digest)
    if known:
        uuid, text = derived_uuid(uuid, digest), f"(edited) {text}"
        note_sent(board, uuid)
        if link.shared:
            trust.doubt(board, task, "comments", trust.SOMEONE)
    if note.posted_uid == link.user or not (note.posted_uid or link.shared):
        author = one_line(str(data.get("by") or "user"), 80) if isinstance(data, dict) else "user"
    else:
        name = link.people.get(note.posted_uid or "", trust.SOMEONE)
        author = f"{name} (Todoist)"  # so that nobody can pass for Todori or for the user
        trust.doubt(board, task, "comments", name)
    changes.comment(board, task, text, author=author, uuid=uuid, created=_time(note.posted_at))


def _exists(board: Board, uuid: str) -> bool:
    return bool(board.db.execute("SELECT 1 FROM comments WHERE uuid = ?", (uuid,)).fetchone())


def _digest(board: Board, uuid: str) -> str | None:
    row = board.db.execute("SELECT digest FROM todoist_comments WHERE uuid = ?", (uuid,)).fetchone()
    return row[0] if row else None


def _time(text: str) -> str | None:
    posted = moment(text)
    return posted.isoformat(timespec="milliseconds").replace("+00:00", "Z") if posted else None
