"""Asking a Python application's framework where its data lies and which pages it has."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from todori_core.languages.app import AppCopy
from todori_core.languages.databases import (
    Database,
    DatabaseFile,
    DatabaseServer,
    database_at,
    databases_in_variables,
)

_SCRIPTS = Path(__file__).with_name("app_scripts")
_MARK = "todori-app: "
# They put sitecustomize.py before each Python, and let an exception reach the log at once.
APP_VARIABLES = {"PYTHONPATH": str(_SCRIPTS), "PYTHONUNBUFFERED": "1"}


@dataclass(frozen=True)
class Framework:
    """One application's, as the project's Python can load it."""

    python: str
    name: str
    target: str = ""  # the application, as its server is told

    def find_databases(self, copy: AppCopy) -> list[Database]:
        # Only Django knows all of its databases. The others' code may read any variable, at any time.
        found = [] if self.name == "django" else databases_in_variables(copy.variables)
        for entry in self._ask(copy, "databases"):
            if "file" not in entry:
                variable = _variable_naming(copy, entry["name"])
                found.append(DatabaseServer(entry["kind"], entry["name"], entry["host"], variable))
            elif entry["file"].startswith("file:"):
                found += filter(None, [database_at(entry["file"], "DATABASE")])
            elif entry["file"] not in ("", ":memory:"):
                found.append(DatabaseFile(entry["file"]))
        return found

    def find_routes(self, copy: AppCopy) -> list[str]:
        return [str(route) for route in self._ask(copy, "routes")]

    def _ask(self, copy: AppCopy, question: str) -> list[Any]:
        words = [str(_SCRIPTS / "todori_describe_app.py"), self.name, question, self.target]
        output = copy.ask(f"{self.python} {shlex.join(filter(None, words))}")
        if _MARK not in output:  # a manage.py that goes its own way
            return []
        return list(json.loads(output.rpartition(_MARK)[2].partition("\n")[0]))


def _variable_naming(copy: AppCopy, name: str) -> str:
    for database in databases_in_variables(copy.variables):
        if isinstance(database, DatabaseServer) and database.name == name:
            return database.variable
    return ""
