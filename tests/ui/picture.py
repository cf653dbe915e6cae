"""Draws docs/board.svg from a sample project: python -m tests.ui.picture"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tests.support.repository import PLUGIN_ROOT
from tests.ui.units import unit
from todori_core.board import changes, moves
from todori_core.memory import builds
from todori_core.memory.working_list.actions import Actions
from todori_core.ui.board.app import BoardApp
from todori_core.ui.board.watching import Watcher
from todori_core.workspace.project import Project

STEPS = [
    "Read the cart's tests",
    "Add the wishlist store",
    "Wire up the command",
    "Cover saving twice",
    "Update the docs",
]


def fill(project):
    with project.open_board() as board:

        def add(title, column, proof="", **fields):
            number = changes.add(board, title=title, **fields)
            moves.move(board, number, column, proof=proof)
            return number

        add("Browse the catalogue", "Done", "audited")
        add("Add to the cart", "Done", "audited")
        criteria = ["Saving the same item twice keeps one entry", "An unknown item is refused"]
        save = add("Save an item for later", "QA", "built", criteria=criteria, status="in-progress")
        listing = add("See my wishlist", "Sprint", depends_on=[save], priority=70)
        add("Remove a saved item", "Sprint", depends_on=[listing], priority=60)
        add("Move an item to the cart", "Sprint", priority=55)
        for title, priority in (
            ("Share a wishlist", 50),
            ("Tell me of a price drop", 40),
            ("Sort by date saved", 30),
        ):
            add(title, "Backlog", priority=priority)
        changes.comment(
            board, save, "risk: the list has no size limit", author="todori", created="2026-01-05"
        )
        runs = [
            ("ae-investigator", "haiku", 6_100),
            ("ae-builder", "sonnet", 14_800),
            ("ae-reviewer", "sonnet", 9_300),
        ]
        workers = [builds.WorkerRun(agent=a, model=m, tokens=t, overhead=0) for a, m, t in runs]
        builds.save(board, builds.Build(save, "built", workers=workers))
        unit(listing, "See my wishlist", stage="review").save(project, board)
    actions = Actions(project, "sample")
    actions.init([(title, "") for title in STEPS])
    actions.complete()
    actions.complete()
    actions.update(None, label="writing tests")


async def draw(project):
    async with BoardApp(Watcher(project, "sample")).run_test(size=(110, 32)) as pilot:
        await pilot.press("right", "right")
        await pilot.pause()
        return pilot.app.export_screenshot(title="todori board")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            CLAUDE_CONFIG_DIR=folder, XDG_CONFIG_HOME=folder, XDG_DATA_HOME=folder, TMPDIR=folder
        )
        fill(project := Project(Path(folder, "shop")))
        picture = asyncio.run(draw(project))
    # With no web font, the picture fetches nothing.
    (PLUGIN_ROOT / "docs" / "board.svg").write_text(re.sub(r"@font-face \{.*?\}", "", picture, flags=re.S))
