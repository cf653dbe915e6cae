"""The dependencies that a build fetches: CMake's own, vcpkg's and Conan's."""

import json
import re
from collections.abc import Iterator

from todori_core.languages.cpp.listfiles import LISTFILE, read_calls
from todori_core.languages.dependencies import INDEX, Dependency, ManifestReader, table_at

_FETCHING = ("fetchcontent_declare", "fetchcontent_populate", "externalproject_add")
_CPM = ("cpmaddpackage", "cpmfindpackage", "cpmdeclarepackage")
_SOURCES = (
    "GIT_REPOSITORY",
    "GITHUB_REPOSITORY",
    "GITLAB_REPOSITORY",
    "URL",
    "SVN_REPOSITORY",
    "HG_REPOSITORY",
)


def reader_of(path: str) -> ManifestReader | None:
    name = path.rpartition("/")[2]
    if name == LISTFILE or name.endswith(".cmake"):
        return _read_listfile
    if name in ("vcpkg.json", "vcpkg-configuration.json"):
        return _read_vcpkg
    return _read_conanfile if name in ("conanfile.txt", "conanfile.py") else None


def _read_listfile(text: str) -> Iterator[Dependency]:
    """`find_package` is not among them, since it only finds what the user has installed."""
    for call in read_calls(text):
        terms, source = " ".join(call.arguments), call.value_after(*_SOURCES)
        if call.name in _CPM and call.arguments and ":" in call.arguments[0]:  # as in gh:fmtlib/fmt#11.0.2
            yield Dependency(re.sub(r"(#.*|@[\d.]+)$", "", call.arguments[0]), "", terms)
        elif call.name in (*_FETCHING, *_CPM) and call.arguments:
            yield Dependency(call.value_after("NAME") or call.arguments[0], source, terms)
        elif call.name == "file" and (address := call.value_after("DOWNLOAD")):
            yield Dependency("a download", address, terms)


def _read_vcpkg(text: str) -> Iterator[Dependency]:
    data = table_at(json.loads(text))
    for owner in [data, *table_at(data, "features").values()]:
        for entry in _list_at(owner, "dependencies"):
            yield Dependency(str(table_at(entry).get("name", entry)), "", json.dumps(entry, sort_keys=True))
    for settings in (data, table_at(data, "vcpkg-configuration")):
        for registry in [settings.get("default-registry"), *_list_at(settings, "registries")]:
            if address := table_at(registry).get("repository") or table_at(registry).get("path"):
                yield Dependency(INDEX, str(address), json.dumps(registry, sort_keys=True))


def _list_at(table: object, key: str) -> list[object]:
    value = table_at(table).get(key, [])
    if not isinstance(value, list):
        raise ValueError(f"{key} is no list")
    return value


def _read_conanfile(text: str) -> Iterator[Dependency]:
    """A reference such as fmt/11.0.2 stands alone on a line of the text form, and in quotes in Python."""
    for name, version in re.findall(
        r"""(?m)(?:^\s*|["'])([a-z0-9_][\w.+-]+)/([\d\[{][^"'\n]*|cci\.\d+)""", text
    ):
        yield Dependency(name, "", version.strip())
