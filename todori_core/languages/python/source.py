"""Python's source code: its tests and functions, and how a runner is told to run single tests."""

import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import CALLS_FOLDER, Edit, TestDefinition
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_TEST_FILES = ("test_*.py", "*_test.py", "test.py", "tests.py", "tests_*.py", "*_tests.py", "conftest.py")
_MISSING_NAME = re.compile(
    r"\b(ImportError|ModuleNotFoundError|AttributeError|NameError)\b(?!: 'NoneType')"
    r"|\bTypeError\b.* (unexpected keyword|positional) arg"
)
_PLUGIN_FOLDER = Path(__file__).with_name("pytest_plugin")


class PythonSource(Language):
    extensions = (".py",)

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_python

        return parse_with(tree_sitter_python.language(), source)

    def is_test_file(self, path: str) -> bool:
        return any(PurePosixPath(path).match(pattern) for pattern in _TEST_FILES)

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for function in self.find_functions(root):
            name, whole = function.child_by_field_name("name"), _with_decorators(function)
            if text_of(name).startswith("test") and not _is_fixture(whole):
                around = [node for node in ancestors(function) if node.type.endswith("_definition")]
                groups = [field_text(node, "name") for node in around if node.type != "decorated_definition"]
                names = (*reversed(groups), text_of(name))
                yield TestDefinition(path, names, tokens_of(whole, skip=[name]), (whole,))

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        if test.names[-1] not in test_id:  # quick, since this is asked of every test in the suite
            return False
        place, *names = _without_parameters(test_id).split("::")
        if place.endswith(".py"):
            return (place, tuple(names)) == (test.path, test.names)
        # unittest names a class by its module, as seen from wherever the run started.
        dotted = ".".join([*test.path.removesuffix(".py").split("/"), *test.names])
        return f".{dotted}".endswith(f".{'.'.join([place, *names])}")

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        if runner == "pytest":
            return [*_pytest_selection(test_ids), *words]
        names = (_without_parameters(test_id).replace("::", ".") for test_id in test_ids)
        return [*words, *(shlex.quote(f"-k*{name}") for name in dict.fromkeys(names))]

    def selecting_variables(self, test_ids: list[str]) -> list[str]:
        if all(test_id.partition("::")[0].endswith(".py") for test_id in test_ids):
            return _pytest_selection(test_ids)
        return []

    def find_functions(self, root: Node) -> Iterator[Node]:
        return (node for node in walk(root) if node.type == "function_definition")

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body = function.child_by_field_name("body")
        statements = [child for child in body.named_children if child.type != "comment"] if body else []
        if not statements:
            return []
        # Some frameworks read the docstring, so it stays the first statement.
        first = statements[1] if len(statements) > 1 and _is_docstring(statements[0]) else statements[0]
        system = "__import__('os')"
        folder = f"{system}.environ.get('{CALLS_FOLDER}')"
        note = f"{folder} and {system}.close({system}.open({folder} + '/{number}', {system}.O_CREAT))"
        source = (function.text or b"")[: first.start_byte - function.start_byte]
        before = source.rpartition(b"\n")[2].decode(errors="replace")
        separator = "; " if before.strip() else f"\n{before}"
        return [Edit(first.start_byte, first.start_byte, f"{note}; return{separator}")]

    def defined_names(self, root: Node) -> list[str]:
        names = []
        for node in walk(root):
            if node.type in ("function_definition", "class_definition"):
                names.append(field_text(node, "name"))
            elif node.type == "parameters":
                names += [name for child in node.named_children for name in _first_word(child)]
            elif node.type == "assignment" and (target := node.child_by_field_name("left")):
                if target.type == "attribute":
                    names.append(field_text(target, "attribute"))
                elif all(above.type != "function_definition" for above in ancestors(node)):
                    names.append(text_of(target))
        return names

    def misses_a_name(self, message: str) -> bool:
        return bool(_MISSING_NAME.search(message))

    def unloadable_source(self, message: str) -> str:
        return f'raise RuntimeError("{message}")\n'


def _pytest_selection(test_ids: list[str]) -> list[str]:
    """The variables that make any pytest below a command run only these tests, whatever its arguments.

    Given as arguments, one id in a file that cannot be imported would keep all the others from running.
    """
    return [
        f"TODORI_TESTS={shlex.quote(json.dumps(test_ids))}",
        'PYTEST_ADDOPTS="$PYTEST_ADDOPTS -p todori_select_tests"',
        f'PYTHONPATH="$PYTHONPATH":{shlex.quote(str(_PLUGIN_FOLDER))}',
    ]


def _without_parameters(test_id: str) -> str:
    place, separator, name = test_id.partition("::")
    return place + separator + re.split(r"\[| ", name)[0]


def _first_word(node: Node) -> list[str]:
    return re.findall(r"\w+", text_of(node))[:1]


def _is_docstring(statement: Node) -> bool:
    return statement.type == "expression_statement" and statement.children[0].type == "string"


def _with_decorators(function: Node) -> Node:
    return function.parent if function.parent and function.parent.type == "decorated_definition" else function


def _is_fixture(definition: Node) -> bool:
    return any(
        "fixture" in text_of(child).partition("(")[0]
        for child in definition.children
        if child.type == "decorator"
    )
