"""Parsing YAML as plans are really written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from todori_core.planning.plan import Story
from todori_core.planning.plan_prose import with_prose_quoted
from todori_core.yaml_text import LITERAL_TAG, Loader, Refusal


@dataclass(frozen=True)
class Document:
    data: Any
    root: yaml.Node | None
    repeats: list[tuple[int, str]]  # the line and name of each field that a mapping has twice
    doubts: list[tuple[int, str]]  # the line and text of each comment that could be prose


def parse(text: str) -> Document:
    """Raises yaml.YAMLError, whose line numbers are those of the text."""
    lines = [re.sub(r"^[\t ]+", _as_spaces, line).rstrip() for line in text.replace("\xa0", " ").split("\n")]
    doubts: list[tuple[int, str]] = []
    loader = Loader("\n".join(with_prose_quoted(_unfenced(lines), doubts)))
    root = loader.get_single_node()
    repeats = list(_tidy(root, set()))
    return Document(root and loader.construct_document(root), root, repeats, doubts)


def _unfenced(lines: list[str]) -> list[str]:
    """A plan that is in a code fence, without the fence and the talk around it."""
    fences = [index for index, line in enumerate(lines) if line.startswith("```")]
    inside = range(fences[0], fences[-1]) if len(fences) > 1 else range(len(lines))
    return [line if at in inside and not line.startswith("```") else "" for at, line in enumerate(lines)]


def _as_spaces(indent: re.Match[str]) -> str:
    return " " * len(indent[0].expandtabs(2))


def _tidy(node: yaml.Node | None, seen: set[int]) -> Iterator[tuple[int, str]]:
    """Rejoin `{title: Add a, b and c}`, which YAML splits at the comma, and yield repeated fields."""
    if node and node.tag not in Loader.yaml_constructors and node.tag != LITERAL_TAG:
        raise Refusal(f"a plan has no use for the tag {node.tag}", node.start_mark)
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    children = node.value
    if isinstance(node, yaml.MappingNode):
        pairs: list[tuple[yaml.Node, yaml.Node]] = []
        names = set()
        for name, value in node.value:
            texts = pairs and isinstance(pairs[-1][1].value, str) and isinstance(name.value, str)
            if node.flow_style and texts and _is_stray(name, value):
                pairs[-1][1].value += f", {name.value}"
                continue
            if isinstance(name.value, str):
                if name.value in names:
                    yield name.start_mark.line + 1, name.value
                names.add(name.value)
            pairs.append((name, value))
        node.value, children = pairs, [value for _, value in pairs]
    for child in children:
        yield from _tidy(child, seen)


def _is_stray(name: yaml.Node, value: yaml.Node) -> bool:
    """Words with no value, other than a field that is left empty."""
    return value.value == "" and value.tag.endswith(":null") and name.value not in Story.model_fields
