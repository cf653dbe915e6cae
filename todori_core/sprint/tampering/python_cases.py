"""Finding Python tests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from todori_core.sprint.tampering.cases import Case, has_assertion
from todori_core.sprint.tampering.code import Code
from todori_core.sprint.tampering.python_outline import Block, outline

TEST_FILE = re.compile(r"(^|/)(test[^/]*|[^/]*_tests?)\.py$")

_SKIPS = r"skip|skipif|skipIf|skipUnless|skipTest|SkipTest|xfail|expectedFailure|importorskip"
_SKIP = (
    rf"(?:\b(?:mark|pytest|unittest|self)\s*\.\s*|@|\braise +)({_SKIPS})\b|\b__test__ *= *False"
    r"|(?<![\w.])(?:skip|xfail)(?=\(\s*[\"r)])|\bparametrize(?=\(\s*\" *\",\s*\[\s*\])"
    r"|\bexcept AssertionError|\bsuppress\(AssertionError\)"
)
_ALWAYS = re.compile(r"skip[iI]f\(\s*(True|1)\b|skipUnless\(\s*False|mark\.skip\b|@(unittest\.)?skip\b")
_GUARDED = re.compile(r"\b(if|except)\b|skip[iI]f|skipUnless|importorskip|fixture")
_DEFINITION = re.compile(r"(?:async +)?(def|class) +(\w+) *(\(\s*\w)?")


def python_cases(path: str, text: str) -> list[Case]:
    if not TEST_FILE.search(path):
        return []
    code = Code(text, "python")
    aliases = re.findall(rf"^(?!pytestmark)(\w+) *= *\(?\s*[\w.]*\b(?:{_SKIPS})\b", code.bare, re.MULTILINE)
    aliases += re.findall(rf"\b(?:{_SKIPS}) +as +(\w+)", code.bare)
    skip = re.compile(
        "|".join([_SKIP, *(rf"(?:@|marks *= *|pytestmark *= *\[?){name}\b" for name in aliases)])
    )
    module = outline(code)
    helpers = frozenset(_helpers(code, module))
    # A later definition replaces an earlier one of the same name.
    cases = {
        (case.group, case.name): case for case in _Finder(path, code, skip, helpers).cases(module, "", "")
    }
    return list(cases.values())


@dataclass
class _Finder:
    path: str
    code: Code
    skip: re.Pattern[str]
    helpers: frozenset[str]

    def cases(self, scope: Block, group: str, inherited: str) -> Iterator[Case]:
        bare = self.code.bare
        inherited += "".join(self._applies_to_all(block) for block in scope.children)
        for block in scope.children:
            definition = _DEFINITION.match(bare, block.head)
            if definition is None:
                never = re.match(r"if +(False|0|TYPE_CHECKING) *:", bare[block.head : block.head + 30])
                yield from () if never else self.cases(block, group, inherited)
            elif definition[1] == "def" and definition[2].startswith("test"):
                yield self._case(block, definition[2], group, inherited)
            elif definition[1] == "class" and self._is_collected(definition):
                yield from self.cases(block, definition[2], inherited + bare[block.start : block.head])

    def _is_collected(self, definition: re.Match[str]) -> bool:
        name = definition[2]
        is_base = re.search(rf"\bclass +\w+\([^)]*\b{name}\b", self.code.bare)
        return name.startswith("Test") or bool(definition[3] or is_base)

    def _applies_to_all(self, block: Block) -> str:
        """The text of a statement whose skips reach every test beside it."""
        text = self.code.bare[block.start : block.end]
        if definition := _DEFINITION.match(self.code.bare, block.head):
            return text if definition[2].lower().startswith("setup") or "autouse" in text else ""
        defines_alias = re.match(r"(?!pytestmark|__test__)\w+ *= *(?!.*importorskip)", text)
        return "" if defines_alias or re.search(r"\b(def|class) ", text) else text

    def _case(self, block: Block, name: str, group: str, inherited: str) -> Case:
        bare = self.code.bare
        own = bare[block.start : block.end]
        returns = (
            child.start
            for child in block.children
            if re.match(r"return\b(?! *\S)", bare[child.start : child.end])
        )
        start = block.children[0].start if block.children else bare.find(":", block.head)
        skips = [match[0].rpartition(".")[2].strip("@ ") for match in self.skip.finditer(inherited + own)]
        if re.search(r"@[\w.]*fixture\b", bare[block.start : block.head]):
            skips.append("fixture")
        guarded = _GUARDED.search(inherited + own) or self._only_aliases(skips)
        return Case(
            self.path,
            name,
            group,
            self.code.text[block.start : block.end],
            bare[start : next(returns, block.end)],
            skips,
            conditional=bool(guarded) and not _ALWAYS.search(inherited + own),
            helpers=self.helpers,
        )

    def _only_aliases(self, skips: list[str]) -> bool:
        return all(
            re.search(rf"(?im)^{re.escape(name)} *=\s*[\w.(]*skip(if|unless)", self.code.bare)
            for name in skips
        )


def _helpers(code: Code, scope: Block) -> Iterator[str]:
    for block in scope.children:
        definition = _DEFINITION.match(code.bare, block.head)
        if definition and definition[1] == "class":
            yield from _helpers(code, block)
        elif definition and has_assertion(code.bare[definition.end() : block.end]):
            yield definition[2]
