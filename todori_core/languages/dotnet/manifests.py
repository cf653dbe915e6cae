"""What project files, NuGet's settings and tool manifests declare."""

import json
from collections.abc import Iterator

from todori_core.languages.dependencies import INDEX, Dependency, ManifestReader, table_at
from todori_core.languages.markup import elements_of, xml_root

PROJECT_FILES = (".csproj", ".fsproj", ".vbproj")
_PACKAGES = ("PackageReference", "PackageVersion", "GlobalPackageReference", "PackageDownload")


def reader_of(path: str) -> ManifestReader | None:
    name = path.rpartition("/")[2].lower()
    if name.endswith(PROJECT_FILES):
        return _read_project
    if name.endswith((".props", ".targets")):
        return _read_imported_file
    return _READERS.get(name)


def _read_project(text: str) -> Iterator[Dependency]:
    project = xml_root(text)
    for element in elements_of(project, *_PACKAGES):
        version = element.get("Version") or element.findtext("Version", "")
        for name in element.get("Include", "").split(";"):
            yield Dependency(name.strip(), "", version)
    for element in project.iter():
        named = element.get("Name", "") if element.tag == "Sdk" else element.get("Sdk", "")
        for sdk in named.split(";"):
            if not sdk.startswith("Microsoft.NET.Sdk"):  # those come with .NET
                yield Dependency(sdk.partition("/")[0].strip(), "", sdk)
    for element in elements_of(project, "RestoreSources", "RestoreAdditionalProjectSources"):
        yield Dependency(INDEX, (element.text or "").strip())


def _read_imported_file(text: str) -> Iterator[Dependency]:
    """Other tools give their files these extensions too."""
    if text.lstrip().startswith("<"):
        yield from _read_project(text)


def _read_nuget_config(text: str) -> Iterator[Dependency]:
    for source in xml_root(text).findall("packageSources/add"):
        yield Dependency(INDEX, source.get("value", ""))


def _read_packages_config(text: str) -> Iterator[Dependency]:
    for package in xml_root(text).iter("package"):
        yield Dependency(package.get("id", ""), "", package.get("version", ""))


def _read_tools(text: str) -> Iterator[Dependency]:
    for name, terms in table_at(json.loads(text), "tools").items():
        yield Dependency(name, "", json.dumps(terms))


_READERS: dict[str, ManifestReader] = {
    "nuget.config": _read_nuget_config,
    "packages.config": _read_packages_config,
    "dotnet-tools.json": _read_tools,
}
