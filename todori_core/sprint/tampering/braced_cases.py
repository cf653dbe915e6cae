"""Finding tests in JavaScript, TypeScript, Go and Rust."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from todori_core.sprint.tampering.cases import Case, has_assertion
from todori_core.sprint.tampering.code import Code

JS_TEST_FILE = re.compile(
    r"([._-](test|spec|cy)|(^|/)(__tests__|tests?|spec|e2e)/.*|(^|/)test(-[^/]*)?)\.[cm]?[jt]sx?$"
)

_JS_MARKS = "skipIf|runIf|skip|only|todo|fixme|failing|fails?"
_JS_MODIFIERS = f"{_JS_MARKS}|each|for|concurrent|sequential|serial|parallel|describe"
_JS_CALL = re.compile(
    rf"(?<![\w.$])(?:Deno\.|t\.)?([xf]?)(it|test|specify|describe|context|suite)((?:\s*\.\s*(?:{_JS_MODIFIERS})"
    r'|\[" *"\])*)\s*(?=[("])'
)
_JS_MARK = re.compile(rf"\b({_JS_MARKS})\b")
_JS_INNER_SKIP = re.compile(
    r"\b(?:this|t|ctx|context|test)\.(skip|todo|fixme)\(|(?<![\w.])(skip|pending)\(\)"
)
_JS_OPTION = re.compile(r'"\s*,\s*\{[^{}]*?\b(skip|only|todo|fails)\s*:\s*(?!\s|false)(true|")?')
_FUNCTION = re.compile(
    r"\b(?:function|func|fn|macro_rules!) +(\w+)[^{;]*\{|\b(?:const|let) +(\w+) *=[^{;]*=> *\{"
)
_RUST_TEST = re.compile(r"#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b")
_RUST_ITEM = re.compile(
    r"((?:#\[(?:[^\[\]]|\[[^\]]*\])*+\]\s*)++)(?:pub\S* +)?(?:async +)?(fn|mod) +(\w+)[^{;]*\{"
)
_RUST_SKIP = re.compile(r"#\[\s*(?:cfg_attr\(.*?,\s*)?(ignore|should_panic)\b|#!?\[\s*(cfg)\((?!test\))")


class _JsCall(NamedTuple):
    start: int
    end: int
    title: str
    is_suite: bool
    skips: list[str]
    always: bool  # skipped whatever happens


def js_cases(path: str, text: str) -> list[Case]:
    if not JS_TEST_FILE.search(path):
        return []
    code = Code(text, "js")
    calls = [call for match in _JS_CALL.finditer(code.bare) if (call := _js_call(code, match))]
    suites, helpers = [call for call in calls if call.is_suite], _helpers(code)
    cases = []
    for call in (call for call in calls if not call.is_suite):
        around = [suite for suite in suites if suite.start < call.start < suite.end]
        bare = code.bare[call.start : call.end]
        inner = [match[1] or match[2] for match in _JS_INNER_SKIP.finditer(bare, 1)]
        always = any(each.always for each in [*around, call]) or bool(
            inner and not re.search(r"\bif\b|\.skip\(\w", bare)
        )
        cases.append(
            Case(
                path,
                call.title,
                " ".join(suite.title for suite in around),
                text[call.start : call.end],
                _until_return(bare),
                [skip for each in [*around, call] for skip in each.skips] + inner,
                conditional=not always,
                helpers=helpers,
            )
        )
    return cases


def _js_call(code: Code, match: re.Match[str]) -> _JsCall | None:
    bare, opening = code.bare, match.end()
    if re.search(r"each|for|If", match[3]):  # the first arguments are a table or a condition
        opening = bare.find('"', opening + 1) + 1 if bare[opening] == '"' else code.end_of(opening)
    title = re.compile(r'\s*\(\s*(" *"|[\w.]+(?=\s*,\s*(?:async|function|\()))').match(bare, opening)
    if title is None:
        return None
    end = code.end_of(bare.index("(", opening))
    skips = _JS_MARK.findall(code.text[match.start(3) : match.end(3)])
    skips += {"x": ["skip"], "f": ["only"]}.get(match[1], [])
    always = bool(
        set(skips) - {"skipIf", "runIf"}
        or re.search(r"skipIf\(true|runIf\(false", bare[match.start() : opening])
    )
    if option := _JS_OPTION.match(bare, title.end() - 1):
        skips, always = [*skips, option[1]], always or bool(option[2])
    is_suite = match[2] in ("describe", "context", "suite") or "describe" in match[3]
    return _JsCall(
        match.start(), end, code.text[title.start(1) : title.end()].strip("'\"`"), is_suite, skips, always
    )


def go_cases(path: str, text: str) -> list[Case]:
    if not path.endswith("_test.go"):
        return []
    code = Code(text, "go")
    helpers = _helpers(code)
    constraints = [comment[0] for comment in code.comments if re.match(r"//(go:| \+)build ", comment[0])]
    cases = []
    for match in re.finditer(
        r"(?m)^func +(?:\([^)]*\) *)?((?:Test|Fuzz|Example)(?![a-z])\w*)\([^{]*\{", code.bare
    ):
        end = code.end_of(match.end() - 1)
        body = code.bare[match.end() - 1 : end]
        skips = list(re.finditer(r"(?:\b[tbf]|\.T\(\))\.(Skip(?:f|Now)?)\(", body))
        guarded = all(re.search(r"\bif\b[^{]*\{[^{}]*$", body[: skip.start()]) for skip in skips)
        # A helper that is handed `t` can fail the test.
        body = re.sub(r"\b(?!func\b)\w+\(t\b", "assert(", _until_return(body))
        names = [skip[1] for skip in skips] + constraints
        conditional = guarded and not any("ignore" in constraint for constraint in constraints)
        if match[1] != "TestMain":
            cases.append(
                Case(path, match[1], "", text[match.start() : end], body, names, conditional, helpers)
            )
    return cases


def rust_cases(path: str, text: str) -> list[Case]:
    if not _RUST_TEST.search(text):
        return []
    code = Code(text, "rust")
    helpers, items = _helpers(code), list(_RUST_ITEM.finditer(code.bare))
    modules = [item for item in items if item[2] == "mod"]
    whole_file = "".join(re.findall(r"#!\[.*", code.bare))
    cases = []
    for item in (item for item in items if item[2] == "fn" and _RUST_TEST.search(item[1])):
        around = [
            module for module in modules if module.start() < item.start() < code.end_of(module.end() - 1)
        ]
        attributes = whole_file + "".join(module[1] for module in around) + item[1]
        skips = [match[1] or match[2] for match in _RUST_SKIP.finditer(attributes)]
        end = code.end_of(item.end() - 1)
        body = item[1] + _until_return(code.bare[item.end() - 1 : end]).replace("?", ".unwrap()")
        conditional = not re.search(r"#\[\s*ignore|cfg\((any\(\)|false|FALSE)\)", attributes)
        group = "::".join(module[3] for module in around)
        cases.append(Case(path, item[3], group, text[item.start() : end], body, skips, conditional, helpers))
    return cases


def _until_return(bare: str) -> str:
    """A function up to a `return` that nothing guards."""
    for match in re.finditer(r"[{;\n]\s*return *(?:;|\n)", bare):
        before = bare[: match.start() + 1]
        if before.count("{") - before.count("}") == 1 and not re.search(r"\bif\b.*\)\s*$", before):
            return before
    return bare


def _helpers(code: Code) -> frozenset[str]:
    def asserting() -> Iterator[str]:
        for match in _FUNCTION.finditer(code.bare):
            if has_assertion(code.bare[match.end() : code.end_of(match.end() - 1)]):
                yield match[1] or match[2]

    return frozenset(asserting())
