"""Finding a project's Maven and Gradle builds, with their checks and applications."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.jvm import manifests, tools
from todori_core.languages.markup import elements_of, xml_root
from todori_core.languages.reports import path_from_root
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, upwards
from todori_core.languages.tool import Tool

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

GRADLE_SCRIPTS = ("build.gradle", "build.gradle.kts")
GRADLE_SETTINGS = ("settings.gradle", "settings.gradle.kts")
_BUILD_LOGIC = {"src", "buildSrc", "build-logic", "gradle"}  # a build in one of these serves another
_OTHER_FRAMEWORKS = ("package.json", "pubspec.yaml")  # React Native and Flutter build `android` themselves
_DATABASES = (
    r"jdbc|jpa|r2dbc|jooq|mybatis|hibernate|flyway|liquibase|starter[-.]data|mongo|redis|postgres|sql"
)


@dataclass(frozen=True)
class Build:
    """The top of one build, which takes in all of its modules."""

    folder: str
    program: str  # mvn or gradle
    file: str  # the one that shows it to be there
    start: str  # the program or its wrapper, as a person types it
    missing: str

    def check(self, tool: Tool, why: str, goals: str = "") -> Check:
        start = f"{self.start} {goals or tool.start.partition(' ')[2]}"
        return replace(tool, start=start).check(self.folder, why, self.missing)


def find_builds(survey: Survey) -> Iterator[Build]:
    """Where a folder has both, Maven's counts, unless only Gradle has a wrapper."""
    maven, gradle = _maven_folders(survey), _gradle_folders(survey)
    for folder in sorted({*maven, *gradle}):
        prefers_gradle = survey.named(folder, "mvnw", "gradlew") == "gradlew"
        if folder in gradle and (prefers_gradle or folder not in maven):
            yield _build(survey, folder, "gradle", survey.named(folder, *GRADLE_SCRIPTS, *GRADLE_SETTINGS))
        else:
            yield _build(survey, folder, "mvn", "pom.xml")


def checks_of(survey: Survey, build: Build) -> Iterator[Check]:
    why = f"{build.file} is there"
    if build.program == "mvn":
        yield from _maven_linters(survey, build)
        yield build.check(tools.MAVEN_TEST, why)
        return
    scripts = _gradle_code(survey, build)
    for word, tool in tools.GRADLE_LINTERS.items():
        if _applies_plugin(scripts, word):
            yield build.check(tool, f"the build applies {word}")
    yield build.check(tools.GRADLE_TEST, why, _gradle_test_tasks(survey, build, scripts))


def app_of(survey: Survey, build: Build) -> App | None:
    """Spring Boot's server, unless it would reach a database."""
    paths = [path for path in survey.below(build.folder) if manifests.reader_of(path)]
    command = start_command(survey, build)
    if not command or any(re.search(_DATABASES, survey.text(build.folder, path)) for path in paths):
        return None
    return App(
        build.folder, "Spring Boot", f'SERVER_ADDRESS="$HOST" SERVER_PORT="$PORT" {command}', build.missing
    )


def start_command(survey: Survey, build: Build) -> str:
    """What starts Spring Boot's server. Empty if the build's top has none."""
    if not re.search(r"spring.boot.starter.web", survey.text(build.folder, build.file)):
        return ""
    return f"{build.start} spring-boot:run" if build.program == "mvn" else f"{build.start} bootRun"


def _build(survey: Survey, folder: str, program: str, file: str) -> Build:
    wrapper, start, missing = f"{program}w", program, ""
    home = next((above for above in upwards(folder) if survey.named(above, wrapper)), None)
    if home:
        start = posixpath.join(posixpath.relpath(home, folder), wrapper)
        if not os.access(survey.root / home / wrapper, os.X_OK):  # as when it was committed on Windows
            start = f"sh {start}"
    elif not survey.which(program, folder):
        name = "Maven" if program == "mvn" else "Gradle"
        missing = f"{program} is not installed. Install {name}, or commit its wrapper, {wrapper}."
    if not survey.which("java", folder) and not os.environ.get("JAVA_HOME"):
        missing = "java is not installed. Install a JDK, or set JAVA_HOME."
    return Build(folder, program, file, start, missing)


def _maven_folders(survey: Survey) -> list[str]:
    folders = [folder for folder in survey.packages("pom.xml") if "/src/" not in f"/{folder}"]
    modules = set()
    for folder in folders:
        for module in elements_of(_pom(survey, folder), "module", "subproject"):
            path = path_from_root(folder, (module.text or "").strip().removesuffix("pom.xml"))
            modules |= {path} - {folder}
    return [folder for folder in folders if folder not in modules]


def _pom(survey: Survey, folder: str) -> "Element":
    """One that cannot be read is still a build, whose check then says what is wrong."""
    with suppress(ValueError):
        return xml_root(survey.text(folder, "pom.xml"))
    return xml_root("<project/>")


def _maven_linters(survey: Survey, build: Build) -> Iterator[Check]:
    for plugin in _pom(survey, build.folder).findall("build/plugins/plugin"):
        name = plugin.findtext("artifactId")
        if name == "spotless-maven-plugin":
            tool, prefix = tools.MAVEN_SPOTLESS, "spotless"
        elif name == "maven-checkstyle-plugin":
            tool, prefix = tools.MAVEN_CHECKSTYLE, "checkstyle"
        else:
            continue
        goal = f"{prefix}:check"
        for execution in plugin.findall("executions/execution"):
            execution_id = execution.findtext("id", "default")
            # An execution's own rules hold only where the command names it.
            has_rules = execution.find("configuration") is not None and re.fullmatch(r"[\w.-]+", execution_id)
            if has_rules and "check" in [listed.text for listed in execution.findall("goals/goal")]:
                goal = f"{prefix}:check@{execution_id}"
        yield build.check(tool, f"pom.xml has {name}", goal)


def _gradle_folders(survey: Survey) -> list[str]:
    folders = []
    for folder in survey.packages(*GRADLE_SCRIPTS, *GRADLE_SETTINGS):
        parts, above = folder.split("/"), upwards(folder)[1:]
        is_inside = any(survey.named(other, *GRADLE_SETTINGS) for other in above)
        if is_inside and (not survey.named(folder, *GRADLE_SETTINGS) or _BUILD_LOGIC.intersection(parts)):
            continue
        if "android" in parts and any(survey.named(other, *_OTHER_FRAMEWORKS) for other in above):
            continue
        if "buildSrc" not in parts:
            folders.append(folder)
    return folders


def _gradle_code(survey: Survey, build: Build) -> str:
    paths = [path for path in survey.below(build.folder) if path.endswith((".gradle", ".gradle.kts"))]
    ours = [path for path in paths if FOREIGN_FOLDERS.isdisjoint(path.split("/"))]
    return "\n".join(manifests.without_comments(survey.text(build.folder, path)) for path in ours)


def _applies_plugin(scripts: str, word: str) -> bool:
    """By its id, its alias in the catalog, or as a bare name in a Kotlin script's `plugins`."""
    named = rf"""\b(id|alias|plugin)\b[ (:=]+["']?[\w.-]*{word}(?!.*apply\W+false)"""
    return bool(re.search(rf"(?m){named}|^\s*{word}\s*$", scripts))


def _gradle_test_tasks(survey: Survey, build: Build, scripts: str) -> str:
    """A module of Kotlin Multiplatform has no task `test`, and Gradle refuses a task that no module has."""
    if not re.search(r"(?m)^\s*jvm\s*[({]", scripts):
        return "test"
    has_plain_module = any("/src/main/" in f"/{path}" for path in survey.below(build.folder))
    return "jvmTest test" if has_plain_module else "jvmTest"
