"""What the user asks of `todori do`: a sentence, a pasted error or a file, and the ticket that it becomes."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.board.new_tasks import NewTask
from todori_core.errors import TodoriError
from todori_core.text import one_line
from todori_core.workers.stored import Stored
from todori_core.workspace.files import read_text
from todori_core.workspace.project import Project

MAX_BYTES = 100_000  # every worker reads all of it
TITLE_LENGTH = 72


@dataclass
class Wish:
    text: str = ""
    kind: str = "feature"
    title: str = ""  # by default, it is taken from the text
    criteria: list[str] = field(default_factory=list)  # by default, the text is the only one
    boost: bool = False
    replaces: int | None = None  # of a revision: the criterion whose place it takes

    def as_task(self, column: str) -> NewTask:
        """A criterion is shown on one line, so a text of several is the description too."""
        task = NewTask(
            self.title or headline(self.text), criteria=self.criteria or [self.text], column=column
        )
        if self.criteria or "\n" in self.text:
            task.description = self.text
        if self.kind != "feature":
            task.tags = [self.kind]
        return task


@dataclass
class TypedWish(Stored):
    """What the user typed after /todori-do. A hook keeps it, so that it never passes through a shell."""

    kind = "typed-wish"

    session: str
    folder: str  # where a file that it names is looked for
    wish: Wish


def typed_wish(arguments: str) -> Wish:
    """The skill's arguments. They may begin or end with --bug, and a revision may hold --replace N."""
    text = arguments.strip()
    if revision := re.fullmatch(r"([Tt]\d+\b.*?)\s--replace[ =](\d{1,9})\b(.*)", text, re.DOTALL):
        return Wish(revision[1] + revision[3], replaces=int(revision[2]))
    words = text.split()
    if words[:1] == ["--bug"]:
        return Wish(text.removeprefix("--bug").strip(), "bug")
    if words[-1:] == ["--bug"]:
        return Wish(text.removesuffix("--bug").strip(), "bug")
    return Wish(text)


def full_text(given: str, folder: Path) -> str:
    """The wish itself: what was given, or the content of the file that it names."""
    text = given.strip()
    if path := _named_file(text, folder):
        text = read_text(path, MAX_BYTES).strip()
        if not text:
            raise TodoriError(f"{path} is empty.", "Write in it what you want.")
    elif "\n" not in text:
        text += _mentioned_files(text, folder)
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise TodoriError(
            f"The wish is longer than {MAX_BYTES:,} bytes.",
            "Keep the part that matters. For a whole spec, use /todoist-ticket.",
        )
    if "\0" in text:
        raise TodoriError("The wish is not UTF-8 text.", "Save it as UTF-8 and try again.")
    without_colours = re.sub(r"\x1b\[[0-9;]*[mK]", "", text)
    return "\n".join(without_colours.splitlines())


def headline(text: str) -> str:
    """A title for the text: its first line that neither is indented nor only introduces what follows.

    Of a stack trace, that is the error's own line.
    """
    lines = [line.rstrip() for line in text.splitlines() if any(letter.isalnum() for letter in line)]
    outer = [line for line in lines if not line[0].isspace() and not line.startswith("```")]
    statements = [line for line in outer if not line.endswith(":")]
    first = (statements or lines or [text])[0]
    return one_line(one_line(first).removeprefix("# ").strip("=_ ") or text, TITLE_LENGTH)


def publishable(project: Project, pasted: str) -> str:
    """Pasted text as a commit may quote it. It is often a log, which holds secrets and the user's paths."""
    from todori_core.workspace.redaction import hide_secrets

    return hide_secrets(pasted.replace(f"{project.root}/", ""), [project.root])


def _mentioned_files(sentence: str, folder: Path) -> str:
    """The text of each @FILE that git does not track, such as a log, since no workbench has it."""
    from todori_core.workspace.git import Git

    texts = []
    for word in sentence.split():
        name = word.removeprefix("@").rstrip(".,;:!?")
        path = folder / os.path.expanduser(name)
        if word.startswith("@") and os.path.isfile(path) and not Git(folder).optional("ls-files", "--", name):
            with suppress(TodoriError):  # an image, say
                texts.append(f"\n\n{name}:\n{read_text(path, 10 * MAX_BYTES).strip()}")
    return "".join(texts)


def _named_file(text: str, folder: Path) -> Path | None:
    """Claude Code puts an @ before a file's name."""
    name = text.removeprefix("@").strip('"')
    if not name or "\n" in name or "\0" in name or len(name.encode(errors="replace")) > 255:
        return None
    path = folder / os.path.expanduser(name)
    if path.exists() and not path.is_dir():
        return path
    is_one_word = name.isascii() and " " not in name and "://" not in name
    if is_one_word and ("/" in name or path.suffix[1:]):
        raise TodoriError(f"There is no file {name}.", "Check the path, or say in a sentence what you want.")
    return None
