"""The databases of an application in JavaScript, and the command that migrates them."""

import re

from todori_core.languages.app import AppCopy
from todori_core.languages.databases import Database, database_at, databases_in_variables
from todori_core.languages.javascript.package import Package
from todori_core.languages.survey import read_manifest

# Where a URL or a path may stand that no variable holds.
_CONFIGURATIONS = (
    *("schema.prisma", "prisma/*.prisma", "prisma/schema/*.prisma", "prisma/.env", "prisma.config.*"),
    *("drizzle.config.*", "db.[jt]s", "database.[jt]s", "src/db.[jt]s", "src/db/index.[jt]s"),
    *("lib/db.[jt]s", "src/lib/db.[jt]s", "server.*js", "app.*js", "index.*js"),
)
_COMMENT = re.compile(r"(?m)^\s*(//|#|/?\*).*")
_LITERAL = re.compile(r"""["'`=]([^"'`\s=]+(?:\?[^"'`\s]*)?)""")


def find_databases(copy: AppCopy) -> list[Database]:
    """No framework here can be asked, so it goes by the variables and by the usual files."""
    found = databases_in_variables(copy.variables)
    for pattern in _CONFIGURATIONS:
        for path in copy.folder.glob(pattern):
            for line in _COMMENT.sub("", read_manifest(path)).splitlines():
                if not _reads_a_variable_that_is_set(line, copy):
                    found += _databases_in(line)
    return found


def migrate_command(package: Package) -> str:
    files = package.survey.below(package.folder)
    if "prisma" in package.dependencies and any(path.endswith(".prisma") for path in files):
        has_migrations = any(path.endswith("/migration.sql") for path in files)
        return _command(package, "prisma", "migrate deploy" if has_migrations else "db push")
    if "drizzle-kit" in package.dependencies and any(path.endswith("meta/_journal.json") for path in files):
        return _command(package, "drizzle-kit", "migrate")
    return ""


def _reads_a_variable_that_is_set(line: str, copy: AppCopy) -> bool:
    """A URL on such a line is the default, which is not used."""
    names = re.findall(r"\benv\.(\w+)", line) or re.findall(r"^(\w+)=", line)
    return bool(names) and any(map(copy.variables.get, names))


def _databases_in(line: str) -> list[Database]:
    found: list[Database] = []
    for literal in _LITERAL.findall(line):
        if database := database_at(literal):
            found.append(database)
        elif literal.startswith(("/", "../")) and "join(" not in line and "+" not in line:
            found += databases_in_variables({"": literal})
    return found


def _command(package: Package, program: str, arguments: str) -> str:
    launcher = "yarn exec " if package.plug_and_play else ""
    return f"{launcher}{program} {arguments}"
