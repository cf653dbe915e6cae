"""Java's and Kotlin's source code: its tests, their set-up, and its functions."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from todori_core.languages.jvm import emptying
from todori_core.languages.language import Language
from todori_core.languages.source import Edit, TestDefinition
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_METHODS = ("method_declaration", "function_declaration")
_CLASSES = ("class_declaration", "interface_declaration", "record_declaration", "object_declaration")
_TESTS = {"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory", "Property"}
_HOOKS = {"Before", "BeforeEach", "BeforeAll", "BeforeClass", "BeforeMethod", "BeforeTest"}


class JvmSource(Language):
    extensions = (".java", ".kt")

    def parse(self, path: str, source: bytes) -> Node:
        if path.endswith(".java"):
            import tree_sitter_java

            return parse_with(tree_sitter_java.language(), source)
        return _parse_kotlin(source)

    def is_test_file(self, path: str) -> bool:
        return path.rpartition(".")[0].endswith(("Test", "Tests"))

    def is_in_test_folder(self, path: str) -> bool:
        return bool(re.search(r"(^|/)src/(\w+Test|test[A-Z]\w*)/(java|kotlin|groovy|resources)/", path))

    def is_in_product_folder(self, path: str) -> bool:
        """A package may well be called `spec` or `test`. A module among the tests may have a src/main too."""
        above, found, _ = f"/{path}".partition("/src/main/")
        is_code = path.endswith(self.extensions)
        return bool(found) and is_code and {"test", "tests", "e2e"}.isdisjoint(above.split("/"))

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for method in _methods_with(_TESTS, root):
            name = method.child_by_field_name("name")
            classes = [field_text(node, "name") for node in ancestors(method) if node.type in _CLASSES]
            if classes:
                names = tuple(part.strip("`") for part in (*reversed(classes), text_of(name)))
                yield TestDefinition(path, names, tokens_of(method, skip=[name]), (method,))

    def place_of(self, path: str, read: Callable[[str], bytes | None]) -> str:
        """Its package."""
        declared = re.search(r"(?m)^package\s+([\w.`]+)", (read(path) or b"").decode("utf-8-sig", "replace"))
        return declared[1].replace("`", "") if declared else ""

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        return test_id.partition("[")[0] == f"{test.place}.{'::'.join(test.names)}".removeprefix(".")

    def find_hooks(self, root: Node) -> list[Node]:
        return list(_methods_with(_HOOKS, root))

    def find_functions(self, root: Node) -> Iterator[Node]:
        for node in walk(root):
            is_method = node.type in (*_METHODS, "getter") and emptying.body_of(node)
            if is_method or (node.type in emptying.CONSTRUCTORS and emptying.constructor_edits(node)):
                yield node

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        if function.type in emptying.CONSTRUCTORS:
            return emptying.constructor_edits(function)
        if path.endswith(".java"):
            return emptying.java_edits(function, number)
        return emptying.kotlin_edits(path, function, number)


def _parse_kotlin(source: bytes) -> Node:
    """The grammar wants a separator before the brace that ends a class, which a class of one line lacks."""
    import tree_sitter_kotlin

    root = parse_with(tree_sitter_kotlin.language(), source)
    if root.has_error:
        one_line_class = rb"(\b(?:class|object|interface)\b[^\n{]*\{[^\n]*[^\s{]) \}"
        return parse_with(tree_sitter_kotlin.language(), re.sub(one_line_class, rb"\1;}", source))
    return root


def _methods_with(annotations: set[str], root: Node) -> Iterator[Node]:
    for node in walk(root):
        if node.type in _METHODS and node.children[0].type == "modifiers":
            written = (re.match(r"@(?:\w+\.)*(\w+)", text_of(child)) for child in node.children[0].children)
            if any(name and name[1] in annotations for name in written):
                yield node
