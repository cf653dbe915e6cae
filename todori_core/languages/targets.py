"""The `test` and `lint` targets of Make and just, for a project to which no language gives that check."""

import re
from collections.abc import Iterator

from todori_core.languages.check import Check, Kind, Step
from todori_core.languages.survey import Survey

# In the order in which each program looks for them.
RECIPE_FILES = {
    "just": ("justfile", "Justfile", ".justfile"),
    "make": ("GNUmakefile", "makefile", "Makefile"),
}
MAKE_LACKS_A_TOOL = r"^make.*: \*\*\* .*Error 127$"  # it ends with 2 itself, whatever has failed
_TARGETS: dict[Kind, tuple[str, ...]] = {"lint": ("lint",), "tests": ("test", "tests")}
_GNU_TESTS = "check"  # beside a language's own checks, it is as likely to be a linter
_MAKE_RULE = re.compile(r"(?m)^([\w./ -]+?) *::?(?![:=])")
# A recipe that must be given an argument is no check.
_JUST_RECIPE = re.compile(
    r"""(?m)^@?([\w-]+)(?: +(?:\*\$?[\w-]+|[+*$]*[\w-]+=(?:"[^"]*"|'[^']*'|\S+)))* *:(?!=)"""
)


def find_target_checks(survey: Survey, found: list[Check]) -> Iterator[Check]:
    """`found` are the languages' checks."""
    kinds_found = {check.kind for check in found}
    for kind, names in _TARGETS.items():
        if kind == "tests" and not found:
            names = (*names, _GNU_TESTS)
        if kind not in kinds_found and (check := _first_target(survey, kind, names)):
            yield check


def _first_target(survey: Survey, kind: Kind, names: tuple[str, ...]) -> Check | None:
    for program, file_names in RECIPE_FILES.items():
        file = survey.named(".", *file_names)
        if not file:
            continue
        rule = _MAKE_RULE if program == "make" else _JUST_RECIPE
        text = survey.text(".", file)
        targets = " ".join(rule.findall(text)).split()
        for name in names:
            if name in targets:
                # Make takes a folder of that name for the target's result, and would do nothing.
                is_taken = program == "make" and (survey.root / name).exists() and name not in _phony(text)
                command = f"make -B {name}" if is_taken else f"{program} {name}"
                missing = "" if survey.which(program, ".") else f"{program} is not installed. Install it."
                return Check(name, kind, command, f"{file} has that target", missing, steps=(Step(command),))
    return None


def _phony(makefile: str) -> list[str]:
    return " ".join(re.findall(r"(?m)^\.PHONY *:(.*)", makefile.replace("\\\n", " "))).split()
