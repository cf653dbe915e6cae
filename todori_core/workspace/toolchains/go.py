"""Go: one set of checks for each module."""

from collections.abc import Iterator
from dataclasses import replace

from todori_core.languages.check import Check, Step
from todori_core.workspace.toolchains.survey import Survey
from todori_core.workspace.toolchains.tools import GO_BUILD, GO_TEST, GO_VET, GOFMT

# gofmt exits 0 whatever it lists, and by itself would also read vendored code and test data.
_UNFORMATTED = (
    r"! find . \( -name vendor -o -name testdata -o -name node_modules -o -name '.?*' \) -prune"
    r" -o -name '*.go' -exec gofmt -l {} + 2>&1 | grep ."
)


def detect(survey: Survey) -> Iterator[Check]:
    why = "go.mod is there"
    for folder in survey.packages("go.mod"):
        if not survey.which("go", folder):
            yield GO_TEST.check(folder, why, "go is not installed. Install it from https://go.dev/dl.")
            continue
        if survey.which("gofmt", folder):
            yield replace(GOFMT.check(folder, why, arguments="."), steps=(Step(_UNFORMATTED, GOFMT.name),))
        yield GO_VET.check(folder, why)
        yield GO_BUILD.check(folder, why)
        yield GO_TEST.check(folder, why)
