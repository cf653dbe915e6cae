"""Rust's source code, in which its unit tests stand too, and how `cargo test` runs single tests."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import Edit, TestDefinition
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_TEST_ATTRIBUTE = re.compile(r"#\[\s*(\w+::)*(test|rstest|test_case)\b")
_ONLY_FOR_TESTS = re.compile(r"#\[\s*cfg\(\s*(all\()?test\b")


class RustSource(Language):
    extensions = (".rs",)

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_rust

        return parse_with(tree_sitter_rust.language(), source)

    def is_test_file(self, path: str) -> bool:
        return path.rpartition("/")[2] in ("tests.rs", "test.rs") or path.endswith(("_test.rs", "_tests.rs"))

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for function in (node for node in walk(root) if node.type == "function_item"):
            attributes, name = _attributes(function), function.child_by_field_name("name")
            if any(_TEST_ATTRIBUTE.match(text_of(attribute)) for attribute in attributes):
                modules = [
                    field_text(node, "name") for node in ancestors(function) if node.type == "mod_item"
                ]
                tokens = tuple(
                    token for node in [*attributes, function] for token in tokens_of(node, skip=[name])
                )
                yield TestDefinition(
                    path, (*reversed(modules), text_of(name)), tokens, (*attributes, function)
                )

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        *folders, name = test.path.removesuffix(".rs").split("/")
        if name in ("mod", "main") and folders[-1:] != ["src"]:
            name = folders[-1] if folders else name
        # A crate's root file adds nothing to a test's name. Any other adds its own, as a module or a target.
        names = test.names if name in ("lib", "main") else (name.replace("-", "_"), *test.names)
        return f"::{'::'.join(names)}::" in f"::{test_id.partition('[')[0]}::"

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        names = sorted({test_id.partition("::")[2].partition("[")[0] for test_id in test_ids})
        names = [name for name in names if re.fullmatch(r"\w[\w:]*", name)]  # a doc test cannot be named
        if not names:
            return None
        return [*words, *([] if "--" in words else ["--"]), "--exact", *map(shlex.quote, names)]

    def inline_tests(self, root: Node) -> list[Node]:
        parts = []
        for item in root.named_children:
            attributes = [] if item.type == "attribute_item" else _attributes(item)
            if any(
                _ONLY_FOR_TESTS.match(text_of(node)) or _TEST_ATTRIBUTE.match(text_of(node))
                for node in attributes
            ):
                parts += [*attributes, item]
        return parts

    def find_functions(self, root: Node) -> Iterator[Node]:
        functions = (node for node in walk(root) if node.type == "function_item")
        return (node for node in functions if "const" not in [text_of(child) for child in node.children[:2]])

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        """A type with no default does not compile this way, and its tests are then only called tested."""
        body, returned = function.child_by_field_name("body"), field_text(function, "return_type")
        assert body
        is_result = re.match(r"(\w+::)*Result\b", returned)
        nothing = "Ok(Default::default())" if is_result else "Default::default()"
        return [Edit(body.start_byte + 1, body.start_byte + 1, f"if true {{ return {nothing}; }}")]


def _attributes(item: Node) -> list[Node]:
    found: list[Node] = []
    node = item.prev_named_sibling
    while node and (node.type == "attribute_item" or "comment" in node.type):
        if node.type == "attribute_item":
            found.insert(0, node)
        node = node.prev_named_sibling
    return found
