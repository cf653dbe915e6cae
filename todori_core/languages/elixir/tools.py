"""Mix's tools and commands."""

import re
import shlex

from todori_core.languages.commands import ALWAYS, Commands, Usage, each
from todori_core.languages.tool import ReadOnlyMode, Tool

FORMATTER_VARIABLE = "TODORI_EXUNIT"  # names formatter.exs
MIX_WITH_FORMATTER = f'elixir -r "${FORMATTER_VARIABLE}" -S mix'
FORMATTERS = "--formatter Todori.Formatter --formatter ExUnit.CLIFormatter"

MIX_TEST = Tool(
    "mix-test",
    "tests",
    "mix test",
    compiles=True,
    flags="--only= --exclude= --include= --seed= --max-failures= --max-cases= --timeout= --slowest= --trace "
    "--failed --stale --cover --color --no-color --force --no-start --warnings-as-errors",
)
MIX_COMPILE = Tool(
    "mix-compile",
    "types",
    "mix compile",
    "--force",
    builds=True,
    compiles=True,
    flags="--force --warnings-as-errors --all-warnings --verbose",
)
CREDO = Tool(
    "credo",
    "lint",
    "mix credo",
    report="--format flycheck",
    builds=True,  # it compiles the dependencies first, as the formatter may
    flags="-a -A --all --strict --format= --only= --ignore=",
)
MIX_FORMAT = Tool(
    "mix-format",
    "format",
    "mix format",
    check_mode="--check-formatted",
    printer='mix format --stdin-filename "$TODORI_FILE" -',
    read_only=ReadOnlyMode("", "check-formatted", ("check-formatted",)),
)
TOOLS = (MIX_TEST, MIX_COMPILE, CREDO, MIX_FORMAT)

# A name, or a field such as user_id:references:users. Neither can lead to another folder.
_NAMES = r"\w+([.:]\w+)*"
_SCHEMA = r"--table=\w+ --binary-id --no-binary-id --no-migration --no-scope --context-app=\w+"
_CONTEXT = rf"{_SCHEMA} --web=\w+ --no-context --no-schema --merge-with-existing-context"

COMMANDS = Commands(
    generators=(
        Usage("mix format", "--check-formatted --dry-run", writes=ALWAYS),
        Usage("mix new", r"--app=\w+ --module=[\w.]+ --sup --umbrella"),
        Usage("mix ecto.gen.migration", r"-r=[\w.]+ --repo=[\w.]+", goals=_NAMES),
        *(Usage(f"mix phx.gen.{kind}", _SCHEMA, goals=_NAMES) for kind in ("schema", "embedded")),
        *(
            Usage(f"mix phx.gen.{kind}", _CONTEXT, goals=_NAMES)
            for kind in ("context", "html", "json", "live")
        ),
        *(
            Usage(f"mix phx.gen.{kind}", goals=_NAMES)
            for kind in ("channel", "socket", "presence", "notifier")
        ),
        Usage("mix phx.routes", goals=_NAMES),
        Usage("mix gettext.extract", "--merge --check-up-to-date"),
        Usage("mix --version"),
    ),
    installers=each(
        "mix",
        "deps.get, deps.update, archive.install, escript.install, local.hex, local.rebar, igniter.install",
    ),
    publishers=each("mix", "hex.publish, hex.retire"),
    variables=("MIX_ENV=test",),
)


def select_tests(words: list[str], test_ids: list[str]) -> list[str] | None:
    files, filters = set(), set()
    for test_id in test_ids:
        file, _, name = test_id.partition("::")
        if file.startswith("-"):
            return None
        files.add(file)
        # An id does not tell a test from a property, nor a group or parameters from a part of the name.
        for own in (name, re.sub(r"\[[^[]*\]$", "", name)):
            for title in (own, own.replace("::", " ", 1)):
                filters |= {f"test:test {title}", f"test:property {title}"}
        if re.search(r"(^|::)doctest ", name):
            filters.add("test_type:doctest")
    options = [f"--only={name}" for name in sorted(filters)]
    return [*words, *map(shlex.quote, [*sorted(files), *options])]
