"""One start of a dev server, and a screenshot of each route at each width."""

import re
import shutil
from pathlib import Path

from todori_core.app.browser.driving import Browser
from todori_core.app.running import running_app
from todori_core.audit import artifacts
from todori_core.audit.state import Scope, Shot
from todori_core.audit.ui import routes
from todori_core.audit.ui.sights import shot_of
from todori_core.languages.app import App
from todori_core.text import one_line
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

KEPT_TREES = 5
_CAMERA = "todori_core.app.browser.camera"


def photograph(project: Project, scope: Scope, app: App, paths: list[str]) -> list[Shot]:
    """Raises TodoriError if there can be no screenshot."""
    browser, images = Browser(project), _images_folder(project, scope["tree"])
    plan = {
        "routes": {path: str(images / _file_name(app, path)) for path in paths},
        "patterns": {path: routes.pattern(path) for path in paths if "*" in path},
        "widths": ["desktop", "phone"],
    }
    for path in paths:
        for old in images.glob(f"{_file_name(app, path)}-*.png"):
            old.unlink()
    with running_app(project, scope["revision"], app) as running:
        sights = browser.run(_CAMERA, running, plan, 60 + len(paths) * (project.settings.dev_timeout + 30))
        return [
            shot_of(project, sight, lambda text: one_line(running.safe_text(text), 300)) for sight in sights
        ]


def _images_folder(project: Project, tree: str) -> Path:
    folder = artifacts.folder(project, "screenshots", tree[:12])
    others = [path for path in folder.parent.glob("[0-9a-f]" * 12) if path != folder]
    for old in artifacts.oldest_first(others)[:-KEPT_TREES]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


def _file_name(app: App, route: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", route.lower().partition("?")[0]))[:40]
    return f"{words or 'home'}-{digest(app.folder, route)[:6]}"
