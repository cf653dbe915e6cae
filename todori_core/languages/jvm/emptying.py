"""Making Java's and Kotlin's functions return nothing, so that the code still compiles."""

from tree_sitter import Node

from todori_core.languages.source import CALLS_FOLDER, Edit
from todori_core.languages.syntax import ancestors, walk

# A constructor must set its final fields, so it loses only what else it does, such as checking its arguments.
CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration", "anonymous_initializer")
_ACTIONS = ("if_statement", "expression_statement", "if_expression", "call_expression")
_JAVA_ZEROS = {"void_type": "", "boolean_type": "false", "integral_type": "0", "floating_point_type": "0"}
# Kotlin lets a function leave its type unsaid. The old body tells that to this one, and is never run.
_KOTLIN_ZERO = """
@Suppress("UNCHECKED_CAST")
private fun <T> todoriCast{number}(value: Any?): T {{
    {note}
    return value as T
}}

@Suppress("UNUSED_PARAMETER")
private inline fun <reified T> todoriZero{number}(old: () -> T = {{ TODO() }}): T = todoriCast{number}(
    when (T::class) {{
        Int::class -> 0
        Long::class -> 0L
        Double::class -> 0.0
        Float::class -> 0f
        Boolean::class -> false
        String::class -> ""
        Unit::class -> Unit
        else -> null
    }}
)
"""


def body_of(function: Node) -> Node | None:
    bodies = ("block", "constructor_body", "function_body")
    return next((child for child in function.children if child.type in bodies), None)


def constructor_edits(constructor: Node) -> list[Edit]:
    body, edits = body_of(constructor), []
    for statement in body.named_children if body else ():
        assigns = any(node.type.startswith("assignment") for node in walk(statement))
        if statement.type in _ACTIONS and not assigns:
            edits.append(_insertion(statement.start_byte, "if (false) "))
    return edits


def java_edits(method: Node, number: int) -> list[Edit]:
    body, returned = body_of(method), method.child_by_field_name("type")
    assert body and returned
    zero = "null" if method.child_by_field_name("dimensions") else _JAVA_ZEROS.get(returned.type, "null")
    note = f'new java.io.File(System.getenv("{CALLS_FOLDER}"), "{number}").createNewFile();'
    noting = f"try {{ {note} }} catch (java.io.IOException todoriError) {{ }}"
    return [_insertion(body.start_byte + 1, f"if (true) {{ {noting} return {zero}; }}")]


def kotlin_edits(path: str, function: Node, number: int) -> list[Edit]:
    body, file = body_of(function), [function, *ancestors(function)][-1]
    assert body
    note = ""
    if "commonMain" not in path:  # that code cannot use Java's classes
        note = f'java.io.File(System.getenv("{CALLS_FOLDER}"), "{number}").createNewFile()'
    helper = _insertion(_end_of_imports(file), _KOTLIN_ZERO.format(number=number, note=note))
    if body.children[0].type == "block":
        return [helper, _insertion(body.start_byte + 1, f"if (true) return todoriZero{number}();")]
    opening = _insertion(body.children[0].end_byte, f" todoriZero{number} {{")
    return [helper, opening, _insertion(body.end_byte, " }")]


def _end_of_imports(file: Node) -> int:
    heads = [
        child for child in file.children if child.type in ("file_annotation", "package_header", "import")
    ]
    return heads[-1].end_byte if heads else 0


def _insertion(place: int, text: str) -> Edit:
    return Edit(place, place, text)
