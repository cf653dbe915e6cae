"""Maven's and Gradle's commands, and how each is told to run single tests."""

import re
import shlex

from todori_core.languages.check import Kind
from todori_core.languages.commands import Commands, Usage, each
from todori_core.languages.tool import Tool

GRADLE_SCRIPT = "TODORI_GRADLE_SCRIPT"  # the variable that leads to todori.init.gradle
_TO_THE_END = "--continue --console=plain --no-daemon --no-scan"

# Without the last option, a failed test keeps every module that depends on its own from being built.
MAVEN_TEST = Tool(
    "maven-test", "tests", "mvn test", report="-B -fae -Dmaven.test.failure.ignore=true", compiles=True
)
MAVEN_SPOTLESS = Tool("maven-spotless", "format", "mvn spotless:check", report="-B -fae")
MAVEN_CHECKSTYLE = Tool("maven-checkstyle", "lint", "mvn checkstyle:check", report="-B -fae")
GRADLE_TEST = Tool(
    "gradle-test",
    "tests",
    "gradle test",
    report=f'{_TO_THE_END} --init-script="${GRADLE_SCRIPT}" -Dorg.gradle.configuration-cache=false '
    "-Dorg.gradle.unsafe.isolated-projects=false",
    only_once=("--console",),
    compiles=True,
)


def _gradle_task(name: str, kind: Kind, task: str) -> Tool:
    """It may compile first, so it cannot run beside the tests."""
    return Tool(name, kind, f"gradle {task}", report=_TO_THE_END, only_once=("--console",), builds=True)


# By a word in the id of the plugin that brings the task.
GRADLE_LINTERS = {
    "spotless": _gradle_task("gradle-spotless", "format", "spotlessCheck"),
    "ktlint": _gradle_task("gradle-ktlint", "lint", "ktlintCheck"),
    "detekt": _gradle_task("gradle-detekt", "lint", "detekt"),
    "checkstyle": _gradle_task("gradle-checkstyle", "lint", "checkstyleMain checkstyleTest"),
}
TOOLS = (MAVEN_TEST, MAVEN_SPOTLESS, MAVEN_CHECKSTYLE, GRADLE_TEST, *GRADLE_LINTERS.values())

_MAVEN_FLAGS = (
    "--B --q --e --o --v --am --amd --ntp --fae --ff --pl= --f=PATH --batch-mode --quiet --errors --offline "
    "--projects= --also-make --no-transfer-progress --fail-at-end --file=PATH --Dtest[=.+] "
    "--DskipTests[=true|false] --DfailIfNoTests[=false] --Dsurefire.failIfNoSpecifiedTests[=false] "
    "--DtrimStackTrace[=false]"
)
_MAVEN_GOALS = (
    r"clean|validate|compile|test-compile|test|dependency:tree|(spotless|checkstyle):check(@[\w-]+)?"
    r"|(spotless|spring-javaformat):apply"
)
_GRADLE_FLAGS = (
    "-q -i -s -x= -p=PATH --quiet --info --stacktrace --offline --continue --fail-fast --no-daemon --rerun "
    "--rerun-tasks --console=plain --tests= --exclude-task= --configuration="
)
_GRADLE_TASKS = (
    r"([\w:-]*:)?(clean|classes|testClasses|compile\w*(Java|Kotlin)|test|jvmTest|test\w+UnitTest|tasks|projects"
    r"|dependencies|spotless(Check|Apply)|ktlint(Check|Format)|detekt|checkstyle(Main|Test))"
)
_MAVEN, _GRADLE = "mvn, mvnw, mvnd", "gradle, gradlew"

COMMANDS = Commands(
    other_tools=(
        *(Usage(program, _MAVEN_FLAGS, one_dash=True, goals=_MAVEN_GOALS) for program in ("mvn", "mvnw")),
        *(Usage(program, _GRADLE_FLAGS, goals=_GRADLE_TASKS) for program in ("gradle", "gradlew")),
    ),
    # Maven's `install` puts the project's jars where every other build of the user's would find them.
    installers=(
        *each(_MAVEN, "install, clean install, install:install-file, dependency:get"),
        *each(_GRADLE, "publishToMavenLocal"),
        "sdk install",
    ),
    publishers=(
        *each(
            _MAVEN, "deploy, clean deploy, deploy:deploy-file, release:prepare, release:perform, jib:build"
        ),
        *each(_GRADLE, "publish, clean publish, build publish, publishPlugins, jib"),
    ),
    valued="-pl --projects -f --file -P -s -T -p -x",
)

# These may be bound to an early phase, and would refuse code whose functions have been emptied.
_NO_LINTERS = ("checkstyle", "spotless.check", "spring-javaformat", "fmt", "pmd", "ktlint", "jacoco")


def select_tests(runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
    methods = sorted({_class_and_method(test_id) for test_id in test_ids})
    if not all(re.fullmatch(r"[\w.$]+", name) for name, _ in methods):
        return None
    if runner == GRADLE_TEST.name:
        patterns = ",".join(f"{name}.{method}".removesuffix(".") for name, method in methods)
        return [*words, shlex.quote(f"-Dtodori.tests={patterns}")]
    # JUnit 4 adds a test's parameters to the name of its method.
    patterns = ",".join(f"{name}#{method}+{method}[*]" if method else name for name, method in methods)
    return [
        *words,
        shlex.quote(f"-Dtest={patterns}"),
        shlex.quote(f"-Dit.test={patterns}"),
        "-DfailIfNoTests=false",
        *(f"-D{plugin}.failIfNoSpecifiedTests=false" for plugin in ("surefire", "failsafe", "it")),
        *(f"-D{linter}.skip=true" for linter in _NO_LINTERS),
    ]


def _class_and_method(test_id: str) -> tuple[str, str]:
    """With no method, the whole class runs. That is for a name which a filter would not take as it is."""
    *classes, method = test_id.partition("[")[0].split("::")
    return "$".join(classes), method if re.fullmatch(r"\w+", method) else ""
