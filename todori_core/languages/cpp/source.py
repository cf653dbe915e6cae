"""C and C++ source code: its tests and functions, and the names by which CTest knows the tests."""

import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from todori_core.languages.cpp.listfiles import LISTFILE, Call, calls_in
from todori_core.languages.cpp.tools import TEST_PREFIX
from todori_core.languages.language import Language
from todori_core.languages.source import Edit, TestDefinition
from todori_core.languages.syntax import field_text, parse_with, text_of, tokens_of, walk

_GOOGLE_MACROS = ("TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P")
# Those of Catch2 and doctest, which give a test its title in quotes.
_TITLED_MACROS = ("TEST_CASE", "TEST_CASE_METHOD", "TEST_CASE_FIXTURE", "TEMPLATE_TEST_CASE", "SCENARIO")
_STARTING_A_FRAMEWORK = ("RUN_ALL_TESTS", "Catch", "doctest")
# In `class API Cart`, `API int add(` and `API(int) add(`. The groups are what the grammar cannot read.
_EXPORT_MACROS = (
    rb"\b(?:class|struct) ([A-Z][A-Z\d_]+)(?= +(?!final\b)\w+\s*(?:final\s*)?[:{])",
    rb"(?m)^ *([A-Z][A-Z\d_]+)(?= +[\w:<>]+[ *&]+[\w:]+ ?\()",
    rb"(?m)^([A-Z][A-Z\d_]+\()[\w *]+(\))(?= +\w+ ?\()",
)
_DEFINING = ("add_executable", "add_test")
_PROGRAM = "main"  # the name of a test that is a whole file
# A file's place is one of these, or else the names of the CTest tests that run it, each on a line.
_CASE_BY_CASE, _UNKNOWN_PROGRAM = "", "*"


class CppSource(Language):
    extensions = (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx")

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_cpp

        return parse_with(tree_sitter_cpp.language(), _without_export_macros(source))

    def is_test_file(self, path: str) -> bool:
        stem = PurePosixPath(path).stem
        endings = ("_test", "_tests", "-test", ".test", ".tests", "_unittest", "Test", "Tests")
        return stem in ("test", "tests") or stem.startswith("test_") or stem.endswith(endings)

    def only_relists_tests(self, path: str, before: bytes, after: bytes) -> bool:
        """Programs and tests may come and go, and so may the source files of any command."""
        if PurePosixPath(path).name != LISTFILE:
            return False
        old, new = (self._commands_without_sources(content) for content in (before, after))
        for own, others in ((old, new), (new, old)):
            known = {argument for command in others for argument in command[1:]}
            changed = [command for command in own if command not in others]
            # Each must be about a program or a test that the other version does not have.
            defined = {_subject_of(command) for command in changed if command[0] in _DEFINING} - known
            if any(defined.isdisjoint(command[1:]) for command in changed):
                return False
        return True

    def _commands_without_sources(self, listfile: bytes) -> list[list[str]]:
        commands = []
        for call in calls_in(listfile.decode("utf-8-sig", "replace")):
            arguments = [argument for argument in call.arguments if not argument.endswith(self.extensions)]
            conditions = [f"if {words}" for words in call.conditions]
            if len(arguments) > 1 or arguments == call.arguments or call.name in _DEFINING:
                commands.append([call.name, *arguments, *conditions])
        return commands

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        tests = [
            test for node in walk(root) if (test := _google_test(path, node) or _titled_test(path, node))
        ]
        if not tests and any(_name_of(function) == "main" for function in self.find_functions(root)):
            tokens = tokens_of(root)
            if set(tokens).isdisjoint(_STARTING_A_FRAMEWORK):
                tests.append(TestDefinition(path, (_PROGRAM,), tokens, (root,)))
        return iter(tests)

    def place_of(self, path: str, read: Callable[[str], bytes | None]) -> str:
        file = PurePosixPath(path)
        calls: list[Call] = []
        if self.is_test_file(path) or "test" in path.lower():
            for folder in file.parents:
                calls += calls_in((read(str(folder / LISTFILE)) or b"").decode("utf-8-sig", "replace"))
        if names := _tests_that_run(file.name, calls):
            return "\n".join(names)
        if any(call.name.endswith("_discover_tests") for call in calls):
            return _CASE_BY_CASE
        return _UNKNOWN_PROGRAM

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        if not test_id.startswith(TEST_PREFIX):  # it comes from a JUnit file that the settings name
            if test.names == (_PROGRAM,):
                return test_id.startswith(f"{test.path}::")
            return f"::{test_id}".endswith("::" + "::".join(test.names))
        name = test_id.removeprefix(TEST_PREFIX)
        if len(test.names) == 2:  # GoogleTest's, with any prefix, type and parameter
            suite, own = map(re.escape, test.names)
            return bool(re.search(rf"(?<![A-Za-z0-9]){suite}(/\w+)?\.{own}($|[/<.])", name))
        if test.place not in (_CASE_BY_CASE, _UNKNOWN_PROGRAM):
            return name in test.place.split("\n")
        if test.names == (_PROGRAM,):  # a loop or a function of the project's names it after its file
            stem = re.sub(r"^tests?[_-]|[_.-]tests?$", "", PurePosixPath(test.path).stem)
            return bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(stem)}(?![A-Za-z0-9])", name))
        is_named = re.search(rf"(^|[.:_/] ?){re.escape(test.names[0])}($| - )", name)
        return bool(is_named) or (test.place == _UNKNOWN_PROGRAM and not re.search(r" |::", name))

    def find_hooks(self, root: Node) -> list[Node]:
        return [node for node in self.find_functions(root) if _name_of(node).startswith("SetUp")]

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        return {(field_text(statement, "path"), "")} if statement.type == "preproc_include" else None

    def find_functions(self, root: Node) -> Iterator[Node]:
        """Not one inside another, which is as a rule a macro for a loop."""
        end = 0
        for node in walk(root):
            body = node.child_by_field_name("body") if node.type == "function_definition" else None
            if body and body.type == "compound_statement" and _name_of(node) and node.start_byte >= end:
                end = node.end_byte
                yield node

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        """A type with no default does not compile this way, and its tests are then only called tested."""
        body = function.child_by_field_name("body")
        assert body
        # The old body stays in a block of its own, so that no warning is new.
        start = f" if (1) {{ {_return_of_nothing(path, function)} }} {{"
        return [
            Edit(body.start_byte + 1, body.start_byte + 1, start),
            Edit(body.end_byte, body.end_byte, "}"),
        ]

    def unloadable_source(self, message: str) -> str:
        return f"#error {message}\n"


def _without_export_macros(source: bytes) -> bytes:
    """Spaces stand in their place, so that all else stays where it is."""
    plain = bytearray(source)
    for form in _EXPORT_MACROS:
        for found in re.finditer(form, source):
            for start, end in found.regs[1:]:
                plain[start:end] = b" " * (end - start)
    return bytes(plain)


def _subject_of(command: list[str]) -> str:
    """The name of the program or the test that the command defines."""
    return next((argument for argument in command[1:] if argument != "NAME"), "")


def _declarators(function: Node) -> list[Node]:
    """From the outermost, such as a pointer's, down to the one with the parameters."""
    found = []
    node = function.child_by_field_name("declarator")
    while node:
        found.append(node)
        if node.type == "function_declarator":
            return found
        is_reference = node.type == "reference_declarator" and node.named_children
        node = node.named_children[-1] if is_reference else node.child_by_field_name("declarator")
    return []


def _name_of(function: Node) -> str:
    """Without its class. Empty for what only looks like a function."""
    declarators = _declarators(function)
    return field_text(declarators[-1], "declarator").rpartition("::")[2] if declarators else ""


def _return_of_nothing(path: str, function: Node) -> str:
    *around, own = _declarators(function)
    returned = field_text(function, "type")
    for child in own.children:
        if child.type == "trailing_return_type":
            returned = text_of(child).removeprefix("->").strip()
    if around and around[-1].type == "reference_declarator":
        return f"return *new {returned}{'*' * len(around[:-1])}();"
    if returned in ("", "void") and not around:
        return "return;"
    is_number = any(child.type in ("primitive_type", "sized_type_specifier") for child in function.children)
    in_c = "return 0;" if around or is_number else f"return ({returned}){{0}};"
    if path.endswith(".h"):
        return f"\n#ifdef __cplusplus\nreturn {{}};\n#else\n{in_c}\n#endif\n"
    return in_c if path.endswith(".c") else "return {};"


def _google_test(path: str, node: Node) -> TestDefinition | None:
    """The grammar takes `TEST(Suite, Name) {…}` for a function."""
    if node.type != "function_definition" or _name_of(node) not in _GOOGLE_MACROS:
        return None
    parameters = _declarators(node)[-1].child_by_field_name("parameters")
    names = (
        [text_of(child).removeprefix("DISABLED_") for child in parameters.named_children]
        if parameters
        else []
    )
    if len(names) != 2:
        return None
    return TestDefinition(path, tuple(names), tokens_of(node, skip=[parameters]), (node,))


def _titled_test(path: str, node: Node) -> TestDefinition | None:
    """The grammar takes `TEST_CASE("title") {…}` for a call and a block."""
    macro = field_text(node, "function").removeprefix("CATCH_") if node.type == "call_expression" else ""
    if macro not in _TITLED_MACROS or not node.parent:
        return None
    title = next((child for child in walk(node) if child.type == "string_literal"), None)
    body = node.parent.next_named_sibling
    while body and body.type == "comment":
        body = body.next_named_sibling
    if not title or not body or body.type != "compound_statement":
        return None
    name = re.sub(r"\\(.)", r"\1", text_of(title)[1:-1])
    if macro == "SCENARIO":
        name = f"Scenario: {name}"
    return TestDefinition(path, (name,), (*tokens_of(node, skip=[title]), *tokens_of(body)), (node, body))


def _tests_that_run(file_name: str, calls: list[Call]) -> list[str]:
    """Those whose names and programs are written out, with no variable in them."""
    programs = set()
    for call in calls:
        files = [argument.rpartition("/")[2] for argument in call.arguments[1:]]
        if call.name in ("add_executable", "target_sources") and file_name in files:
            programs |= {call.arguments[0], f"$<TARGET_FILE:{call.arguments[0]}>"}
    names = [
        call.value_after("NAME") or call.arguments[0]
        for call in calls
        if call.name == "add_test" and programs.intersection(call.arguments[1:])
    ]
    return [name for name in names if "${" not in name]
