"""The description of something that is made from a project's files and is not in its commits."""

import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, upwards


@dataclass(frozen=True)
class Output:
    """Such as compiled translations, or the tables of a database."""

    sources: str  # a pattern for the ends of the paths that it is made from
    remake: Callable[[Survey, list[str]], Iterable[str]]  # the commands for such paths, run from the root
    checks_need_it: bool = False  # so it is remade on each fresh tree
    needs: str = ""  # a program of the system's, without which that is not tried
    extension: str = ""  # of all its sources, which spares a large tree the pattern

    def sources_among(self, paths: list[str]) -> list[str]:
        pattern = re.compile(rf"(^|/)({self.sources})$")
        others = FOREIGN_FOLDERS - {"templates", "template"}
        likely = [path for path in paths if path.endswith(self.extension)]
        return [path for path in likely if pattern.search(path) and others.isdisjoint(path.split("/"))]


def in_folder(folder: str, command: str) -> str:
    """The command as it is typed in the project's root."""
    return command if folder == "." else f"cd {quoted_path(folder)} && {command}"


def quoted_path(path: str) -> str:
    return shlex.quote(f"./{path}" if path.startswith("-") else path)


def folder_with(survey: Survey, path: str, *names: str) -> str | None:
    """The nearest folder above the path that holds one of these files."""
    return next((folder for folder in upwards(path)[1:] if survey.named(folder, *names)), None)


def migrated_database(migrations: str, sign: str, command: str) -> Output:
    """A database that a command migrates, in the folder that holds the file `sign`."""

    def migrate(survey: Survey, paths: list[str]) -> list[str]:
        folders = {folder_with(survey, path, sign) for path in paths}
        return [in_folder(folder, command) for folder in sorted(filter(None, folders))]

    return Output(migrations, migrate)
