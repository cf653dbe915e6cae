"""C#'s source code: its tests, their set-up, and its functions."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import CALLS_FOLDER, Edit, TestDefinition, names_taken_from
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_CLASSES = ("class_declaration", "record_declaration", "struct_declaration")
_FUNCTIONS = (
    *("method_declaration", "constructor_declaration", "operator_declaration"),
    *("accessor_declaration", "property_declaration"),
)
_TESTS = r"\w*(Fact|Theory|TestMethod)|Test|TestCase|TestCaseSource"
_HOOKS = r"(OneTime)?SetUp|(Test|Class|Assembly)Initialize|Before"
_TASK = "global::System.Threading.Tasks.Task"


class CSharpSource(Language):
    extensions = (".cs",)

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_c_sharp

        return parse_with(tree_sitter_c_sharp.language(), source)

    def is_test_file(self, path: str) -> bool:
        """A class such as BloodTest may be the product's own, so that name needs a folder of tests too."""
        return bool(re.search(r"(Tests|UnitTest\d*|Tests?/(.*/)?\w*Test\d*)\.cs$", path))

    def is_in_test_folder(self, path: str) -> bool:
        return bool(re.search(r"(\.\w*Tests?|\.Specs|(^|/)(Unit|Integration|Functional)?Tests)/", path))

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for method in _methods_with(_TESTS, root):
            name = method.child_by_field_name("name")
            classes = [field_text(node, "name") for node in ancestors(method) if node.type in _CLASSES]
            names = (*reversed(classes), text_of(name))
            yield TestDefinition(path, names, tokens_of(method, skip=[name]), (method,))

    def place_of(self, path: str, read: Callable[[str], bytes | None]) -> str:
        """Its namespace."""
        declared = re.search(
            r"(?m)^\s*namespace\s+([\w.]+)", (read(path) or b"").decode("utf-8-sig", "replace")
        )
        return declared[1] if declared else ""

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        return test_id.partition("[")[0] == f"{test.place}.{'::'.join(test.names)}".removeprefix(".")

    def find_hooks(self, root: Node) -> list[Node]:
        constructors = [node for node in walk(root) if node.type == "constructor_declaration"]
        return [*constructors, *_methods_with(_HOOKS, root)]

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        return names_taken_from(None, statement) if statement.type == "using_directive" else None

    def find_functions(self, root: Node) -> Iterator[Node]:
        return (node for node in walk(root) if node.type in _FUNCTIONS and _body_of(node))

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body, leaving = _body_of(function), _leaving(function)
        assert body
        outs = [
            f"{field_text(parameter, 'name')} = default; "
            for parameter in walk(function, skip=[body])
            if parameter.type == "parameter" and "out" in map(text_of, parameter.children)
        ]
        calls = f'global::System.Environment.GetEnvironmentVariable("{CALLS_FOLDER}")'
        note = f'global::System.IO.File.WriteAllText({calls} + "/{number}", "");'
        # Tests that run side by side may note the same call at once.
        noting = f"try {{ {note} }} catch (global::System.IO.IOException) {{ }}"
        early = f"if ({calls} != null) {{ {noting} {''.join(outs)}{leaving} }}"
        if body.type == "block":
            return [Edit(body.start_byte + 1, body.start_byte + 1, early)]
        arrow, expression = body.children[0], body.children[-1]
        keyword = "" if leaving == "return;" or expression.type == "throw_expression" else "return"
        opening, closing = ("{ get {", "} }") if function.type == "property_declaration" else ("{", "}")
        return [
            Edit(arrow.start_byte, arrow.end_byte, f"{opening} {early} {keyword} "),
            Edit(function.end_byte, function.end_byte, closing),
        ]


def _methods_with(attributes: str, root: Node) -> Iterator[Node]:
    for method in (node for node in walk(root) if node.type == "method_declaration"):
        lists = [child for child in method.children if child.type == "attribute_list"]
        names = [field_text(attribute, "name") for written in lists for attribute in written.named_children]
        if any(re.fullmatch(rf"(\w+\.)*({attributes})(Attribute)?", name) for name in names):
            yield method


def _body_of(function: Node) -> Node | None:
    return next(
        (child for child in function.children if child.type in ("block", "arrow_expression_clause")), None
    )


def _leaving(function: Node) -> str:
    """The statement with which the function returns nothing."""
    returned = field_text(function, "returns") or field_text(function, "type")
    words = [text_of(child) for child in function.children]
    task = re.fullmatch(r"(?:[\w.]+\.)?(Value)?Task(<.+>)?", returned, re.DOTALL)
    inner = [node for node in walk(function) if node.type == "local_function_statement"]
    if any(node.type == "yield_statement" for node in walk(function, skip=inner)):
        return "yield break;"
    if returned == "void" or (not returned and "get" not in words):
        return "return;"
    if task and "async" in words:
        return "return default;" if task[2] else "return;"
    if task and not task[1]:  # awaiting null would raise
        return (
            f"return {_TASK}.FromResult{task[2]}(default);" if task[2] else f"return {_TASK}.CompletedTask;"
        )
    return "return default;"
