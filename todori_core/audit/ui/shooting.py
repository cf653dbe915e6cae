"""A started application with a browser before it, and the screenshots that it gives."""

import re
import shutil
from contextlib import ExitStack
from pathlib import Path

from todori_core.app.browser.driving import Browser
from todori_core.app.running import RunningApp, running_app
from todori_core.audit import artifacts
from todori_core.audit.state import Scope, Shot
from todori_core.audit.ui import routes
from todori_core.audit.ui.sights import shot_of
from todori_core.audit.ui.site import Site
from todori_core.languages.app import App
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

KEPT_TREES = 5
_CAMERA = "todori_core.app.browser.camera"


class Photographer(ExitStack):
    """The application stops when its block ends. All that it does may raise SetUpError."""

    def __init__(self, project: Project, scope: Scope, app: App) -> None:
        super().__init__()
        self.project, self.scope, self.app = project, scope, app
        self._browser = Browser(project)
        self._commit = ""
        self._site: Site | None = None

    def site(self, commit: str = "") -> Site:
        """The application at the audited commit, or at another. It is started unless it runs there."""
        commit = commit or self.scope["revision"]
        if self._site is None or commit != self._commit:
            self.stop()
            self._site = Site(self.enter_context(running_app(self.project, commit, self.app)))
            self._commit = commit
        return self._site

    def stop(self) -> None:
        self._site = None
        self.close()

    def photograph(self, paths: list[str]) -> list[Shot]:
        """Each route at each width."""
        folder = images_folder(self.project, self.scope["tree"])
        for path in paths:
            for old in folder.glob(f"{_file_name(self.app, path)}-*.png"):
                old.unlink()
        images = {path: str(folder / _file_name(self.app, path)) for path in paths}
        return self._take("", images, ["desktop", "phone"])

    def look_at(self, paths: list[str], commit: str = "") -> list[Shot]:
        """Each route once, with no image."""
        return self._take(commit, dict.fromkeys(paths, ""), ["desktop"])

    def _take(self, commit: str, images: dict[str, str], widths: list[str]) -> list[Shot]:
        """Once a page has not compiled, Next gives its error for every other. Those get a new server."""
        paths = list(images)
        shots = self._run_camera(self.site(commit).app, images, widths) if paths else []
        statuses = {shot["route"]: shot["status"] for shot in shots}
        if self.app.framework != "next" or 500 not in statuses.values():
            return shots
        self.stop()
        first = [statuses.get(path) for path in paths].index(500)
        again = {path: images[path] for path in paths[first + 1 :] if statuses.get(path, 500) == 500}
        return [shot for shot in shots if shot["route"] not in again] + self._take(commit, again, widths)

    def _run_camera(self, running: RunningApp, images: dict[str, str], widths: list[str]) -> list[Shot]:
        patterns = {path: routes.pattern(path) for path in images if "*" in path}
        plan = {"routes": images, "patterns": patterns, "widths": widths}
        seconds = 60 + len(images) * (self.project.settings.dev_timeout + 30)
        return [shot_of(running, sight) for sight in self._browser.run(_CAMERA, running, plan, seconds)]


def images_folder(project: Project, tree: str) -> Path:
    folder = artifacts.folder(project, "screenshots", tree[:12])
    others = [path for path in folder.parent.glob("[0-9a-f]" * 12) if path != folder]
    for old in artifacts.oldest_first(others)[:-KEPT_TREES]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


def _file_name(app: App, route: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", route.lower().partition("?")[0]))[:40]
    return f"{words or 'home'}-{digest(app.folder, route)[:6]}"
