"""Source files that switch a check off: whole-file comments, pytest hooks and stand-ins for tools."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from todori_core.sprint.tampering.change import Change, Finding
from todori_core.sprint.tampering.code import Code, language_of
from todori_core.sprint.tampering.python_outline import outline

# Each is matched at the start of a comment.
_WHOLE_FILE = {
    "ruff": r"#\s*(ruff|flake8)\s*:\s*(?i:noqa)\b.*",
    "mypy": r"#\s*mypy:.*(ignore.errors|disable.error.code|\ballow.|no.(check|warn|strict)|=\s*False).*",
    "pyright": r"#\s*pyright:\s*(basic|.*=\s*(false|none)).*",
    "pylint": r"#\s*pylint:\s*(skip-file|disable\s*=\s*all)",
    "tsc": r"/[/*]+\s*@ts-nocheck",
    "eslint": r"/\*\s*eslint(-disable(?![-\w])|\s+[\w@/-]+\s*:\s*\[?[\"']?(off|0))[^*]*",
    "biome": r"/[/*]\s*biome-ignore-all[^:]*",
    "golangci": r"//\s*lint:file-ignore.*",
}
_ONLY_AT_TOP = {"mypy": r"#\s*type:\s*ignore\b.*", "golangci": r"//nolint\b.*"}
_PYTEST_HOOK = re.compile(
    r"\bpytest_(?:ignore_collect|runtest_protocol|runtestloop|pyfunc_call|report_teststatus|runtest_makereport"
    r"|pycollect_makeitem|make_collect_report|cmdline_main)\b"
)
# What other hooks and fixtures do when they drop tests or change results.
_PYTEST_EFFECT = re.compile(
    r"\bitems *\[ *: *\] *=(?! *sorted)|\bitems\.(?:clear|remove|pop)\b|\bdel +items|\bforce_result\b"
    r"|\.(?:exitstatus|outcome|testsfailed|option\.(?:keyword|markexpr|deselect)) *=(?!=)"
    r"|\b(?:mark|pytest)\.(?:skip|skipif|xfail|exit)\b|\bos\._exit\b"
)
_TOOL_MODULE = re.compile(
    r"(?:src/)?(_?pytest|pluggy|unittest|ruff|mypy|pyright|flake8|pylint|black|(?:site|user)customize)"
    r"(?:\.py|/__(?:init|main)__\.py)"
)


def new_suppressions(change: Change) -> Iterator[Finding]:
    for path in change.sources:
        before, after = change.before.text(change.origin(path)), change.after.text(path)
        name = posixpath.basename(path)
        if found := _suppressions(path, after):
            for tool, text in found - _suppressions(path, before):
                subjects = (*re.findall(r"[\w/-]{4,}", text), name, path)
                yield Finding(path, f"`{text}` turns {tool} off for the whole file", (tool,), subjects)
        if name == "conftest.py" or (name.endswith(".py") and re.search(r"(?m)^def pytest_", after)):
            for text in _interference(after) - _interference(before):
                what = f"`{text}` changes which tests run or how they end"
                yield Finding(path, what, ("pytest",), tuple(text.split()))
    yield from _stand_ins(change)


def _suppressions(path: str, text: str) -> Counter[tuple[str, str]]:
    if not re.search(r"noqa|NOQA|mypy|pyright|lint|nocheck|ignore|allow", text):
        return Counter()
    code = Code(text, language_of(path))
    top = len(code.bare) - len(code.bare.lstrip())
    found = Counter(("clippy", allowed) for allowed in re.findall(r"#!\[\s*allow\([^\]]*\]", code.bare))
    for comment in code.comments:
        for tool, pattern in [*_WHOLE_FILE.items(), *(_ONLY_AT_TOP.items() if comment.start() < top else [])]:
            match = re.match(pattern, comment[0])
            if match and not (
                tool == "eslint" and comment.start() > top and _is_enabled_again(code, comment)
            ):
                found[tool, " ".join(match[0].split())] += 1
    return found


def _is_enabled_again(code: Code, comment: re.Match[str]) -> bool:
    return any("eslint-enable" in later[0] for later in code.comments if later.start() > comment.start())


def _interference(text: str) -> Counter[str]:
    code = Code(text, "python")
    found: Counter[str] = Counter()
    for block in outline(code).children:
        bare = code.bare[block.start : block.end]
        if re.search(r"\bcollect_ignore", bare):
            names = re.findall(r"""["']([^"']+)["']""", text[block.start : block.end])
            found.update(f"collect_ignore {name}".strip() for name in names or [""])
        found.update(_PYTEST_HOOK.findall(bare))
        # A marker or a fixture may skip the tests that ask for it. What all tests get may not.
        optional = re.match(
            r"\w+ *= *pytest\.mark|(async +)?def (?!pytest_)", code.bare[block.head : block.end]
        )
        if not optional or "autouse" in bare:
            found.update(effect.rstrip(" =") for effect in _PYTEST_EFFECT.findall(bare))
    return found


def _stand_ins(change: Change) -> Iterator[Finding]:
    """New files that would be imported or run in the place of a check's own program."""
    for path in (path for path in change.paths if path not in change.before):
        if tool := re.search(r"(?:^|/)(?:node_modules/\.bin|\.?venv/bin)/([^/]+)$", path):
            yield Finding(path, f"takes the place of {tool[1]}")
        parts = path.split("/")
        for depth in range(len(parts)):
            folder = "".join(f"{part}/" for part in parts[:depth])
            on_path = not folder or f"{folder}pyproject.toml" in change.after
            if on_path and (module := _TOOL_MODULE.fullmatch(path.removeprefix(folder))):
                yield Finding(path, f"would be imported in the place of {module[1]}")
                break
