"""The report: one page that needs no other file."""

import base64
import re
from contextlib import suppress
from datetime import datetime
from functools import cache

from todori_core.audit import artifacts, attention, whole_sprint
from todori_core.audit.judging import method_text
from todori_core.audit.state import Evidence, Finding, Result, Review, Scope, Smoke
from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.memory.evidence import label
from todori_core.rendering import render
from todori_core.text import printable
from todori_core.workers.receipts import MARKS
from todori_core.workspace.checkouts.snapshots import snapshot
from todori_core.workspace.files import behind_symlink, write_atomically
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

KEPT_REPORTS = 10
_ORDER = ("failed", "unverified", "passed")


def write(project: Project, board: Board, results: list[Result], passes: list[Smoke]) -> str:
    """Returns a line for the user. The verdicts stand also where it cannot be written."""
    earlier_results = whole_sprint.earlier_results(project, board, results)
    page = _page(project, board, results, earlier_results, passes)
    try:
        path = artifacts.folder(project) / "report.html"
        if path.is_file() and not path.is_symlink():
            earlier = artifacts.folder(project, "earlier")
            path.replace(
                earlier / f"report-{datetime.fromtimestamp(path.stat().st_mtime):%Y%m%d-%H%M%S}.html"
            )
            for old in artifacts.oldest_first(list(earlier.glob("report-*.html")))[:-KEPT_REPORTS]:
                old.unlink()
        write_atomically(path, page)
    except (OSError, TodoriError) as error:
        return f"The report could not be written: {error}"
    return f"Report: {path.relative_to(project.root)}"


def _page(
    project: Project, board: Board, latest: list[Result], earlier: list[Result], passes: list[Smoke]
) -> str:
    results = sorted(
        [*latest, *earlier], key=lambda result: (_ORDER.index(result["outcome"]), result["task"])
    )
    git = Git(project.root)
    file_at = cache(git.file_at)
    if not all(result["case"]["scope"]["at_head"] for result in latest):
        snapshot(project)  # this makes the working tree that was judged readable, unless it has changed

    def excerpt(scope: Scope, evidence: Evidence) -> list[tuple[int, str]]:
        """The cited line and its neighbours, as they were judged."""
        text = file_at(scope["tree"], evidence["path"]) or b""
        lines = [] if b"\0" in text else [line.decode(errors="replace")[:200] for line in text.splitlines()]
        return list(enumerate(lines, 1))[max(0, evidence["line"] - 2) : evidence["line"] + 2]

    def embedded(image: str) -> str:
        with suppress(OSError):
            if not behind_symlink(project.root / image, project.root):
                return (
                    "data:image/png;base64," + base64.b64encode((project.root / image).read_bytes()).decode()
                )
        return ""

    return printable(
        render(
            "report.html.j2",
            project=project.repository.name,
            branch=git.branch(),
            time=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z"),
            results=results,
            earlier=[result["task"] for result in earlier],
            matters=attention.matters_by_heading(board, results),
            passes=passes,
            builds={result["task"]: builds.load(board, result["task"]) for result in results},
            label=label,
            method_text=method_text,
            excerpt=excerpt,
            embedded=embedded,
            unmet_in=_unmet_in,
            plain=_without_mark,
        )
    )


def _without_mark(line: str) -> str:
    """The word after it says the same, and not every system has a font for it."""
    return re.sub(f"[{''.join(MARKS.values())}] (?=(bug|risk|question):)", "", line, count=1)


def _unmet_in(review: Review, criterion: int) -> list[Finding]:
    named = re.compile(rf"\bcriterion #?{criterion}\b", re.IGNORECASE)
    return [item for item in review["findings"] if item["severity"] == "bug" and named.search(item["text"])]
