"""The review memo: verdicts and recurring findings. It and the cached checks are wiped together."""

import re
import time
from collections import defaultdict
from contextlib import suppress

from todori_core.audit.state import Audit, Finding, History
from todori_core.board.store import Board
from todori_core.memory import memos, review_memo
from todori_core.text import folded, one_line
from todori_core.workspace.project import Project

RECURRING = 6


def write(project: Project, history: History) -> None:
    newest_first = [*history.latest().values()][::-1]
    latest = sorted(newest_first, key=lambda verdict: verdict["outcome"] == "passed")
    lines = [review_memo.TITLE]
    if repeats := recurring(history):
        lines += ["", "## Recurring findings", *(f"- {line}" for line in repeats)]
    lines += ["", "## Verdicts"]
    for verdict in latest:
        reason = "".join(f" — {one_line(reason, 140)}" for reason in verdict["reasons"][:1])
        lines.append(f"- {verdict['task']} {verdict['outcome']}: {one_line(verdict['title'], 60)}{reason}")
    _replace_own_lines(project, lines)


def recurring(history: History) -> list[str]:
    """What reviewers have said more than once, and the files in which they keep finding bugs."""
    alike: dict[str, list[str]] = defaultdict(list)
    texts: dict[str, str] = {}
    for verdict in history.verdicts:
        keys = {_gist(finding): finding["text"] for finding in verdict["findings"]}
        buggy = (item["path"] for item in verdict["findings"] if item["severity"] == "bug" and item["path"])
        for key, text in (keys | {f"/{path}": f"Bugs in {path}" for path in buggy}).items():
            alike[key].append(verdict["task"])
            texts[key] = text
    repeated = sorted((key for key in alike if len(alike[key]) > 1), key=lambda key: -len(alike[key]))
    tasks = {key: one_line(", ".join(dict.fromkeys(alike[key])), 60) for key in repeated[:RECURRING]}
    return [f"{one_line(texts[key], 160)} ({len(alike[key])} times: {tasks[key]})" for key in tasks]


def expire(project: Project, board: Board) -> None:
    limit, history = time.time() - memos.REVIEW_LIFETIME_SECONDS, History.load(project, board)
    times = [history.since] if history else []
    with suppress(OSError):
        times.append(memos.memo_path(project, "review").lstat().st_mtime)
    if times and min(times) < limit:
        wipe(project, board)
    if (audit := Audit.load(project, board)) and audit.started < limit:
        Audit.remove(project, board)


def wipe(project: Project, board: Board) -> None:
    """The user's notes in the memo, the tickets' comments and the report stay."""
    from todori_core.checks.cache import forget_results

    if memos.memo_path(project, "review").exists():
        _replace_own_lines(project, [])
    forget_results(project)
    History.remove(project, board)


def _replace_own_lines(project: Project, lines: list[str]) -> None:
    memos.rewrite(project, "review", lambda path: review_memo.replace_own_lines(path, lines, memos.LIMIT))


def _gist(finding: Finding) -> str:
    """Its first sentence, without what differs from ticket to ticket."""
    text = re.sub(r"^criterion \d+ \w+\W*", "", folded(finding["text"]))
    return " ".join(re.findall(r"[^\W\d]+", text.partition(". ")[0]))
