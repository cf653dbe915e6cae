"""Where Todori's checkouts lie.

Under `.git`, Jest and Vite would skip their files. Anywhere in the project, tools that look at parent folders
would find the user's uncommitted configuration. So they lie in the temporary folder, which a command may
write in Claude Code's sandbox too.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from todori_core.workspace.project import WORKBENCH_NOTE, Project
from todori_core.workspace.temporary import digest, private_folder

Purpose = Literal["bench", "gate"]
# The system removes temporary files that nobody has used for three days or more, one by one. A snapshot
# would take those for deletions.
TRUSTED_SECONDS = 2 * 24 * 3600


def checkouts_folder(project: Project) -> Path:
    """The folder for all checkouts of this project. Those of projects that are gone are cleared away."""
    import shutil

    if project.workbench:  # a worker's sandbox may have another temporary folder than the run
        return project.top_of(project.workbench).parent.parent
    folder = private_folder("checkouts", digest(project.root)[:10])  # short, since workers type it often
    if not (folder / "origin").exists():
        (folder / "origin").write_bytes(os.fsencode(project.root))
        for other in folder.parent.iterdir():
            with suppress(OSError):
                if not os.path.exists((other / "origin").read_bytes() or "."):
                    shutil.rmtree(other)
    return folder


def root_for(project: Project, purpose: Purpose) -> Path:
    """The project's folder in that checkout.

    Each checkout has a parent folder to itself, for links to its neighbours and for its tools' caches.
    """
    parent = checkouts_folder(project) / f"{purpose}{project.lane or ''}"
    return parent / (project.top.name or "project") / project.prefix


def is_in_use(project: Project, root: Path, task: int) -> bool:
    """Whether the workbench at this root still holds the task's work, and the project has not moved."""
    if not root.is_absolute():
        return False
    note = project.top_of(root) / WORKBENCH_NOTE
    with suppress(OSError, ValueError):
        fresh = time.time() - note.stat().st_mtime < TRUSTED_SECONDS
        held = json.loads(note.read_bytes())
        return fresh and (held["checkout"], held["task"]) == (str(project.root), task)
    return False


def remove_lane(project: Project) -> None:
    import shutil

    for root in (root_for(project, "bench"), root_for(project, "gate")):
        shutil.rmtree(project.top_of(root).parent, ignore_errors=True)
