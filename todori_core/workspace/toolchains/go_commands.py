"""What Go's commands do. `go generate` is not among them, since it runs anything."""

from todori_core.workspace.toolchains.usage import ALWAYS, Commands, Usage, each

_TEST = (
    "--v --run= --skip= --list= --count= --timeout= --short --race --failfast --cover --covermode= --json "
    "--coverprofile=PATH --tags= --parallel= --p= --shuffle= --bench= --benchmem --benchtime="
)

COMMANDS = Commands(
    tools=(
        Usage("go test", _TEST, one_dash=True),
        Usage("go vet", "--tags=", one_dash=True),
        Usage("go build", "--v --race --tags= --o=/dev/null", one_dash=True),
    ),
    generators=(
        Usage("gofmt", "-l -d -s -e -w", writes="-w"),
        Usage("goimports", "-l -d -e -w", writes="-w"),
        Usage("go fmt", writes=ALWAYS),
        Usage("go version"),
    ),
    installers=each("go", "get, install, mod download, mod tidy, mod vendor"),
    publishers=("goreleaser release",),
    variables=(r"CGO_ENABLED=[01]",),
)
