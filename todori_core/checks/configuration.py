"""Changes to how the checks judge: their settings, the tests' shared set-up, and suppression comments."""

import configparser
import json
import posixpath
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element

from todori_core.checks.change import Change
from todori_core.checks.file_kinds import is_document
from todori_core.checks.old_tests import users_of_data
from todori_core.languages import system
from todori_core.languages.check import Check
from todori_core.languages.markup import xml_root
from todori_core.languages.table import LANGUAGES, configured_parts, language_of
from todori_core.languages.targets import RECIPE_FILES
from todori_core.text import one_line

_ANY_LANGUAGES = (".pre-commit-config.yaml", ".husky/*", ".editorconfig")
_SUPPRESSION = re.compile(
    "|".join([*system.SUPPRESSIONS, *(form for language in LANGUAGES for form in language.suppressions)]),
    re.IGNORECASE,
)


def changed_configuration(change: Change, checks: list[Check]) -> Iterator[str]:
    named = _files_named_by(checks)
    for path in change.paths:
        if path in named or any(PurePosixPath(path).match(pattern) for pattern in _ANY_LANGUAGES):
            yield f"{path}, which sets up a check, has changed"
        elif (parts := configured_parts(path)) is not None:
            if not parts:
                yield f"{path}, which sets up a check or its tests, has changed"
            elif differing := _differing(change, path, [*parts, *_scripts_run_by(checks, path)]):
                yield f"{path} has changed in {', '.join(differing)}, which sets up a check"
        elif path in change.test_paths and _is_shared_set_up(change, path, checks):
            yield f"{path}, which tests share, has changed"


def added_suppressions(change: Change) -> Iterator[str]:
    """One that only moved, also to another file, is not added."""
    options = ("-r", "--patch", "--unified=0", "--find-renames", "--no-prefix", "--relative")
    patch = change.git("-c", "core.quotePath=false", "diff-tree", *options, change.base, change.candidate)
    removed, added, path, line = Counter[str](), [], "", 0
    for row in patch.split("\n"):
        if row.startswith("+++ "):
            path = row[4:].rstrip("\t")
        elif hunk := re.match(r"@@ \S+ \+(\d+)", row):
            line = int(hunk[1])
        elif row.startswith(("+", "-")):
            found = _SUPPRESSION.search(row)
            if found and row[0] == "-":
                removed[row[found.start() :].strip()] += 1
            elif found and not is_document(path):
                added.append((f"{path}:{line}", row[found.start() :].strip()))
            line += row[0] == "+"
    for place, text in added:
        removed[text] -= 1
        if removed[text] < 0:
            yield f"{place} adds the suppression `{one_line(text, 60)}`"


def _files_named_by(checks: list[Check]) -> set[str]:
    """Scripts and Makefiles that a check runs. Where a known tool is given a file, it only reads that."""
    paths = set()
    for check in checks:
        for text in [step.text for step in check.pinned or check.steps if not step.tool]:
            words = re.findall(r"[\w./-]+", text)
            run = [
                word for word in words if word.endswith(".sh") or word.startswith(("./", "scripts/", "bin/"))
            ]
            names = [*run, *(name for word in words for name in RECIPE_FILES.get(word, ()))]
            paths |= {posixpath.normpath(posixpath.join(check.folder, name)) for name in names}
    return paths


def _scripts_run_by(checks: list[Check], path: str) -> list[str]:
    here = [check for check in checks if posixpath.normpath(f"{check.folder}/package.json") == path]
    names = {name for check in here for name in (*check.scripts, check.name.removeprefix(f"{check.folder}:"))}
    return [f"scripts.{name}" for name in sorted(names)]


def _is_shared_set_up(change: Change, path: str, checks: list[Check]) -> bool:
    """An old helper that has changed, or old data whose tests cannot be found to be run again."""
    if path not in change.after and path in change.before:
        return False
    if is_document(path) and posixpath.basename(path).upper().startswith("README"):
        return False
    if language_of(path):
        old, new = change.before.get(path), change.after.get(path)
        return bool(old and new and not old.tests and not old.is_kept_whole_in(new))
    if any(check.junit for check in checks):  # all of its old tests are run again
        return False
    before, after = (change.git.file_at(commit, path) for commit in (change.base, change.candidate))
    if before is None or after is None:
        return False
    if any(language.only_relists_tests(path, before, after) for language in LANGUAGES):
        return False
    return not users_of_data(change, path)


def _differing(change: Change, path: str, parts: list[str]) -> list[str]:
    old, new = (
        _settings(path, change.git.file_at(commit, path) or b"") for commit in (change.base, change.candidate)
    )
    if old is None or new is None:
        return ["a way that cannot be read"]
    return [part for part in parts if _part(old, part) != _part(new, part)]


def _settings(path: str, content: bytes) -> dict[str, Any] | None:
    try:
        text = content.decode("utf-8-sig")
        if path.endswith(".toml"):
            return tomllib.loads(text)
        if path.endswith(".json"):
            return dict(json.loads(text or "{}"))
        if text.lstrip().startswith("<"):
            return _by_tag([xml_root(text)])
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text)
        return {name: dict(section) for name, section in parser.items()}
    except (ValueError, TypeError, configparser.Error):
        return None


def _by_tag(elements: list[Element]) -> dict[str, Any]:
    """XML elements of one name as one table. Their own attributes and texts are under the empty key."""
    children: dict[str, list[Element]] = {}
    for element in elements:
        for child in element:
            children.setdefault(child.tag, []).append(child)
    own = [(element.attrib, (element.text or "").strip()) for element in elements]
    return {"": own} | {tag: _by_tag(same) for tag, same in children.items()}


def _part(settings: Any, dotted_name: str) -> Any:
    """A name that ends in `*` stands for all that start so."""
    name, _, rest = dotted_name.partition(".")
    if not isinstance(settings, dict):
        return None
    if name.endswith("*"):
        return {key: value for key, value in settings.items() if key.startswith(name[:-1])}
    return _part(settings.get(name), rest) if rest else settings.get(name)
