"""C and C++: one check for each CMake project, which builds it and runs CTest."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from todori_core.languages.check import Check
from todori_core.languages.cpp import checks, reports
from todori_core.languages.cpp.listfiles import LISTFILE, calls_in
from todori_core.languages.cpp.manifests import reader_of
from todori_core.languages.cpp.presets import PRESET_FILES
from todori_core.languages.cpp.source import CppSource
from todori_core.languages.cpp.tools import CMAKE_BUILD, COMMANDS, CTEST, TOOLS, select_tests
from todori_core.languages.dependencies import ManifestReader
from todori_core.languages.output import quoted_path
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import Survey

_BUILD_FOLDERS = ("build", "_build", "cmake-build-debug", "cmake-build-release")


class Cpp(CppSource):
    also_checked = (LISTFILE, ".cmake", ".inl", ".ipp", ".tpp")
    configuration = dict.fromkeys((*PRESET_FILES, "CTestCustom.cmake*", ".clang-format", ".clang-tidy"), ())
    suppressions = (
        r"\bNOLINT|pragma\W+(GCC|clang) diagnostic ignored|pragma warning ?\( ?disable|\bclang-format off",
        r"\b(WILL_FAIL|DISABLED) +(TRUE|ON|1)\b|\bSKIP_(RETURN_CODE|REGULAR_EXPRESSION)\b|-Wno-error\b",
    )
    caches = ("*.o", "*.gcda", "*.gcno")  # Make would take a copy of the user's for up to date
    build_folders = {
        **{name: f"{name}/CMakeCache.txt" for name in _BUILD_FOLDERS},
        "out": "out/build/*/CMakeCache.txt",
    }

    tools = TOOLS
    commands = COMMANDS

    check_variables = {checks.CLEARING_VARIABLE: str(Path(__file__).with_name("clear_stale.sh"))}
    input_variables = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "CMAKE_PREFIX_PATH", "GTEST_FILTER")
    home_caches = ("CCACHE_DIR",)
    diagnostic_forms = reports.DIAGNOSTIC_FORMS

    installs_into_project = False  # configuring fetches them into the build folder

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        return checks.find_checks(survey)

    def complete_check(self, survey: Survey, check: Check) -> Check:
        tools = [step.tool for step in check.steps]
        if CTEST.name not in tools:
            return check
        if CMAKE_BUILD.name in tools:
            return replace(check, kind="tests")
        # Nothing shows that CTest then runs what was built from this tree.
        steps = tuple(replace(step, tool="") if step.tool == CTEST.name else step for step in check.steps)
        return replace(check, kind="tests", steps=steps)

    def run_variables(self, check: Check, folder: Path, spare: Path, caches: Path) -> dict[str, str]:
        if checks.CLEARING_VARIABLE not in check.prelude:
            return {}
        key = zlib.crc32(os.fsencode(f"{folder} {check.command} {os.environ.get('CMAKE_GENERATOR')}"))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        return {checks.BUILD_VARIABLE: str(caches / "cmake" / f"{key:x}"), "CMAKE_BUILD_PARALLEL_LEVEL": jobs}

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        return select_tests(words, test_ids)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return reader_of(path)

    def start_commands(self, survey: Survey) -> Iterator[str]:
        """For the programs that the root's own listfile makes in any case, tests aside."""
        calls = calls_in(survey.text(".", LISTFILE))
        projects = [call.arguments[0] for call in calls if call.name == "project" and call.arguments]
        for call in calls:
            if call.name != "add_executable" or call.conditions or len(call.arguments) < 2:
                continue
            name, *sources = call.arguments
            name = name.replace("${PROJECT_NAME}", "".join(projects[:1]))
            is_test = any(self.is_test_file(path) or path.startswith(("test/", "tests/")) for path in sources)
            if not is_test and "$" not in name and sources[0] not in ("ALIAS", "IMPORTED"):
                yield f"cmake -B build && cmake --build build && {quoted_path(f'build/{name}')}"
