"""Composer: what composer.json declares, and how that is installed."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from todori_core.languages.dependencies import INDEX, Dependency, InstallStep, table_at
from todori_core.languages.output import in_folder
from todori_core.languages.survey import Survey, read_json

MANIFEST = "composer.json"
_REQUIREMENTS = ("require", "require-dev")
_AUTOLOADS = ("autoload", "autoload-dev")
# The keys from which Composer computes a lock file's `content-hash`.
_LOCKED_KEYS = (
    "name version require require-dev conflict replace provide minimum-stability prefer-stable "
    "repositories extra"
)


def required_packages(manifest: dict[str, Any]) -> dict[str, str]:
    """Each with its constraint. PHP itself and its extensions, which have no vendor, are left out."""
    required = {}
    for table in _REQUIREMENTS:
        for name, constraint in table_at(manifest, table).items():
            if "/" in name:
                required[name.lower()] = str(constraint)
    return required


def read_dependencies(text: str) -> Iterator[Dependency]:
    manifest = json.loads(text)
    if not isinstance(manifest, dict):
        raise ValueError("not an object")
    for name, constraint in required_packages(manifest).items():
        yield Dependency(name, "", constraint)
    repositories = manifest.get("repositories")
    for repository in repositories if isinstance(repositories, list) else table_at(repositories).values():
        yield Dependency(INDEX, str(table_at(repository).get("url") or json.dumps(repository)))
    plugins = table_at(manifest, "config").get("allow-plugins")
    for name, is_allowed in table_at({"*": True} if plugins is True else plugins).items():
        if is_allowed:
            yield Dependency(name, "Composer plugin")
    # An install also writes the autoloader.
    yield Dependency("", "", json.dumps([manifest.get(key) for key in _AUTOLOADS], sort_keys=True))


def install_step(path: Path) -> InstallStep:
    """Only what the manifest no longer agrees with is updated. A bare `update` would move every package."""
    manifest, lock = read_json(path), read_json(path.with_name("composer.lock"))
    if not lock or lock.get("content-hash") == _content_hash(manifest):
        words = ["install"]
    elif outdated := _outdated_packages(manifest, lock):
        words = ["update", "--with-dependencies", *outdated]
    else:
        words = ["update", "--lock"]
    question = ["composer", "show", "--available", "--no-interaction", "psr/log"]
    return InstallStep(["composer", *words, "--no-interaction"], path.parent, question)


def _content_hash(manifest: dict[str, Any]) -> str:
    locked = {key: manifest[key] for key in _LOCKED_KEYS.split() if key in manifest}
    if "platform" in table_at(manifest, "config"):
        locked["config"] = {"platform": manifest["config"]["platform"]}
    text = json.dumps(dict(sorted(locked.items())), separators=(",", ":"))
    as_php_writes_it = text.replace("/", "\\/").replace("{}", "[]")

    import hashlib  # slow to load, and every language is loaded with the table

    return hashlib.md5(as_php_writes_it.encode(), usedforsecurity=False).hexdigest()


def _outdated_packages(manifest: dict[str, Any], lock: dict[str, Any]) -> list[str]:
    entries = [table_at(entry) for key in ("packages", "packages-dev") for entry in lock.get(key) or ()]
    locked = {str(entry.get("name")).lower(): str(entry.get("version")) for entry in entries}
    return [
        name
        for name, constraint in required_packages(manifest).items()
        if not name.startswith("-") and (name not in locked or not _may_allow(constraint, locked[name]))
    ]


def _may_allow(constraint: str, version: str) -> bool:
    """A rough answer is enough: Composer refuses a locked version that does not fit."""
    bounds, locked = _versions_in(constraint), _versions_in(version)
    if not bounds or not locked:
        return constraint in ("*", version)
    is_open = ">" in constraint
    return any(bound <= locked[0] and (is_open or bound[0] == locked[0][0]) for bound in bounds)


def _versions_in(text: str) -> list[tuple[int, ...]]:
    return [tuple(map(int, version.split("."))) for version in re.findall(r"\d+(?:\.\d+)*", text)]


def dump_autoloaders(survey: Survey, manifests: list[str]) -> Iterator[str]:
    """An autoloader that goes by a list of classes does not know a new one until the list is remade."""
    for path in manifests:
        folder, manifest = Path(path).parent.as_posix(), read_json(survey.root / path)
        has_list = any(table_at(manifest, key).get("classmap") for key in _AUTOLOADS)
        has_list = has_list or bool(table_at(manifest, "config").get("classmap-authoritative"))
        if has_list and (survey.root / folder / "vendor/composer").is_dir():
            yield in_folder(folder, "composer dump-autoload --no-scripts --no-interaction")


def file_of_class(folder: Path, name: str) -> Path | None:
    """Where PSR-4 puts the class."""
    manifest = read_json(folder / MANIFEST)
    for key in _AUTOLOADS:
        for namespace, places in table_at(manifest, key, "psr-4").items():
            file = name.removeprefix(namespace).replace("\\", "/") + ".php"
            for place in places if isinstance(places, list) else [places]:
                if name.startswith(namespace) and (folder / str(place) / file).is_file():
                    return folder / str(place) / file
    return None
