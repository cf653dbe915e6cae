"""Java and Kotlin: one set of checks for each Maven or Gradle build, with all of its modules."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check, Step
from todori_core.languages.dependencies import ManifestReader
from todori_core.languages.jvm import builds, reports
from todori_core.languages.jvm.manifests import reader_of
from todori_core.languages.jvm.source import JvmSource
from todori_core.languages.jvm.tools import (
    COMMANDS,
    GRADLE_SCRIPT,
    GRADLE_TEST,
    MAVEN_TEST,
    TOOLS,
    select_tests,
)
from todori_core.languages.output import in_folder
from todori_core.languages.reports import Case, Diagnostic, Report
from todori_core.languages.survey import Survey
from todori_core.languages.toolbox import program_of

_POM_PARTS = ("build", "profiles", "properties.skip*", "properties.maven.test*", "properties.test*")
_SET_UP = (
    *("*.gradle", "*.gradle.kts", "gradle.properties", "gradlew", "mvnw", ".mvn/*.config"),
    *(
        "junit-platform.properties",
        "checkstyle*.xml",
        "config/checkstyle/*",
        "detekt*.yml",
        "config/detekt/*",
    ),
)
_NO_DAEMONS = "-Dorg.gradle.daemon=false -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process"
# By program, its test runner and a pattern for the goals that run tests.
_TEST_GOALS = {
    "mvn": (MAVEN_TEST, r"test|package|integration-test|verify|install"),
    "gradle": (GRADLE_TEST, r"([\w:-]*:)?(test|\w+Test|check|build)"),
}


class Jvm(JvmSource):
    also_checked = (".kts", ".groovy", ".scala")
    configuration = {"pom.xml": _POM_PARTS, **dict.fromkeys(_SET_UP, ())}
    suppressions = (r"@(file:)?Suppress|\bcheckstyle: ?off|\bspotless:off|\bktlint-disable|\bNOPMD\b",)
    build_folders = {"target": "pom.xml", **dict.fromkeys(("build", ".gradle", ".kotlin"), "?*.gradle*")}

    tools = TOOLS
    commands = COMMANDS

    check_variables = {GRADLE_SCRIPT: str(Path(__file__).with_name("todori.init.gradle"))}
    input_variables = ("JAVA_HOME", "JAVA_TOOL_OPTIONS", "MAVEN_ARGS", "MAVEN_OPTS", "SPRING_PROFILES_ACTIVE")
    diagnostic_forms = reports.DIAGNOSTIC_FORMS

    installs_into_project = False  # and a build fetches what it lacks

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        for build in builds.find_builds(survey):
            yield from builds.checks_of(survey, build)

    def complete_check(self, survey: Survey, check: Check) -> Check:
        """Goals may follow options and other goals, as in `./mvnw -q clean verify`."""
        steps = tuple(_as_test_step(survey, step) or step for step in check.steps)
        return check if steps == check.steps else replace(check, kind="tests", steps=steps)

    def cache_variables(self, caches: Path) -> dict[str, str]:
        variables = {"GRADLE_OPTS": f"{os.environ.get('GRADLE_OPTS', '')} {_NO_DAEMONS}".strip()}
        home = Path(os.environ.get("GRADLE_USER_HOME") or os.path.expanduser("~/.gradle"))
        if not os.access(home if home.exists() else home.parent, os.W_OK):  # as in the sandbox
            variables |= _stand_in_for(home, caches / "gradle")
        return variables

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def read_diagnostics(self, output: str) -> list[Diagnostic]:
        """Maven prints each one again at its end."""
        return list(dict.fromkeys(super().read_diagnostics(output)))

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        return select_tests(runner, words, test_ids)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return reader_of(path)

    def find_apps(self, survey: Survey) -> Iterator[App]:
        return filter(None, (builds.app_of(survey, build) for build in builds.find_builds(survey)))

    def start_commands(self, survey: Survey) -> Iterator[str]:
        for build in builds.find_builds(survey):
            if command := builds.start_command(survey, build):
                yield in_folder(build.folder, command)


def _as_test_step(survey: Survey, step: Step) -> Step | None:
    command = survey.toolbox.simple_command(step.text)
    if step.tool or command is None or command.start >= len(command.words):
        return None
    program, *arguments = command.words[command.start :]
    if runner := _TEST_GOALS.get(program_of(program).removesuffix("w")):
        tool, goals = runner
        skips_tests = re.search(r"-D(skipTests|maven\.test\.skip)(=true)?(\s|$)|-x test\b", step.text)
        if not skips_tests and any(re.fullmatch(goals, argument) for argument in arguments):
            return tool.step(command.with_arguments(replace(command, tool=tool).report_arguments()))
    return None


def _stand_in_for(home: Path, ours: Path) -> dict[str, str]:
    """Gradle cannot start without writing to its home. Ours leads to the downloads and settings there."""
    shared = ("gradle.properties", "init.gradle*", "init.d", "jdks/*/", "wrapper/dists/*/*/*")
    for theirs in (path for pattern in shared for path in home.glob(pattern) if path.suffix != ".lck"):
        link = ours / theirs.relative_to(home)
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            link.symlink_to(theirs)
    variables = {"GRADLE_USER_HOME": str(ours)}
    if (home / "caches/modules-2").is_dir():
        variables["GRADLE_RO_DEP_CACHE"] = str(home / "caches")
    return variables
