"""Whatever the shape of a function, its source still parses once it is emptied."""

import asyncio
import inspect
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from todori_core.checks.change import Source
from todori_core.checks.variants import edited
from todori_core.languages.table import language_of


def sources(statements, functions, nest=lambda body: body):
    """Functions of these shapes, each with statements and further functions where it says BODY."""

    def around(inner):
        bodies = st.lists(inner, min_size=1, max_size=3).map("\n".join)
        return st.builds(
            lambda shape, body: shape.replace("BODY", nest(body)), st.sampled_from(functions), bodies
        )

    whole = around(st.recursive(st.sampled_from(statements), around, max_leaves=5))
    return st.builds(lambda text, end: f"{text}\n".replace("\n", end), whole, st.sampled_from(["\n", "\r\n"]))


PYTHON = sources(
    [
        "'größe'",
        "return 'x'",
        "yield 1",
        "# why\nx = 1; y = 2",
        "global z",
        "if 1:\n    raise E",
        "def g(): return 1",
        "def g(): 'doc'; return 1",
        "class C:\n    def __m(self): ...",
        '"""a\nb"""',
    ],
    ["def f():\nBODY", "async def f(a=lambda: 1) -> 'é':  # why\nBODY", "@(lambda f: f)\ndef f(\n):\n\nBODY"],
    lambda body: textwrap.indent(body, "    "),
).filter(lambda text: compiles(text))
JS_STATEMENTS = ["'use strict';", "// größe", "return `a${1}`;", "x = a => b => ({ a, b });", "y = () => {};"]
JS_FUNCTIONS = [
    "function f() {BODY\n}",
    "async function* f() {BODY\n}",
    "g = async (a = () => 1) => {BODY\n};",
    "class A extends B { constructor() { super(); BODY\n} }",
    "o = { set a(v) {BODY\n}, get a() { return 1 } };",
]
TS_FUNCTIONS = [
    *JS_FUNCTIONS,
    "function f<T>(a?: T): a is T {BODY\n}",
    "abstract class A { abstract m(): void; n() {BODY\n} }",
]
GO = sources(
    ["// größe", "x := 1", "defer func() {}()"],
    [
        "func f() {BODY\n}",
        "func (r *R) f() (a, b int) {BODY\n}",
        "func f[T any]() (T, func() error) {BODY\n}",
        "func f() map[string][]*T {BODY\n}",
        "func f() <-chan struct{} {BODY\n}",
    ],
    lambda body: "" if "func f" in body or "func (" in body else body,
).map("package p\n".__add__)
RUST = sources(
    ["// größe", "let x = |a| a;", "const fn c() -> u8 { 1 }"],
    [
        "fn f() {BODY\n}",
        "pub async fn f<'a>() -> io::Result<&'a str> {BODY\n}",
        "impl A { fn f(&self) -> u8 {BODY\n1 } }",
        "trait T { fn g(); fn f() where Self: Sized {BODY\n} }",
    ],
)
SOURCES = {
    "a.py": PYTHON,
    "a.js": sources(JS_STATEMENTS, JS_FUNCTIONS),
    "a.ts": sources(JS_STATEMENTS, TS_FUNCTIONS),
    "a.tsx": sources([*JS_STATEMENTS, "c = () => <a onClick={() => 1}>é</a>;"], TS_FUNCTIONS),
    "a.go": GO,
    "a.rs": RUST,
}


def compiles(text):
    try:
        return bool(compile(text, "a.py", "exec"))
    except SyntaxError:
        return False


def emptied(path, text):
    source = Source(path, text.encode(), language_of(path))
    assert not source.root.has_error
    functions = enumerate(source.language.find_functions(source.root))
    edits = [edit for number, node in functions for edit in source.language.empty(path, node, number)]
    return Source(path, edited(source, edits), source.language)


@pytest.mark.parametrize("path", SOURCES)
@given(data=st.data())
def test_an_emptied_source_still_parses(path, data):
    text = data.draw(SOURCES[path])
    source = emptied(path, text)
    assert source.content != text.encode() and not source.root.has_error


@given(PYTHON)
def test_an_emptied_python_function_returns_nothing_and_does_not_raise(text):
    async def items_of(generator):
        return [item async for item in generator]

    names = {}
    exec(emptied("a.py", text).content, names)
    result = names["f"]()
    if inspect.isasyncgen(result):
        result = items_of(result)
    if inspect.iscoroutine(result):
        result = asyncio.run(result)
    assert not list(result or [])
