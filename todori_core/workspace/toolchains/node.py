"""JavaScript and TypeScript: a package's own scripts first, then the tools that no script runs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from todori_core.languages.check import Check, Kind
from todori_core.workspace.toolchains import tools
from todori_core.workspace.toolchains.commands import commands
from todori_core.workspace.toolchains.node_package import MANAGERS, Package
from todori_core.workspace.toolchains.node_scripts import script_check, tools_in
from todori_core.workspace.toolchains.survey import Survey, upwards
from todori_core.workspace.toolchains.tool import Tool

# For each kind, the first of these scripts that has a harmless form.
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
_PUBLISHES = re.compile(
    r"\b(deploy|publish|migrate|(db|git) push|eas build|docker|gh-pages|aws s3|scp|vercel --prod)\b"
)
# Until a framework has written its types, tsc fails on sound code. The file shows that it has the command.
_TYPE_GENERATORS = {
    "next": ("next typegen", "dist/cli/next-typegen.js"),
    "@sveltejs/kit": ("svelte-kit sync", "package.json"),
    "astro": ("astro sync", "package.json"),
}
_TEST_FILE = re.compile(r"\.(test|spec)\.[cm]?[jt]sx?$|(^|/)__tests__/")


def detect(survey: Survey) -> Iterator[Check]:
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
        yield from checks


def with_generated_types(survey: Survey, check: Check) -> Check:
    package = Package(survey, check.folder)
    if check.kind != "build" and tools.TSC.program in tools_in(check):
        for name, (command, sign) in _TYPE_GENERATORS.items():
            if name in package.dependencies and package.has_above(f"node_modules/{name}/{sign}"):
                return replace(check, prelude=command)
    return check


def _reach(package: Package, check: Check) -> set[str]:
    whole = {"prettier", "biome", "eslint"} if re.search(r" \.( |$)", _body(package, check)) else set()
    return tools_in(check) & whole | ({check.kind} if _FANS_OUT.search(_body(package, check)) else set())


def _body(package: Package, check: Check) -> str:
    return package.scripts.get(check.name, check.command)


def _scripts(package: Package, covered: set[str], inner: list[Package]) -> Iterator[Check]:
    if not package.manifest and package.survey.text(package.folder, "package.json").strip(" \n{}"):
        mend = "package.json is not valid JSON. Mend it."
        yield Check("package.json", "custom", "npm run", "its scripts cannot be read", mend, package.folder)
    ran: set[str] = set()
    for kind, names in _SCRIPTS.items():
        for name in names if kind not in covered else ():
            body = package.scripts.get(name, "")
            # Each package is better run by itself: its paths, reports and check modes are known then.
            fans_out = kind != "build" and _fans_out(package, name, inner)
            check = None if _PLACEHOLDER.fullmatch(body) or fans_out else script_check(package, name, kind)
            if check and _is_wanted(check, ran):
                ran |= tools_in(check)
                yield check
                break


def _fans_out(package: Package, name: str, inner: list[Package]) -> bool:
    """By a workspace runner, or by hand as in `cd web && npm test` and `pnpm --filter web test`."""
    if not (body := package.scripts.get(name)) or not any(name in other.scripts for other in inner):
        return False
    return bool(_FANS_OUT.search(body)) or all(
        command.words[0] == "cd"
        or (command.words[0] in MANAGERS and name in command.words and not command.tool)
        for command in commands(body)
    )


def _left_to(inner: list[Package], package: Package) -> set[str]:
    """The kinds that it only hands down. Its configuration for them is a base for the inner packages."""
    return {
        kind
        for kind, names in _SCRIPTS.items()
        for name in names
        if _fans_out(package, name, inner) and not any(c.tool for c in commands(package.scripts[name]))
    }


def _is_wanted(check: Check, ran: set[str]) -> bool:
    text = " ".join(step.text for step in check.pinned or check.steps)
    if check.kind == "custom":
        return not all(step.tool for step in check.steps) or not tools_in(check) <= ran
    return check.kind != "build" or not _PUBLISHES.search(text)


def _direct(package: Package, scripts: list[Check], covered: set[str], files: list[str]) -> list[Check]:
    # A build that begins with tsc stops at an old type error, so types get a check of their own.
    ran = covered | {name for check in scripts if check.kind != "build" for name in tools_in(check)}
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
        return replace(tool, safe="--build")  # without it, a file that only refers to others checks nothing
    return tool
