"""JavaScript and TypeScript: a package's own scripts first, then the tools that no script runs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from todori_core.languages.check import Check, Kind
from todori_core.languages.javascript import tools
from todori_core.languages.javascript.package import MANAGERS, Package
from todori_core.languages.javascript.scripts import UnfitScript, called_scripts, script_check
from todori_core.languages.survey import Survey, upwards
from todori_core.languages.tool import Tool
from todori_core.languages.toolbox import links

# For each kind, the first of these scripts that can be a check.
_SCRIPTS: dict[Kind, tuple[str, ...]] = {
    "format": (
        "format:check",
        "check:format",
        "format-check",
        "fmt:check",
        "prettier:check",
        "format:ci",
        "format",
        "fmt",
    ),
    "lint": ("lint:check", "lint", "check:lint", "lint:ci", "eslint"),
    "types": ("typecheck", "type-check", "check-types", "check:types", "types:check", "test:types", "tsc"),
    "tests": ("test", "test:unit", "test:run", "test:ci"),
    "custom": ("check",),
    "build": ("build",),
}
_DIRECT = (
    tools.PRETTIER, tools.BIOME, tools.ESLINT, tools.TSC, tools.VITEST, tools.JEST, tools.NEXT, tools.EXPO,
    tools.VITE,
)  # fmt: skip
_PLACEHOLDER = re.compile(
    r"""\s*(echo\s+("[^"]*"|'[^']*'|[^&;|]*)\s*((&&|;)\s*exit \d)?|exit \d|true|:)?\s*"""
)
_FANS_OUT = re.compile(
    r"\b(turbo|lerna|nx) |\bpnpm .*(-r|--recursive)\b|--workspaces\b| -ws\b"
    r"|\byarn workspaces |\bbun .*--filter"
)
# Until a framework has written its types, tsc fails on sound code. The file shows that it has the command.
_TYPE_GENERATORS = {
    "next": ("next typegen", "dist/cli/next-typegen.js"),
    "@sveltejs/kit": ("svelte-kit sync", "package.json"),
    "astro": ("astro sync", "package.json"),
}
_TEST_FILE = re.compile(r"\.(test|spec)\.[cm]?[jt]sx?$|(^|/)__tests__/")


def find_checks(survey: Survey) -> Iterator[Check]:
    folders = survey.packages("package.json")
    reaching: dict[str, set[str]] = {}  # by folder, the programs and kinds that cover all below it
    for folder in sorted(folders, key=lambda folder: (folder != ".", folder)):
        package = Package(survey, folder)
        covered = {name for above in upwards(folder)[1:] for name in reaching.get(above, ())}
        inner = [Package(survey, other) for other in folders if folder in upwards(other)[1:]]
        checks = list(_scripts(package, covered, inner))
        elsewhere = covered | _left_to(inner, package)
        checks += _direct(package, checks, elsewhere, survey.below(folder, outside=folders))
        reaching[folder] = {name for check in checks for name in _reach(package, check)}
        yield from (_with_generated_types(package, check) for check in checks)


def complete_check(survey: Survey, check: Check) -> Check:
    """A command from the settings that only calls a script is read as that script is."""
    package = Package(survey, check.folder)
    names = called_scripts(package, check.command)
    if len(names) == 1 and check.command.split()[0] == package.manager:
        script = script_check(package, names[0], check.kind)
        if isinstance(script, Check):
            check = replace(script, name=check.name, command=check.command, why=check.why)
    return _with_generated_types(package, check)


def _programs_in(package: Package, check: Check) -> set[str]:
    """Those of the known tools that a check runs."""
    toolbox, steps = package.survey.toolbox, check.pinned or check.steps
    named = {toolbox.tools[step.tool].program for step in steps if step.tool}
    commands = [command for step in steps for command in toolbox.commands_in(step.text)]
    return named | {command.tool.program for command in commands if command.tool}


def _with_generated_types(package: Package, check: Check) -> Check:
    if check.kind != "build" and tools.TSC.program in _programs_in(package, check):
        for name, (command, sign) in _TYPE_GENERATORS.items():
            if name in package.dependencies and package.has_above(f"node_modules/{name}/{sign}"):
                return replace(check, prelude=command)
    return check


def _reach(package: Package, check: Check) -> set[str]:
    whole = {"prettier", "biome", "eslint"} if re.search(r" \.( |$)", _body(package, check)) else set()
    reached = _programs_in(package, check) & whole
    if _FANS_OUT.search(_body(package, check)) and not _has_own_tests(package, check.name):
        reached.add(check.kind)
    return reached


def _body(package: Package, check: Check) -> str:
    return package.scripts.get(check.name, check.command)


def _scripts(package: Package, covered: set[str], inner: list[Package]) -> Iterator[Check]:
    if not package.manifest and package.survey.text(package.folder, "package.json").strip(" \n{}"):
        mend = "package.json is not valid JSON. Mend it."
        yield Check("package.json", "custom", "npm run", "its scripts cannot be read", mend, package.folder)
    ran: set[str] = set()
    for kind in _SCRIPTS:
        check = None if kind in covered else _script_of_kind(package, kind, inner)
        if check and not _only_repeats(package, check, ran):
            ran |= _programs_in(package, check)
            yield check


def _script_of_kind(package: Package, kind: Kind, inner: list[Package]) -> Check | None:
    unfit: dict[str, UnfitScript] = {}
    for name in _SCRIPTS[kind]:
        if _PLACEHOLDER.fullmatch(package.scripts.get(name, "")):
            continue
        # Each package is better run by itself: its paths, reports and check modes are known then.
        if kind != "build" and _fans_out(package, name, inner) and not _has_own_tests(package, name):
            continue
        if kind == "build" and _starts_unfit_build(package, name, inner):
            continue
        found = script_check(package, name, kind)
        if isinstance(found, Check):
            return found
        unfit[name] = found
    for name, script in unfit.items():
        if check := _in_place_of(package, name, kind, script):
            return check
    return None


def _in_place_of(package: Package, name: str, kind: Kind, script: UnfitScript) -> Check | None:
    """The script's tool in its own check mode. Failing that, the tests say what to set."""
    why = f"the {name} script {script.reason}"
    for tool in script.tools:
        if tool.kind == kind and tool not in (tools.NEXT_LINT, tools.EXPO_LINT):
            missing, prefix = package.missing(tool.program), package.exec_prefix(tool.program)
            return replace(tool.check(package.folder, why, missing, prefix), name=name)
    if kind != "tests":
        return None
    setting = name if package.folder == "." else f'"{package.folder}:{name}"'
    mend = f'The script {script.reason}. Put {setting} = "COMMAND" under [checks] in .todori/config.toml.'
    return Check(name, kind, f"{package.manager} run {name}", why, mend, package.folder)


def _fans_out(package: Package, name: str, inner: list[Package]) -> bool:
    """By a workspace runner, or by hand as in `cd web && npm test` and `pnpm --filter web test`."""
    if not (body := package.scripts.get(name)) or not any(name in other.scripts for other in inner):
        return False
    return bool(_FANS_OUT.search(body)) or all(
        command.words[0] == "cd"
        or (command.words[0] in MANAGERS and name in command.words and not command.tool)
        for command in package.survey.toolbox.commands_in(body)
    )


def _has_own_tests(package: Package, name: str) -> bool:
    """Whether a test script goes on after the packages' tests, as in `pnpm -r test && node e2e.js`."""
    if name not in _SCRIPTS["tests"]:
        return False
    *earlier, last = links(package.scripts.get(name, "").strip())
    return any(_FANS_OUT.search(link) for link in earlier) and not _FANS_OUT.search(last)


def _starts_unfit_build(package: Package, name: str, inner: list[Package]) -> bool:
    """Whether it hands down to a package's build that is no check, such as one that migrates a database."""
    if not _fans_out(package, name, inner):
        return False
    builders = [other for other in inner if other.scripts.get(name, "").strip()]
    return any(isinstance(script_check(other, name, "build"), UnfitScript) for other in builders)


def _left_to(inner: list[Package], package: Package) -> set[str]:
    """The kinds that it only hands down. Its configuration for them is a base for the inner packages."""
    return {
        kind
        for kind, names in _SCRIPTS.items()
        for name in names
        if _fans_out(package, name, inner)
        and not any(c.tool for c in package.survey.toolbox.commands_in(package.scripts[name]))
    }


def _only_repeats(package: Package, check: Check, ran: set[str]) -> bool:
    """As a `check` script does that calls the other scripts."""
    steps = check.pinned or check.steps
    return check.kind == "custom" and all(step.tool for step in steps) and _programs_in(package, check) <= ran


def _direct(package: Package, scripts: list[Check], covered: set[str], files: list[str]) -> list[Check]:
    # A build that begins with tsc stops at an old type error, so types get a check of their own.
    ran = covered | {
        name for check in scripts if check.kind != "build" for name in _programs_in(package, check)
    }
    kinds = covered | {check.kind for check in scripts}
    found = []
    for tool in _DIRECT:
        taken = tool.kind in kinds and (tool.kind != "lint" or tool is tools.ESLINT)
        if tool.program in ran or taken or not (why := _called_for(package, tool, files)):
            continue
        if tool is tools.TSC:
            tool = _type_checker(package)
        if tool.kind in ("tests", "build"):
            kinds.add(tool.kind)
        found.append(
            tool.check(package.folder, why, package.missing(tool.program), package.exec_prefix(tool.program))
        )
    return found


def _called_for(package: Package, tool: Tool, files: list[str]) -> str:
    config = package.survey.named(package.folder, *tool.configs)
    declared = tool.package in package.dependencies
    if tool.kind == "build":
        return f"package.json depends on {tool.package}" if declared and (config or not tool.configs) else ""
    if tool is tools.TSC and not any(re.search(r"\.([cm]?tsx?|vue)$", path) for path in files):
        return ""
    if config:
        return f"{config} is there"
    if {"eslint": "eslintConfig"}.get(tool.name, tool.name) in package.manifest:
        return "package.json configures it"
    has_tests = tool.kind == "tests" and any(map(_TEST_FILE.search, files))
    return "package.json depends on it" if declared and has_tests else ""


def _type_checker(package: Package) -> Tool:
    tool = tools.VUE_TSC if "vue-tsc" in package.dependencies else tools.TSC
    config = package.survey.text(package.folder, "tsconfig.json")
    stands_alone = '"include"' in config and package.scripts.get("build", "").startswith(f"{tool.start} &&")
    if '"references"' in config and not stands_alone:
        # Without it, a file that only refers to others checks nothing.
        return replace(tool, check_mode="", default="--build")
    return tool
