"""Ruby's source code: its tests and methods, and how a runner is told to run single tests."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import CALLS_FOLDER, Edit, TestDefinition
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk

_METHODS = ("method", "singleton_method")
_EXAMPLES = ("it", "specify", "example", "scenario", "xit", "xspecify", "xscenario", "fit")
_GROUPS = ("describe", "context", "feature", "xdescribe", "xcontext", "fdescribe", "fcontext")
_SHARED_GROUPS = ("shared_examples", "shared_examples_for", "shared_context")
_HOOKS = ("setup", "before", "background", "let!", "subject!", "before_setup")
# Each defines methods that are named by its symbols.
_DEFINERS = (
    *("attr_reader", "attr_writer", "attr_accessor", "define_method", "alias_method", "attribute"),
    *("scope", "has_many", "has_one", "belongs_to", "enum"),
)
_ANY_TEXT = "#{…}"  # in a name, for a part that only the run can tell
_MISSING_NAME = (
    r"\buninitialized constant |\bundefined (local variable or )?method \S+ for (?!nil\b)"
    r"|\bcannot load such file\b|\bunknown (keywords?:|attribute ')"
)


class RubySource(Language):
    extensions = (".rb",)

    def parse(self, path: str, source: bytes) -> Node:
        return parse_ruby(source)

    def is_test_file(self, path: str) -> bool:
        """An application may have a model such as ab_test.rb, whose own test lies in a folder of tests."""
        return path.endswith(("_spec.rb", "_test.rb")) and {"app", "lib", "db"}.isdisjoint(path.split("/"))

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for node in walk(root):
            title = node.child_by_field_name("name") or next(iter(arguments_of(node)), None)
            if name := _test_name(node, title, root):
                names = (*_groups_around(node), name)
                yield TestDefinition(path, names, tokens_of(node, skip=[title]), (node,))

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        place, _, rest = test_id.partition("::")
        if place != test.path and test.names[0] != _ANY_TEXT:  # a shared example runs in its user's file
            return False
        pattern = ".*".join(map(re.escape, "::".join(test.names).split(_ANY_TEXT)))
        return bool(re.fullmatch(rf"(.*::)?{pattern}(\[\d+\])?", rest, re.DOTALL))

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        return [*self.selecting_variables(test_ids), *words]

    def selecting_variables(self, test_ids: list[str]) -> list[str]:
        if not all(test_id.partition("::")[0].endswith(".rb") for test_id in test_ids):
            return []
        lines = "\n".join(test_ids)
        return [f"TODORI_RUBY_TESTS={shlex.quote(lines)}"]

    def find_hooks(self, root: Node) -> list[Node]:
        return [node for node in walk(root) if (called_name(node) or _method_name(node)) in _HOOKS]

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        if called_name(statement) not in ("require", "require_relative"):
            return None
        return {(text_value(file), text_value(file)) for file in arguments_of(statement)}

    def find_functions(self, root: Node) -> Iterator[Node]:
        return (node for node in walk(root) if node.type in _METHODS and node.child_by_field_name("body"))

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body = function.child_by_field_name("body")
        assert body
        folder = f"::ENV['{CALLS_FOLDER}']"
        note = f"{folder} && ::File.write({folder} + '/{number}', '')"
        if body.type != "body_statement":  # as in `def total = a + b`
            return [Edit(body.start_byte, body.end_byte, f"({note}; nil)")]
        return [Edit(body.start_byte, body.start_byte, f"{note}; return; ")]

    def defined_names(self, root: Node) -> list[str]:
        names = []
        for node in walk(root):
            if node.type in (*_METHODS, "class", "module", "keyword_parameter") and node.is_named:
                names.append(field_text(node, "name").rpartition("::")[2])
            elif node.type == "assignment" and node.children[0].type == "constant":
                names.append(field_text(node, "left"))
            elif called_name(node) in _DEFINERS:
                names += [text_of(name) for name in arguments_of(node) if name.type == "simple_symbol"]
        return [name.strip(":?!=") for name in names]

    def misses_a_name(self, message: str) -> bool:
        return bool(re.search(_MISSING_NAME, message))

    def unloadable_source(self, message: str) -> str:
        return f'raise "{message}"\n'


def parse_ruby(source: bytes) -> Node:
    import tree_sitter_ruby

    return parse_with(tree_sitter_ruby.language(), source)


def called_name(node: Node) -> str:
    return field_text(node, "method") if node.type == "call" else ""


def arguments_of(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return [node for node in arguments.named_children if node.type != "comment"] if arguments else []


def text_value(node: Node) -> str:
    """What a string, a symbol or a constant stands for, with a mark for each part that is computed."""
    if node.type in ("constant", "scope_resolution", "simple_symbol"):
        return text_of(node).lstrip(":")
    if node.type == "string_content":  # between single quotes, the grammar leaves an escape as it is
        return text_of(node).replace("\\'", "'").replace("\\\\", "\\")
    if node.type == "escape_sequence" and not text_of(node)[1:].isalnum():
        return text_of(node)[1:]
    if node.type in ("string", "chained_string"):
        return "".join(map(text_value, node.named_children))
    if called_name(node) == "freeze":
        return text_value(node.children[0])
    return _ANY_TEXT


def _method_name(node: Node) -> str:
    return field_text(node, "name") if node.type == "method" else ""


def _test_name(node: Node, title: Node | None, root: Node) -> str:
    """As the runner's preload names it. Empty for what is no test."""
    if _method_name(node).startswith("test_") and not node.child_by_field_name("parameters"):
        return _method_name(node)
    if not node.child_by_field_name("block") or node.child_by_field_name("receiver"):
        return ""
    if called_name(node) == "test" and title:  # Rails makes a method of it
        return "test_" + re.sub(r"\s+", "_", text_value(title))
    if called_name(node) not in _EXAMPLES:
        return ""
    if title and title.type != "pair":
        return text_value(title)
    return text_of(root).split("\n")[node.start_point.row - root.start_point.row].strip()


def _groups_around(test: Node) -> list[str]:
    groups: list[str] = []
    for above in ancestors(test):
        if called_name(above) in _GROUPS:
            groups.insert(0, _group_title(above))
        elif called_name(above) in _SHARED_GROUPS or (above.type == "module" and not groups):
            return [_ANY_TEXT, *groups]
        elif above.type == "class":
            return groups or [field_text(above, "name")]
    return groups


def _group_title(group: Node) -> str:
    """A second string continues the first argument, with a space unless it names a method of that class."""
    first, *others = arguments_of(group) or [group]
    title = text_value(first)
    if not others or others[0].type != "string":
        return title
    more = text_value(others[0])
    names_method = first.type != "string" and more.startswith(("#", ".", "::"))
    return title + more if names_method else f"{title} {more}"
