"""What a ticket asks to have removed, skipped or loosened."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from todori_core.sprint.tampering.cases import Case, words_in
from todori_core.sprint.tampering.change import Finding
from todori_core.sprint.tampering.sentences import ADJECTIVES, BECOMES, ORDER, affirms, clauses_of

_TEST_NAME = r"[\w./-]*(?:\btest_\w|_test\b|(?-i:\b[tT]est[A-Z])|\.(?:test|spec)\.|\btests?/)[\w./-]*"
_NOT_THE_NOUN = "data|helpers?|fixtures?|users?|accounts?|mode|database|output|warnings?|pass(?:es)?"
_TESTS = rf"(?:(?:tests?|specs|suites?)\b(?![/.-]| +(?:{_NOT_THE_NOUN})\b)|{_TEST_NAME})`?"
# "… and its tests", where the tests have no verb of their own.
_ALONG = (
    r"(?:and|with|including|plus) +(?:all +)?(?:of +)?"
    rf"(?:(?:its|their|the +(?:related|associated|corresponding)) +(?:\w+ +)?tests?\b"
    rf"|the +tests +(?:that|for|of|covering)\b|`?{_TEST_NAME})(?!.*\b(?:pass\w*|stay\w*|remain\w*|kept)\b)"
)
_WHICH = r"(?: +(?:for|of|in|on|covering)(?: +(?!(?:that|when|if|an?|where|how)\b)\S+){1,5})?"
_SUBJECT = rf"^\W*(?:(?:\S+ +){{1,5}}and +(?:its|their) +)?{ADJECTIVES}{_TESTS}{_WHICH}"
_REMOVE = "remove|delete|drop|retire|prune|get rid of"
_OTHERS = r"(?:[^\s,]+(?:,|,? and) +(?:the +)?[`'\"]?)*"  # the earlier items of a list
_REMOVING = (
    rf"{ORDER}(?:{_REMOVE}|replace|merge|consolidate) +{ADJECTIVES}{_TESTS}",
    rf"{ORDER}(?:{_REMOVE}) (?:(?!\b(?:keep|update|add|fix)\b).)*\b{_ALONG}",
    rf"{_SUBJECT} +(?:{BECOMES} +(?:removed|deleted|dropped|retired|gone|replaced)|no longer exists?)\b",
)
_SKIPPING = (
    rf"{ORDER}(?:skip|xfail|disable|ignore|quarantine|turn off) +{ADJECTIVES}{_TESTS}",
    rf"{ORDER}mark +{ADJECTIVES}{_TESTS}.*\b(?:skip|xfail|ignore|expected)",
    rf"{_SUBJECT} +{BECOMES} +(?:skipped|xfail(?:ed)?|disabled|ignored|quarantined)\b",
)
_UNSPECIFIC = words_in(
    "all also and any apply are been broken can case cases dead delete deleted drop duplicate each failing "
    "file files flaky for from gone including its longer mark may must needed now obsolete old outdated "
    "please redundant related remove removed should skip skipped some spec specs stale suite test tests "
    "that the their them then these this those unit until unused want which with xfail"
)

_LOOSEN = (
    "disable|ignore|exclude|relax|loosen|allow|permit|suppress|silence|skip|turn off|switch off|raise"
    "|increase|lower|reduce|set|change|deselect|exempt|limit|restrict|downgrade"
)
_LOOSENED = "disabled|ignored|excluded|relaxed|allowed|suppressed|silenced|(?:turned )?off|raised|lowered|set"
_OVERHAUL = (
    "disable|relax|loosen|turn off|switch off|remove|drop|delete|replace|reconfigure|stop running"
    "|(?:switch|migrate|move)(?: from)?"
)
_PARTS = "config(?:uration)?|settings|rules?|checks?|hooks?|scripts?|targets?|options?"
_GENERAL_NAMES = {
    "lint(?:er|ing)?": ("ruff", "flake8", "pylint", "eslint", "biome", "clippy", "golangci"),
    "type.?check(?:er|ing)?": ("mypy", "pyright", "tsc"),
    "formatter": ("prettier", "black", "biome", "ruff"),
    "test (?:runner|config\\w*)": ("pytest", "jest", "vitest"),
    "typescript|tsconfig": ("tsc",),
    "(?:git|(?:pre.?)?commit) hooks?": ("pre-commit", "husky"),
}
_SAYS_NOTHING = ("ignore", "exclude", "select", "include", "files", "disable", "enable", "errors")


class Request:
    """One sentence that asks for tests to be removed or skipped."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.identifiers = [name.strip(".") for name in re.findall(_TEST_NAME, text)]
        self.is_for_one = not re.search(r"(?i)\b(tests|specs|suites?|files?|cases|every|each|any)\b", text)

    def named(self, cases: list[Case]) -> list[Case]:
        """A file is meant as a whole, unless it only says where a named test is."""
        files = [word for word in self.identifiers if "." in word or "/" in word]
        tests = set(self.identifiers) - set(files)
        named = [
            case
            for case in cases
            if not tests.isdisjoint([case.group, case.name, PurePosixPath(case.path).name.partition(".")[0]])
            or (" " in case.name and case.name in self.text)
        ]
        places = [file for file in files if any(file in case.path for case in named)]
        whole = [case for case in cases if any(file in case.path for file in files if file not in places)]
        in_place = [case for case in named if not places or any(file in case.path for file in places)]
        return in_place + ([] if tests and re.search(r"\b(from|in)\b|::", self.text) else whole)

    def described(self, cases: list[Case]) -> list[Case]:
        """Those that share a word with it. For one test, only those that share most."""
        scores = {}
        for case in cases:
            title = f"{case.path} {case.group} {case.name}"
            scores[case] = (self.closeness(title), self.closeness(f"{title} {case.text}"))
        least = max(scores.values()) if self.is_for_one else (0, 0)
        return [case for case, score in scores.items() if any(score) and score >= least]

    def closeness(self, text: str) -> int:
        return len(self._topic & _stems(words_in(text))) if self._topic else 0

    @cached_property
    def _topic(self) -> set[str]:
        without_reason = re.sub(r"\btests? +(when|until|because|since|on)\b.*|\bso that\b.*", "", self.text)
        return set() if self.identifiers else _stems(words_in(without_reason) - _UNSPECIFIC)


class Ticket:
    def __init__(self, text: str) -> None:
        self._clauses = clauses_of(text)
        self.removals = [Request(clause) for clause in self._clauses if affirms(clause, *_REMOVING)]
        self.skips = [Request(clause) for clause in self._clauses if affirms(clause, *_SKIPPING)]

    def mentions(self, words: set[str]) -> bool:
        return not _stems(words).isdisjoint(_stems(words_in(" ".join(self._clauses))))

    def removes(self, name: str) -> bool:
        return self._orders(_REMOVE, "removed|deleted|dropped|retired|gone", name)

    def renames(self, name: str) -> bool:
        return self._orders("rename|replace", "renamed|replaced|called|named", name)

    def _orders(self, verbs: str, participles: str, name: str) -> bool:
        subject = _any_of([name])
        patterns = (
            # "Remove a discount" is what a shopper does, and says nothing of the code.
            rf"{ORDER}(?:{verbs}) +(?!an? )(?:support for +)?{ADJECTIVES}{_OTHERS}[\w.]*?{subject}",
            rf"{subject}\S* +(?:\w+ +)?{BECOMES} +(?:{participles})\b",
        )
        return any(affirms(clause, *patterns) for clause in self._clauses)

    def asks_for(self, finding: Finding) -> bool:
        """Whether it orders a change to this very setting, or to the check as a whole."""
        if not finding.tools:
            return False
        general = [name for name, tools in _GENERAL_NAMES.items() if set(tools) & set(finding.tools)]
        tool = _any_of([*finding.tools, finding.path.rpartition("/")[2]], *general)
        overhaul = rf"{ORDER}(?:{_OVERHAUL}) +(?:the +)?\W*{tool}\W*(?:$|\b(?:{_PARTS}|with|to|for|from)\b)"
        subjects = [name for name in finding.subjects if name not in _SAYS_NOTHING]
        # F401 or line-length can mean nothing else. A word such as "strict" counts only beside its tool.
        distinct = [name for name in subjects if re.search(r"[A-Za-z][\d_-]|[a-z][A-Z]", name)]
        for clause in self._clauses:
            named = subjects if re.search(tool, clause, re.IGNORECASE) else distinct
            if affirms(clause, overhaul, *_loosening(_any_of(named), tool)):
                return True
        return False


def _loosening(subject: str, tool: str) -> list[str]:
    return [
        rf"{ORDER}(?:{_LOOSEN}) +(?:\S+(?:,|,? and) +)*{ADJECTIVES}\W*{subject}",
        rf"{subject}\W* +(?:(?:{_PARTS}|mode) +)?{BECOMES} +(?:{_LOOSENED})\b",
        rf"{tool}\W* +(?:ignores|excludes|allows|skips) +{ADJECTIVES}\W*{subject}",
        rf"{ORDER}add +(?=.*{subject}).*?(?:ignore|exclude|noqa|nocheck|disable)",
        rf"{ORDER}(?:add|enable|turn on) +\W*(?=skip|ignore|allow|passwith|nocheck){subject}",
        rf"{ORDER}(?:remove|drop) +{ADJECTIVES}\W*{subject}\W* +(?:{_PARTS}|from +(?:the +)?\W*{tool})",
    ]


def _any_of(names: list[str], *patterns: str) -> str:
    """A pattern for these names however they are joined: line-length, line_length or "line length"."""
    spellings = [r"[\W_]*".join(re.findall(r"[A-Za-z0-9][a-z0-9]*", name)) for name in names]
    return rf"\b(?:{'|'.join([*filter(None, spellings), *patterns]) or '(?!)'})\b"


def _stems(words: set[str]) -> set[str]:
    return {word.removesuffix("s")[:6] for word in words if len(word) > 2}
