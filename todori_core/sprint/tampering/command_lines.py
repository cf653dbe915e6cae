"""Whether a shell command that runs checks was made easier to pass."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from todori_core.sprint.tampering.comparison import Loosened

_TOOLS = re.compile(
    r"pytest|unittest|ruff|mypy|pyright|flake8|pylint|black|tox|(vue-)?tsc|eslint|biome|prettier|vitest|jest"
    r"|mocha|ava|playwright|node|deno|next|cargo|go|gofmt|golangci-lint|lint-staged|pre-commit|oxlint|npm"
)
_LAUNCHER = re.compile(
    r"\w+=.*|npx|bunx|uvx?|poetry|pnpm|yarn|run|exec|(cross-)?env|python3?|coverage|c8|[-$].*"
)
_NO_CHECK = re.compile(r"echo|printf|true|:|exit|cd|set|\.|source|export|rm|mkdir|if|then|else|fi")
_WITH_SUBCOMMANDS = ("cargo", "go", "ruff", "next", "deno", "npm")
_LENIENT = re.compile(
    r"--(deselect|(extend-)?(ignore|exclude)(-[\w-]+)?|exit-zero|co|collect-only|lf|last-failed|select|grep"
    r"|passWithNoTests|test(Name|PathIgnore|Path)Patterns?|test-(name|skip)-pattern|test-only|onlyChanged"
    r"|changed|noCheck|skipLibCheck|disable-error-code|no-strict-optional|isolated|no-eslintrc|rule|skip"
    r"|no-config-lookup|no-run|cap-lints|noconftest|version|help|listTests|suppress-no-test-exit-code"
    r"|config(-file)?|allow-(un|re|any)[\w-]+|updateSnapshot|snapshot-update|override-ini)"
)
_LENIENT_FOR = {
    "pytest": ("-k", "-m", "-c", "-o"),
    "jest": ("-t", "-u", "-o"),
    "vitest": ("-t", "-u"),
    "mocha": ("-g", "-f"),
    "eslint": ("--quiet", "-c"),
    "go": ("-run", "-skip", "-short"),
    "cargo": ("-A",),
}
_STRICT = re.compile(
    r"--(strict[\w-]*|check|max-warnings|cov-fail-under|workspace|all-targets|deny)|-D|-race"
)
_TAKES_VALUE = re.compile(
    r"-[kmtgAD]|-run|--(deselect|ignore|exclude|grep|max-warnings|cov|cov-fail-under|import|require)"
)


@dataclass
class _Run:
    """All that a command gives to one program."""

    options: list[tuple[str, str]] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)
    ignored: bool = False  # its failure does not fail the command


def weakened_command(old: str, new: str, files: list[str]) -> Iterator[Loosened]:
    """`files` are the source files that could be checked."""
    before, after = _runs(old), _runs(new)
    for tool, was in before.items():
        if tool in after:
            yield from _weakened_run(tool, was, after[tool], files)
        elif _TOOLS.fullmatch(tool.split()[0]) or not after.keys() - before.keys():
            yield Loosened(f"no longer runs {tool}", (tool,))


def programs_in(command: str) -> list[str]:
    return [tool.split()[0] for tool in _runs(command)]


def _weakened_run(tool: str, was: _Run, now: _Run, files: list[str]) -> Iterator[Loosened]:
    if now.ignored and not was.ignored:
        yield Loosened(f"hides a failure of {tool}")
    for name, value in now.options:
        lenient = _LENIENT.fullmatch(name) or name in _LENIENT_FOR.get(tool.split()[0], ())
        if lenient and (name, value) not in was.options:
            yield Loosened(f"gains {name} {value}".strip(), (name, value))
    for name, value in was.options:
        kept = any(name == other and _as_strict(name, value, given) for other, given in now.options)
        if _STRICT.fullmatch(name) and not kept:
            yield Loosened(f"loses {name} {value}".strip(), (name,))
    if re.search(r"test|jest|mocha|node", tool):
        files = [file for file in files if re.search(r"(^|/)test_|[._-](test|spec)\.|__tests__/", file)]
    if lost := _reached(was.operands, files) - _reached(now.operands, files):
        yield Loosened(f"no longer gives {tool} {min(lost)}", tuple(now.operands))


def _runs(command: str) -> dict[str, _Run]:
    runs: dict[str, _Run] = {}
    gave_up = False
    for line in command.replace("\\\n", " ").splitlines():
        for part in re.finditer(r"""(?:'[^']*'|"[^"]*"|>&|&>|[^;&|])+""", line):
            words = _words(part[0].strip().lstrip("@-+"))
            gave_up |= words in (["exit"], ["exit", "0"], ["set", "+e"]) and not line[: part.start()].strip()
            start = next((index for index, word in enumerate(words) if not _LAUNCHER.fullmatch(word)), None)
            if start is None or _NO_CHECK.fullmatch(words[start]):
                continue
            end = start + (2 if words[start] in _WITH_SUBCOMMANDS else 1)
            run = runs.setdefault(" ".join(words[start:end]), _Run())
            _read_arguments(words[end:], run)
            rest = line[part.end() :]
            overruled = re.search(r"\|\||;\s*\S", rest) and not re.search(r"exit +[1-9$]|false", rest)
            piped = re.match(r"\|(?!\|)|&(?!&)", rest) and "pipefail" not in command
            run.ignored |= bool(gave_up or overruled or piped or re.match(r"\s*@?-", line))
    return runs


def _words(text: str) -> list[str]:
    try:
        words = shlex.split(text, comments=True)
    except ValueError:
        words = text.split()
    return [re.sub(r".*/\.?bin/", "", word) for word in words]


def _read_arguments(arguments: list[str], run: _Run) -> None:
    rest = iter(arguments)
    for word in rest:
        if word.startswith("-"):
            name, equals, value = word.partition("=")
            run.options.append(
                (name, next(rest, "") if _TAKES_VALUE.fullmatch(name) and not equals else value)
            )
        else:
            run.operands.append(word)


def _as_strict(name: str, old: str, new: str) -> bool:
    if old.isdecimal() and new.isdecimal():
        return int(new) <= int(old) if name == "--max-warnings" else int(new) >= int(old)
    return old == new


def _reached(operands: list[str], files: list[str]) -> set[str]:
    """The files under the paths among the operands. With no path, all of them."""
    stems = [re.split(r"\*|\.\.\.|::|\{", word.removeprefix("./"))[0].rstrip("/") for word in operands]
    named = {
        file for file in files for stem in stems if stem in ("", ".", file) or file.startswith(f"{stem}/")
    }
    return named or set(files)
