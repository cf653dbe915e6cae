"""When the plan's files spare the investigator."""

import pytest

from todori_core.board import changes


@pytest.mark.parametrize(
    ("files", "first"),
    [
        (["./calc.py", "tests/test_calc.py"], "ae-builder"),
        (["calc.py", "fresh.py"], "ae-architect"),
        (["fresh.py", "tests/test_calc.py"], "ae-investigator"),
        (["calc.py", "tests/"], "ae-investigator"),
        (["calc.py", "notes.txt"], "ae-investigator"),
    ],
    ids=["all exist", "one is new", "only a test exists", "a folder", "one was renamed"],
)
def test_who_starts(quick, files, first):
    with quick.repo.project.open_board() as board:
        changes.edit(board, 1, details={"files": files})
    quick.repo.git("mv", "notes.txt", "diary.txt")
    quick.repo.git("commit", "-qm", "Rename the notes")
    assert quick.execute(until="T1").rstrip().endswith(f"NEXT agent=todori:{first} prompt=T1")
