""".NET: one set of checks for each solution, or for each project that has none."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.dependencies import InstallStep, ManifestReader, folders_up_from
from todori_core.languages.dotnet import reports, solutions
from todori_core.languages.dotnet.manifests import PROJECT_FILES, reader_of
from todori_core.languages.dotnet.source import CSharpSource
from todori_core.languages.dotnet.tools import COMMANDS, TOOLS, VSTEST, select_tests
from todori_core.languages.output import migrated_database, quoted_path
from todori_core.languages.reports import Case, Diagnostic, Report
from todori_core.languages.survey import Survey
from todori_core.languages.toolbox import links

_PROJECT_PARTS = ("PropertyGroup", "Target", "ItemGroup.Compile")
_SET_UP = (
    *("*.sln", "*.slnx", "global.json", "*.runsettings", "*.ruleset", "*.globalconfig"),
    *("xunit.runner.json", "testconfig.json"),
)


class DotNet(CSharpSource):
    also_checked = (".fs", ".vb", ".razor", ".cshtml")
    configuration = {
        **dict.fromkeys(
            ("*.[cf]sproj", "*.vbproj", "Directory.Build.props", "Directory.Build.targets"), _PROJECT_PARTS
        ),
        **dict.fromkeys(_SET_UP, ()),
    }
    suppressions = (r"#pragma warning disable|#nullable disable|\bSuppressMessage(Attribute)?\(|<NoWarn>",)
    caches = ("TestResults",)
    build_folders = {"bin": "*.[cfv][sb]proj", "obj": "*.[cfv][sb]proj"}

    tools = TOOLS
    commands = COMMANDS
    outputs = (migrated_database(r"Migrations/\d+_[^/]+\.cs", "*.csproj", "dotnet ef database update"),)

    check_variables = {
        "DOTNET_NOLOGO": "1",
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_UI_LANGUAGE": "en",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
        "MSBUILDTERMINALLOGGER": "off",
        # Each of these would leave a server running.
        "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
        "MSBUILDDISABLENODEREUSE": "1",
        "UseSharedCompilation": "false",
        "UseRazorBuildServer": "false",
    }
    input_variables = ("DOTNET_ROOT", "ASPNETCORE_ENVIRONMENT", "DOTNET_ENVIRONMENT")
    report_variables = {"VSTestLogger": "trx"}
    version_questions = {"dotnet": ["dotnet", "--version"]}
    missing_tool_forms = (r"^A compatible \.NET SDK was not found|^No \.NET SDKs were found",)

    lock_files = ("packages.lock.json",)
    installs_into_project = False

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        for target in solutions.find_targets(survey):
            yield from solutions.checks_of(survey, target)

    def complete_check(self, survey: Survey, check: Check) -> Check:
        """Microsoft.Testing.Platform refuses the option with which VSTest is asked for its report."""
        if all(step.tool != VSTEST.name for step in check.steps):
            return check
        runners = (solutions.runner_of(survey, target) for target in solutions.find_targets(survey))
        runner, steps = next(filter(None, runners), None), []
        for step, link in zip(check.steps, links(check.command), strict=True):
            command = survey.toolbox.simple_command(link)
            steps.append(runner.step(command) if runner and command and step.tool == VSTEST.name else step)
        return replace(check, steps=tuple(steps))

    def cache_variables(self, caches: Path) -> dict[str, str]:
        home = Path(os.environ.get("DOTNET_CLI_HOME") or os.path.expanduser("~"))
        return {} if os.access(home, os.W_OK) else _stand_in_for(home, caches / "dotnet")

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def read_diagnostics(self, output: str) -> list[Diagnostic]:
        return reports.read_diagnostics(output)

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        return select_tests(runner, words, test_ids)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return reader_of(path)

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        """A build restores by itself, but would then rewrite a lock file, which a check must not."""
        if manifest.name == "dotnet-tools.json":
            return [InstallStep(["dotnet", "tool", "restore"], manifest.parent)]
        found = [path for folder in folders_up_from(root, manifest) for path in sorted(folder.glob("*.sln*"))]
        for path in [*found, manifest]:
            if path.name.endswith((*solutions.SOLUTION_FILES, *PROJECT_FILES)):
                return [
                    InstallStep(
                        ["dotnet", "restore", "--disable-build-servers", f"./{path.name}"], path.parent
                    )
                ]
        return []

    def find_apps(self, survey: Survey) -> Iterator[App]:
        return solutions.find_apps(survey)

    def start_commands(self, survey: Survey) -> list[str]:
        return [f"dotnet run --project {quoted_path(path)}" for path in solutions.web_projects(survey)]


def _stand_in_for(home: Path, ours: Path) -> dict[str, str]:
    """For a home that is read-only, as in the sandbox. Ours leads to the user's packages and sources."""
    settings = ours / ".nuget/NuGet/NuGet.Config"
    settings.parent.mkdir(parents=True, exist_ok=True)
    if (theirs := home / settings.relative_to(ours)).is_file():
        with suppress(FileExistsError):
            settings.symlink_to(theirs)
    variables = {"DOTNET_CLI_HOME": str(ours), "NUGET_HTTP_CACHE_PATH": str(ours / "http")}
    if (packages := home / ".nuget/packages").is_dir():
        variables["NUGET_FALLBACK_PACKAGES"] = str(packages)
    return variables
