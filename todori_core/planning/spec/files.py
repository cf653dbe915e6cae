"""Reading a spec: Markdown, plain text, Word, Gherkin or a spreadsheet."""

import csv
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from todori_core.errors import TodoriError
from todori_core.planning.spec.blocks import Block
from todori_core.planning.spec.gherkin import read_gherkin
from todori_core.planning.spec.passage import Passage
from todori_core.planning.spec.splitting import split_into_passages
from todori_core.planning.spec.tables import read_spreadsheet
from todori_core.text import one_line
from todori_core.workspace.files import read_text

MAX_BYTES = 1_000_000
_NOT_TEXT = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".doc", ".odt", ".rtf", ".xlsx", ".pptx")


class SpecFile(NamedTuple):
    path: Path
    text: str  # of a Word document, as Markdown

    def passages(self) -> list[Passage]:
        text = unicodedata.normalize("NFC", self.text).replace("\xa0", " ").replace("\u2011", "-")
        text = re.sub(r"\x1b\[[\d;]*m", "", text)  # colours, if it is from a terminal
        return split_into_passages(self._blocks(text), text.split("\n"))

    def _blocks(self, text: str) -> list[Block]:
        suffix = self.path.suffix.lower()
        if suffix == ".feature":
            return read_gherkin(text)
        if suffix not in (".csv", ".tsv"):
            from todori_core.planning.spec.markdown import read_markdown

            return read_markdown(text)
        try:
            return read_spreadsheet(text)
        except csv.Error as error:
            raise TodoriError(f"{self.path} is not valid CSV: {error}.", "Save it as CSV again.") from None


def read_spec(path: Path) -> SpecFile:
    refuse_url(str(path))
    if path.suffix.lower() in _NOT_TEXT:
        raise TodoriError(
            f"{path} is not a text file.",
            "List its requirements in Markdown, or save it as .docx or .csv, and name that file.",
        )
    if path.suffix.lower() != ".docx":
        return SpecFile(path, read_text(path, MAX_BYTES))
    from todori_core.planning.spec.word import word_as_markdown

    text = word_as_markdown(path)
    if len(text.encode()) > MAX_BYTES:
        raise TodoriError(f"{path} has more than {MAX_BYTES:,} bytes of text.", "Split it.")
    return SpecFile(path, text)


def refuse_url(name: str) -> None:
    # A Path has made one slash of the two.
    if re.match(r"https?:/|www\.[^/]+/", name, re.I):
        url = re.sub(r":/+", "://", name, count=1)
        raise TodoriError(
            f"{one_line(url, 200)} is a URL, and Todori reads only files.",
            "Download or export the page as Markdown, text or .docx, and name that file; or paste its text "
            "after /todoist-ticket. For a GitHub issue: gh issue view URL > spec.md",
        )
