"""Results, kept for as long as the tree, the command and the installed tools stay the same."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from todori_core import __version__
from todori_core.checks import inputs
from todori_core.checks.results import CheckResult
from todori_core.languages.check import Check
from todori_core.workspace.checkouts.reading import project_git
from todori_core.workspace.files import write_atomically
from todori_core.workspace.project import Project
from todori_core.workspace.temporary import digest

MAX_ENTRIES = 300
MAX_BYTES = 50_000_000
MAX_AGE_SECONDS = 7 * 24 * 3600


class Cache:
    def __init__(self, project: Project, commit: str) -> None:
        self.project, self.folder = project, project.scratch("checks")
        git = project_git(project)
        tree = git.header(commit).tree
        settings = project.settings
        conditions = (settings.check_timeout, settings.prepare, settings.worktree_files)
        self._shared = digest(__version__, tree, inputs.local(git), conditions)
        self._paths: dict[Check, Path] = {}

    def get(self, check: Check) -> CheckResult | None:
        return _read(self._path(check))

    def put(self, check: Check, result: CheckResult) -> None:
        if result.status != "missing":
            write_atomically(self._path(check), json.dumps(asdict(result)))
            self._trim()

    def get_derived(self, checks: list[Check], subject: object) -> Any:
        """What further runs of these checks' tests showed, or None. `subject` is all else that counts."""
        with suppress(OSError, ValueError):
            return json.loads(self._derived_path(checks, subject).read_bytes())
        return None

    def put_derived(self, checks: list[Check], subject: object, value: object) -> None:
        write_atomically(self._derived_path(checks, subject), json.dumps(value))

    def _derived_path(self, checks: list[Check], subject: object) -> Path:
        return self.folder / f"{digest(self._shared, list(map(self._path, checks)), subject)}.derived"

    def is_writer(self, check: Check) -> bool:
        return self._writer_path(check).exists()

    def note_writer(self, check: Check, writes: bool) -> None:
        """A check that wrote into the tree last time is not run beside others."""
        if writes:
            self._writer_path(check).touch()
        else:
            self._writer_path(check).unlink(missing_ok=True)

    def _writer_path(self, check: Check) -> Path:
        return self.folder / f"{digest(check.folder, check.command)}.writes"

    def _path(self, check: Check) -> Path:
        if check not in self._paths:
            key = digest(self._shared, replace(check, why=""), inputs.installed(self.project.root, check))
            self._paths[check] = self.folder / f"{key}.json"
        return self._paths[check]

    def _trim(self) -> None:
        with suppress(FileNotFoundError):  # another run is trimming too
            files = [(path.stat(), path) for path in self.folder.glob("[!.]*")]
            size = 0
            for count, (found, path) in enumerate(sorted(files, key=lambda file: -file[0].st_mtime)):
                size += found.st_size
                old = time.time() - found.st_mtime > MAX_AGE_SECONDS
                if count and (count >= MAX_ENTRIES or size > MAX_BYTES or old):
                    path.unlink()


def forget_results(project: Project, *, only_failures: bool = False) -> None:
    for path in (project.state_dir / "checks").glob("*.derived"):
        path.unlink(missing_ok=True)
    for path in (project.state_dir / "checks").glob("*.json"):
        if not (only_failures and (result := _read(path)) and result.ok):
            path.unlink(missing_ok=True)


def _read(path: Path) -> CheckResult | None:
    with suppress(OSError, ValueError, TypeError):
        if time.time() - path.stat().st_mtime < MAX_AGE_SECONDS:
            return replace(CheckResult.from_json(json.loads(path.read_bytes())), cached=True)
    return None
