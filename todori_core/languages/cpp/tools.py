"""CMake's tools and commands."""

import re
import shlex

from todori_core.languages.commands import Commands, Usage, each
from todori_core.languages.tool import Tool

TEST_PREFIX = "ctest::"  # CTest knows no file of a test, only its name
# Any other variable may name a program to run, or a script to include.
_HARMLESS_DEFINITION = r"CMAKE_BUILD_TYPE=\w+|\w+(:BOOL)?=(ON|OFF)"

CTEST = Tool(
    "ctest",
    "tests",
    "ctest",
    report='--output-junit "$TODORI_REPORT.ctest.xml" --test-output-size-passed 300000',
    compiles=True,
    flags="-R= -E= -L= -C= -j= -N -V -Q --test-dir=PATH --tests-regex= --exclude-regex= --label-regex= "
    "--build-config= --parallel= --output-on-failure --rerun-failed --stop-on-failure --verbose --quiet "
    "--show-only --timeout= --no-tests=",
)
CMAKE_BUILD = Tool(
    "cmake-build",
    "build",
    "cmake --build",
    compiles=True,
    # These targets of CMake's own write outside the build folder.
    flags=r"-j=\d+ -v --parallel[=\d+] --verbose --clean-first --config=\w+ "
    r"--target=(?!(un)?install|package)[\w.-]+",
)
CMAKE = Tool(
    "cmake",
    "build",
    "cmake",
    compiles=True,
    flags=f"-S=PATH -B=PATH -G= -D={_HARMLESS_DEFINITION} --preset= --list-presets --fresh",
)
TOOLS = (CTEST, CMAKE_BUILD, CMAKE)

COMMANDS = Commands(
    generators=(Usage("clang-format", "-i -n --dry-run --Werror --style=\\w+", writes="-i"),),
    installers=(
        *each("conan", "install, create, remove"),
        *each("vcpkg", "install, add, remove, upgrade"),
    ),
    publishers=("conan upload",),
    variables=(r"CTEST_OUTPUT_ON_FAILURE=\w+", r"GTEST_FILTER=[\w.*:/-]+"),
)


def select_tests(words: list[str], test_ids: list[str]) -> list[str]:
    """A test inside a program is run with all of that program."""
    names = {test_id.removeprefix(TEST_PREFIX) for test_id in test_ids}
    names |= {name.rpartition("::")[0] for name in names if "::" in name}
    escaped = [re.sub(r"[][^$.*+?|()\\]", r"\\\g<0>", name) for name in sorted(names)]
    # CMake's patterns may have only nine groups. A comment may follow a name.
    pattern = "|".join(f"^{name}$|^{name} +#" for name in escaped)
    return [*words, "-R", shlex.quote(pattern)]
