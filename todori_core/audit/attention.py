"""What in a sprint needs a person. The report opens with it."""

from typing import NamedTuple

from todori_core.audit.state import Result
from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.memory import builds

FAILED, UNVERIFIED, BLOCKED = "Failed", "Not verified", "Blocked"
UNCHECKED, ACCEPTED = "Not checked", "Accepted concerns"
RISKS, ONLY_READ = "Risks and questions", "Criteria that were only read"
_ORDER = (FAILED, UNVERIFIED, BLOCKED, UNCHECKED, ACCEPTED, RISKS, ONLY_READ)


class Matter(NamedTuple):
    task: int
    text: str


def matters_by_heading(board: Board, results: list[Result]) -> dict[str, list[Matter]]:
    """The most pressing come first. A heading with nothing under it is left out."""
    matters: dict[str, list[Matter]] = {heading: [] for heading in _ORDER}
    for result in results:
        for heading, texts in _texts_by_heading(result, builds.load(board, result["task"])).items():
            matters[heading] += [Matter(result["task"], text) for text in dict.fromkeys(texts)]
    for task in queries.units_in(board, board.roles["sprint"]):
        if task.status == "blocked":
            build = builds.load(board, task.number)
            matters[BLOCKED].append(
                Matter(task.number, build.reason if build and build.reason else task.title)
            )
    return {heading: found for heading, found in matters.items() if found}


def _texts_by_heading(result: Result, build: builds.Build | None) -> dict[str, list[str]]:
    if result["outcome"] != "passed":
        return {FAILED if result["outcome"] == "failed" else UNVERIFIED: result["reasons"][:3]}
    texts: dict[str, list[str]] = {
        UNCHECKED: result["case"]["unchecked"],
        ACCEPTED: [],
        RISKS: [],
        ONLY_READ: [],
    }
    if build and build.outcome == "built":
        for concern, reason in build.accepted.items():
            texts[ACCEPTED].append(f"{concern} ({reason})" if reason else concern)
        texts[RISKS] += build.remarks
    if result["review"]:
        repeated = set(texts[RISKS])
        texts[RISKS] += [
            finding["line"] for finding in result["review"]["findings"] if finding["line"] not in repeated
        ]
    for entry in result.get("graded", []):
        if entry["grade"] == "read":
            texts[ONLY_READ].append(f"{entry['criterion']}. {result['criteria'][entry['criterion'] - 1]}")
    return texts
