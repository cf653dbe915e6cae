"""Warnings about stories that can be stored, but will build badly."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.planning.plan import Plan, Story
from todori_core.planning.sentence import sentence
from todori_core.planning.sizing import BUDGETS, Sizer, thousands
from todori_core.text import folded, one_line

_FEWEST_SHARED = 0.8  # of all the words in two titles that are alike


def warnings(board: Board, plan: Plan, sizer: Sizer, new_keys: set[str]) -> Iterator[tuple[str, str]]:
    """Each is a story's key and what to do about it. Only new stories are compared with the board."""
    others = _Titles(board, plan) if new_keys else None
    for story in plan.stories:
        layers = {subtask.layer for subtask in story.subtasks}
        if story.kind == "feature" and layers in ({"db"}, {"tests"}):
            advice = "Fold it into a story that a user can see working"
            yield story.key, f"a horizontal slice, with only {layers.pop()} subtasks. {advice}"
        size, smallest = sizer.size(story.files, len(story.subtasks), len(story.criteria)), BUDGETS["low"]
        if size > smallest.tokens:
            yield story.key, f"too large for the smallest sprint ({thousands(size)} of 60k tokens). Split it"
        if others and story.key in new_keys and (twin := others.twin(story)):
            yield (
                story.key,
                f'a near duplicate of {twin.id} "{one_line(twin.title, 50)}". {_advice(twin, plan, story)}',
            )


def _advice(twin: Task, plan: Plan, story: Story) -> str:
    if folded(str(twin.details.get("plan"))) == folded(plan.title):
        return f"If it is the same, keep the key {twin.details.get('key')}"
    if twin.details.get("key") == story.key:
        return f"If it is the same, keep the plan's title: {one_line(str(twin.details.get('plan')), 60)}"
    return "Drop it, or say how it differs"


def _words(title: str) -> set[str]:
    return set(re.findall(r"\w+", folded(title)))


class _Titles:
    """The board's units outside the plan that could be a twin, indexed by the words of their titles."""

    def __init__(self, board: Board, plan: Plan) -> None:
        own = {(folded(plan.title), folded(story.key)) for story in plan.stories}
        self._board = board
        self._tasks: list[tuple[int, set[str]]] = []  # each one's number and words
        self._by_word: dict[str, list[int]] = {}
        self._by_sentence: dict[str, int] = {}
        sentences = set(map(sentence, plan.stories))
        wanted = {word for story in plan.stories for word in _words(story.title)}
        for task in queries.select(board, "parent IS NULL AND status <> 'cancelled'"):
            if (folded(str(task.details.get("plan"))), folded(str(task.details.get("key")))) not in own:
                words = _words(task.title)
                if len(shared := wanted.intersection(words)) >= _FEWEST_SHARED * len(words):
                    for word in shared:
                        self._by_word.setdefault(word, []).append(len(self._tasks))
                    self._tasks.append((task.number, words))
                if task.description in sentences:
                    self._by_sentence.setdefault(task.description, task.number)

    def twin(self, story: Story) -> Task | None:
        words = _words(story.title)
        shared = Counter(chain.from_iterable(self._by_word.get(word, ()) for word in words))
        for index, count in shared.most_common(20):
            other, other_words = self._tasks[index]
            if count >= _FEWEST_SHARED * len(words | other_words):
                return queries.get(self._board, other)
        number = self._by_sentence.get(sentence(story))
        return queries.get(self._board, number) if number else None
