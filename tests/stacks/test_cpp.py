"""C and C++. Only the tests that are marked need CMake and a compiler."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.helpers import found, run, settings
from tests.stacks.probing import declared, emptied, reading_of, verdicts
from todori_core.checks.change import Source
from todori_core.checks.touched_tests import definition_of
from todori_core.languages.cpp import Cpp
from todori_core.languages.cpp.listfiles import calls_in, read_calls
from todori_core.workspace.survey import ProjectSurvey

PROJECT = "cmake_minimum_required(VERSION 3.21)\nproject(shop C)\n"
BUILD = "-B build && cmake --build build"
TEST = f"{BUILD} && ctest --test-dir build"
OPTIONS = """option(SHOP_TESTS "Tests (slow)" ${PROJECT_IS_TOP_LEVEL})
option(SHOP_FUZZ "" OFF)
option(SHOP_BARE "")
IF (SHOP_FUZZ OR SHOP_TESTS)
  enable_testing()
ENDIF ()
if(SHOP_TESTS AND NOT SHOP_BARE)
  add_subdirectory(tests)
endif()
"""
LAYOUTS = {
    "no tests": (
        {"CMakeLists.txt": PROJECT + "# enable_testing()\n"},
        {"cmake-build": f"cmake -S . {BUILD}"},
    ),
    "tests behind an option": (
        {"CMakeLists.txt": PROJECT + OPTIONS, "lib/CMakeLists.txt": PROJECT},
        {"ctest": f"cmake -S . -DSHOP_TESTS=ON {TEST}"},
    ),
    "testing enabled further down": (
        {"CMakeLists.txt": PROJECT + "add_subdirectory(tests)", "tests/CMakeLists.txt": "include(CTest)"},
        {"ctest": f"cmake -S . {TEST}/tests"},
    ),
    "tests that are a project of their own": (
        {"CMakeLists.txt": PROJECT, "test/CMakeLists.txt": PROJECT + "enable_testing()"},
        {"ctest": f"cmake -S test {TEST}"},
    ),
    "a part of a monorepo": (
        {"engine/CMakeLists.txt": PROJECT + "include(CTest)"},
        {"engine:ctest": f"cmake -S . {TEST}"},
    ),
    "a part of another build": ({"pubspec.yaml": "", "linux/CMakeLists.txt": PROJECT}, {}),
}


@pytest.mark.parametrize(("files", "commands"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_project_has_one_check(repo, files, commands):
    repo.write(files)
    assert {name: check.command for name, check in found(repo).items()} == commands


def test_ctest_alone_must_show_that_it_sees_the_tree(repo):
    repo.write(settings(alone="ctest --test-dir out", whole=f"cmake {TEST}"))
    checks = found(repo)
    assert [step.tool for step in checks["alone"].steps] == [""]
    assert [step.tool for step in checks["whole"].steps] == ["cmake", "cmake-build", "ctest"]
    assert {check.kind for check in checks.values()} == {"tests"}


def test_the_programs_of_the_project_can_be_started(repo):
    programs = "add_executable(${PROJECT_NAME} main.c)\nadd_executable(unit tests/all.c)\n"
    repo.write({"CMakeLists.txt": PROJECT + programs})
    assert list(Cpp().start_commands(ProjectSurvey(repo.project))) == [f"cmake {BUILD} && build/shop"]


@given(st.lists(st.text(st.characters(exclude_characters='"\\'))))
def test_quoted_arguments_stay_whole(arguments):
    quoted = " # a comment )\n".join(f'"{argument}"' for argument in arguments)
    assert read_calls(f"#[[ x( ]] SET ({quoted})") == [("set", arguments, [])]


@given(st.text('ab (){}[]=#"\\\n'))
def test_any_text_is_read_or_passed_over(text):
    assert all(call.name == call.name.lower() for call in calls_in(text))


@pytest.mark.parametrize(
    ("code", "listfile", "own", "other"),
    [
        ("TEST_P(Cart, Adds) {}", "", "Small/Cart.Adds/3", "Cart.AddsMore"),
        ("TYPED_TEST(Cart, Adds) {}", "", "unit::Cart/0.Adds", "unit::BigCart.Adds"),
        ('SCENARIO("a \\"b\\"", "[x]") {}', "catch_discover_tests(unit)", 'Scenario: a "b"', "unit"),
        ('TEST_CASE("adds") {}', "add_executable(u cart.cpp)\nadd_test(all u)", "all", "other"),
        ("int main() {}", "add_test(NAME test_${name} COMMAND ${name})", "test_cart", "test_carton"),
    ],
)
def test_a_written_test_is_known_by_its_ctest_name(code, listfile, own, other):
    path, files = "tests/cart.cpp", {"tests/CMakeLists.txt": listfile.encode()}
    tests = Source(path, code.encode(), Cpp(), Cpp().place_of(path, files.get)).tests
    assert definition_of(f"ctest::{own}", tests) and not definition_of(f"ctest::{other}", tests)


@pytest.mark.parametrize(
    ("path", "head", "statement"),
    [
        ("a.c", "struct point origin(void)", "return (struct point){0};"),
        ("a.c", "void *find(void)", "return 0;"),
        ("a.c", "SHOP_API(long) count(void)", "return 0;"),
        ("a.c", "SHOP_API void clear(void)", "return;"),
        ("a.cpp", "Cart::Cart() : size(1)", "return;"),
        ("a.cpp", "auto clear() -> void", "return;"),
        ("a.cpp", "const std::string &Cart::name() const", "return *new std::string();"),
        ("a.hpp", "template <class T> T first()", "return {};"),
    ],
)
def test_an_emptied_function_returns_nothing(path, head, statement):
    assert emptied(path, f"{head} {{ old(); }}") == f"{head} {{ if (1) {{ {statement} }} {{ old(); }}}}"


def test_a_macro_for_a_loop_is_no_function():
    assert emptied("a.c", "int sum(list *all) {\n each(item, all) { add(item); }\n}").count("return") == 1


@pytest.mark.parametrize(
    ("old", "new", "is_harmless"),
    [
        ("a.cpp", "a.cpp b.cpp", True),
        ("add_test(", "add_executable(x x.c)\ntarget_link_libraries(x shop)\nadd_test(x x)\nadd_test(", True),
        ("COMMAND unit", "COMMAND true", False),
        ("add_test(", "target_compile_definitions(unit PRIVATE NDEBUG)\nadd_test(", False),
    ],
)
def test_listing_another_test_changes_no_set_up(old, new, is_harmless):
    before = "add_executable(unit a.cpp)\nadd_test(NAME all COMMAND unit)\n"
    after = before.replace(old, new)
    assert Cpp().only_relists_tests("tests/CMakeLists.txt", before.encode(), after.encode()) == is_harmless


def test_a_crash_and_a_missing_program_are_failures(tmp_path):
    printed = "[ RUN      ] Cart.Adds\n[       OK ] Cart.Adds (0 ms)\n[ RUN      ] Cart.Pays\n"
    report = f"""<testsuite><testcase name="unit"><failure/><system-out>{printed}</system-out></testcase>
    <testcase name="lost"><skipped/></testcase><testcase name="off"><skipped/></testcase>
    <testcase name="A/Cart.Takes/0  # GetParam() = 0x55d0"/></testsuite>"""
    reading = reading_of(tmp_path, "ctest", {"report.ctest.xml": report}, "\t  2 - lost (Not Run)\n")
    assert reading.tests == {
        "ctest::unit::Cart.Adds": "passed",
        "ctest::unit::Cart.Pays": "failed",
        "ctest::lost": "failed",
        "ctest::off": "skipped",
        "ctest::A/Cart.Takes/0": "passed",
    }


def test_what_a_build_would_fetch_is_declared():
    listfile = """find_package(Threads)
    FetchContent_Declare(fmt GIT_REPOSITORY https://example.com/fmt GIT_TAG 11)
    CPMAddPackage("gh:shop/json#v3")"""
    assert declared("cmake/deps.cmake", listfile) == {"fmt https://example.com/fmt", "gh:shop/json"}
    assert declared("vcpkg.json", '{"dependencies": ["zlib", {"name": "fmt"}]}') == {"zlib", "fmt"}
    assert declared("conanfile.txt", "[requires]\nzlib/1.3\n[generators]\nCMakeDeps") == {"zlib"}
    with pytest.raises(ValueError, match="brackets"):
        declared("CMakeLists.txt", "FetchContent_Declare(fmt")


def test_the_architect_may_build_and_test_in_the_workbench(repo):
    repo.write({"CMakeLists.txt": PROJECT + "enable_testing()"})
    expected = {
        f"cmake -S . -DCMAKE_BUILD_TYPE=Debug {TEST} -R 'Cart.*' --output-on-failure": "allow",
        "cmake --build build --target unit -j 4": "allow",
        "cmake --build build --target install": "defer",
        "cmake -P other.cmake": "defer",
        "cmake -B build -DCMAKE_C_COMPILER=./other": "defer",
        "ctest -S other.cmake": "defer",
        "cmake --install build": "defer",
        "vcpkg install fmt": "refuse",
        "conan upload shop": "refuse",
    }
    assert verdicts(repo.root, found(repo).values(), expected) == expected


@pytest.mark.stacks
def test_a_preset_is_one_that_this_machine_can_use(repo):
    configuring = [
        {"name": "base", "hidden": True, "cacheVariables": {"CMAKE_C_COMPILER": {"value": "no-such-cc"}}},
        {"name": "dev", "inherits": "base"},
        {"name": "release"},
        {"name": "gcc"},
    ]
    testing = [{"name": "all", "configurePreset": "gcc"}]
    presets = {"version": 3, "configurePresets": configuring, "testPresets": testing}
    repo.write({"CMakeLists.txt": PROJECT, "CMakePresets.json": json.dumps(presets)})
    assert found(repo)["cmake-build"].command == f"cmake --preset gcc {BUILD}"


@pytest.mark.stacks
def test_a_kept_build_folder_spares_the_compiler_and_leaves_nothing_stale(repo, tmp_path):
    compiler, log = tmp_path / "noting", tmp_path / "compiled"
    compiler.write_text(f'#!/bin/sh\necho "$@" >>{log}\nexec "$@"\n')
    compiler.chmod(0o755)
    listfile = f"""{PROJECT}set(CMAKE_C_COMPILER_LAUNCHER {compiler})
    option(WELL "" ON)
    enable_testing()
    add_executable(main main.c)
    add_executable(gone main.c)
    add_test(main main)
    add_test(gone gone)
    add_test(option test ${{WELL}} = ON)
    add_test(afresh sh -c "! test -e left && touch left")
    """
    repo.commit({"CMakeLists.txt": listfile, "main.c": "int main(void) { return 0; }"})

    def failing(files):
        repo.write(files)
        return {failure.key for failure in run(repo)["ctest"].failures}

    assert failing({}) == failing({"other.c": ""}) == set()
    edited = listfile.replace('"" ON', '"" OFF').replace("add_executable(gone main.c)", "")
    assert failing({"CMakeLists.txt": edited}) == {"ctest::option", "ctest::gone"}
    assert log.read_text().count("\n") == 2
    assert "ctest::main" in failing({"main.c": "int main(void) { return 1; }"})
