"""Where an application's data lies: in a file, which can be copied, or on a server, which cannot."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

_SERVER_SCHEMES = {
    *("postgres", "postgresql", "postgis", "pgsql", "psql", "cockroachdb", "prisma", "ecto"),
    *("mysql", "mysql2", "mariadb", "trilogy", "mssql", "sqlserver", "oracle", "mongodb", "libsql"),
}
_FILE_SCHEMES = {"sqlite", "sqlite3", "spatialite"}
# Where no URL is used: the variable for a server's host, with that for the database's name.
_HOSTS_AND_NAMES = {
    "DB_HOST": ("DB_NAME", "DB_DATABASE"),
    "DATABASE_HOST": ("DATABASE_NAME",),
    "PGHOST": ("PGDATABASE",),
    "POSTGRES_HOST": ("POSTGRES_DB", "POSTGRES_DATABASE"),
    "POSTGRES_SERVER": ("POSTGRES_DB",),
    "MYSQL_HOST": ("MYSQL_DATABASE", "MYSQL_DB"),
}
_FILE_ENDINGS = (".db", ".sqlite", ".sqlite3")


@dataclass(frozen=True)
class DatabaseFile:
    """A SQLite database. It need not exist yet. One in memory is no database of the user's."""

    path: str  # absolute, or from the application's folder


@dataclass(frozen=True)
class DatabaseServer:
    """A database that cannot be copied. This is shown to the user, so it holds no password."""

    kind: str  # as the framework calls it, such as "postgresql"
    name: str  # of the database on that server
    host: str = ""
    variable: str = ""  # the environment variable that would name another, if that is known


Database = DatabaseFile | DatabaseServer


def database_at(url: str, variable: str = "") -> Database | None:
    """The database that a URL names. None for any other text, and for a database in memory."""
    scheme, _, rest = url.strip().removeprefix("jdbc:").partition(":")
    kind = scheme.partition("+")[0].lower()
    if kind in _FILE_SCHEMES or (kind == "file" and _is_for_a_database(variable, rest)):
        path = _path_in(kind, unquote(rest.partition("?")[0]))
        return None if not path or ":memory:" in path else DatabaseFile(path)
    if kind not in _SERVER_SCHEMES or not rest.startswith("//"):
        return None
    # A password may hold any sign, so all before the last @ goes first.
    place = rest.removeprefix("//").rpartition("@")[2].partition("?")[0].partition(";")[0]
    host, _, name = place.partition("/")
    return DatabaseServer(kind, unquote(name), host, variable)


def databases_in_variables(variables: Mapping[str, str]) -> list[Database]:
    """Those that any of the variables names: by a URL, by a file's path, or by a host and a name."""
    found: list[Database] = []
    for variable, value in variables.items():
        if database := database_at(value, variable):
            found.append(database)
        elif value.endswith(_FILE_ENDINGS) and "://" not in value:
            found.append(DatabaseFile(value))
    for host_variable, name_variables in _HOSTS_AND_NAMES.items():
        if host := variables.get(host_variable):
            named_by = next((name for name in name_variables if name in variables), name_variables[0])
            found.append(DatabaseServer("", variables.get(named_by, ""), host, named_by))
    return found


def _is_for_a_database(variable: str, path: str) -> bool:
    return "DATABASE" in variable or path.partition("?")[0].endswith(_FILE_ENDINGS)


def _path_in(kind: str, rest: str) -> str:
    """In `sqlite:///a.db` the path is relative, and in `file:///a.db` it is absolute."""
    if kind != "file" and rest.startswith("///"):
        return rest.removeprefix("///")
    return rest.removeprefix("//")
