"""PHP's source code: its tests and functions, and how PHPUnit and Pest run single tests."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import CALLS_FOLDER, Edit, TestDefinition
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_FUNCTIONS = ("function_definition", "method_declaration")
_TYPES = ("class_declaration", "interface_declaration", "trait_declaration", "enum_declaration")
_MEMBERS = ("enum_case", "property_element", "simple_parameter", "property_promotion_parameter")
_PEST_TESTS = {"test": "", "it": "it ", "arch": ""}  # each with what Pest puts before the title
_HOOKS = ("setUp", "setUpBeforeClass", "beforeEach", "beforeAll")
_ZERO_VALUES = {
    "void": "", "": "null", "null": "null", "mixed": "null", "int": "0", "float": "0.0", "string": "''",
    "bool": "false", "false": "false", "array": "[]", "iterable": "[]",
}  # fmt: skip
_MISSING_NAME = (
    r"""\b(Class|Interface|Trait|Enum) ["'].+["'] not found|\bCall to undefined (method|function) """
    r"|\bUndefined (class constant|constant|property)\b|\bUnknown named parameter |\bFailed opening required "
    r"""|\b[Cc]lass (or interface )?["\[].+["\]] does not exist|\bMethod \S+ does not exist"""
)


class PhpSource(Language):
    extensions = (".php",)

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_php

        return parse_with(tree_sitter_php.language_php(), source)

    def is_in_test_folder(self, path: str) -> bool:
        """An application may have a class such as BloodTest, so a file's name alone says nothing."""
        return path.endswith(".php") and "Tests" in path.split("/")

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for node in walk(root):
            if node.type == "method_declaration" and _is_test_method(node):
                owners = [field_text(above, "name") for above in ancestors(node) if above.type in _TYPES]
                name = node.child_by_field_name("name")
                names = (*owners[:1], text_of(name))
                yield TestDefinition(path, names, tokens_of(node, skip=[name]), (node,))
            elif _called_name(node) in _PEST_TESTS and (title := _first_argument(node)):
                groups = [above for above in ancestors(node) if _called_name(above) == "describe"]
                titles = [_string_value(_first_argument(group)) for group in reversed(groups)]
                names = (*titles, _PEST_TESTS[_called_name(node)] + _string_value(title))
                whole = next((above for above in ancestors(node) if above.type.endswith("_statement")), node)
                yield TestDefinition(path, names, tokens_of(whole, skip=[title]), (whole,))

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        if test_id == test.label or test_id.startswith(f"{test.label}["):
            return True
        # A method of a trait or a parent runs under the name of each class that has it.
        parts = test_id.partition("[")[0].split("::")
        is_method = test.nodes[0].type == "method_declaration"
        is_shared = is_method and not test.names[0].endswith("Test")
        return is_shared and (parts[0], parts[-1]) == (test.path, test.names[-1])

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        patterns = dict.fromkeys(pattern for test_id in test_ids for pattern in _name_patterns(test_id))
        return [*words, shlex.quote(f"--filter=/::(?:{'|'.join(patterns)})(?: with .*)?$/s")]

    def find_hooks(self, root: Node) -> list[Node]:
        return [node for node in walk(root) if _declared_name(node) in _HOOKS or _called_name(node) in _HOOKS]

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        if statement.type != "namespace_use_declaration":
            return None
        shared = "".join(text_of(child) for child in statement.children if child.type == "namespace_name")
        clauses = [text_of(node) for node in walk(statement) if node.type == "namespace_use_clause"]
        return {(f"{shared} {clause}", clause.replace("\\", " ").split()[-1]) for clause in clauses}

    def find_functions(self, root: Node) -> Iterator[Node]:
        return (node for node in walk(root) if node.type in _FUNCTIONS and node.child_by_field_name("body"))

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body, result = function.child_by_field_name("body"), function.child_by_field_name("return_type")
        assert body
        value, edits = _zero_value(function), []
        if value is None:
            # Returning null against its type would raise, which fails even a test that asserts nothing.
            if result is None or result.prev_sibling is None or _may_implement_an_interface(function):
                return []
            value, edits = "null", [Edit(result.prev_sibling.start_byte, result.end_byte, "")]
        folder = f"\\getenv('{CALLS_FOLDER}')"
        note = f"{folder} && \\touch({folder} . '/{number}');"
        return [*edits, Edit(body.start_byte + 1, body.start_byte + 1, f" {note} return {value};")]

    def defined_names(self, root: Node) -> list[str]:
        names = []
        for node in walk(root):
            if node.type in (*_FUNCTIONS, *_TYPES, *_MEMBERS):
                names.append(field_text(node, "name"))
            elif node.type == "const_element":
                names.append(text_of(node.children[0]))
        return [name.removeprefix("$") for name in names]

    def misses_a_name(self, message: str) -> bool:
        return bool(re.search(_MISSING_NAME, message))

    def unloadable_source(self, message: str) -> str:
        return f"<?php\n\nthrow new RuntimeException('{message}');\n"


def _declared_name(node: Node) -> str:
    return field_text(node, "name") if node.type == "method_declaration" else ""


def _called_name(node: Node) -> str:
    return field_text(node, "function") if node.type == "function_call_expression" else ""


def _is_test_method(method: Node) -> bool:
    visibility = [text_of(child) for child in method.children if child.type == "visibility_modifier"]
    if visibility not in ([], ["public"]) or not method.child_by_field_name("body"):
        return False
    attributes = [text_of(node) for node in walk(method) if node.type == "attribute"]
    before = method.prev_sibling
    comment = text_of(before) if before and before.type == "comment" else ""
    return (
        _declared_name(method).startswith("test")
        or any(name.rpartition("\\")[2] == "Test" for name in attributes)
        or "@test" in comment.replace("*", " ").split()
    )


def _first_argument(call: Node) -> Node | None:
    arguments = call.child_by_field_name("arguments")
    return arguments.named_children[0] if arguments and arguments.named_children else None


def _string_value(argument: Node | None) -> str:
    """A title that is computed stays as it is written, and `Cart::class` becomes `Cart`."""
    text = text_of(argument)
    if text[:1] not in ("'", '"'):
        return text.removesuffix("::class")
    return text[1:-1].replace(f"\\{text[0]}", text[0]).replace("\\\\", "\\")


def _name_patterns(test_id: str) -> list[str]:
    """For what follows the class in the name that `--filter` is held against.

    An id does not say whether its end is a data set, or its groups are Pest's, so each reading is given.
    """
    rest = test_id.partition("::")[2]
    readings = [rest, *(rest[:index] for index, letter in enumerate(rest) if letter == "[")]
    patterns = []
    for reading in readings:
        parts = [_escaped(part) for part in reading.split("::")]
        patterns.append("`?" + "(?:::|` → `?)".join(parts))
        if len(parts) == 2 and reading.replace("::", "").isidentifier():
            patterns.append(parts[1])
    return patterns


def _escaped(text: str) -> str:
    """PHPUnit's own reading of its arguments must find no space, comma or `=` here."""
    return "".join(letter if letter.isalnum() or letter > "~" else f"\\x{ord(letter):02x}" for letter in text)


def _zero_value(function: Node) -> str | None:
    """None where its return type has none."""
    written = field_text(function, "return_type").lower()
    if field_text(function, "name") in ("__construct", "__destruct"):
        return ""
    if written.startswith("?") or "null" in written.replace("|", " ").split():
        return "null"
    if any(node.type == "yield_expression" for node in walk(function)):
        return ""
    is_static = any(child.type == "static_modifier" for child in function.children)
    if written in ("self", "static") and not is_static:
        return "$this"
    choices = [name.strip() for name in written.split("|")]
    return next((_ZERO_VALUES[name] for name in choices if name in _ZERO_VALUES), None)


def _may_implement_an_interface(method: Node) -> bool:
    """Then it would not compile without its return type."""
    owner = next((above for above in ancestors(method) if above.type in _TYPES), None)
    return owner is not None and any(child.type == "class_interface_clause" for child in owner.children)
