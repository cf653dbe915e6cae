"""PyYAML as plans and tasks.yaml need it: `no` and `1.10` are text, and depth and aliases are bounded."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

import yaml
from yaml.composer import Composer

MAX_DEPTH = 100
ALIAS_ALLOWANCE = 2_000_000  # characters that aliases may add to four times the document's length

_NUMBER_OR_TRUTH = re.compile(r"(true|false|-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?)\Z")
_NEEDS_ESCAPES = re.compile("[\r\x85\u2028\u2029\ufeff]")
_TEXT, _NULL, _MERGE = (f"tag:yaml.org,2002:{name}" for name in ("str", "null", "merge"))
_NUMBER_STARTS = list("-0123456789tf")
LITERAL_TAG = "!literal"

# libyaml parses, but Python composes: in C, too deep a document would end the process.
_LOADER_BASES: Any = (Composer, yaml.CSafeLoader) if yaml.__with_libyaml__ else (yaml.SafeLoader,)
_DUMPER_BASE: Any = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper


class Located(dict[str, Any]):
    """A mapping that knows where it starts, and where each key is."""

    __slots__ = ("line", "lines")
    line: int
    lines: dict[str, int]

    def line_of(self, key: str) -> int:
        return self.lines.get(key, self.line)


class Literal(str):
    """An unquoted number or truth value. It is text until `typed` is asked."""

    __slots__ = ()


class Refusal(yaml.MarkedYAMLError):
    """Of a document that is sound YAML."""

    def __init__(self, problem: str, mark: Any) -> None:
        super().__init__(problem=problem, problem_mark=mark)


class Loader(*_LOADER_BASES):  # type: ignore[misc]
    """Builds only `Located` mappings, lists, texts and None, whatever tags a document has."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        start: [(tag, form) for tag, form in resolvers if tag in (_NULL, _MERGE)]
        for start, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, stream: str | TextIO) -> None:
        _LOADER_BASES[-1].__init__(self, stream)
        Composer.__init__(self)
        self.depth = 0
        self.size = 0  # of all values so far, with aliases written out
        self.anchor_sizes: dict[str, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: object) -> Any:
        event, size_before = self.peek_event(), self.size
        if type(event) is yaml.AliasEvent:
            self._count_alias(event)
            return super().compose_node(parent, index)
        if event.anchor:  # YAML lets an anchor be given again, and PyYAML does not
            self.anchors.pop(event.anchor, None)
            self.anchor_sizes.pop(event.anchor, None)
        if type(event) is yaml.ScalarEvent:
            self.size += len(event.value) + 1
            node = self.compose_scalar_node(event.anchor)
        elif self.depth >= MAX_DEPTH:
            raise Refusal(f"this is nested more than {MAX_DEPTH} deep", event.start_mark)
        else:
            self.size += 1
            self.depth += 1
            node = super().compose_node(parent, index)
            self.depth -= 1
        if event.anchor:
            self.anchor_sizes[event.anchor] = self.size - size_before
        return node

    def _count_alias(self, event: Any) -> None:
        if event.anchor not in self.anchor_sizes:
            raise Refusal(f"the alias *{event.anchor} names nothing above it", event.start_mark)
        self.size += self.anchor_sizes[event.anchor]
        if self.size > 4 * event.start_mark.index + ALIAS_ALLOWANCE:
            raise Refusal("aliases repeat too much", event.start_mark)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if type(node) is yaml.MappingNode:
            return self._construct_located(node)
        if type(node) is yaml.SequenceNode:
            return self.construct_sequence(node)
        if node.tag == LITERAL_TAG:
            return Literal(node.value)
        return None if node.tag == _NULL else node.value

    def _construct_located(self, node: Any) -> Located:
        self.flatten_mapping(node)
        mapping = Located()
        mapping.line, mapping.lines = node.start_mark.line + 1, {}
        for key, value in node.value:
            if type(key) is not yaml.ScalarNode:
                raise Refusal("a field's name must be text", key.start_mark)
            mapping[key.value] = self.construct_object(value)
            mapping.lines[key.value] = key.start_mark.line + 1
        return mapping


class _DataLoader(Loader):
    """For a document that may be long, and whose nodes nobody needs."""

    def compose_mapping_node(self, anchor: str | None) -> Any:
        node = super().compose_mapping_node(anchor)
        names = set()
        for key, value in node.value:
            if key.tag == _MERGE and not _can_be_merged(value):
                key.tag = _TEXT
            if type(key) is yaml.ScalarNode and key.tag != _MERGE:
                if key.value in names:
                    raise Refusal(f"the field {key.value} is given twice", key.start_mark)
                names.add(key.value)
        return node

    def descend_resolver(self, parent: Any, index: Any) -> None:
        """The composer's hook before each collection.

        In a list at the top, the entry before it is built, since nodes take ten times the memory.
        """
        if self.depth == 3 and type(parent) is yaml.SequenceNode and parent.value:
            last = parent.value[-1]
            parent.value[-1] = yaml.Node("built", self.construct_object(last), None, None)


def _can_be_merged(node: yaml.Node) -> bool:
    parts = node.value if type(node) is yaml.SequenceNode else [node]
    return all(type(part) is yaml.MappingNode for part in parts)


class _Dumper(_DUMPER_BASE):  # type: ignore[misc]
    """Quotes a text wherever any YAML reader might take it for something else."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        if _NEEDS_ESCAPES.search(text):
            return yaml.ScalarNode(_TEXT, text, style='"')
        return yaml.ScalarNode(_TEXT, text, style="|" if "\n" in text else None)


Loader.add_implicit_resolver(LITERAL_TAG, _NUMBER_OR_TRUTH, _NUMBER_STARTS)
_Dumper.add_implicit_resolver(LITERAL_TAG, _NUMBER_OR_TRUTH, _NUMBER_STARTS)
_Dumper.add_representer(str, _Dumper.represent_text)


def load(stream: str | TextIO) -> Any:
    """The document's data. Raises yaml.YAMLError, also for a field that is given twice."""
    return _DataLoader(stream).get_single_data()


def dump(data: object) -> bytes:
    """Block style with no folding, so that a change touches only its own lines."""
    text = yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=2**30)
    # After a text that ends in blank lines, libyaml marks the document's end, and nothing could follow.
    return (text[:-4] if text.endswith("\n...\n") else text).encode()


def typed(value: Any) -> Any:
    """Loaded data with its unquoted numbers and truth values as such."""
    if isinstance(value, dict):
        return {key: typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [typed(inner) for inner in value]
    if not isinstance(value, Literal):
        return value
    parsed = json.loads(value)
    return str(value) if parsed in (math.inf, -math.inf) else parsed


def is_yaml(text: str) -> bool:
    """Whether the syntax is sound."""
    try:
        for _ in _events(text):
            pass
    except yaml.YAMLError:
        return False
    return True


def lines_of_value(text: str) -> int:
    """The number of lines that the value at the start of the text takes; 0 if it is broken."""
    with suppress(yaml.YAMLError):
        for depth, event in _events(text):
            if not depth and isinstance(event, yaml.CollectionEndEvent | yaml.ScalarEvent):
                return int(event.end_mark.line) + 1  # type: ignore[union-attr]
    return 0


def _events(text: str) -> Iterator[tuple[int, Any]]:
    """Each with the depth after it."""
    depth = 0
    for event in yaml.parse(text, Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise Refusal(f"this is nested more than {MAX_DEPTH} deep", event.start_mark)
        yield depth, event
