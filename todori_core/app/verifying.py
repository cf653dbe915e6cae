"""Replaying the walks that a commit carries, for `todori verify`."""

import json
import tempfile
from pathlib import Path

from todori_core.app import walking
from todori_core.board.walks import Walk, read_walk
from todori_core.checks.verifying import Replay
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

_NAME = "its walk"


def replay_walks(project: Project, commit: str, carried: list[str]) -> list[Replay]:
    """`carried` has each walk as JSON. Anyone can write a commit, so each is checked like a plan's."""
    walks: list[Walk] = []
    replays = []
    for text in carried:
        try:
            walks.append(read_walk(json.loads(text)))
        except (ValueError, RecursionError) as error:
            replays.append(Replay(0, _NAME, holds=False, shown=f"cannot be read: {error}"))
    files = Git(project.root).fields(
        "diff-tree", "-z", "-r", "--relative", "--name-only", "--no-commit-id", commit
    )
    with tempfile.TemporaryDirectory(prefix="todori-") as images:
        results = walking.take_walks(project, commit, walking.choose_app(project, files), walks, Path(images))
    for result in results:
        replays.append(Replay(result.walk["criterion"], _NAME, result.status == "passed", result.outcome))
    return replays
