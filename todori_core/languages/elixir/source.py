"""Elixir's source code: its tests, hooks and functions."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import CALLS_FOLDER, Edit, TestDefinition
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_DEFINING = ("def", "defp", "defmacro", "defmacrop")
_AFTER_THE_BODY = ("rescue_block", "catch_block", "else_block", "after_block", "end")
_COMPUTED = "#{}"  # stands for a part of a name that only a run can tell


def parse_elixir(source: bytes) -> Node:
    import tree_sitter_elixir

    return parse_with(tree_sitter_elixir.language(), source)


def calls_of(root: Node, *names: str) -> Iterator[Node]:
    return (node for node in walk(root) if _is_call_of(node, *names))


def arguments_of(call: Node) -> list[Node]:
    lists = [child for child in call.children if child.type == "arguments"]
    return [node for found in lists for node in found.named_children if node.type != "comment"]


def keywords_among(nodes: list[Node]) -> dict[str, Node]:
    """The pairs of a keyword list, such as `only: :test`."""
    pairs = [pair for node in nodes if node.type == "keywords" for pair in node.named_children]
    return {field_text(pair, "key").strip(": \n"): pair.children[-1] for pair in pairs if pair.type == "pair"}


class ElixirSource(Language):
    extensions = (".ex", ".exs")

    def parse(self, path: str, source: bytes) -> Node:
        return parse_elixir(source)

    def is_test_file(self, path: str) -> bool:
        return path.endswith("_test.exs")

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for call in calls_of(root, "test", "property"):
            around = list(ancestors(call))
            # In a quote it is only a pattern for the tests of other files.
            if not arguments_of(call) or any(_is_call_of(node, "quote", *_DEFINING) for node in around):
                continue
            groups = [_title_of(node) for node in around if _is_call_of(node, "describe")]
            nodes = (*_tags_before(call), call)
            tokens = tuple(token for node in nodes for token in tokens_of(node, skip=arguments_of(call)[:1]))
            yield TestDefinition(path, (*groups, _title_of(call)), tokens, nodes)

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        file, _, name = test_id.partition("::")
        if not f"/{test.path}".endswith(f"/{file}"):
            return False
        pattern = ".*".join(map(re.escape, "::".join(test.names).split(_COMPUTED)))
        return bool(re.fullmatch(rf"{pattern}(\[.*\])?", name))

    def find_hooks(self, root: Node) -> list[Node]:
        return list(calls_of(root, "setup", "setup_all"))

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        if not _is_call_of(statement, "alias", "import", "require"):
            return None
        return {("", text_of(node)) for node in walk(statement) if node.type == "alias"}

    def find_functions(self, root: Node) -> Iterator[Node]:
        return (call for call in calls_of(root, *_DEFINING) if _body_of(call))

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body = _body_of(function)
        # A script is the project's set-up or a migration. An empty migration would count as done for good.
        if path.endswith(".exs") or not body:
            return []
        note = f':file.write_file(Elixir.System.get_env("{CALLS_FOLDER}", "/dev/null") <> "/{number}", "")'
        # The old body stays, and the compiler cannot tell that it is dead, so no warning is new.
        start = f" (if :erlang.node() != :none do {note}; nil else "
        return [Edit(body[0], body[0], start), Edit(body[1], body[1], " end) ")]

    def defined_names(self, root: Node) -> list[str]:
        """A further clause of a function is no new name."""
        functions = {_signature_of(call) for call in calls_of(root, "def", "defmacro", "defdelegate")}
        modules = [text_of(name) for call in calls_of(root, "defmodule") for name in arguments_of(call)[:1]]
        return [*(name.rstrip("?!") for name, _ in functions), *(name.split(".")[-1] for name in modules)]

    def misses_a_name(self, message: str) -> bool:
        return "(UndefinedFunctionError)" in message

    def unloadable_source(self, message: str) -> str:
        return f'raise "{message}"\n'


def _is_call_of(node: Node, *names: str) -> bool:
    return node.type == "call" and field_text(node, "target") in names


def _title_of(call: Node) -> str:
    titles = arguments_of(call)[:1]
    if not titles or titles[0].type not in ("string", "sigil"):
        return _COMPUTED
    parts = []
    for part in titles[0].named_children:
        if part.type == "quoted_content":
            parts.append(text_of(part))
        elif part.type == "escape_sequence" and text_of(part) in ('\\"', "\\\\"):
            parts.append(text_of(part)[1])
        elif part.type in ("escape_sequence", "interpolation"):
            parts.append(_COMPUTED)
    return "".join(parts)


def _tags_before(call: Node) -> list[Node]:
    tags: list[Node] = []
    node = call.prev_named_sibling
    while node and (node.type == "comment" or text_of(node).startswith("@tag ")):
        if node.type != "comment":
            tags.insert(0, node)
        node = node.prev_named_sibling
    return tags


def _body_of(function: Node) -> tuple[int, int] | None:
    """Its first byte, and the one after its last. None for a head that only declares defaults."""
    for block in function.children:
        if block.type == "do_block":
            ends = [child.start_byte for child in block.children if child.type in _AFTER_THE_BODY]
            return (block.children[0].end_byte, ends[0]) if ends else None
    body = keywords_among(arguments_of(function)).get("do")
    return (body.start_byte, body.end_byte) if body else None


def _signature_of(function: Node) -> tuple[str, int]:
    """Its name, and how many arguments it takes."""
    head = next(iter(arguments_of(function)), function)
    if head.type == "binary_operator":  # it has a guard
        head = head.children[0]
    return field_text(head, "target") or text_of(head), len(arguments_of(head))
