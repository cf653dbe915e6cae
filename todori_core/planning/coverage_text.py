"""Coverage as lines of text, and as JSON."""

from collections import Counter
from typing import Any

from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.memory import builds
from todori_core.memory.labels import established
from todori_core.planning.coverage import STATES, Trace
from todori_core.planning.spec.passage import Outline, Passage
from todori_core.text import counted, one_line

Commits = dict[int, list[str]]  # by a story's number


def commits_of(board: Board, traces: list[Trace]) -> Commits:
    commits = {}
    for number in {task.number for trace in traces for task in trace.stories}:
        build = builds.load(board, number)
        commits[number] = build.commits if build else []
    return commits


def as_json(trace: Trace, commits: Commits) -> dict[str, Any]:
    return {
        "id": trace.passage.id,
        "text": trace.passage.shown,
        "line": trace.passage.line or None,
        "state": trace.state,
        "reason": trace.reason or None,
        "through": trace.through or None,
        "stories": [
            {
                "id": task.id,
                "title": task.title,
                "column": task.column,
                "commits": commits[task.number],
                "proof": task.valid_proof,
            }
            for task in trace.stories
        ],
    }


def lines(title: str, outline: Outline, traces: list[Trace], commits: Commits) -> list[str]:
    """A section that the plan names, or that is wholly uncovered, takes one line."""
    if not traces:
        return [f"{title}: no requirements are known. Name its spec with --spec."]
    counts = Counter(trace.state for trace in traces)
    text = [f"{title}: " + ", ".join(f"{counts[state]} {state}" for state in STATES if counts[state])]
    shown = _folded_into_sections(outline, traces)
    width = min(max(len(trace.passage.id) for trace, _ in shown), 20)
    for trace, inside in shown:
        text.append(
            f"  {trace.passage.id:<{width}}  {trace.state:<14}  {_words(trace.passage, inside)}".rstrip()
        )
        notes = [_story(task, commits[task.number]) for task in trace.stories] or [trace.reason]
        if trace.status_before:
            notes.append(f"its status in the spec went from {trace.status_before} to {trace.passage.status}")
        text += [f"  {'':<{width}}  → {note}" for note in notes if note]
    if counts["gone"]:
        text.append("What is gone has left the spec. To drop a story: todori edit ID --status cancelled")
    return text


def gap_lines(outline: Outline, traces: list[Trace]) -> list[str]:
    gaps = []
    for trace, inside in _folded_into_sections(outline, traces):
        if trace.state == "uncovered" and (inside or not outline.only_heads(trace.passage)):
            gaps.append(f"{trace.passage.id} {_words(trace.passage, inside)}")
    return gaps


def _folded_into_sections(outline: Outline, traces: list[Trace]) -> list[tuple[Trace, int]]:
    """The traces to show, each with the number of those that it stands for besides."""
    by_id = {trace.passage.id: trace for trace in traces if trace.passage.line}
    sections = _uncovered_sections(outline, by_id)
    shown: dict[str, Trace] = {}
    inside: Counter[str] = Counter()
    for name, trace in by_id.items():
        section = sections.get(name)
        if section and section.id != name:
            shown.setdefault(section.id, Trace(section, "uncovered", []))
            inside[section.id] += 1
        elif trace.through and trace.state != "changed" and not trace.status_before:
            inside[trace.through] += 1
        else:
            shown[name] = trace
    rest = [(trace, 0) for trace in traces if not trace.passage.line]
    return [(trace, inside[name]) for name, trace in shown.items()] + rest


def _uncovered_sections(outline: Outline, traces: dict[str, Trace]) -> dict[str, Passage]:
    """For each passage, the largest section around it that is wholly uncovered and one name could cover."""
    mixed: set[str] = set()
    for passage in outline.passages:
        if passage.is_separate or (passage.id in traces and traces[passage.id].state != "uncovered"):
            mixed.update(above.id for above in outline.above(passage))
        elif outline.is_chapter(passage):
            mixed.add(outline.parent[passage.id].id)
        if passage.id in traces and traces[passage.id].state != "uncovered":
            mixed.add(passage.id)
    sections: dict[str, Passage] = {}
    for passage in outline.passages:
        parent = outline.parent.get(passage.id)
        if parent and parent.id in sections:
            sections[passage.id] = sections[parent.id]
        elif passage.id not in mixed:
            sections[passage.id] = passage
    return sections


def _words(passage: Passage, inside: int) -> str:
    words = one_line(passage.text, 70)
    return f"{words} (with {counted(inside, 'passage')})".strip() if inside else words


def _story(task: Task, commits: list[str]) -> str:
    steps = [
        f"{task.id} {one_line(task.title, 40)} ({task.column})",
        " ".join(commit[:7] for commit in commits),
    ]
    return " → ".join(filter(None, [*steps, established(task)]))
