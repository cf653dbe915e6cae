"""Running a module that uses Playwright. It gets a process of its own, so that no page can hang Todori."""

import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from todori_core.app.browser import installing, program
from todori_core.app.running import RunningApp
from todori_core.app.trouble import SetUpError, failure_of, with_sandbox_advice
from todori_core.errors import TodoriError
from todori_core.workspace.files import write_atomically
from todori_core.workspace.processes import run_process
from todori_core.workspace.project import Project
from todori_core.workspace.system import INSTALLED_IN

_START = (
    "import importlib, sys; sys.path[:0] = sys.argv[3:]; "
    "importlib.import_module(sys.argv[1]).main(sys.argv[2])"
)


class Browser:
    """Make it before an application is started, since it raises SetUpError if there can be none."""

    def __init__(self, project: Project) -> None:
        self.program = program.require(project.settings.browser)
        try:
            self._python_path = [INSTALLED_IN, *installing.extra_path()]
        except TodoriError as error:
            raise SetUpError(error.cause, error.next_step) from None

    def run(self, module: str, app: RunningApp, plan: Mapping[str, Any], seconds: float) -> list[Any]:
        """Call the module's `main` with the plan's file. Returns its results, read as JSON lines.

        The plan gains `browser`, `origin`, `base`, `state`, `timeout`, `log`, and the file for `results`.
        """
        folder = Path(tempfile.mkdtemp(dir=app.spare))
        whole_plan = {
            **plan,
            "browser": self.program,
            "origin": app.origin,
            "base": app.base,
            "state": app.login.on(app.origin),
            "timeout": app.project.settings.dev_timeout,
            "log": str(app.log),
            "results": str(folder / "results"),
        }
        write_atomically(folder / "plan", json.dumps(whole_plan), 0o600)
        command = [sys.executable, "-I", "-c", _START, module, str(folder / "plan"), *self._python_path]
        finished = run_process(command, folder, seconds)
        if finished.code:
            what_happened = "the browser hung" if finished.timed_out else "the browser failed"
            mend = with_sandbox_advice("Try again, or set browser to the path of another.")
            raise failure_of(what_happened, app.safe_text(finished.output), mend)
        return [json.loads(line) for line in (folder / "results").read_bytes().splitlines()]
