"""Reading a worker's last message.

Decoration that models add (Markdown, other dashes, absolute paths) makes no difference. Only the receipt's
own lines count. Code does not judge the prose around them: a reviewer's is kept for people to read.
"""

import re
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from todori_core.text import location, one_line

MAX_LINE = 600
_DASH = r"\s+(?:—|–|--?)\s+|—"
_LINES = r":L?(?P<line>\d{1,9})(?:[-–:]L?\d+)?"
_LOCATION = re.compile(rf"(?P<path>[^:]+?){_LINES}(?:(?:{_DASH}|:\s|\s)(?P<what>.*))?")
_CHANGE = re.compile(
    rf"(?P<path>\S+?|[^:]+?\.\w+)(?: \([^)]*\))?"
    rf"(?:(?::L?[\d,\s–-]*\d)?(?:{_DASH})|:[\d,\s–-]*\d:?\s|:\s)\s*(?P<what>.+)"
)
_EVIDENCE = re.compile(
    rf"ok:?\s+(?:criterion\s+)?#?(?P<number>\d{{1,9}})[.:]?(?:{_DASH}|\s+)(?P<path>.+?){_LINES}"
    r"(?P<remark>(?:[\s,;:—]|\.\s).*|\.?)",
    re.IGNORECASE,
)
_CONCERN = re.compile(
    r"ok:?\s+(?:concerns?\s+)?(?P<numbers>C\d{1,9}(?:,\s*C\d{1,9})*)\b[\s.:—–-]*(?P<reason>.*)", re.IGNORECASE
)
_NO_FINDINGS = "no issues"  # the line with which the prompt has a clean verdict end
_FINDING = re.compile(
    rf"(?:(?P<path>[^:]+?)(?:{_LINES})?:?(?:{_DASH}|\s+))??"
    r"(?:(?P<mark>🔴|🟡|❓)\ufe0f?\s*(?:(?:bug|risk|question)\s*:)?|(?P<word>bug|risk|question):)\s*(?P<text>.+)",
    re.IGNORECASE,
)

Severity = Literal["bug", "risk", "question"]
MARKS: dict[Severity, str] = {"bug": "🔴", "risk": "🟡", "question": "❓"}


class ReceiptError(Exception):
    """Why a receipt cannot be used, in words for the worker."""


@dataclass(frozen=True)
class Location:
    section: str  # Defs, Refs or Tests
    path: str
    line: int
    what: str


@dataclass(frozen=True)
class Work:
    """A builder's or an architect's receipt."""

    outcome: Literal["done", "mismatch", "too-big", "too-small", "blocked"]
    detail: str = ""
    changes: list[str] = field(default_factory=list)
    contracts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    summary: str = ""


@dataclass(frozen=True)
class Finding:
    severity: Severity
    path: str
    line: int | None
    text: str

    def __str__(self) -> str:
        return f"{location(self.path, self.line)}{MARKS[self.severity]} {self.severity}: {self.text}"


class Citation(NamedTuple):
    criterion: int
    path: str
    line: int
    remark: str = ""  # what follows the place, which may be a test's id


@dataclass(frozen=True)
class Verdict:
    citations: list[Citation] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    accepted: dict[int, str] = field(default_factory=dict)  # by a concern's number, the reason
    prose: list[str] = field(default_factory=list)

    @property
    def bugs(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "bug"]


def prose_lines(prose: list[str]) -> list[str]:
    """For the ticket: what a reviewer wrote around its receipt."""
    return [f"The reviewer also wrote: {one_line(' '.join(prose), 2000)}"] if prose else []


def parse_locations(message: str, root: str) -> list[Location]:
    lines = _lines(message, root)
    locations, section = [], ""
    for line in lines:
        if heading := re.match(r"(defs|refs|tests)(?::\s*|$)(.*)", line, re.IGNORECASE):
            section, line = heading[1].capitalize(), heading[2]
        if section and (found := _LOCATION.fullmatch(line)):
            locations.append(Location(section, found["path"], int(found["line"]), found["what"] or ""))
    if not locations and not _first(r"no match\b|0 defs?, 0 refs?", lines):
        raise ReceiptError(
            "it has neither `path:line — name` lines under Defs:, Refs: or Tests:, nor `No match.`"
        )
    return locations


def parse_builder(message: str, root: str) -> Work:
    lines = _lines(message, root)
    if blocked := _blocked(lines):
        return blocked
    if split := _first(r"too-big\b[.:]?\s*(.*)", lines):
        return Work("too-big", split[1])
    if mismatch := _first(r"verified:\s*mismatch\b\s*(.*)", lines):
        return replace(_described(lines), outcome="mismatch", detail=mismatch[1])
    if not _first(r"verified:\s*ok\b", lines):
        raise ReceiptError(
            "it has no `verified: ok`, `verified: mismatch @ path:line` or `too-big. split: …` line"
        )
    return _done(lines, "path:lines — change")


def parse_architect(message: str, root: str) -> Work:
    lines = _lines(message, root)
    if blocked := _blocked(lines):
        return blocked
    if _first(r"too-small\b", lines):
        return Work("too-small")
    if not _first(r"files:\s*\d+\s*[|,]\s*(new|edit|delete)\w*:\s*\d", lines):
        raise ReceiptError("it has no `files: N | new: N | edit: N | delete: N` line")
    if not _first(r"summary:\s*\S", lines):
        raise ReceiptError("it has no `summary:` line")
    return _done(lines, "path — change")


def parse_verdict(message: str, root: str, criteria: int, concerns: int = 0) -> Verdict:
    """Any 🔴 is a verdict. Without one, each criterion needs evidence, and each concern an answer."""
    verdict = Verdict()
    for line in _lines(message, root):
        if finding := _finding(line):
            verdict.findings.append(finding)
        elif found := _CONCERN.fullmatch(line):
            for number in re.findall(r"\d+", found["numbers"]):
                verdict.accepted[int(number)] = found["reason"]
        elif found := _EVIDENCE.fullmatch(line):
            remark = found["remark"].lstrip(" .,;:—–-")
            verdict.citations.append(
                Citation(int(found["number"]), found["path"], int(found["line"]), remark)
            )
        elif line.lower().rstrip(".!") != _NO_FINDINGS:
            verdict.prose.append(line)
    if verdict.bugs:
        return verdict
    if "🔴" in message:
        raise ReceiptError("a 🔴 stands outside a `path:line: 🔴 bug: …` finding")
    cited = {citation.criterion for citation in verdict.citations}
    _require_answers("criterion ", "`ok N path:line`", cited, criteria)
    _require_answers("concern C", "`ok CN REASON`", set(verdict.accepted), concerns)
    return verdict


def path_of(change: str) -> str:
    """The file of one of a receipt's `changes`."""
    return change.partition(" — ")[0]


def _require_answers(kind: str, form: str, answered: set[int], count: int) -> None:
    wanted = set(range(1, count + 1))
    if missing := sorted(wanted - answered):
        raise ReceiptError(f"{kind}{', '.join(map(str, missing))} has neither {form} nor a 🔴 finding")
    if answered - wanted:
        raise ReceiptError(f"there is no {kind}{min(answered - wanted)}")


def _finding(line: str) -> Finding | None:
    found = _FINDING.fullmatch(line)
    if found and found["path"] and not found["line"] and not re.search(r"[./]", found["path"]):
        return None  # prose before a mark, as in "No 🔴 findings"
    word = (found["word"] or "").lower() if found else ""
    for severity, mark in MARKS.items():
        if found and (found["mark"] == mark or word == severity) and (severity == "bug" or "🔴" not in line):
            return Finding(severity, found["path"] or "", int(found["line"] or 0) or None, found["text"])
    return None


def _blocked(lines: list[str]) -> Work | None:
    """A worker's question, with all that it wrote after that."""
    for index, line in enumerate(lines):
        if found := re.match(r"blocked:\s*(.*)", line, re.IGNORECASE):
            if _first(r"verified:\s*ok\b|summary:", lines):
                raise ReceiptError("it says both that you are blocked and that the work is done")
            question = one_line(" ".join([found[1], *lines[index + 1 :]]), MAX_LINE)
            if not question:
                raise ReceiptError("`blocked:` is not followed by your question or need")
            return Work("blocked", question, notes=_described(lines[:index]).notes)
    return None


def _done(lines: list[str], form: str) -> Work:
    work = _described(lines)
    if not work.changes:
        raise ReceiptError(f"it has no `{form}` line")
    return work


def _described(lines: list[str]) -> Work:
    labelled: dict[str, list[str]] = {"contract": [], "note": [], "summary": [], "files": [], "verified": []}
    changes = []
    for line in lines:
        label, _, text = line.partition(":")
        if label.lower() in labelled:
            labelled[label.lower()] += filter(None, [text.strip()])
        elif change := _CHANGE.fullmatch(line):
            changes.append(f"{change['path']} — {' '.join(change['what'].split()[:10])}")
    return Work("done", "", changes, labelled["contract"], labelled["note"], " ".join(labelled["summary"]))


def _first(pattern: str, lines: list[str]) -> re.Match[str] | None:
    return next(filter(None, (re.match(pattern, line, re.IGNORECASE) for line in lines)), None)


def _lines(message: str, root: str) -> list[str]:
    lines = []
    for raw in message.removeprefix("\ufeff").splitlines():
        if re.fullmatch(r"\s*(```\w*|---+)?\s*", raw):
            continue
        line = one_line(_without_backticks(raw), MAX_LINE)
        line = re.sub(r"(?<![\w\])])\[([^\[\]]+)\]\([^()\s]*\)", r"\1", line)  # a link
        line = re.sub(r"\*\*(\S.*?)\*\*", r"\1", line)
        line = re.sub(rf"(?<!\S)(?:{re.escape(one_line(root))}|\.)/", "", line)
        line = re.sub(r"^(?:(?:[-*+•>✅✓✔]|#+|\d+[.)])\ufe0f?\s+)+|\s+[✅✓✔]\ufe0f?$", "", line)
        line = re.sub(r"^([*_])(\S.*)\1$", r"\2", line)
        lines.append(re.sub(r"^(\*|_{1,2})([A-Za-z]+)(?::\1|\1:)", r"\2:", line))  # an emphasised label
    return lines


def _without_backticks(line: str) -> str:
    """Pairs in a finding or a question stay, since they mark the code that Todoist must not get."""
    start = mark.end() if (mark := re.search(r"(?i)🔴|🟡|❓|^\W*blocked\W*?:", line)) else len(line)
    text = line[start:]
    return line[:start].replace("`", "") + (text.replace("`", "") if text.count("`") % 2 else text)
