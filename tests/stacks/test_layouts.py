"""What is a check, and what only looks like one, in layouts that public repositories have."""

import pytest

from tests.checks.helpers import found, run

LAYOUTS = {
    "GNU's name for the tests": ({"Makefile": "all: a.o\ncheck: all\n"}, ["make check"]),
    "a target of that name beside a language": ({"Makefile": "check:\n", "CMakeLists.txt": ""}, ["cmake -S"]),
    "recipes with and without arguments": (
        {"Justfile": "test := 'a'\nlint file:\n  x\n@tests *more: build\n  x\n"},
        ["just tests"],
    ),
    "a copy of another project, with tests in Python": (
        {"test/framework/LICENSE": "", "test/framework/test/output_test.py": ""},
        [],
    ),
    "a Go module that is set aside": ({"_examples/rest/go.mod": "module rest\n"}, []),
}


@pytest.mark.parametrize(("files", "starts"), LAYOUTS.values(), ids=LAYOUTS)
def test_only_the_projects_own_checks_are_found(repo, files, starts):
    repo.write(files)
    assert [" ".join(check.command.split()[:2]) for check in found(repo).values()] == starts


def test_a_target_whose_program_is_absent_says_so(repo):
    repo.write({"Makefile": "lint:\n\tno-such-linter src\n"})
    result = run(repo)["lint"]
    assert result.status == "missing" and "no-such-linter" in result.inconclusive
