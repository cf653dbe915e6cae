"""What pyproject.toml and requirements files declare."""

import re
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from todori_core.languages.dependencies import (
    INDEX,
    NOTHING,
    Dependency,
    ManifestReader,
    dependency_from_spec,
    table_at,
)

_BUILD = "[build-system]"
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+).*|[<>=!~;(].*|--.*)?", re.S)
_INDEX_OPTION = re.compile(r"(?:-i|-f|--index-url|--extra-index-url|--find-links)[\s=]*(\S+)")
_INCLUDE_OPTION = re.compile(r"(?:-r|-c|--requirement|--constraint)[\s=]*(\S+)")


def reader_for(path: str) -> ManifestReader | None:
    file = PurePosixPath(path)
    if file.name == "pyproject.toml":
        return _pyproject
    if file.suffix not in (".txt", ".in"):
        return None
    if re.search(r"(^|[-_.])requirements([-_.]|$)", file.stem) or file.parent.name == "requirements":
        return partial(_requirements_file, file.parent)
    return None


def _requirements_file(folder: PurePosixPath, text: str) -> Iterator[Dependency]:
    for raw in re.sub(r"\\\r?\n", " ", text).splitlines():
        line = re.sub(r"(^|\s)#.*", "", raw).strip()
        if index := _INDEX_OPTION.match(line):
            yield Dependency(INDEX, index[1])
        elif include := _INCLUDE_OPTION.match(line):
            # A file that is read as a manifest answers for itself. Any other is a source.
            known = "://" not in include[1] and (
                reader_for(str(folder / include[1])) or "constraints" in include[1]
            )
            yield Dependency("", "", line) if known else Dependency("requirements", include[1])
        elif line.startswith(("-e", "--editable")):
            yield _requirement(re.sub(r"^(-e|--editable)[\s=]*", "", line), "editable")
        elif line:
            yield Dependency("", "", line) if line.startswith("-") else _requirement(line)


def _requirement(text: str, table: str = "") -> Dependency:
    text, terms = text.strip(), table + "".join(text.split())
    match = _REQUIREMENT.fullmatch(text)
    if match and not match[1].endswith((".whl", ".tar.gz", ".zip")):
        return Dependency(_python_name(match[1]), match[2] or "", terms)
    if re.fullmatch(r"\./?(\[.*\])?", text):  # the project itself
        return Dependency("", "", terms)
    if re.match(r"[\w#*-]+:? +\w", text):  # prose, as in a spec that is named requirements.txt
        return NOTHING
    egg = re.search(r"#egg=([\w.-]+)", text)
    return Dependency(_python_name(egg[1]), text, terms) if egg else Dependency(text, "", terms)


def _python_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def pyproject_requirements(text: str) -> list[str]:
    """What a pyproject.toml asks for in all its extras and groups, as pip takes it."""
    listed = _listed(tomllib.loads(text))
    return list(dict.fromkeys(str(entry) for table, entry, found in listed if found.name and table != _BUILD))


def _listed(data: dict[str, Any]) -> Iterator[tuple[str, object, Dependency]]:
    lists = [
        ("", table_at(data, "project").get("dependencies")),
        (_BUILD, table_at(data, "build-system").get("requires")),
        *(
            (key, table_at(data, "tool", "uv").get(key))
            for key in ("dev-dependencies", "override-dependencies")
        ),
        *table_at(data, "project", "optional-dependencies").items(),
        *table_at(data, "dependency-groups").items(),
        *table_at(data, "tool", "pdm", "dev-dependencies").items(),
    ]
    own_name = _python_name(str(table_at(data, "project").get("name", "")))
    for table, entries in lists:
        for entry in _each(entries):
            found = _requirement(entry, table) if isinstance(entry, str) else Dependency("", "", repr(entry))
            is_own_extra = found.name == own_name and not found.source
            yield table, entry, found._replace(name="") if is_own_extra else found


def _pyproject(text: str) -> Iterator[Dependency]:
    data = tomllib.loads(text)
    yield from (found for _, _, found in _listed(data))
    uv, poetry = table_at(data, "tool", "uv"), table_at(data, "tool", "poetry")
    tables = {key: table_at(poetry, key) for key in ("dependencies", "dev-dependencies")}
    tables |= {group: table_at(poetry, "group", group, "dependencies") for group in table_at(poetry, "group")}
    for table, entries in [*tables.items(), ("sources", table_at(uv, "sources"))]:
        for name, choices in entries.items():
            for spec in _each(choices):
                yield dependency_from_spec("" if name == "python" else _python_name(name), spec, table)
    indexes = [uv.get(key) for key in ("index", "index-url", "extra-index-url", "find-links")]
    for index in (entry for value in [*indexes, poetry.get("source")] for entry in _each(value)):
        yield Dependency(INDEX, str(index.get("url", "") if isinstance(index, dict) else index))


def _each(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
