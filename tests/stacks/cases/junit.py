"""A language and a runner that Todori does not know: Make or just, and a JUnit file in the settings."""

from dataclasses import replace

from tests.proofs.corpus.cases import add, swap
from tests.stacks.stack import Stack, Story
from tests.support.tools import conda_tool

RUNNER = r"""#!/bin/sh
. ./calc.sh
failed=0
check() {
    echo "<testcase file='tests/calc.sh' name='$1'>"
    if [ "$2" != "$3" ]; then
        failed=1
        echo "<failure message='got $2'>tests/calc.sh:$(grep -n "^check $1" tests/calc.sh)</failure>"
    fi
    echo "</testcase>"
}
mkdir -p out
{ echo "<testsuite name='calc'>"; . tests/calc.sh; echo "</testsuite>"; } >out/report.xml
exit $failed
"""
SOURCE, TESTS = "calc.sh", "tests/calc.sh"
TEST_HALF = 'check halves "$(half 4)" 2\n'
MAKE = Stack(
    "make-junit",
    files={
        "Makefile": "lint:\n\tfor f in *.sh; do sh -n $$f || exit 1; done\ntest:\n\tsh run\n",
        ".todori/config.toml": '[junit]\ntest = "out/*.xml"\n',
        ".gitignore": "out/\n",
        "run": RUNNER,
        SOURCE: "add() { echo $(($1 + $2)); }\nhalf() { echo $(($1 / 2)); }\n",
        TESTS: 'check adds "$(add 1 2)" 3\n' + TEST_HALF,
    },
    checks=["lint", "test"],
    bug_fix=Story(
        {SOURCE: swap("$1 / 2", "($1 + 1) / 2"), TESTS: add('check rounds "$(half 3)" 2\n')},
        f"{TESTS}::calc::rounds",
    ),
    feature=Story(
        {SOURCE: add("double() { echo $(($1 * 2)); }\n"), TESTS: add('check doubles "$(double 2)" 4\n')},
        f"{TESTS}::calc::doubles",
    ),
    failing=Story({SOURCE: swap("$1 + $2", "$1 - $2")}, f"{TESTS}::calc::adds", place=(TESTS, 1)),
    removed_test=Story({TESTS: swap(TEST_HALF, "")}, f"{TESTS}::calc::halves"),
    broken={"report.sh": "if (\n"},
)
JUSTFILE = """set shell := ["sh", "-c"]

lint:
    for f in *.sh; do sh -n $f || exit 1; done

[group("checks")]
@test *arguments:
    sh run {{ arguments }}
"""
JUST = replace(
    MAKE,
    name="just-junit",
    files={path: text for path, text in MAKE.files.items() if path != "Makefile"} | {"justfile": JUSTFILE},
    install=lambda: {"PATH": str(conda_tool("just=1.48.1") / "bin")},
)
STACKS = [MAKE, JUST]
