"""The commands of `dotnet`, and how each of its test platforms is told to run single tests."""

import re
import shlex
from dataclasses import replace

from todori_core.languages.commands import ALWAYS, Commands, Usage, each
from todori_core.languages.tool import Tool

_BUILD_FLAGS = "-c= -f= -v= --configuration= --framework= --verbosity= --nologo --no-restore"
_TEST_FLAGS = (
    f"{_BUILD_FLAGS} --no-build -t --list-tests --filter= --filter-method= --filter-class= "
    "--treenode-filter= --project=PATH --solution=PATH --output=Normal|Detailed "
    r"--logger=console(;verbosity=\w+)?"
)

BUILD = Tool("dotnet-build", "build", "dotnet build", compiles=True, flags=f"{_BUILD_FLAGS} --no-incremental")
FORMAT = Tool(
    "dotnet-format",
    "format",
    "dotnet format",
    check_mode="--verify-no-changes",
    flags="--verify-no-changes --no-restore --include=PATH --severity=",
    writes=ALWAYS,
)
VSTEST = Tool("dotnet-test", "tests", "dotnet test", report="--logger trx", compiles=True, flags=_TEST_FLAGS)
# Under Microsoft.Testing.Platform, the options for a report and for a filter are each framework's own.
PLATFORM_XUNIT = replace(VSTEST, name="dotnet-test-xunit", report="--report-xunit-trx")
PLATFORM_MSTEST_OR_NUNIT = replace(VSTEST, name="dotnet-test-mstest-nunit", report="--report-trx")
PLATFORM_OTHER = replace(VSTEST, name="dotnet-test-platform", report="--report-trx")
TOOLS = (VSTEST, PLATFORM_XUNIT, PLATFORM_MSTEST_OR_NUNIT, PLATFORM_OTHER, BUILD, FORMAT)

_TEMPLATES = (
    "sln|gitignore|editorconfig|console|classlib|web|webapi|webapp|mvc|blazor|worker|xunit|nunit|mstest|list"
)
COMMANDS = Commands(
    generators=(
        Usage(
            "dotnet new",
            r"-n=\w[\w.]* -o=PATH -f= --name=\w[\w.]* --output=PATH --framework= --format= --no-restore",
            goals=_TEMPLATES,
        ),
        Usage("dotnet sln"),
        Usage("dotnet add", never="package"),  # which leaves `reference`
        Usage(
            "dotnet ef migrations add", "-p=PATH -s=PATH -c= --project=PATH --startup-project=PATH --context="
        ),
        Usage("dotnet --version"),
    ),
    installers=each(
        "dotnet",
        "add package, package add, package update, remove package, package remove, new install, "
        "tool install, tool update, tool exec, workload install, workload update, nuget add",
    ),
    publishers=each("dotnet nuget, nuget", "push, delete"),
)

# A style rule would refuse code whose functions have been emptied.
_NO_WARNINGS = ("-p:RunAnalyzers=false", "-p:TreatWarningsAsErrors=false", "-p:WarningsAsErrors=")


def select_tests(runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
    methods = sorted({_class_and_method(test_id) for test_id in test_ids})
    if runner == PLATFORM_OTHER.name or not all(re.fullmatch(r"\w[\w.+]*", name) for name, _ in methods):
        return None
    after = words.index("test") + 1
    words = [*words[:after], *_NO_WARNINGS, *_without_filter(words[after:])]
    if runner == PLATFORM_XUNIT.name:
        return [
            *words,
            "--filter-method",
            *(shlex.quote(f"{name}.{method or '*'}") for name, method in methods),
        ]
    # NUnit's full names hold the arguments of a test, and those of its class.
    terms = (f"(FullyQualifiedName~{name}&FullyQualifiedName~.{method})" for name, method in methods)
    selection = ["--filter", shlex.quote("|".join(terms))]
    if runner == VSTEST.name:  # what follows `--` is its run settings
        return [*words[:after], *selection, *words[after:]]
    return [*words, *selection]


def _class_and_method(test_id: str) -> tuple[str, str]:
    """With no method, the whole class runs. That is for a name which a filter would not take as it is."""
    *classes, method = test_id.partition("[")[0].split("::")
    return "+".join(classes), method if re.fullmatch(r"\w+", method) else ""


def _without_filter(arguments: list[str]) -> list[str]:
    """There can be only one, and the tests that we name have passed the user's already."""
    if "--filter" in arguments:
        start = arguments.index("--filter")
        return [*arguments[:start], *arguments[start + 2 :]]
    return [argument for argument in arguments if not argument.startswith("--filter=")]
