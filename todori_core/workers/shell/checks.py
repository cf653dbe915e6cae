"""The type and lint checks that the architect may run, in check mode."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

from todori_core.languages.table import TOOLBOX
from todori_core.workers.shell.options import Options
from todori_core.workers.shell.ruling import Refusal, is_inside

MODES = {tool.start: tool.read_only for tool in TOOLBOX.tools.values() if tool.read_only}
TOOLS = {mode.split()[0] for mode in MODES}

_WRITING = re.compile(r"(^|\s)--(fix|fix-only|write|apply|apply-unsafe|add-noqa)(=|\s|$)")
_RUFF_FIXES = re.compile(r"""\b(fix|fix-only)["']?\s*=\s*true|\bextend["']?\s*=""")


def is_exact_check(command: str, check_commands: list[str]) -> bool:
    """For a whole command line that the project itself names, whatever its syntax."""
    return command.strip() in map(str.strip, check_commands) and not _WRITING.search(command)


def is_named(words: list[str], folder: Path, root: Path, check_commands: list[str]) -> bool:
    """For one command of a line: word for word what the project names, and in its root."""
    named = words in map(_split, check_commands)
    return named and folder.resolve() == root and not _WRITING.search(" ".join(words))


def is_check(words: list[str], folder: Path, root: Path, check_commands: list[str]) -> bool:
    """False if this is none of the project's checks. Refuses one that is spelled so that it could write."""
    known = [_split(command) for command in check_commands]
    at = next((index for index, word in enumerate(words) if Path(word).name in TOOLS), None)
    if at is not None and Path(words[at]).name == "ruff" and "check" in words:
        refuse_ruff_fixes(words, folder, root)
    if is_named(words, folder, root, check_commands):
        return True
    if at is None or not _is_projects_tool(words[: at + 1], known, folder, root):
        return False
    tool, arguments = Path(words[at]).name, words[at + 1 :]
    if tool not in MODES and arguments:
        tool, arguments = f"{tool} {arguments[0]}", arguments[1:]
    if tool not in MODES:
        return False
    _require_check_mode(tool, arguments, folder, root)
    return True


def refuse_ruff_fixes(words: list[str], folder: Path, root: Path) -> None:
    """ruff's configuration can turn a plain check into one that edits files."""
    places = [place for place in [folder.resolve(), *folder.resolve().parents] if place.is_relative_to(root)]
    files = [place / name for place in places for name in ("pyproject.toml", "ruff.toml", ".ruff.toml")]
    texts = [file.read_text(errors="replace") for file in files if file.is_file()]
    settings = {match[1] or "fix" for text in texts for match in _RUFF_FIXES.finditer(text)}
    missing = sorted(f"--no-{name}" for name in settings if f"--no-{name}" not in words)
    if missing and "--diff" not in words:
        raise Refusal(f"ruff may be set to fix files here. Add {' '.join(missing)}.")


def _require_check_mode(tool: str, arguments: list[str], folder: Path, root: Path) -> None:
    mode = MODES[tool]
    if mode.harmless_end and tuple(arguments[-len(mode.harmless_end) :]) == mode.harmless_end:
        arguments = arguments[: -len(mode.harmless_end)]
    found = Options(mode.short, mode.long).read(tool, arguments)
    if mode.needs and (not found.has(*mode.needs) or any(found.values(*mode.needs))):
        raise Refusal(f"`{tool}` would write files. Add --{mode.needs[0]}.")
    for operand in found.operands:  # anything but a path could be a switch's value, or a file of options
        path = folder / operand.removesuffix("...")
        exists = path.exists() or "*" in operand
        if not exists or re.match(r"[-@]|(false|null)$", operand) or not is_inside(path, root):
            raise Refusal(f"`{tool}` may only be given paths in the repository, and {operand!r} is none.")


def _is_projects_tool(launch: list[str], known: list[list[str]], folder: Path, root: Path) -> bool:
    """Whether these words start one of the project's tools without installing anything."""
    tool = Path(launch[-1]).name
    if any(command[: len(launch)] == launch for command in known) and folder.resolve() == root:
        return True
    scripted = any(Path(command[0]).name in ("npm", "pnpm", "yarn", "bun") for command in known if command)
    installed = any((place / "node_modules" / ".bin" / tool).exists() for place in (folder, root))
    if not (
        any(Path(word).name == tool for command in known for word in command) or (scripted and installed)
    ):
        return False
    if " ".join(launch[:-1]) in ("npx", "npx --no-install", "pnpm exec", "yarn", "bunx"):
        return installed and launch[-1] == tool
    program = launch[0]
    if launch[1:] not in ([], ["-m", tool]) or (
        launch[1:] and Path(program).name not in ("python", "python3")
    ):
        return False
    usual = re.search(r"(^|/)(\.?venv/bin|node_modules/\.bin)/[^/]+$", program)
    return "/" not in program or bool(usual and is_inside((folder / program).parent, root))


def _split(command: str) -> list[str]:
    with suppress(ValueError):
        return shlex.split(command)
    return []
