"""Finding each CMake project, and how it is configured, built and tested."""

import os
import posixpath
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from todori_core.languages.check import Check, Step
from todori_core.languages.cpp.listfiles import LISTFILE, Call, calls_in
from todori_core.languages.cpp.presets import choose_preset
from todori_core.languages.cpp.tools import CMAKE, CMAKE_BUILD, CTEST
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey, upwards

BUILD_VARIABLE = "TODORI_CMAKE_BUILD"  # names a build folder outside the tree, which outlasts each run
CLEARING_VARIABLE = "TODORI_CMAKE_CLEAR"  # names clear_stale.sh
_TEST_FOLDERS = ("test", "tests")
# Beside or below one of these, CMake is started by another build, which gives it what it needs.
_OTHER_BUILDS = ("pubspec.yaml", "*.gradle*", "pyproject.toml", "setup.py", "package.json", "Cargo.toml")
_DECLARING_OPTIONS = ("option", "cmake_dependent_option")
_SEVERAL_CONFIGURATIONS = ("Ninja Multi-Config", "Xcode")


@dataclass(frozen=True)
class _Plan:
    source: str = "."  # from the project's folder
    tests: str | None = None  # the folder that enables them, from `source`
    options: tuple[str, ...] = ()  # those that must be on for the tests to be built


def find_checks(survey: Survey) -> Iterator[Check]:
    projects: list[str] = []
    for folder in survey.packages(LISTFILE):
        calls = calls_in(survey.text(folder, LISTFILE))
        is_inner = any(above in projects for above in upwards(folder))
        if is_inner or not (folder == "." or _declares_project(calls)):
            continue
        projects.append(folder)
        plan = _plan_for(survey, folder, calls)
        if plan.tests is not None or not any(survey.named(at, *_OTHER_BUILDS) for at in upwards(folder)):
            yield _check(survey, folder, plan)


def _check(survey: Survey, folder: str, plan: _Plan) -> Check:
    configuring, generator = ["-S", plan.source], os.environ.get("CMAKE_GENERATOR", "")
    why = f"{LISTFILE} is there"
    if preset := plan.source == "." and choose_preset(survey, folder):
        configuring, generator = ["--preset", preset.name], preset.generator or generator
        why += f", with the preset {preset.name}"
    elif survey.named(folder, "vcpkg.json") and (vcpkg := os.environ.get("VCPKG_ROOT")):
        configuring.append(f"-DCMAKE_TOOLCHAIN_FILE={vcpkg}/scripts/buildsystems/vcpkg.cmake")
    configuring += [f"-D{option}=ON" for option in plan.options]

    def lines(build: str) -> list[str]:
        found = [f"cmake {shlex.join(configuring)} -B {build}", f"cmake --build {build}"]
        if generator in _SEVERAL_CONFIGURATIONS:
            found[1] += " --config Debug"
        if plan.tests is not None:
            inner = "" if plan.tests == "." else shlex.quote(f"/{plan.tests}")
            chosen = " -C Debug" if generator in _SEVERAL_CONFIGURATIONS else ""
            found.append(f"ctest --test-dir {build}{inner}{chosen}")
        return found

    configure, build, *testing = lines(f'"${BUILD_VARIABLE}"')
    steps: list[Step] = [
        CMAKE.step(configure),
        CMAKE_BUILD.step(f'{build} && touch "${BUILD_VARIABLE}/CMakeFiles/todori/built"'),
        *(CTEST.step(f"{line} {CTEST.report}") for line in testing),
    ]
    tool = CTEST if testing else CMAKE_BUILD
    missing = ""
    if not survey.which("cmake", folder):
        missing = "cmake is not installed. Install CMake 3.21 or later."
    command, prelude = " && ".join(lines("build")), f'sh "${CLEARING_VARIABLE}"'
    return Check(tool.name, tool.kind, command, why, missing, folder, tuple(steps), prelude=prelude)


def _plan_for(survey: Survey, folder: str, calls: list[Call]) -> _Plan:
    """`calls` are those of the project's own listfile."""
    added = [posixpath.normpath(call.arguments[0]) for call in calls if _adds_folder(call)]
    for name in _TEST_FOLDERS:
        inner = calls_in(survey.text(folder, f"{name}/{LISTFILE}"))
        is_added = any(posixpath.basename(path) == name for path in added)
        if not is_added and _declares_project(inner) and any(map(_enables_tests, inner)):
            return _Plan(name, ".", _options_for_tests(inner, inner))
    # An option may be declared, and testing enabled, in a file that the listfile includes.
    shared = [*calls, *_calls_in_modules(survey, folder)]
    options = _options_for_tests(calls, shared)
    if any(map(_enables_tests, calls)):
        return _Plan(".", ".", options)
    for path in sorted(added, key=lambda path: posixpath.basename(path) not in _TEST_FOLDERS):
        is_own = FOREIGN_FOLDERS.isdisjoint(path.split("/")) and not path.startswith(("..", "/"))
        inner = calls_in(survey.text(folder, f"{path}/{LISTFILE}")) if is_own else []
        if any(map(_enables_tests, inner)) and (path in _TEST_FOLDERS or not _declares_project(inner)):
            return _Plan(".", path, options)
    if any(map(_enables_tests, shared)):
        return _Plan(".", ".", options)
    return _Plan()


def _calls_in_modules(survey: Survey, folder: str) -> list[Call]:
    modules = [path for path in survey.below(folder) if path.endswith(".cmake") and path.count("/") < 2]
    return [call for path in modules for call in calls_in(survey.text(folder, path))]


def _options_for_tests(calls: list[Call], declaring: list[Call]) -> tuple[str, ...]:
    """The project's options that an `if` around its tests asks for, and that are not plainly on."""
    declared = {
        call.arguments[0]
        for call in declaring
        if call.name in _DECLARING_OPTIONS and call.arguments and call.arguments[2:3] != ["ON"]
    }
    needed = []
    for call in calls:
        adds_tests = _adds_folder(call) and posixpath.basename(call.arguments[0].rstrip("/")) in _TEST_FOLDERS
        if not adds_tests and not _enables_tests(call):
            continue
        for words in call.conditions:
            if "OR" not in words and "NOT" not in words[:1]:
                needed += [word for before, word in zip(["", *words], words, strict=False) if before != "NOT"]
    names = [word.removeprefix("${").removesuffix("}") for word in needed]
    return tuple(sorted(declared.intersection(names)))


def _declares_project(calls: list[Call]) -> bool:
    return any(call.name == "project" for call in calls)


def _adds_folder(call: Call) -> bool:
    return call.name == "add_subdirectory" and bool(call.arguments)


def _enables_tests(call: Call) -> bool:
    return call.name == "enable_testing" or (call.name == "include" and call.arguments[:1] == ["CTest"])
