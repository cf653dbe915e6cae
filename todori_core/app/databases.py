"""Making sure that an application opens only databases of its own, and none of the user's."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from todori_core.app.copied import CopiedApp
from todori_core.app.trouble import SETTINGS_FILE, SetUpError
from todori_core.languages.databases import DatabaseFile, DatabaseServer, database_at, databases_in_variables
from todori_core.text import one_line
from todori_core.workspace.temporary import digest

_BESIDE_A_DATABASE = ("", "-wal", "-journal")


@contextmanager
def own_databases(copies: list[CopiedApp], given: Mapping[str, str]) -> Iterator[None]:
    """Copy what can be copied, and raise SetUpError for the rest. `given` is the setting `dev_variables`.

    A language may also stop a connection while the application runs. It then writes the driver's name
    to the file `refused` in $TODORI_APP_SPARE.
    """
    refusal = copies[0].spare / "refused"
    try:
        for copy in copies:
            copy.exported["TODORI_APP_SPARE"] = str(copy.spare.resolve())
            copy.exported["TODORI_APP_CHECKOUT"] = str(copy.checkout.top.resolve())
            copy.exported["TODORI_APP_DATABASES"] = "\n".join(_given_names(given))
            _isolate(copy, given)
        yield
    except SetUpError:
        if not refusal.exists():
            raise
    if refusal.exists():  # it is the cause of whatever else has failed
        named = [
            found
            for found in databases_in_variables(copies[0].variables)
            if isinstance(found, DatabaseServer)
        ]
        unknown = DatabaseServer(refusal.read_text(encoding="utf-8"), "")
        raise _server_trouble(next((found for found in named if not _is_given(found, given)), unknown))


def _isolate(copy: CopiedApp, given: Mapping[str, str]) -> None:
    databases = copy.app.find_databases(copy)
    outside = [found for found in databases if isinstance(found, DatabaseFile) and not _is_ours(copy, found)]
    if outside:
        for file in dict.fromkeys(outside):
            _point_to_a_copy(copy, file)
        databases = copy.app.find_databases(copy)
    for database in databases:
        if isinstance(database, DatabaseServer):
            if not _is_given(database, given):
                raise _server_trouble(database)
        elif _is_ours(copy, database):
            _fetch_if_absent(copy, database)
        else:
            raise _file_trouble(database)


def _given_names(given: Mapping[str, str]) -> list[str]:
    """The names of the databases on servers that the user has set aside for Todori."""
    names = []
    for variable, value in given.items():
        database = database_at(value, variable)
        if isinstance(database, DatabaseServer):
            names.append(database.name)
        elif variable.endswith(("DB", "DB_NAME", "DATABASE", "DATABASE_NAME")):
            names.append(value)
    return [name for name in names if name]


def _server_trouble(database: DatabaseServer) -> SetUpError:
    described = " ".join(filter(None, [database.kind, "database", database.name]))
    if database.host:
        described += f" on {database.host}"
    variable = database.variable or "DATABASE_URL"
    mend = f"Give it a spare database: set dev_variables.{variable} in {SETTINGS_FILE}"
    if not database.variable:
        mend += ", and let the app's settings read that variable"
    return SetUpError(
        f"the app's {one_line(described, 120)} cannot be copied, so it is not started.", f"{mend}."
    )


def _file_trouble(database: DatabaseFile) -> SetUpError:
    return SetUpError(
        f"the app's settings fix its database at {one_line(database.path, 200)}, so it is not started.",
        "Let them name it from the project's folder, or by a variable, "
        f"and set that as dev_variables.DATABASE_URL in {SETTINGS_FILE}.",
    )


def _is_given(database: DatabaseServer, given: Mapping[str, str]) -> bool:
    """The same name on another host is another database, as when the app does not read the variable."""
    for variable, value in given.items():
        spare = database_at(value, variable)
        if database.name not in _given_names({variable: value}):
            continue
        if not isinstance(spare, DatabaseServer) or _machine(spare.host) == _machine(database.host):
            return True
    return False


def _machine(host: str) -> str:
    name = host.partition(":")[0].lower()
    return "localhost" if name in ("", "127.0.0.1") else name


def _place(copy: CopiedApp, database: DatabaseFile) -> Path:
    return Path(os.path.realpath(copy.folder / os.path.expanduser(database.path)))


def _is_ours(copy: CopiedApp, database: DatabaseFile) -> bool:
    place = _place(copy, database)
    return any(place.is_relative_to(folder.resolve()) for folder in (copy.checkout.top, copy.spare))


def _point_to_a_copy(copy: CopiedApp, database: DatabaseFile) -> None:
    """This helps where a variable holds the path."""
    place = _place(copy, database)
    ours = copy.spare / f"database-{digest(place)[:8]}{place.suffix}"
    _copy_database(place, ours)
    copy.replace_in_variables(database.path, str(ours))


def _fetch_if_absent(copy: CopiedApp, database: DatabaseFile) -> None:
    """A checkout has no file that git neither tracks nor ignores."""
    ours, top = _place(copy, database), copy.checkout.top.resolve()
    if not ours.exists() and ours.is_relative_to(top):
        _copy_database(copy.checkout.project.top / ours.relative_to(top), ours)


def _copy_database(theirs: Path, ours: Path) -> None:
    """As files, since SQLite may write beside a database that it only reads."""
    ours.parent.mkdir(parents=True, exist_ok=True)
    for ending in _BESIDE_A_DATABASE:
        if os.path.isfile(f"{theirs}{ending}"):
            shutil.copyfile(f"{theirs}{ending}", f"{ours}{ending}")
