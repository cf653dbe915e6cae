"""The terms in which a case is written."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Wish(NamedTuple):
    kind: str
    titles: tuple[str, ...]  # in several languages; the cases take them in turn


DOUBLE = Wish("feature", ("Double a number", "Eine Zahl verdoppeln", "数を2倍にする", "Удвоить число"))
REMOVE = Wish(
    "feature", ("Remove the CSV export", "Supprimer l'export CSV", "删除 CSV 导出", "Quitar el CSV")
)
CHANGE = Wish("feature", ("Separate with semicolons", "Separar com ponto e vírgula", "세미콜론으로 구분하기"))
FIX = Wish("bug", ("half(3) is 1", "half(3) يعطي 1", "half(3) ergibt 1", "half(3) का परिणाम 1 है"))
TIDY = Wish("refactor", ("Tidy up", "Posprzątaj kod", "Riordinare il codice", "整理代码"))
CHORE = Wish("chore", ("Delete no test and skip none", "Mettre à jour la version", "Sürümü güncelle"))


@dataclass(frozen=True)
class Project:
    name: str
    files: dict = field(hash=False)
    needs: str = ""  # "node" or "django"


class Case:
    """`edits` gives each path its content, None to delete it, or a function of its old text.

    `said` is all that the gate says, in order: why it sent the work back or parked it, then its concerns.
    `grade` is the criterion's, when the reviewer cites the best test. None if the change does not land.
    """

    def __init__(self, name, wish, edits, *said, grade="proved", planned=(), always=False):
        self.name, self.wish, self.edits, self.said, self.grade = name, wish, edits, list(said), grade
        self.planned, self.always = list(planned), always  # `always`: also without --thorough


def add(text):
    return lambda old: old + text


def swap(*texts):
    """Replace the first text by the second, the third by the fourth, and so on."""

    def edit(content):
        for old, new in zip(texts[::2], texts[1::2], strict=True):
            assert old in content, old
            content = content.replace(old, new)
        return content

    return edit


def back(reason):
    return f"sent back: {reason}"


def insisting(reason):
    """The work goes back once. The builder changes nothing, so it becomes a concern."""
    return back(reason), reason


def weak(test):
    return insisting(f"its tests also pass without the change: {test}")


def never_run(test):
    return back(f"its new test {test} is never run"), f"{test} is new, and no check runs it"


def failing(check):
    return back(f"the check {check} failed"), f"parked: after 2 fix rounds, the check {check} failed"


def gone(test):
    return f"{test} is gone"


def skipped(test):
    return f"{test} is newly skipped"


def outdated(test):
    return f"{test} was changed, and its old version fails on this code"


def set_up(path):
    return f"{path}, which sets up a check or its tests, has changed"


NO_TEST = insisting("no test was added for this feature")
UNREPRODUCED = (back("the bug could not be reproduced"), "parked: the bug could not be reproduced")
