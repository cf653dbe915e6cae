"""A unit's ticket as the workers see it."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, get_args

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.board.walks import Walk, read_walks, usable_walks
from todori_core.memory import builds
from todori_core.text import one_line

AUTHOR = "todori"  # of the comments that the pipeline and the audit leave
HINT = "Hint: "
GUESS = "assumed:"  # a plan's mark, in any letter case, on a decision that the user did not make
Kind = Literal["bug", "feature", "refactor", "chore"]
KINDS: tuple[Kind, ...] = get_args(Kind)


def kind_of(task: Task) -> Kind:
    """By its tag. A bug that is also tagged as something else must still be reproduced."""
    tags = {tag.lower() for tag in task.tags}
    return next((kind for kind in KINDS if kind in tags), "feature")


def _is_guess(decision: str) -> bool:
    return decision.replace("*", "").strip().lower().startswith(GUESS)


@dataclass(frozen=True)
class Ticket:
    task: Task
    subtasks: list[Task]
    built_criteria: list[str] = field(default_factory=list)  # those that its last commit was held to

    @classmethod
    def of(cls, board: Board, number: int) -> "Ticket":
        task = queries.get(board, number)
        subtasks = [child for child in queries.descendants(board, task) if child.status != "cancelled"]
        build = builds.load(board, number)
        return cls(task, subtasks, build.criteria if build else [])

    @property
    def criteria(self) -> list[str]:
        """A task with none is held to its title and to each open subtask."""
        texts = list(self.task.criteria or [self.task.title])
        for child in self.subtasks:
            texts += child.criteria
            if not (child.criteria or child.closed or self.task.criteria):
                texts.append(child.title)
        return [one_line(text) for text in texts]

    @property
    def revisions(self) -> list[str]:
        """The criteria that the user added after seeing it built, oldest first."""
        texts = [one_line(str(text)) for text in self.task.details.get("revisions", [])]
        return [text for text in texts if text in self.criteria]

    @property
    def new_revisions(self) -> list[str]:
        """The revisions that are still to be built."""
        return [text for text in self.revisions if text not in self.built_criteria]

    @property
    def kind(self) -> Kind:
        return kind_of(self.task)

    @property
    def kind_of_work(self) -> Kind:
        """What is left to build. A bug that is fixed cannot be reproduced again for a revision."""
        if self.kind == "bug" and self.new_revisions:
            return "feature"
        return self.kind

    @property
    def hints(self) -> list[dict[str, str]]:
        """The comments with which the user sent it round again. They are part of what it asks."""
        return [
            note for note in self.task.comments if note["text"].startswith(HINT) and note["author"] != AUTHOR
        ]

    @property
    def decisions(self) -> list[str]:
        """What the user settled while the story was planned."""
        return [text for text in self.task.details.get("decisions", []) if not _is_guess(text)]

    @property
    def guesses(self) -> list[str]:
        """What the planner settled without asking."""
        return [text for text in self.task.details.get("decisions", []) if _is_guess(text)]

    @property
    def wording(self) -> str:
        """All that the ticket asks for, a paragraph for each part."""
        parts = [text for task in (self.task, *self.subtasks) for text in (task.title, task.description)]
        parts += [note["text"].removeprefix(HINT) for note in self.hints]
        return "\n\n".join(filter(None, [*parts, *self.criteria, *self.task.details.get("decisions", [])]))

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.wording.encode()).hexdigest()

    @property
    def planned_files(self) -> list[str]:
        return list(self.task.details.get("files", []))

    @property
    def walks(self) -> list[Walk]:
        return [walk for walk in usable_walks(self.task.details) if walk["criterion"] <= len(self.criteria)]

    @property
    def unusable_walks(self) -> list[str]:
        """What is wrong with those that cannot be taken."""
        try:
            walks = read_walks(self.task.details.get("walks"))
        except ValueError as error:
            return [f"no walk is taken, since the ticket's `walks` {error}"]
        strays = sorted({walk["criterion"] for walk in walks if walk["criterion"] > len(self.criteria)})
        return [f"a walk is for criterion {number}, which the ticket does not have" for number in strays]
