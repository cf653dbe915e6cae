"""JavaScript and TypeScript as source code: tests and functions, and how single tests are run."""

import re
import shlex
from collections.abc import Iterator

from tree_sitter import Node

from todori_core.languages.language import Language
from todori_core.languages.source import (
    CALLS_FOLDER,
    Edit,
    TestDefinition,
    names_imported_by,
    names_taken_from,
)
from todori_core.languages.syntax import ancestors, field_text, parse_with, text_of, tokens_of, walk
from todori_core.text import STAND_IN

_TEST_FILE = re.compile(r"([._-](test|spec)|(^|/)test)\.[cm]?[jt]sx?$")
_TESTS = ("it", "test", "xit", "xtest", "fit", "specify")
_DENO_TEST = r"Deno\.test(\.(only|ignore))?"
_GROUPS = ("describe", "suite", "context", "xdescribe", "fdescribe")
_HOOKS = ("beforeEach", "beforeAll", "before")
_MODIFIERS = (
    "skip", "only", "todo", "each", "for", "concurrent", "sequential", "fails", "failing", "skipIf", "runIf",
)  # fmt: skip
_FUNCTIONS = (
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "arrow_function",
    "method_definition",
)
_NAMED = (
    *_FUNCTIONS,
    "class_declaration",
    "abstract_class_declaration",
    "enum_declaration",
    "public_field_definition",
)
_MISSING_NAME = re.compile(
    r"\bReferenceError\b|\bSyntaxError\b| is not (a function|a constructor)"
    r"|Cannot find module|ERR_MODULE_NOT_FOUND"
)


class JavaScriptSource(Language):
    extensions = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")

    def parse(self, path: str, source: bytes) -> Node:
        import tree_sitter_javascript
        import tree_sitter_typescript

        if path.endswith(".tsx"):
            grammar = tree_sitter_typescript.language_tsx()
        elif path.endswith("ts"):
            grammar = tree_sitter_typescript.language_typescript()
        else:
            grammar = tree_sitter_javascript.language()
        return parse_with(grammar, source)

    def is_test_file(self, path: str) -> bool:
        return bool(_TEST_FILE.search(path))

    def find_tests(self, path: str, root: Node) -> Iterator[TestDefinition]:
        for call in walk(root):
            if title := _title_of_deno_test(call):
                yield TestDefinition(path, (_title_text(title),), tokens_of(call, skip=[title]), (call,))
            elif title := _title_of(call, _TESTS):
                groups = filter(None, (_title_of(above, _GROUPS) for above in ancestors(call)))
                names = tuple(_title_text(node) for node in [*reversed(list(groups)), title])
                yield TestDefinition(path, names, tokens_of(call, skip=[title]), (call,))

    def is_run_as(self, test: TestDefinition, test_id: str) -> bool:
        place = test_id.partition("::")[0]
        if place.endswith(self.extensions) and "::" in test_id:
            if place != test.path:
                return False
            # Groups may also come from a helper, which the definition knows nothing of.
            titles = "(::.*)?".join(f"::{_as_pattern(name)}" for name in test.names)
            return bool(re.fullmatch(rf"{re.escape(test.path)}(::.*)?{titles}(\[\d+\])?", test_id, re.DOTALL))
        return bool(re.fullmatch(rf"(.*::)?{_as_pattern(test.names[-1])}(\[\d+\])?", test_id, re.DOTALL))

    def select_tests(self, runner: str, words: list[str], test_ids: list[str]) -> list[str] | None:
        titles = {test_id.rpartition("::")[2] for test_id in test_ids}
        titles |= {re.sub(r"\[\d+\]$", "", title) for title in titles}  # two tests of one name are numbered
        # A title's own colons look like the separator, so what is left of it may follow one.
        pattern = f"(?:^| |:)(?:{'|'.join(map(_escaped, sorted(titles)))})$".replace(STAND_IN, r"[\s\S]")
        if runner == "node-test":  # it takes whatever follows a file for another file
            after = words.index("--test") + 1
            return [*words[:after], shlex.quote(f"--test-name-pattern={pattern}"), *words[after:]]
        if runner == "mocha":
            return [*words, shlex.quote(f"--grep={pattern}")]
        if runner == "bun-test":
            return [*words, shlex.quote(f"--test-name-pattern={pattern}")]
        # Both take a part of a file's path, which here is its name with a slash before it.
        files = sorted({f"/{test_id.partition('::')[0].rpartition('/')[2]}" for test_id in test_ids})
        filters = [name[1:].lstrip("-") if runner == "vitest" else _escaped(name) for name in files]
        return [*words, shlex.quote(f"--testNamePattern={pattern}"), *map(shlex.quote, filters)]

    def inline_tests(self, root: Node) -> list[Node]:
        return [
            node
            for node in root.children
            if node.type == "if_statement" and "import.meta.vitest" in field_text(node, "condition")
        ]

    def find_hooks(self, root: Node) -> list[Node]:
        calls = (node for node in walk(root) if node.type == "call_expression")
        return [call for call in calls if field_text(call, "function") in _HOOKS]

    def imported_names(self, statement: Node) -> set[tuple[str, str]] | None:
        if statement.type == "lexical_declaration":
            declarator = statement.named_children[0]
            if field_text(declarator, "value").startswith("require("):
                return names_taken_from(declarator.child_by_field_name("value"), statement)
        return names_imported_by(statement)

    def find_functions(self, root: Node) -> Iterator[Node]:
        return (node for node in walk(root) if node.type in _FUNCTIONS and node.child_by_field_name("body"))

    def empty(self, path: str, function: Node, number: int) -> list[Edit]:
        body = function.child_by_field_name("body")
        assert body
        typed = path.endswith(("ts", "tsx"))
        returns_nothing = field_text(function, "name") == "constructor" or function.children[0].type == "set"
        nothing = " undefined as never" if typed and not returns_nothing else ""
        process = "(globalThis as any).process" if typed else "globalThis.process"
        folder = f"{process}?.env?.{CALLS_FOLDER}"
        write = f"{process}.getBuiltinModule?.('node:fs').writeFileSync"
        # Deno throws where a test has no permission for this.
        note = f"try {{ if ({folder}) {write}({folder} + '/{number}', '') }} catch {{}}"
        # Behind a condition, so that a compiler does not find the rest unreachable.
        leave = f";if (globalThis) {{ {note}; return{nothing} }}"
        if body.type != "statement_block":
            return [
                Edit(body.start_byte, body.start_byte, f"{{{leave} return ("),
                Edit(body.end_byte, body.end_byte, ")}"),
            ]
        # A constructor that leaves before it has called its parent's would raise.
        calls_parent = [child for child in body.named_children if text_of(child).startswith("super(")]
        start = calls_parent[0].end_byte if calls_parent else body.start_byte + 1
        return [Edit(start, start, leave)]

    def defined_names(self, root: Node) -> list[str]:
        names = []
        for node in walk(root):
            if node.type in _NAMED or (
                node.type == "variable_declarator"
                and all(above.type not in _FUNCTIONS for above in ancestors(node))
            ):
                names.append(field_text(node, "name"))
            elif node.type == "export_specifier":
                names.append(field_text(node, "alias") or field_text(node, "name"))
            elif node.type == "assignment_expression" and "exports." in field_text(node, "left"):
                names.append(field_text(node, "left").rpartition(".")[2])
        return names

    def misses_a_name(self, message: str) -> bool:
        return bool(_MISSING_NAME.search(message))

    def unloadable_source(self, message: str) -> str:
        return f'throw new Error("{message}");\n'


def _title_of(call: Node, functions: tuple[str, ...]) -> Node | None:
    """The first argument of a call such as `it(…)`, `test.skip(…)` or `test.each(table)(…)`."""
    arguments = call.child_by_field_name("arguments") if call.type == "call_expression" else None
    if not arguments or arguments.type != "arguments":
        return None
    given = [child for child in arguments.named_children if child.type != "comment"]
    callee = call.child_by_field_name("function")
    while callee and callee.type != "identifier":
        if callee.type == "member_expression" and field_text(callee, "property") not in _MODIFIERS:
            return None
        callee = callee.child_by_field_name("object") or callee.child_by_field_name("function")
    is_called_again = call.parent and call.parent.child_by_field_name("function") == call
    has_body = len(given) > 1 or field_text(call, "function").endswith(".todo")
    return given[0] if text_of(callee) in functions and given and has_body and not is_called_again else None


def _title_of_deno_test(call: Node) -> Node | None:
    """`Deno.test` takes a title, or an object or a function that has a name."""
    if call.type != "call_expression" or not re.fullmatch(_DENO_TEST, field_text(call, "function")):
        return None
    arguments = call.child_by_field_name("arguments")
    for given in arguments.named_children if arguments else ():
        named = [pair for pair in given.named_children if field_text(pair, "key") == "name"]
        if named:
            return named[0].child_by_field_name("value")
        if given.type == "function_expression":
            return given.child_by_field_name("name")
        if given.type not in ("object", "comment"):
            return given
    return None


def _title_text(title: Node) -> str:
    if title.parent and title.parent.type == "function_expression":
        return text_of(title)
    if title.type not in ("string", "template_string"):
        return "${}"
    parts = (text_of(part) if part.type == "string_fragment" else "${}" for part in title.named_children)
    return "".join(parts)


def _as_pattern(title: str) -> str:
    """A table's placeholders, and whatever is computed, may stand for anything."""
    return ".*".join(map(re.escape, re.split(r"\$\{\}|%[sdifjop#$%]|\$[\w.#]+", title)))


def _escaped(text: str) -> str:
    """For a regular expression of JavaScript's, which refuses some escapes that Python would add."""
    return re.sub(r"[\\^$.*+?()[\]{}|/]", r"\\\g<0>", text)
