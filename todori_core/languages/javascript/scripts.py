"""A package.json script as a check. It runs as it is written, with arguments added only at its end."""

import re
import shlex
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from todori_core.languages.check import READING_KINDS, Check, Kind, Step
from todori_core.languages.javascript.package import MANAGERS, Package
from todori_core.languages.javascript.tools import COMMANDS, EXPO_LINT, NEXT_LINT
from todori_core.languages.tool import Tool, kind_named
from todori_core.languages.toolbox import Command, links, starts_with

_WATCHING = ("--watch", "--watchAll", "nodemon")  # whatever the program
# A build that names one of these may change a database or a server, which no copy of the project guards.
_REACHES_OUTSIDE = re.compile(
    r"\b(deploy|publish|migrate|migrations?[: ](run|up|apply)|push|seed"
    r"|eas build|docker|gh-pages|aws s3|scp|vercel --prod)\b"
)


class UnfitScript(NamedTuple):
    """A script that cannot be a check."""

    reason: str  # such as "would watch"
    tools: list[Tool]  # those of its tools whose own check mode would do the same job


class _Link(NamedTuple):
    """One command of a script, or of a script that it calls."""

    text: str
    command: Command | None  # None for a pipe or the like
    only_judges: bool  # it is all of a script such as `lint`, so a chain may go on when it fails

    @property
    def tool(self) -> Tool | None:
        return self.command.tool if self.command else None


def script_check(package: Package, name: str, kind: Kind) -> Check | UnfitScript:
    """The package manager runs the script, unless a tool inside it could then not be read by itself."""
    scripts_used: dict[str, str] = {}
    written = _links_of(package, name, scripts_used)
    chain = [link for link in written if not _installs(link)]  # Todori has installed them
    if reason := _why_unfit(package, chain, kind, scripts_used):
        # After a `cd` or an `export`, a test runner would not run the same tests by itself.
        plain = [link for link in chain if link.command or kind != "tests"]
        commands = [command for link in plain for command in package.survey.toolbox.commands_in(link.text)]
        return UnfitScript(
            reason, [command.tool for command in commands if command.tool and _can_stand_in(command)]
        )
    absent = package.survey.absent_program(" && ".join(link.text for link in chain), package.folder)
    if not absent and _lints_through_eslint(chain):
        absent = "eslint"
    pinned = tuple(_step(package, link, kind) for link in chain)
    command, why = f"{package.manager} run {name}", f"package.json has a {name} script"
    check = Check(name, kind, command, why, package.missing(absent), package.folder, steps=pinned)
    last = chain[-1]
    ends_the_script = package.scripts[name].strip().endswith(last.text)
    if chain != written or any(link.tool for link in chain[:-1]) or (last.tool and not ends_the_script):
        return _link_by_link(package, check, chain, is_whole=chain == written)
    if last.command and last.tool:
        if "--" in last.command.words[last.command.start :]:  # further arguments would not reach the tool
            return _link_by_link(package, check, chain, is_whole=True)
        check_mode = _check_mode(last.command, kind)
        if _has_unsafe_arguments(last.command) or (check_mode and kind != "tests"):
            check = replace(check, command=_with_arguments(package, command, check_mode))
        command = _with_arguments(package, command, [*check_mode, *last.command.report_arguments()])
        command = last.command.report_variables() + command
    step = replace(pinned[-1], text=command)
    return replace(check, steps=(step,), scripts=scripts_used, pinned=pinned)


def called_scripts(package: Package, text: str) -> list[str]:
    """The scripts that a command does nothing but call."""
    command = package.survey.toolbox.simple_command(text)
    if command is None:
        return []
    program, *rest = [word.strip("'\"") for word in command.words]
    rest = [word for word in rest if word not in ("-s", "--silent", "-p", "--parallel", "--serial")]
    if program in ("run-s", "run-p", "npm-run-all") and not any(word.startswith("-") for word in rest):
        return [name for pattern in rest for name in package.scripts if fnmatchcase(name, pattern)]
    if program not in MANAGERS or (program, rest) == ("bun", ["test"]):
        return []
    names = rest[1:] if rest[:1] in (["run"], ["run-script"]) else rest
    return names if len(names) == 1 and names[0] in package.scripts else []


def _links_of(
    package: Package, name: str, used: dict[str, str], arguments: str = "", callers: tuple[str, ...] = ()
) -> list[_Link]:
    """What the package manager would run, in order. Each script on the way is noted in `used`."""
    found, callers = [], (*callers, name)
    for script in (f"pre{name}", name, f"post{name}"):
        body = used[script] = package.scripts.get(script, "")
        if script == name and arguments:
            body = f"{body.strip()} {arguments}"
        texts = links(body.strip()) if body.strip() else []
        if any(re.match(r"(cd|export|exit)\b", text) for text in texts):
            found.append(_Link(f"({body})", None, False))  # these must not outlast their own script
            continue
        only_judges = script == name and len(texts) == 1 and kind_named(name) not in ("build", "custom")
        for text in texts:
            call, passed_on = _split_call(package, text)
            called = [other for other in called_scripts(package, call) if other not in callers]
            for other in called:
                found += _links_of(package, other, used, passed_on, callers)
            if not called:
                found.append(_Link(text, package.survey.toolbox.simple_command(text), only_judges))
    return found


def _split_call(package: Package, text: str) -> tuple[str, str]:
    """`npm run prettier -- --write` as the call, and the arguments that its script gets."""
    parts = re.fullmatch(r"((?:npm|pnpm|yarn|bun) (?:run )?[\w:.-]+) (-.*)", text)
    if parts is None or not package.survey.toolbox.simple_command(text) or called_scripts(package, text):
        return text, ""
    if text.startswith("npm ") and not parts[2].startswith("-- "):
        return text, ""  # these are npm's own options, such as `--workspace`
    return parts[1], parts[2].removeprefix("-- ")


def _installs(link: _Link) -> bool:
    return link.command is not None and _is_install(link.command)


def _is_install(command: Command) -> bool:
    words = [word for word in command.words[command.start :] if not word.startswith("-")]
    if command.start and command.words[command.start - 1] in MANAGERS:  # `yarn` is a launcher too
        words.insert(0, command.words[command.start - 1])
    return words == ["yarn"] or any(words and starts_with(words, start) for start in COMMANDS.installers)


def _why_unfit(package: Package, chain: list[_Link], kind: Kind, scripts_used: dict[str, str]) -> str:
    """Empty for a script that can be a check. Any other write is seen when it runs, and fails the check."""
    if not chain:
        return "only installs"
    for link in chain:
        for command in package.survey.toolbox.commands_in(link.text):
            # Inside a pipe or the like, no argument can be added.
            is_overridden = link.command and command.tool and command.tool.overrides
            if _has_unsafe_arguments(command) and not is_overridden:
                return f"would write, watch or stop early (`{command}`)"
            if (
                not link.command
                and command.tool
                and command.tool.kind == "format"
                and _check_mode(command, kind)
            ):
                return f"would write (`{command}`)"
    if kind == "build" and _REACHES_OUTSIDE.search(" ".join(link.text for link in chain)):
        return "may change something outside the project"
    if kind in READING_KINDS and any(_is_unknown_formatter(package, name) for name in scripts_used):
        return "would write"
    if _lints_through_eslint(chain) and not package.has_eslint:
        return "would install ESLint and write its configuration"
    return ""


def _has_unsafe_arguments(command: Command) -> bool:
    unsafe = command.tool.unsafe if command.tool else _WATCHING
    return any(word.partition("=")[0] in unsafe for word in command.words if not word.endswith("=false"))


def _can_stand_in(command: Command) -> bool:
    """Without the script's arguments and variables, a test runner may run other tests, or none."""
    tool = command.tool
    if tool is None or tool.kind != "tests":
        return tool is not None
    return set(command.words) <= {*tool.start.split(), *tool.unsafe, *tool.check_mode.split()}


def _is_unknown_formatter(package: Package, name: str) -> bool:
    """A script of this name is there to write."""
    if name not in ("format", "fmt"):
        return False
    text = " && ".join(link.text for link in _links_of(package, name, {}))
    return "check" not in text and not any(
        command.tool for command in package.survey.toolbox.commands_in(text)
    )


def _lints_through_eslint(chain: list[_Link]) -> bool:
    return any(link.tool in (NEXT_LINT, EXPO_LINT) for link in chain)


def _check_mode(command: Command, kind: Kind) -> list[str]:
    """The tool's own arguments that keep this command from writing and watching."""
    tool = command.tool
    if tool is None:
        return []
    overrides = tool.overrides.split() if _has_unsafe_arguments(command) else []
    # Tests and builds may need what a compiler writes, and `tsc --build` refuses --noEmit before 5.6.
    must_write = kind in ("tests", "build") or {"-b", "--build", "--emitDeclarationOnly"} & {*command.words}
    if tool.builds and must_write:
        return overrides
    given = {word.lower() for word in command.words}
    if "-c" in given and tool.kind == "format":
        given.add("--check")
    if "run" in command.words[command.start :]:
        given.add("--run")
    return [*overrides, *(word for word in tool.check_mode.split() if word.lower() not in given)]


def _with_arguments(package: Package, command: str, arguments: list[str]) -> str:
    separator = ["--"] if arguments and package.manager == "npm" else []
    return " ".join([command, *separator, *arguments])


def _step(package: Package, link: _Link, kind: Kind) -> Step:
    if link.command and link.tool:
        step = link.tool.step(link.command.with_report(_check_mode(link.command, kind)))
    else:
        step = Step(link.text, independent=link.only_judges)
    if package.plug_and_play:
        return replace(step, text=f"yarn exec {shlex.quote(step.text)}")
    return step


def _link_by_link(package: Package, check: Check, chain: list[_Link], *, is_whole: bool) -> Check:
    """Its command is what a worker may type, so that must neither install nor write."""
    modes = [_check_mode(link.command, check.kind) if link.command else [] for link in chain]
    if is_whole and not any(modes):
        return check
    typed = [_as_typed(package, link, mode) for link, mode in zip(chain, modes, strict=True)]
    return replace(check, command=" && ".join(typed), why=f"{check.why}, run here so that it only checks")


def _as_typed(package: Package, link: _Link, added: list[str]) -> str:
    """As it is typed outside a script, where the package's programs are not on the PATH."""
    command = link.command
    if command is None or command.tool is None:
        return link.text
    if command.tool.program in ("node", "bun"):
        return command.with_arguments(added)
    variables = [word for word in command.words[: command.start] if "=" in word]
    prefix = package.exec_prefix(command.tool.program).split()
    return " ".join([*variables, *prefix, *command.words[command.start :], *added])
