"""One start of a dev server, and a screenshot of each route at each width."""

import json
import os
import re
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from todori_core.audit import artifacts
from todori_core.audit.state import Scope, Shot
from todori_core.audit.ui import browser, installing, routes
from todori_core.audit.ui.login import Login
from todori_core.audit.ui.sights import shot_of
from todori_core.checks.reading import shortened
from todori_core.checks.variables import check_variables
from todori_core.errors import TodoriError
from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.python.environment import find_environment
from todori_core.languages.reports import tidy_text
from todori_core.text import one_line
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.files import write_atomically
from todori_core.workspace.processes import run_process
from todori_core.workspace.processes.serving import ServerError, serving
from todori_core.workspace.project import Project
from todori_core.workspace.survey import ProjectSurvey
from todori_core.workspace.system import INSTALLED_IN
from todori_core.workspace.temporary import digest

if TYPE_CHECKING:
    from todori_core.audit.ui.camera import Plan, Sight

KEPT_TREES = 5
_CAMERA = f"import sys; sys.path[:0] = sys.argv[2:]; from {__package__}.camera import main; main(sys.argv[1])"


def photograph(project: Project, scope: Scope, app: App, paths: list[str]) -> list[Shot]:
    """Raises TodoriError if there can be no screenshot. The server runs on the gate's checkout."""
    settings = project.settings
    if not (program := browser.installed(settings.browser)):
        raise TodoriError("there is no browser.", "Install Chrome or Chromium, or set browser to its path.")
    if app.missing:
        raise TodoriError("the dev server cannot start.", app.missing)
    state = settings.browser_state
    login = Login.read(project.root / os.path.expanduser(state)) if state else Login([], [])
    python_path = [INSTALLED_IN, *installing.extra_path()]
    images = _images_folder(project, scope["tree"])
    environment = find_environment(ProjectSurvey(project), app.folder)
    described = Check("dev", "custom", app.command, "", folder=app.folder, environment=environment)
    with (
        tempfile.TemporaryDirectory(prefix="todori-") as spare,
        gate_checkout(project, scope["revision"], [environment]) as place,
    ):
        variables = check_variables(place, described, Path(spare))
        command, tidy = place.relocation.apply(app.command), partial(tidy_text, root=place.root, folder=".")
        try:
            with serving(command, place.root / app.folder, variables, settings.dev_timeout) as (port, server):
                plan: Plan = {
                    "browser": program,
                    "origin": f"http://localhost:{port}",
                    "base": "",
                    "routes": {path: str(images / _file_name(app, path)) for path in paths},
                    "patterns": {path: routes.pattern(path) for path in paths if "*" in path},
                    "state": login.on(f"http://localhost:{port}"),
                    "timeout": settings.dev_timeout,
                    "results": os.path.join(spare, "sights"),
                }
                server.wait(0.2)  # Vite says where the application lies just after it starts to listen
                plan["base"] = "".join(
                    re.findall(rf"Local: +http://\S+:{port}(/\S*)/", tidy(server.output))[:1]
                )
                sights = _run_camera(plan, Path(spare), python_path)
        except ServerError as error:
            raise _explained(project, error, login.hidden_in(tidy(error.output))) from None
    return [
        shot_of(project, sight, lambda text: one_line(login.hidden_in(tidy(text)), 300)) for sight in sights
    ]


def _explained(project: Project, error: ServerError, output: str) -> TodoriError:
    log = artifacts.folder(project) / "screenshots.log"
    write_atomically(log, shortened(output, 50_000) + "\n")
    advice = f"See {log.relative_to(project.root)}."
    if os.environ.get("SANDBOX_RUNTIME"):
        advice += (
            " If the sandbox is why, run `todori review` in your own terminal, then /todoist-review again."
        )
    return TodoriError(f"{error}.", advice)


def _images_folder(project: Project, tree: str) -> Path:
    folder = artifacts.folder(project, "screenshots", tree[:12])
    others = [path for path in folder.parent.glob("[0-9a-f]" * 12) if path != folder]
    for old in artifacts.oldest_first(others)[:-KEPT_TREES]:
        shutil.rmtree(old, ignore_errors=True)
    return folder


def _file_name(app: App, route: str) -> str:
    words = "-".join(re.findall(r"[a-z0-9]+", route.lower().partition("?")[0]))[:40]
    return f"{words or 'home'}-{digest(app.folder, route)[:6]}"


def _run_camera(plan: "Plan", spare: Path, python_path: list[str]) -> list["Sight"]:
    for start in plan["routes"].values():
        for old in Path(start).parent.glob(f"{Path(start).name}-*.png"):
            old.unlink()
    write_atomically(spare / "plan", json.dumps(plan), 0o600)
    command = [sys.executable, "-I", "-c", _CAMERA, str(spare / "plan"), *python_path]
    finished = run_process(command, spare, 60 + len(plan["routes"]) * (plan["timeout"] + 30))
    if finished.code:
        raise ServerError("the browser " + ("hung" if finished.timed_out else "failed"), finished.output)
    return [json.loads(line) for line in Path(plan["results"]).read_bytes().splitlines()]
