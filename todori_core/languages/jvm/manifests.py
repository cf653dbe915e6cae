"""What a pom.xml, a Gradle script and a version catalog declare."""

import re
import tomllib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from todori_core.languages.dependencies import INDEX, Dependency, ManifestReader, table_at
from todori_core.languages.markup import elements_of, xml_root

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ARTIFACTS = (
    "dependency",
    "plugin",
    "parent",
    "extension",
    "path",
    "annotationProcessorPath",
    "artifactItem",
)
_REPOSITORIES = ("repository", "pluginRepository")
_OWN_VERSIONS = ("${project.version}", "${revision}")
_QUOTE = "[\"']"
_COORDINATES = rf"{_QUOTE}([\w.${{}}-]+:[\w.${{}}-]+)(?::([^\"'\s/]*))?{_QUOTE}"
_NAMED_COORDINATES = rf"\bgroup\s*[:=]\s*{_QUOTE}(.+?){_QUOTE}\s*,\s*name\s*[:=]\s*{_QUOTE}(.+?){_QUOTE}"
_PLUGIN = rf"\b(id|kotlin|plugin)\s*[(:=]?\s*{_QUOTE}([\w.-]+){_QUOTE}"
_ADDRESS = rf"\b(?:url|setUrl|maven|ivy|from)\b[\s(:=]*(?:uri\s*\(\s*)?{_QUOTE}(\w+://[^\"']+)"


def reader_of(path: str) -> ManifestReader | None:
    name = path.rpartition("/")[2]
    if name == "pom.xml" or path.endswith(".mvn/extensions.xml"):
        return read_pom
    if name.endswith((".gradle", ".gradle.kts")):
        return read_gradle_script
    if name.endswith(".versions.toml"):
        return _read_catalog
    if name in ("maven-wrapper.properties", "gradle-wrapper.properties"):
        return _read_wrapper
    return None


def read_pom(text: str) -> Iterator[Dependency]:
    project = xml_root(text)
    own_group = project.findtext("groupId") or project.findtext("parent/groupId")
    for element in elements_of(project, *_ARTIFACTS):
        if element.find("artifactId") is not None:
            yield _artifact(element, own_group)
    for shelf in elements_of(project, "repositories", "pluginRepositories"):
        for repository in elements_of(shelf, *_REPOSITORIES):
            yield Dependency(INDEX, repository.findtext("url", "").strip())


def _artifact(element: "Element", own_group: str | None) -> Dependency:
    group = element.findtext("groupId", "org.apache.maven.plugins").strip()
    name, version = element.findtext("artifactId", "").strip(), element.findtext("version", "").strip()
    if group == "${project.groupId}" or (group == own_group and version in _OWN_VERSIONS):
        return Dependency("", "", name)  # another module of the same build
    return Dependency(f"{group}:{name}", element.findtext("systemPath", ""), version)


def read_gradle_script(text: str) -> Iterator[Dependency]:
    """A script is a program, so this finds what is written as a name or an address, wherever it stands."""
    code = without_comments(text)
    # A project's path or a task's has a colon too.
    code = re.sub(r"(?m)^\s*include\b.*|\b(project|dependsOn)\s*\([^()]*\)", "", code)
    for name, version in re.findall(_COORDINATES, code):
        yield Dependency(name, "", version)
    for group, name in re.findall(_NAMED_COORDINATES, code):
        yield Dependency(f"{group}:{name}")
    for keyword, name in re.findall(_PLUGIN, code):
        if keyword == "kotlin":
            yield Dependency(f"org.jetbrains.kotlin.{name}")
        elif "." in name:  # the others come with Gradle
            yield Dependency(name)
    for address in re.findall(_ADDRESS, code):
        yield Dependency(INDEX, address)


def without_comments(script: str) -> str:
    return re.sub(r"(?m)(^|\s)//.*|^\s*/\*[\s\S]*?\*/", "", script)


def _read_catalog(text: str) -> Iterator[Dependency]:
    catalog = tomllib.loads(text)
    for entry in table_at(catalog, "libraries").values():
        table = table_at(entry)
        written = table.get("module") or f"{table.get('group')}:{table.get('name')}" if table else entry
        yield Dependency(":".join(str(written).split(":")[:2]), "", str(entry))
    for entry in table_at(catalog, "plugins").values():
        yield Dependency(str(table_at(entry).get("id", entry)).partition(":")[0], "", str(entry))


def _read_wrapper(text: str) -> Iterator[Dependency]:
    """The wrapper downloads the build tool itself, and runs it."""
    for address in re.findall(r"(?m)^\s*\w+Url\s*[=:]\s*(\S+)", text.replace("\\", "")):
        yield Dependency(INDEX, "/".join(address.split("/")[:3]), address)
