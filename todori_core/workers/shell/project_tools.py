"""The project's checks, tools and generators, in the spellings that the architect may run unasked."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.languages import system
from todori_core.languages.commands import Usage
from todori_core.languages.python.environment import VENV_PROGRAMS
from todori_core.languages.table import PROGRAM_FOLDERS, TOOLS
from todori_core.languages.toolbox import Launch, program_of
from todori_core.workers.shell.bounds import Bounds, climbs_from_link, require_own
from todori_core.workers.shell.launching import last_launched, launch_of, script_of
from todori_core.workers.shell.ruling import Refusal, is_inside
from todori_core.workers.shell.syntax import Step, parse
from todori_core.workers.shell.usages import arguments_for, require_listed, usage_of
from todori_core.workers.shell.walk import WalkInside
from todori_core.workers.shell.words import expand_all


@dataclass
class _Parts(WalkInside):
    """Collects the simple commands of a check's line."""

    commands: list[tuple[Path, list[str]]] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)

    def visit(self, step: Step, folders: set[Path]) -> None:
        self.variables += step.variables
        if step.words and not step.inner:
            self.commands += [(folder.resolve(), expand_all(step.words, folder)) for folder in folders]


class ProjectTools:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.root = bounds, bounds.workbench
        parts = _Parts(self.root)
        for check in bounds.checks:
            with suppress(Refusal):
                parts.follow(parse(check.command), {self.root / check.folder})
        self.commands, self.variables = parts.commands, parts.variables
        steps = [step for check in bounds.checks for step in (*check.steps, *check.pinned)]
        self.programs = {TOOLS[step.tool].program for step in steps if step.tool in TOOLS}
        self.programs |= {program_of(last_launched(words)[0]) for _, words in self.commands}

    def is_check(self, words: list[str], folder: Path) -> bool:
        """Whether a check runs these very words in this folder."""
        return (folder.resolve(), words) in self.commands

    def is_checks_script(self, name: str, folder: Path) -> bool:
        scripts = (script_of(words, place) for place, words in self.commands)
        return any(script and (script.name, script.folder) == (name, folder.resolve()) for script in scripts)

    def activates_environment(self, words: list[str], folder: Path) -> bool:
        is_sourced = len(words) == 2 and words[0] in ("source", ".") and words[1].endswith("/activate")
        return is_sourced and self._lies_with_programs(words[1], folder)

    def require_known(self, words: list[str], folder: Path) -> None:
        """Refuses all but one of the project's tools or a generator, with listed flags and own paths."""
        languages = []
        while not (found := usage_of(words)):
            launch = launch_of(words)
            if launch is None or launch.variables or launch.language is system.COMMANDS:
                raise Refusal(f"`{words[0]}` is none of the project's tools.")
            self.require_harmless(launch, words, folder)
            languages.append(launch.language)
            words = launch.command
        language, usage = found
        is_projects = usage.program in self.programs or is_installed(usage.program, folder, self.bounds)
        if any(other is not language for other in languages) or not (
            is_projects or usage in language.generators
        ):
            raise Refusal(f"`{usage.start}` is none of the project's tools.")
        self._require_program(words[0], folder)
        require_listed(usage, self._added(usage, arguments_for(usage, words), folder), folder, self.root)

    def require_harmless(self, launch: Launch, words: list[str], folder: Path) -> None:
        """Refuses a launcher that could do more than start an installed program."""
        launcher, program = launch.launcher, launch.command[0]
        self._require_program(words[0], folder)
        if launcher.harmless is None:
            raise Refusal(f"`{launcher.start}` could run anything.")
        require_listed(Usage(launcher.start, launcher.harmless), launch.options, folder, self.root)
        runs_a_file = launcher.start in ("python", "coverage run") and "-m" not in launch.options
        if runs_a_file and not program.endswith(".py"):
            raise Refusal(f"`{program}` would be run as a script.")
        never_fetches = {"--no", "--no-install"}.intersection(launch.options)
        if launcher.fetches and not never_fetches and not is_installed(program, folder, self.bounds):
            raise Refusal(f"`{program}` is not installed.")

    def _require_program(self, word: str, folder: Path) -> None:
        if word.endswith(".py"):
            if not require_own(folder, word, self.root).is_file():
                raise Refusal(f"{word} is not there.")
        elif "/" in word and not (
            self._lies_with_programs(word, folder) or self._starts_a_check(word, folder)
        ):
            raise Refusal(f"{word} is none of the project's programs.")

    def _starts_a_check(self, word: str, folder: Path) -> bool:
        """As a wrapper such as ./mvnw does."""
        program = (folder / word).resolve()
        return any(
            "/" in words[0] and (place / words[0]).resolve() == program for place, words in self.commands
        )

    def _lies_with_programs(self, word: str, folder: Path) -> bool:
        """By its name alone, since an environment's programs are symlinks, and it may be borrowed."""
        given = folder / word
        path = Path(os.path.normpath(given))
        roots = [above for above in reversed(path.parents) if above.resolve() == self.root]
        path = self.root / path.relative_to(roots[0]) if roots else path
        usual = path.is_relative_to(self.root) and path.parent in program_folders(path.parent, self.bounds)
        named = any(
            path.parent == self.root / c.environment / VENV_PROGRAMS
            for c in self.bounds.checks
            if c.environment
        )
        return (usual or named) and not climbs_from_link(given, self.root)

    def _added(self, usage: Usage, arguments: list[str], folder: Path) -> list[str]:
        """The arguments beyond those that a check gives the same tool, which are the user's own choice."""
        for place, words in self.commands:
            words = last_launched(words)
            found, own = usage_of(words), arguments_for(usage, words)
            if (
                own
                and found
                and found[1] == usage
                and place == folder.resolve()
                and arguments[: len(own)] == own
            ):
                return arguments[len(own) :]
        return arguments


def program_folders(folder: Path, bounds: Bounds) -> list[Path]:
    """Where the project's own programs may lie, for a command that runs in this folder."""
    root = bounds.workbench
    above = [place for place in (folder, *folder.parents) if place.is_relative_to(root)]
    environments = [root / check.environment for check in bounds.checks if check.environment]
    environments += [place / name for place in above for name in (".venv", "venv")]
    return [path / VENV_PROGRAMS for path in environments] + [
        place / programs for place in above for programs in PROGRAM_FOLDERS
    ]


def is_installed(program: str, folder: Path, bounds: Bounds) -> bool:
    folder = folder.resolve() if is_inside(folder, bounds.workbench) else bounds.workbench
    return "/" not in program and any((place / program).exists() for place in program_folders(folder, bounds))
