"""Walking tree-sitter's trees, whatever the language."""

from collections.abc import Container, Iterator

from tree_sitter import Language, Node, Parser

_LAYOUT = ("'", '"', ",", ";")


def parse_with(grammar: object, source: bytes) -> Node:
    """`grammar` is what a package such as tree_sitter_go gives."""
    return Parser(Language(grammar)).parse(source).root_node


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field_text(node: Node, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def walk(root: Node, skip: Container[Node] = ()) -> Iterator[Node]:
    """The node and all below it, in the order of the source. Nothing in `skip` is entered."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node not in skip:
            yield node
            waiting += reversed(node.children)


def ancestors(node: Node) -> Iterator[Node]:
    """The innermost comes first."""
    while node.parent:
        node = node.parent
        yield node


def tokens_of(root: Node, skip: Container[Node | None] = ()) -> tuple[str, ...]:
    """The code without its comments, and without what a formatter may change: layout, quotes and commas."""
    tokens, waiting = [], [root]
    while waiting:
        node = waiting.pop()
        if node in skip or "comment" in node.type:
            continue
        is_text = node.type.endswith(("_content", "_fragment", "_text", "_pattern")) and node.is_named
        if node.child_count and node.type != "string_content":
            waiting += reversed(node.children)
        elif is_text or text_of(node) not in _LAYOUT:
            tokens.append(text_of(node))
        if node.type == "block":  # in Python, where a block ends is part of the meaning
            statements = [
                child for child in node.named_children if "comment" not in child.type and child not in skip
            ]
            tokens.append(f"block of {len(statements)}")
    return tuple(tokens)


def holds_line(node: Node, line: int) -> bool:
    """Lines count from 1."""
    return node.start_point.row < line <= node.end_point.row + 1
