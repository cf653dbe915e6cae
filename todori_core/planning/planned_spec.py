"""A spec as it is now, beside what it was when its plan was stored."""

from collections.abc import Iterable
from pathlib import Path

from todori_core.board.task import Task
from todori_core.planning.spec import first_format
from todori_core.planning.spec.changes import Change, compare
from todori_core.planning.spec.files import SpecFile, read_spec
from todori_core.planning.spec.names import Names
from todori_core.planning.spec.passage import Outline, Passage
from todori_core.planning.stored_plans import StoredPlan
from todori_core.planning.stories import texts
from todori_core.text import folded


def spec_of(root: Path, stored: StoredPlan) -> SpecFile | None:
    """None if the plan has no spec, or the file is no longer there."""
    if stored.spec and (root / stored.spec).is_file():
        return read_spec(root / stored.spec)
    return None


class PlannedSpec:
    """Without its file, the spec is taken to be as it was. `names` are those that a new plan file uses."""

    def __init__(self, stored: StoredPlan, file: SpecFile | None, names: Iterable[str] = ()) -> None:
        self.stored = stored
        self.kept = first_format.KeptIds(*stored.kept)
        listed = [first_format.Listed(*row) for row in stored.listed]
        before = [Passage(*row) for row in stored.passages]
        if file is None:
            now = before = before or [
                Passage(entry.id, entry.text, entry.line, entry.line) for entry in listed
            ]
        else:
            passages = file.passages()
            if listed:
                before, self.kept = first_format.upgrade(listed, passages)
            elif not before:
                self.kept = first_format.ids_to_keep(names, passages)
            now = first_format.with_kept_ids(passages, self.kept)
        self.before, self.now = Outline(before), Outline(now)
        self.changes = compare(self.before, self.now) if before else [Change(passage) for passage in now]
        self.names = Names(now)
        self._names_before = Names(before)
        self._by_old_id = {change.before.id: change for change in self.changes if change.before}
        self._by_words = {passage.text: passage for passage in now if passage.kind != "struck"}
        self.excuses = self._excuses_now()
        excused_then = map(self._names_before.id_of, stored.out_of_scope)
        self._was_excused = _within_excuses(self.before, set(filter(None, excused_then)))
        self._is_excused = _within_excuses(self.now, set(self.excuses))

    def change_of(self, name: str) -> Change | None:
        """What became of the passage that a name meant when the plan was stored."""
        return self._by_old_id.get(self._names_before.id_of(name) or "")

    def covered_by(self, task: Task) -> dict[str, Passage]:
        """The passage for each name in the story's `covers`. One that has left the spec has no line."""
        gone = self.stored.gone.get(folded(task.details["key"]), {})
        found = {}
        for name in texts(task.details.get("covers")):
            passage = self._returned(name, gone[name]) if name in gone else self._meant(name)
            if passage:
                found[name] = passage
        return found

    def _returned(self, name: str, words: str) -> Passage:
        passage = self._by_words.get(words)
        return passage if passage and passage.id not in self._is_excused else Passage(name, words)

    def _meant(self, name: str) -> Passage | None:
        change = self.change_of(name)
        if change is None or change.before is None:
            return self.now.by_id.get(self.names.id_of(name) or "")
        if change.passage.id in self._is_excused and change.before.id not in self._was_excused:
            return change.before._replace(line=0, end_line=0)  # moved to a section such as "Later"
        return change.passage

    def _excuses_now(self) -> dict[str, str]:
        """The reason for each passage that the plan excuses by name."""
        reasons = {}
        for name, reason in self.stored.out_of_scope.items():
            change = self.change_of(name)
            if change is None or change.before is None:
                reasons[self.names.id_of(name) or ""] = reason
            elif change.kind != "gone" and (not change.was or change.before.text == change.passage.text):
                reasons[change.passage.id] = reason  # but "Later" may have become "Now"
        return reasons


def _within_excuses(outline: Outline, excused: set[str]) -> set[str]:
    """The ids of the excused passages and of all in their sections."""
    ids = set()
    for passage in outline.passages:
        parent = outline.parent.get(passage.id)
        if passage.id in excused or (parent and parent.id in ids and not outline.is_chapter(passage)):
            ids.add(passage.id)
    return ids
