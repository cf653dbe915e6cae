"""Turning a package.json script into a check that neither writes, watches nor installs."""

import re
import shlex
from dataclasses import replace
from fnmatch import fnmatchcase

from todori_core.languages.check import READING_KINDS, Check, Kind, Step
from todori_core.workspace.toolchains.commands import (
    absent_program,
    commands,
    in_check_mode,
    links,
    simple,
    steps_of,
)
from todori_core.workspace.toolchains.node_package import MANAGERS, Package
from todori_core.workspace.toolchains.survey import Survey
from todori_core.workspace.toolchains.tool import kind_named
from todori_core.workspace.toolchains.tools import EXPO_LINT, NEXT_LINT, TOOLS

# Without these, any other tool only reports too.
_FIX_OR_WATCH = re.compile(r" --(fix(-dangerously|-suggestions)?|watch)(?![\w=-])")
_WRITES_OR_WATCHES = re.compile(r"--(write|fix|watch(All)?)(?![\w=-])|\bnodemon\b")


def script_check(package: Package, name: str, kind: Kind) -> Check | None:
    """None if the script has no harmless form."""
    used: dict[str, str] = {}
    spelled = _spelled_out(package, name, used)
    compiles = kind in ("tests", "build")
    safe = [
        (_FIX_OR_WATCH.sub("", in_check_mode(text, compiles=compiles)), judges)
        for text, judges in spelled
        if not ((command := simple(text)) and command.installs)
    ]
    if not safe or any(_WRITES_OR_WATCHES.search(text) for text, _ in safe):
        return None
    if kind in READING_KINDS and any(_rewrites(package, other) for other in used):
        return None
    pinned = tuple(_step(package, text, judges) for text, judges in safe)
    needs_eslint = any(step.tool in (NEXT_LINT.name, EXPO_LINT.name) for step in pinned)
    if needs_eslint and not package.has_eslint:  # they would install it and write its configuration
        return None
    absent = absent_program(package.survey, package.folder, "", " && ".join(text for text, _ in safe))
    absent = absent or ("eslint" if needs_eslint else "")
    why = f"package.json has a {name} script"
    check = Check(name, kind, f"{package.manager} run {name}", why, package.missing(absent), package.folder)
    if len(safe) > 1 or safe[0][0] != package.scripts[name].strip():
        if safe != spelled:
            shown = " && ".join(_launched(package, text) for text, _ in safe)
            check = replace(check, command=shown, why=f"{why}, run here in check mode")
        return replace(check, steps=pinned)
    added = steps_of(safe[0][0])[0].text.removeprefix(safe[0][0])
    if added and not added.startswith(" "):  # the report's arguments do not go at the end
        return replace(check, steps=pinned)
    text = check.command + (" --" if added and package.manager == "npm" else "") + added
    return replace(check, steps=(replace(pinned[0], text=text),), scripts=used, pinned=pinned)


def with_reports(survey: Survey, check: Check) -> Check:
    """A command from the settings that only calls a script runs as that script would."""
    package = Package(survey, check.folder)
    names = _called(package, check.command)
    script = script_check(package, names[0], check.kind) if len(names) == 1 else None
    if not script or check.command.split()[0] != package.manager:
        return check
    return replace(script, name=check.name, command=check.command, why=check.why)


def tools_in(check: Check) -> set[str]:
    """The programs of the known tools that a check runs."""
    texts = [step.text for step in check.pinned or check.steps]
    named = {TOOLS[step.tool].program for step in check.steps if step.tool}
    return named | {command.tool.program for text in texts for command in commands(text) if command.tool}


def _rewrites(package: Package, name: str) -> bool:
    """An unknown formatter is there to write."""
    if name not in ("format", "fmt"):
        return False
    text = " && ".join(text for text, _ in _spelled_out(package, name, {}))
    return "check" not in text and not any(command.tool for command in commands(text))


def _spelled_out(package: Package, name: str, used: dict[str, str]) -> list[tuple[str, bool]]:
    """Each link with the scripts that it calls filled in, and whether it only judges."""
    found = []
    for part in (f"pre{name}", name, f"post{name}"):
        used[part] = package.scripts.get(part, "")
        parts = links(used[part].strip()) if used[part].strip() else []
        if any(re.match(r"(cd|export|exit)\b", link) for link in parts):
            found.append((f"({used[part]})", False))  # these must not outlast their own script
            continue
        for link in parts:
            called = [other for other in _called(package, link) if other not in used]
            found += [entry for other in called for entry in _spelled_out(package, other, used)]
            if not called:
                judges = part == name and len(parts) == 1 and kind_named(name) not in ("build", "custom")
                found.append((_with_arguments(package, link), judges))
    return found


def _called(package: Package, link: str) -> list[str]:
    """The scripts that a link does nothing but call."""
    command = simple(link)
    program, *rest = [word.strip("'\"") for word in command.words] if command else [""]
    rest = [word for word in rest if word not in ("-s", "--silent", "-p", "--parallel", "--serial")]
    if program in ("run-s", "run-p", "npm-run-all") and not any(word.startswith("-") for word in rest):
        return [name for pattern in rest for name in package.scripts if fnmatchcase(name, pattern)]
    if program not in MANAGERS or (program, rest) == ("bun", ["test"]):
        return []
    names = rest[1:] if rest[:1] in (["run"], ["run-script"]) else rest
    return names if len(names) == 1 and names[0] in package.scripts else []


def _with_arguments(package: Package, link: str) -> str:
    """`npm run prettier -- --write` as the command that it comes to."""
    call = re.fullmatch(r"(?:npm|pnpm|yarn|bun) (?:run )?([\w:.-]+) (?:-- )?(-.*)", link)
    body = package.scripts.get(call[1], "") if call else ""
    return f"{body} {call[2]}" if call and simple(body) and simple(link) else link


def _step(package: Package, text: str, judges: bool) -> Step:
    step = steps_of(text)[0]
    launched = f"yarn exec {shlex.quote(step.text)}" if package.plug_and_play else step.text
    return replace(step, text=launched, independent=step.independent or judges)


def _launched(package: Package, text: str) -> str:
    command = simple(text)
    if not command or not command.tool or command.words[command.start] in ("node", "bun"):
        return text
    variables = [word for word in command.words[: command.start] if "=" in word]
    return " ".join(
        [*variables, package.exec_prefix(command.tool.program) + " ".join(command.words[command.start :])]
    )
