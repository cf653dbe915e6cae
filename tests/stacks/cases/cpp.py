from tests.proofs.corpus.cases import add, swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import debian_packages, program

LISTFILE = """cmake_minimum_required(VERSION 3.21)
project(calc {language})
option(CALC_TESTS "Build the tests" OFF)
file(GLOB sources src/*.{extension})
add_library(calc ${{sources}})
target_include_directories(calc PUBLIC src)
target_compile_options(calc PRIVATE -Wall -Wextra -Werror)
if(CALC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
"""
PRESETS = '{"version": 3, "configurePresets": [{"name": "dev", "binaryDir": "${sourceDir}/build/dev"}]}\n'
HEADER, TEST_LISTFILE = "src/calc.h", "tests/CMakeLists.txt"
DECLARATIONS = "int add(int a, int b);\nint half(int a);\n"
FUNCTIONS = '#include "calc.h"\nint add(int a, int b) { return a + b; }\nint half(int a) { return a / 2; }\n'
ROUNDING, DOUBLING = swap("a / 2", "(a + 1) / 2"), add("int twice(int a) { return 2 * a; }\n")


def installing(*packages):
    def install():
        program("cmake")
        if packages:
            debian_packages(*packages)
        return {}

    return install


def with_framework(name, package, listfile, heading, test, test_id, more_files=None):
    """`test` writes a test from its name and two values, and `test_id` gives the id for that name."""
    source, tests = "src/calc.cpp", "tests/calc_test.cpp"
    halves = test("halves", "half(4)", 2)
    return Stack(
        name,
        files={
            "CMakeLists.txt": LISTFILE.format(language="CXX", extension="cpp"),
            TEST_LISTFILE: listfile,
            HEADER: DECLARATIONS,
            source: FUNCTIONS,
            tests: f'#include <{heading}>\n#include "calc.h"\n' + test("adds", "add(1, 2)", 3) + halves,
            **(more_files or {}),
        },
        checks=["ctest"],
        bug_fix=Story({source: ROUNDING, tests: add(test("rounds", "half(3)", 2))}, test_id("rounds")),
        feature=Story(
            {
                source: DOUBLING,
                HEADER: add("int twice(int a);\n"),
                tests: add(test("doubles", "twice(2)", 4)),
            },
            test_id("doubles"),
        ),
        failing=Story({source: swap("a + b", "a - b")}, test_id("adds"), place=(tests, 4)),
        removed_test=Story({tests: swap(halves, "")}, test_id("halves")),
        broken={"src/report.cpp": "int report( {\n"},
        install=installing(package),
    )


def google_test(name, actual, expected):
    return f"TEST(Calc, {name}) {{\n  EXPECT_EQ({actual}, {expected});\n}}\n"


def catch_test(name, actual, expected):
    return f'TEST_CASE("it {name} (a|b) $HOME") {{\n  REQUIRE({actual} == {expected});\n}}\n'


GOOGLE_PROGRAM = """find_package(GTest REQUIRED)
add_executable(unit calc_test.cpp)
target_link_libraries(unit calc GTest::gtest_main)
"""
GOOGLE_TEST = with_framework(
    "googletest",
    "libgtest-dev",
    GOOGLE_PROGRAM + "include(GoogleTest)\ngtest_discover_tests(unit)\n",
    "gtest/gtest.h",
    google_test,
    "ctest::Calc.{}".format,
    {"CMakePresets.json": PRESETS},
)
GOOGLE_TEST_IN_ONE = with_framework(
    "googletest-in-one",
    "libgtest-dev",
    GOOGLE_PROGRAM + "add_test(NAME unit COMMAND unit)\n",
    "gtest/gtest.h",
    google_test,
    "ctest::unit::Calc.{}".format,
)
CATCH = with_framework(
    "catch2",
    "catch2",
    "find_package(Catch2 REQUIRED)\nadd_executable(unit calc_test.cpp)\n"
    "target_link_libraries(unit calc Catch2::Catch2WithMain)\ninclude(Catch)\ncatch_discover_tests(unit)\n",
    "catch2/catch.hpp",
    catch_test,
    "ctest::it {} (a|b) $HOME".format,
)


def plain_program(claim):
    return f'#include <assert.h>\n#include "calc.h"\nint main(void) {{\n  assert({claim});\n  return 0;\n}}\n'


def plain_lines(name):
    program = f"add_executable({name}_test {name}.c)\ntarget_link_libraries({name}_test calc)\n"
    return f"{program}add_test(NAME {name} COMMAND {name}_test)\n"


SOURCE = "src/calc.c"
PLAIN = Stack(
    "ctest",
    files={
        "CMakeLists.txt": LISTFILE.format(language="C", extension="c"),
        TEST_LISTFILE: plain_lines("adds") + plain_lines("halves"),
        HEADER: DECLARATIONS,
        SOURCE: FUNCTIONS,
        "tests/adds.c": plain_program("add(1, 2) == 3"),
        "tests/halves.c": plain_program("half(4) == 2"),
    },
    checks=["ctest"],
    bug_fix=Story(
        {SOURCE: ROUNDING, "tests/halves.c": swap("  return", "  assert(half(3) == 2);\n  return")},
        "ctest::halves",
    ),
    feature=Story(
        {
            SOURCE: DOUBLING,
            HEADER: add("int twice(int a);\n"),
            TEST_LISTFILE: add(plain_lines("doubles")),
            "tests/doubles.c": plain_program("twice(2) == 4"),
        },
        "ctest::doubles",
    ),
    failing=Story({SOURCE: swap("a + b", "a - b")}, "ctest::adds", place=("tests/adds.c", 4)),
    removed_test=Story({TEST_LISTFILE: swap(plain_lines("halves"), "")}, "ctest::halves"),
    broken={"src/report.c": "int report( {\n"},
    install=installing(),
)
STACKS = [PLAIN, GOOGLE_TEST, GOOGLE_TEST_IN_ONE, CATCH]
