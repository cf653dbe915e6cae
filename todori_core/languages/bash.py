"""The one place that parses shell commands."""

from tree_sitter import Node

from todori_core.languages.syntax import parse_with


def parse_bash(source: bytes) -> Node:
    import tree_sitter_bash

    return parse_with(tree_sitter_bash.language(), source)
