"""Serving a Phoenix application, and asking it for its databases and pages."""

import re
import shlex
from pathlib import Path

from todori_core.languages.app import App, AppCopy
from todori_core.languages.databases import Database, DatabaseFile, DatabaseServer, databases_in_variables

_SCRIPT = f"mix run --no-start {shlex.quote(str(Path(__file__).with_name('phoenix.exs')))}"
_MARK = "todori-app: "


def phoenix_app(folder: str, mix_file: str, packages: list[str], missing: str) -> App:
    command = f"{_SCRIPT} serve"
    if '"assets.build":' in mix_file:  # a watcher would still be at work when the first page is asked for
        command = f"mix assets.build && {command} --no-watchers"
    has_migrations = not {"ecto_sql", "ecto_sqlite3"}.isdisjoint(packages)
    return App(
        folder,
        "phoenix",
        command,
        missing,
        migrate="mix ecto.create --quiet && mix ecto.migrate" if has_migrations else "",
        find_databases=_find_databases,
        variables={"MIX_ENV": "dev"},
        templates=(".heex", ".html.eex", ".leex"),
        find_routes=_find_routes,
    )


def _find_databases(copy: AppCopy) -> list[Database]:
    """Those of its Ecto repositories. An application with none may read any variable."""
    named = databases_in_variables(copy.variables)
    servers = {found.name: found.variable for found in named if isinstance(found, DatabaseServer)}
    repositories = _ask(copy, "databases")
    databases: list[Database] = []
    for adapter, host, name in repositories:
        if not adapter.startswith("SQLite"):
            databases.append(DatabaseServer(adapter.lower(), name, host, servers.get(name, "")))
        elif name not in ("memory", ":memory:"):
            databases.append(DatabaseFile(name))
    return databases if repositories else named


def _find_routes(copy: AppCopy) -> list[str]:
    return [re.sub(r"[:*]\w+", "*", path) for [path] in _ask(copy, "routes")]


def _ask(copy: AppCopy, question: str) -> list[list[str]]:
    lines = copy.ask(f"{_SCRIPT} {question}").splitlines()
    return [line.removeprefix(_MARK).split("\t") for line in lines if line.startswith(_MARK)]
