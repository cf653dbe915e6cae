"""Go's source code: its tests and functions, and how `go test` runs single tests."""

import re
import shlex
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import Edit, TestDefinition
from todori_core.languages.syntax import field_text, parse_with, text_of, tokens_of

_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)


class GoSource(Language):
    extensions = (".go",)

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_go

        return parse_with(tree_sitter_go.language(), source)

    def is_test_file(self, path: str) -> bool:
        return path.endswith("_test.go")

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for function in root.children:
            name = function.child_by_field_name("name")
            takes_t = function.type == "function_declaration" and "*testing.T" in field_text(
                function, "parameters"
            )
            if takes_t and text_of(name).lower().startswith("test"):
                yield TestDefinition(path, (text_of(name),), tokens_of(function, skip=[name]), (function,))

    def place_of(self, path: str, read: Callable[[str], bytes | None]) -> str:
        """Its package's import path."""
        file = PurePosixPath(path)
        for folder in file.parents:
            if module := _MODULE.search((read(str(folder / "go.mod")) or b"").decode(errors="replace")):
                return "/".join([module[1], *file.parent.relative_to(folder).parts])
        return path

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        package, _, name = test_id.partition("::")
        return (package, name.partition("/")[0]) == (test.place, test.names[0])

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        packages, names = zip(*(test_id.partition("::")[::2] for test_id in test_ids), strict=True)
        if any(package.startswith("-") for package in packages):
            return None
        pattern = "|".join(sorted({re.escape(name.partition("/")[0]) for name in names}))
        kept = [word for word in words if not word.startswith("./") and word != "."]
        after = kept.index("test") + 1
        selection = [*sorted(set(packages)), "-count=1", "-vet=off"]
        return [
            *kept[:after],
            *map(shlex.quote, selection),
            *kept[after:],
            shlex.quote(f"-run=^({pattern})$"),
        ]

    def find_functions(self, root: Node) -> Iterator[Node]:
        declared = (
            node for node in root.children if node.type in ("function_declaration", "method_declaration")
        )
        return (
            node
            for node in declared
            if node.child_by_field_name("body") and field_text(node, "name") != "init"
        )

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body, result = function.child_by_field_name("body"), function.child_by_field_name("result")
        assert body
        if result and result.type == "parameter_list":
            declared = [child for child in result.named_children if child.type == "parameter_declaration"]
            are_named = any(child.child_by_field_name("name") for child in declared)
            types = [] if are_named else [field_text(child, "type") for child in declared]
        else:
            types = [text_of(result)] if result else []
        zeros = ", ".join(f"*new({name})" for name in types)
        # The old body stays, or its imports would be unused, which does not compile.
        return [Edit(body.start_byte + 1, body.start_byte + 1, f"if true {{ return {zeros} }};")]
