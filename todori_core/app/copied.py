"""An application in one of Todori's checkouts, with the environment that its commands get."""

import os
from collections.abc import Mapping
from pathlib import Path

from todori_core.app import env_files
from todori_core.app.trouble import MEND_START, failure_of
from todori_core.checks.variables import tool_variables
from todori_core.languages.app import App
from todori_core.languages.databases import databases_in_variables
from todori_core.languages.reports import tidy_text
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.processes import environment, run_process
from todori_core.workspace.redaction import HIDDEN, hide_secrets

_SHORTEST_SECRET = 12


class CopiedApp:
    """The `AppCopy` that a language is given."""

    def __init__(self, checkout: Checkout, app: App, python_environment: str, spare: Path) -> None:
        """`spare` is a folder that lasts while the application runs."""
        self.checkout, self.app, self.spare = checkout, app, spare
        self.folder = checkout.root / app.folder
        self.exported = tool_variables(checkout, app.folder, python_environment)
        self.env_files = env_files.env_files(checkout.root, app.folder)
        for path in self.env_files:
            env_files.rewrite(path, checkout.relocation.apply)
        self._settle_databases_named_twice()
        self._export(app.variables)
        self._export(checkout.project.settings.dev_variables)

    @property
    def variables(self) -> dict[str, str]:
        values: dict[str, str] = {}
        for path in self.env_files:
            values |= env_files.values_in(path)
        return values | environment() | self.exported

    def _export(self, variables: Mapping[str, str]) -> None:
        """Give these to all its commands. A path for Python goes before the checkout's own."""
        for name, value in variables.items():
            value = self.checkout.relocation.apply(value)
            if name == "PYTHONPATH":
                value = os.pathsep.join([value, self.exported[name]])
            self.exported[name] = value

    def replace_in_variables(self, old: str, new: str) -> None:
        for name, value in self.variables.items():
            if old in value:
                self.exported[name] = value.replace(old, new)
        for path in self.env_files:  # an application may let these win over its environment
            env_files.rewrite(path, lambda text: text.replace(old, new))

    def ask(self, command: str) -> str:
        return self.run(command, self.folder, self.exported, "the app's settings do not load", MEND_START)

    def run(self, command: str, folder: Path, variables: dict[str, str], what_failed: str, mend: str) -> str:
        """The command's output. Raises SetUpError if it fails."""
        timeout = self.checkout.project.settings.check_timeout
        finished = run_process(self.checkout.relocation.apply(command), folder, timeout, variables)
        if finished.timed_out:
            raise failure_of(f"{what_failed} in {timeout} s", self.safe_text(finished.output), mend)
        if finished.code:
            raise failure_of(what_failed, self.safe_text(finished.output), mend)
        return finished.output

    def safe_text(self, text: str) -> str:
        """Something that the application said, with the project's own paths and none of its secrets."""
        project = self.checkout.project
        for value in project.settings.dev_variables.values():
            if len(value) >= _SHORTEST_SECRET:
                text = text.replace(value, HIDDEN)
        return hide_secrets(tidy_text(text, self.checkout.root, "."), [project.root])

    def _settle_databases_named_twice(self) -> None:
        """Prisma reads only `.env`, and Next lets `.env.local` win. All must open the one that is checked."""
        winning = self.variables
        for path in self.env_files:
            for name, value in env_files.values_in(path).items():
                if value != winning[name] and databases_in_variables({name: value}):
                    self.exported[name] = winning[name]
