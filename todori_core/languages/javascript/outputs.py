"""The outputs of JavaScript and TypeScript: Prisma's client, and the databases of Prisma and Drizzle."""

import posixpath
import re
from collections.abc import Iterator

from todori_core.languages.javascript.package import Package
from todori_core.languages.output import Output, folder_with, in_folder, quoted_path
from todori_core.languages.survey import Survey

_USUAL_SCHEMAS = ("schema.prisma", "prisma/schema.prisma")


def _generate_prisma_client(survey: Survey, schemas: list[str]) -> Iterator[str]:
    for package in _packages_with(survey, schemas, "prisma"):
        for schema in survey.below(package.folder, outside=survey.packages("package.json")):
            if schema.endswith(".prisma") and _has_ignored_client(
                survey, posixpath.join(package.folder, schema)
            ):
                configured = survey.named(package.folder, "prisma.config.*") or "prisma" in package.manifest
                option = "" if configured or schema in _USUAL_SCHEMAS else f" --schema {quoted_path(schema)}"
                yield _command(package, "prisma", f"generate{option}")


def _has_ignored_client(survey: Survey, schema: str) -> bool:
    """Whether the schema generates something, and nothing that is committed."""
    generators = re.findall(r"(?ms)^\s*generator\s+\w+\s*\{(.*?)^\s*\}", survey.text(".", schema))
    folders = re.findall(r'(?m)^\s*output\s*=\s*"([^"]+)"', "\n".join(generators))  # else in node_modules
    files = [
        posixpath.normpath(posixpath.join(posixpath.dirname(schema), name, "index.js")) for name in folders
    ]
    visible = {path for path in files if "node_modules" not in path.split("/")}
    return bool(generators) and (not visible or visible == survey.ignored_among(list(visible)))


def _migrate_prisma(survey: Survey, migrations: list[str]) -> Iterator[str]:
    for package in _packages_with(survey, migrations, "prisma"):
        yield _command(package, "prisma", "migrate deploy")  # `migrate dev` may offer to empty the database


def _migrate_drizzle(survey: Survey, journals: list[str]) -> Iterator[str]:
    for package in _packages_with(survey, journals, "drizzle-kit"):
        yield _command(package, "drizzle-kit", "migrate")


def _packages_with(survey: Survey, paths: list[str], program: str) -> list[Package]:
    """The packages that hold these paths and have the program installed."""
    folders = {folder_with(survey, path, "package.json") for path in paths}
    packages = [Package(survey, folder) for folder in sorted(filter(None, folders))]
    return [
        package
        for package in packages
        if package.has_above(f"node_modules/.bin/{program}")
        or (package.plug_and_play and program in package.dependencies)
    ]


def _command(package: Package, program: str, arguments: str) -> str:
    return in_folder(package.folder, f"{package.exec_prefix(program)}{program} {arguments}")


OUTPUTS = (
    Output(r"[^/]+\.prisma", _generate_prisma_client, checks_need_it=True, extension=".prisma"),
    Output(r"migrations/[^/]+/migration\.sql", _migrate_prisma),
    Output(r"meta/_journal\.json", _migrate_drizzle),
)
