"""Finding a project's solutions and lone projects, with their checks and applications."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from todori_core.languages.app import App
from todori_core.languages.check import Check, Step
from todori_core.languages.dotnet import tools
from todori_core.languages.dotnet.manifests import PROJECT_FILES
from todori_core.languages.output import quoted_path
from todori_core.languages.reports import path_from_root
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, upwards
from todori_core.languages.tool import Tool
from todori_core.languages.toolbox import Command

SOLUTION_FILES = (".sln", ".slnx")
_IMPORTED = ("Directory.Build.props", "Directory.Build.targets")
_TEST_PACKAGES = r'(?i)(Include|Sdk|Name)="(Microsoft\.NET\.Test\.Sdk|xunit|NUnit|MSTest|TUnit)\b'
_WRITES_TRX = r'(?i)"(Microsoft\.Testing\.Extensions\.TrxReport|MSTest|MSTest\.Sdk|TUnit)["/]'
_DATABASES = r"(?i)EntityFramework|Npgsql|Sql|Dapper|Mongo|Redis|Marten|Cosmos|NHibernate|Oracle"
_WHERE_CHECKS_ARE_RUN = (
    ".github/workflows/*",
    ".husky/*",
    ".pre-commit-config.yaml",
    "Makefile",
    ".gitlab-ci.yml",
)
_NO_SDK = "dotnet is not installed. Install the .NET SDK."
_NO_REPORT = (
    "Its tests cannot be reported one by one. "
    "Add the package Microsoft.Testing.Extensions.TrxReport to each test project."
)


@dataclass(frozen=True)
class Target:
    """What one command builds: a solution, or a project that has none. Paths are from the root."""

    folder: str
    path: str
    projects: tuple[str, ...]

    @property
    def argument(self) -> str:
        return quoted_path(posixpath.relpath(self.path, self.folder))


@dataclass(frozen=True)
class Runner:
    """How a target's tests run."""

    tool: Tool
    is_native: bool = False  # `dotnet test` itself is set to Microsoft.Testing.Platform
    missing: str = ""

    def step(self, command: Command) -> Step:
        """The command with the options for a report. VSTest's `dotnet test` hands on what follows `--`."""
        report = [word for word in self.tool.report.split() if word not in command.words]
        if self.tool is tools.VSTEST:
            return self.tool.step(command.with_arguments(self.tool.report.split()))
        separator = [] if self.is_native or "--" in command.words else ["--"]
        return self.tool.step(" ".join([*command.words, *separator, *report]))


def find_targets(survey: Survey) -> list[Target]:
    """A folder's largest solution counts. A project below it that it leaves out was left out on purpose."""
    files = [
        path for path in survey.files if path.endswith((*SOLUTION_FILES, *PROJECT_FILES)) and _is_ours(path)
    ]
    solutions = [_solution(survey, path) for path in files if path.endswith(SOLUTION_FILES)]
    targets: dict[str, Target] = {}
    built: set[str] = set()
    for solution in sorted(solutions, key=lambda found: (len(upwards(found.folder)), -len(found.projects))):
        if solution.folder not in targets and not built.issuperset(solution.projects):
            targets[solution.folder] = solution
            built.update(solution.projects)
    solved = set(targets)
    for path in files:
        if path.endswith(PROJECT_FILES) and path not in built and solved.isdisjoint(upwards(path)):
            targets.setdefault(_folder_of(path), Target(_folder_of(path), path, (path,)))
    return list(targets.values())


def checks_of(survey: Survey, target: Target) -> Iterator[Check]:
    why, missing = f"{posixpath.basename(target.path)} is there", _missing_sdk(survey, target.folder)
    is_solution = target.path.endswith(SOLUTION_FILES)
    if is_solution and (place := _place_that_runs(survey, "dotnet format")):
        check = tools.FORMAT.check(target.folder, f"{place} runs it", missing, arguments=target.argument)
        # It restores packages into obj/, so it cannot run beside a build.
        yield replace(check, steps=tuple(replace(step, builds=True) for step in check.steps))
    runner = runner_of(survey, target)
    # `dotnet test` builds only what the tests use.
    if is_solution or runner is None:
        yield tools.BUILD.check(target.folder, why, missing, arguments=target.argument)
    if runner:
        option = ["--solution" if is_solution else "--project"] if runner.is_native else []
        command = Command(["dotnet", "test", *option, target.argument], 0, runner.tool)
        steps = (runner.step(command),)
        yield Check(
            tools.VSTEST.name, "tests", str(command), why, missing or runner.missing, target.folder, steps
        )


def runner_of(survey: Survey, target: Target) -> Runner | None:
    """None if the target has no test project."""
    texts = (_with_imports(survey, path) for path in target.projects)
    tests = [text for text in texts if re.search(_TEST_PACKAGES, text) or "<IsTestProject>true" in text]
    if not tests:
        return None
    settings = next(filter(None, (survey.text(above, "global.json") for above in upwards(target.folder))), "")
    is_native = bool(re.search(r'(?i)"runner"\s*:\s*"Microsoft\.Testing\.Platform"', settings))
    if not is_native and not any(map(_hands_over_to_platform, tests)):
        return Runner(tools.VSTEST)
    uses_xunit = [bool(re.search(r'(?i)"xunit\.v3', text)) for text in tests]
    if all(uses_xunit):
        return Runner(tools.PLATFORM_XUNIT, is_native)
    missing = "" if all(re.search(_WRITES_TRX, text) for text in tests) else _NO_REPORT
    if any(uses_xunit) or any('"TUnit' in text for text in tests):
        return Runner(tools.PLATFORM_OTHER, is_native, missing)
    return Runner(tools.PLATFORM_MSTEST_OR_NUNIT, is_native, missing)


def web_projects(survey: Survey) -> list[str]:
    """The paths of those that are ASP.NET Core's servers."""
    texts = _project_texts(survey)
    web = [path for path, text in texts.items() if '"Microsoft.NET.Sdk.Web"' in text]
    return [path for path in web if not re.search(_TEST_PACKAGES, texts[path])]


def find_apps(survey: Survey) -> Iterator[App]:
    """None where any project might reach a database."""
    packages = re.findall(r'<PackageReference\s+Include="([^"]+)', "".join(_project_texts(survey).values()))
    if any(re.search(_DATABASES, package) for package in packages):
        return
    for path in web_projects(survey):
        command = (
            "ASPNETCORE_ENVIRONMENT=Development dotnet run --no-launch-profile --disable-build-servers "
            f'--project {quoted_path(posixpath.basename(path))} -- --urls "http://$HOST:$PORT"'
        )
        folder = _folder_of(path)
        yield App(
            folder, "ASP.NET Core", command, _missing_sdk(survey, folder), templates=(".cshtml", ".razor")
        )


def _project_texts(survey: Survey) -> dict[str, str]:
    return {path: survey.text(".", path) for target in find_targets(survey) for path in target.projects}


def _is_ours(path: str) -> bool:
    """Unlike other languages' packages, a test project has a manifest of its own in tests/."""
    folders = path.lower().split("/")[:-1]
    return not any(name in FOREIGN_FOLDERS or name == "docs" or name.startswith(".") for name in folders)


def _folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."


def _solution(survey: Survey, path: str) -> Target:
    """Its folder is the one that holds all of its projects, unless a global.json ties it to its own."""
    folder = _folder_of(path)
    listed = re.findall(r'"([^"\n]+\.(?:cs|fs|vb)proj)"', survey.text(".", path))
    paths = [path_from_root(folder, entry.replace("\\", "/")) for entry in listed]
    projects = tuple(dict.fromkeys(project for project in paths if not project.startswith(("../", "/"))))
    if not survey.named(folder, "global.json"):
        folder = posixpath.commonpath([_folder_of(other) for other in (path, *projects)]) or "."
    return Target(folder, path, projects)


def _with_imports(survey: Survey, project: str) -> str:
    """A project's text and that of the files which MSBuild adds to it, without comments."""
    imported = [survey.text(folder, name) for folder in upwards(project)[1:] for name in _IMPORTED]
    return re.sub(r"(?s)<!--.*?-->", "", "".join([survey.text(".", project), *imported]))


def _hands_over_to_platform(project: str) -> bool:
    if stated := re.search(r"(?i)<TestingPlatformDotnetTestSupport>\s*(\w+)", project):
        return stated[1].lower() == "true"
    return bool(re.search(r'"(MSTest\.Sdk|TUnit)["/]', project)) and "<UseVSTest>true" not in project


def _missing_sdk(survey: Survey, folder: str) -> str:
    return "" if survey.which("dotnet", folder) else _NO_SDK


def _place_that_runs(survey: Survey, command: str) -> str:
    for path in survey.files:
        is_likely = path.startswith((".", "Makefile")) and any(
            map(PurePosixPath(path).match, _WHERE_CHECKS_ARE_RUN)
        )
        if is_likely and re.search(rf"{command}(?! (style|analyzers|whitespace))", survey.text(".", path)):
            return path
    return ""
