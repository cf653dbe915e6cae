"""Deno. Its source files are JavaScript's and TypeScript's, which that language reads."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from todori_core.languages.check import Check, Step
from todori_core.languages.commands import ALWAYS, Commands, each
from todori_core.languages.dependencies import Dependency, InstallStep, ManifestReader, table_at
from todori_core.languages.junit import JUnitCase, read_junit
from todori_core.languages.language import Language
from todori_core.languages.output import in_folder
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import Survey, upwards
from todori_core.languages.tool import ReadOnlyMode, Tool

_MANIFESTS = ("deno.json", "deno.jsonc")
_TEST_FILE = r"(^|/|[._])test\.[cm]?[jt]sx?$|(^|/)__tests__/"
_PERMISSIONS = " ".join(f"--allow-{kind}[=.*]" for kind in ("read", "write", "env", "net", "run", "sys"))

DENO_TEST = Tool(
    "deno-test",
    "tests",
    "deno test",
    unsafe=("--watch", "--fail-fast"),
    report='--junit-path="$TODORI_REPORT.deno.xml"',
    only_once=("--junit-path",),
    flags=f"-A -R -W -E -N -P -q --allow-all {_PERMISSIONS} --filter= --no-check --parallel --doc --quiet "
    r"--fail-fast[=\d+] --trace-leaks --permit-no-files",
)
DENO_CHECK = Tool("deno-check", "types", "deno check", ".", flags="-q --quiet", read_only=ReadOnlyMode("q"))
DENO_LINT = Tool(
    "deno-lint",
    "lint",
    "deno lint",
    unsafe=("--fix", "--watch"),
    flags="-q --quiet --compact --json --fix",
    writes="--fix",
    read_only=ReadOnlyMode("q", "quiet compact json"),
)
DENO_FMT = Tool(
    "deno-fmt",
    "format",
    "deno fmt",
    check_mode="--check",
    printer="deno fmt",
    flags="-q --quiet --check",
    writes=ALWAYS,
    read_only=ReadOnlyMode("q", "check quiet", ("check",)),
)


class Deno(Language):
    also_checked = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
    configuration = {
        "deno.json": ("test", "lint", "fmt", "exclude", "compilerOptions", "tasks.test"),
        "deno.jsonc": (),
    }

    tools = (DENO_TEST, DENO_CHECK, DENO_LINT, DENO_FMT)
    commands = Commands(
        installers=each("deno", "install, i, add, remove, uninstall, outdated, update, upgrade"),
        publishers=(*each("deno", "publish, deploy"), "deployctl deploy"),
    )

    check_variables = {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PROMPT": "1"}
    home_caches = ("DENO_DIR",)
    diagnostic_forms = (
        r"^(?P<message>TS\d+ \[ERROR\]: .*)\n(?:.*\n){0,12}?    at (?P<path>\S+?):(?P<line>\d+):\d+$",
        r"^(?P<message>error(?:\[.*?\])?: .*)\n+ *--> (?P<path>\S+?):(?P<line>\d+):\d+$",
        r"^error: (?P<message>.*) at (?P<path>\S+?):(?P<line>\d+):\d+$",
        r"^from (?P<path>.+\.\w+):$",
    )
    lock_files = ("deno.lock",)

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        for folder in survey.packages(*_MANIFESTS):
            # Beside a package.json, the file often only describes what is published to JSR.
            is_nodes = survey.named(folder, "package.json") and not survey.named(folder, "deno.lock")
            is_member = any("workspace" in _settings(survey, above) for above in upwards(folder)[1:])
            if not is_nodes and not is_member:
                yield from _checks(survey, folder)

    def printer_of(self, tool: Tool, root: Path, path: str) -> str:
        return f"{tool.printer} --ext {shlex.quote(PurePosixPath(path).suffix[1:])} -"

    def read_tests(self, report: Report) -> list[Case] | None:
        content = report.content(".deno.xml")
        if content is None:
            return None
        found = read_junit(content)
        files = {case.name: case.classname for case in found if case.classname.startswith(".")}
        cases = [_case(case, files, report) for case in found]
        for file, detail in re.findall(r"(?m)^(\S+) \(uncaught error\)\n(error: .*)", report.output):
            path = report.locate(file)
            cases.append(Case(path, "failed", path, detail, detail, is_test=False))
        return cases

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        """Its filter sees only the outermost names. One file that misses a name must not stop the others."""
        names = set()
        for test_id in test_ids:
            first, _, rest = test_id.partition("::")
            outermost = rest.partition("::")[0] if rest and first.endswith(self.also_checked) else first
            names.add(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", re.sub(r"\[\d+\]$", "", outermost)))
        options = [shlex.quote(f"--filter=/^({'|'.join(sorted(names))})$/")]
        if not any(word.startswith("--no-check") for word in words):
            options.append("--no-check")
        after = words.index("test") + 1
        return [*words[:after], *options, *words[after:]]

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return _read_imports if path.rpartition("/")[2] in _MANIFESTS else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return [InstallStep(["deno", "install"], manifest.parent)]

    def start_commands(self, survey: Survey) -> Iterator[str]:
        for folder in survey.packages(*_MANIFESTS):
            tasks = [
                name for name in ("dev", "start") if name in table_at(_settings(survey, folder), "tasks")
            ]
            if tasks:
                yield in_folder(folder, f"deno task {tasks[0]}")


def _checks(survey: Survey, folder: str) -> Iterator[Check]:
    manifest = survey.named(folder, *_MANIFESTS)
    why = f"{manifest} is there"
    if not survey.which("deno", folder):
        yield DENO_TEST.check(folder, why, "deno is not installed. Install it from https://deno.com.")
        return
    settings = _settings(survey, folder)
    if "fmt" in settings or "deno fmt" in survey.text(folder, manifest):
        yield DENO_FMT.check(folder, f"{manifest} configures it")
    yield DENO_LINT.check(folder, why)
    yield DENO_CHECK.check(folder, why)
    task = table_at(settings, "tasks").get("test")
    if task:
        yield _task_check(survey, folder, task, f"{manifest} has a test task")
    elif any(re.search(_TEST_FILE, path) for path in survey.below(folder)):
        yield DENO_TEST.check(
            folder, why, arguments="-P" if "permissions" in table_at(settings, "test") else ""
        )


def _task_check(survey: Survey, folder: str, task: object, why: str) -> Check:
    """The task holds the permissions that the tests need."""
    text = task if isinstance(task, str) else str(table_at(task).get("command", ""))
    check = Check(DENO_TEST.name, "tests", "deno task test", why, "", folder, (Step("deno task test"),))
    command = survey.toolbox.simple_command(text)
    if command is None or command.tool is not DENO_TEST or "--" in command.words:
        return check
    if "--watch" in command.words:
        mend = 'The test task would watch. Put deno-test = "COMMAND" under [checks] in .todori/config.toml.'
        return replace(check, missing=mend)
    step = DENO_TEST.step(" ".join([check.command, *command.report_arguments()]))
    return replace(check, steps=(step,), pinned=survey.toolbox.steps_of(text))


def _case(found: JUnitCase, files: dict[str, str], report: Report) -> Case:
    """A step is named after its test, and may count as part of the library that has declared it."""
    titles = found.name.split(" > ") if found.name.partition(" > ")[0] in files else [found.name]
    file = files.get(titles[0], "") if not found.classname.startswith(".") else found.classname
    path = report.locate(file) if file else ""
    if not path:
        titles = found.name.split(" > ")
    message = report.tidy(found.message).removeprefix("Uncaught ")
    return Case(
        "::".join(filter(None, [path, *titles])), found.outcome, path, message, report.tidy(found.detail)
    )


def _settings(survey: Survey, folder: str) -> dict[str, Any]:
    name = survey.named(folder, *_MANIFESTS)
    try:
        return _parse_jsonc(survey.text(folder, name)) if name else {}
    except ValueError:  # Deno itself will say where
        return {}


def _parse_jsonc(text: str) -> dict[str, Any]:
    """JSON with comments, and with commas before a closing bracket."""
    string = r'("(?:\\.|[^"\\])*")'
    for extra in (r"//[^\n]*|/\*[\s\S]*?\*/", r",(?=\s*[]}])"):
        text = re.sub(f"{string}|{extra}", lambda match: match[1] or "", text)
    return table_at(json.loads(text))


def _read_imports(text: str) -> Iterator[Dependency]:
    settings = _parse_jsonc(text)
    for table in (table_at(settings, "imports"), *table_at(settings, "scopes").values()):
        for alias, target in table_at(table).items():
            if registered := re.match(r"(?:jsr|npm):/?(@?[^@/]+(?:/[^@/]+)?)", str(target)):
                yield Dependency(registered[1], "", target)
            elif "://" in str(target):
                yield Dependency(alias, target)
