"""Go: one set of checks for each module."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from todori_core.languages.check import Check, Step
from todori_core.languages.commands import ALWAYS, Commands, Usage, each
from todori_core.languages.dependencies import Dependency, InstallStep, ManifestReader
from todori_core.languages.go import reports
from todori_core.languages.go.source import GoSource
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import Survey
from todori_core.languages.tool import ReadOnlyMode, Tool

GO_TEST = Tool(
    "go-test",
    "tests",
    "go test",
    "./...",
    unsafe=("-failfast",),
    overrides="-failfast=false",
    report="-json",
    reports_on_stdout=True,
    compiles=True,
    flags="--v --run= --skip= --list= --count= --timeout= --short --race --failfast --cover --covermode= "
    "--json --coverprofile=PATH --tags= --parallel= --p= --shuffle= --bench= --benchmem --benchtime=",
    one_dash=True,
)
GO_VET = Tool(
    "go-vet",
    "lint",
    "go vet",
    "./...",
    compiles=True,
    flags="--tags=",
    one_dash=True,
    read_only=ReadOnlyMode(),
)
GO_BUILD = Tool(
    "go-build",
    "types",
    "go build",
    "-o /dev/null ./...",
    compiles=True,
    flags="--v --race --tags= --o=/dev/null",
    one_dash=True,
)
GOFMT = Tool(
    "gofmt",
    "format",
    "gofmt",
    ".",
    check_mode="-l",
    unsafe=("-w",),
    printer="gofmt",
    read_only=ReadOnlyMode("ld"),
)
# gofmt exits 0 whatever it lists, and by itself would also read vendored code and test data.
_UNFORMATTED = (
    r"! find . \( -name vendor -o -name testdata -o -name node_modules -o -name '.?*' \) -prune"
    r" -o -name '*.go' -exec gofmt -l {} + 2>&1 | grep ."
)


class Go(GoSource):
    configuration = dict.fromkeys((".golangci.*", "staticcheck.conf", "go.work"), ())
    suppressions = (r"\blint:(file-)?ignore",)

    tools = (GO_TEST, GO_VET, GO_BUILD, GOFMT)
    commands = Commands(
        # `go generate` is not among them, since it runs anything.
        generators=(
            Usage("gofmt", "-l -d -s -e -w", writes="-w"),
            Usage("goimports", "-l -d -e -w", writes="-w"),
            Usage("go fmt", writes=ALWAYS),
            Usage("go version"),
        ),
        installers=each("go", "get, install, mod download, mod tidy, mod vendor"),
        publishers=("goreleaser release",),
        variables=(r"CGO_ENABLED=[01]",),
        folder_options={"go": ("-C",)},
    )

    input_variables = ("GOFLAGS",)
    home_caches = ("GOCACHE",)
    version_questions = {"go": ["go", "version"]}
    # What a test logs looks the same, but is indented.
    diagnostic_forms = (
        r"^(?:vet: )?(?P<path>\S+\.\w+):(?P<line>\d+)(?::\d+)?: (?P<message>.+)",
        r"^(?P<path>\S+\.go)$",
    )

    lock_files = ("go.sum",)
    installs_into_project = False

    def find_checks(self, survey: Survey) -> Iterator[Check]:
        why = "go.mod is there"
        for folder in survey.packages("go.mod"):
            if "/_" in f"/{folder}":  # Go's own way to set a folder aside, as in _examples
                continue
            if not survey.which("go", folder):
                yield GO_TEST.check(folder, why, "go is not installed. Install it from https://go.dev/dl.")
                continue
            if survey.which("gofmt", folder):
                yield replace(GOFMT.check(folder, why), steps=(Step(_UNFORMATTED, GOFMT.name),))
            yield GO_VET.check(folder, why)
            yield GO_BUILD.check(folder, why)
            yield GO_TEST.check(folder, why)

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return _read_go_mod if path.rpartition("/")[2] == "go.mod" else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        question = ["go", "list", "-m", "golang.org/x/text@latest"]
        return [InstallStep(["go", "mod", "tidy"], manifest.parent, question)]


def _read_go_mod(text: str) -> Iterator[Dependency]:
    block = ""
    for line in text.splitlines():
        words = re.sub(r"(^|\s)//.*", "", line).replace('"', "").replace("(", " ( ").split()
        if words[-1:] in (["("], [")"]):
            block = words[0] if words[-1] == "(" else ""
            continue
        match [block, *words] if block else words:
            case ["require", module, version]:
                yield Dependency(module, "", version)
            case ["replace", module, *rest] if "=>" in rest[:-1]:
                target = rest[rest.index("=>") + 1]
                yield Dependency(module, "" if target == module else target, " ".join(rest))
