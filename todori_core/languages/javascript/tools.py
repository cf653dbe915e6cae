"""The tools and commands of JavaScript and TypeScript."""

from dataclasses import replace

from todori_core.languages.commands import ALWAYS, Commands, Launcher, Usage, each
from todori_core.languages.tool import ReadOnlyMode, Tool

_REPORTERS = "default|verbose|basic|dot|tap|spec|json|list|min"  # any other is a module to load
_JEST = (
    "-i -b -u -t= -w= --testNamePattern= --testPathPattern= --testPathPatterns= --runInBand --maxWorkers= "
    r"--verbose --silent --ci --bail[=\d+] --coverage[=false] --no-coverage --no-cache --colors --no-colors "
    "--no-color --passWithNoTests --detectOpenHandles --forceExit --listTests --findRelatedTests "
    "--runTestsByPath --testTimeout= --updateSnapshot --json --watchAll=false --watch=false"
)
_TSC = "-b -p=PATH --build --project=PATH --noEmit --pretty[=true|false] --strict --skipLibCheck"
_BIOME = "--write --fix --unsafe --apply --reporter= --max-diagnostics= --colors= --diagnostic-level="
_ESLINT = (
    "--fix --no-fix --fix-dry-run --quiet --no-color --cache --max-warnings= --ext= --no-warn-ignored "
    "--report-unused-disable-directives -f=stylish|json --format=stylish|json"
)

VITEST = Tool(
    "vitest",
    "tests",
    "vitest",
    configs=("vitest.config.*", "vitest.workspace.*"),
    package="vitest",
    check_mode="--run",
    unsafe=("--ui", "--open", "-u", "--update"),
    only_once=("--bail",),
    report='--bail=0 --reporter=default --reporter=json --outputFile.json="$TODORI_REPORT.json"',
    flags=f"-u -t= --run --testNamePattern= --reporter={_REPORTERS} --bail= --silent --coverage "
    "--no-coverage --no-color --passWithNoTests --project= --testTimeout= --maxWorkers= "
    "--no-file-parallelism --update --typecheck --no-watch --watch=false --dir=PATH --exclude=",
    never="watch dev init",
)
JEST = Tool(
    "jest",
    "tests",
    "jest",
    configs=("jest.config.*",),
    package="jest",
    unsafe=("--watch", "--watchAll", "-u", "--updateSnapshot", "-o", "--onlyChanged"),
    overrides="--watch=false --watchAll=false --updateSnapshot=false --onlyChanged=false",
    report='--ci --bail=0 --json --outputFile="$TODORI_REPORT.json"',
    flags=_JEST,
)
REACT_SCRIPTS = Tool(
    "react-scripts", "tests", "react-scripts test", unsafe=JEST.unsafe, report=JEST.report, flags=_JEST
)
NODE_TEST = Tool(
    "node-test",
    "tests",
    "node --test",
    unsafe=("--watch",),
    report_variables='NODE_OPTIONS="$NODE_OPTIONS --test-reporter=spec --test-reporter-destination=stdout '
    '--test-reporter=$TODORI_NODE_REPORTER --test-reporter-destination=\\"$TODORI_REPORT.jsonl\\""',
    only_once=("--test-reporter",),
    flags=f"--test-name-pattern= --test-skip-pattern= --test-only --test-reporter={_REPORTERS} "
    "--test-concurrency= --test-timeout= --experimental-strip-types",
)
MOCHA = Tool(
    "mocha",
    "tests",
    "mocha",
    unsafe=("--watch", "-w", "--bail", "-b"),
    overrides="--no-watch --no-bail",
    report='--reporter="$TODORI_MOCHA_REPORTER"',
    flags=f"-b -g= -f= -t= -R={_REPORTERS} --bail --grep= --fgrep= --timeout= --reporter={_REPORTERS} "
    "--recursive --exit --no-color",
    never="init inspect",
)
BUN_TEST = Tool(
    "bun-test",
    "tests",
    "bun test",
    unsafe=("--watch", "-u", "--update-snapshots"),
    report='--reporter=junit --reporter-outfile="$TODORI_REPORT.bun.xml"',
    flags=r"-u -t= --test-name-pattern= --timeout= --bail[=\d+] --coverage --update-snapshots",
)
TSC = Tool(
    "tsc",
    "types",
    "tsc",
    configs=("tsconfig.json",),
    check_mode="--noEmit",
    unsafe=("--watch", "-w", "--pretty"),
    overrides="--watch false --pretty false",
    builds=True,
    flags=_TSC,
    read_only=ReadOnlyMode("p:", "noEmit project= pretty= strict skipLibCheck", ("noEmit",)),
)
VUE_TSC = replace(TSC, name="vue-tsc", start="vue-tsc", configs=())
ESLINT = Tool(
    "eslint",
    "lint",
    "eslint",
    ".",
    configs=("eslint.config.*", ".eslintrc*"),
    unsafe=("--fix",),
    overrides="--no-fix",
    flags=_ESLINT,
    writes="--fix",
    read_only=ReadOnlyMode("", "quiet no-fix no-color max-warnings= ext="),
)
NEXT_LINT = Tool("next-lint", "lint", "next lint", unsafe=("--fix",), flags=_ESLINT, writes="--fix")
EXPO_LINT = Tool("expo-lint", "lint", "expo lint", unsafe=("--fix",))
PRETTIER = Tool(
    "prettier",
    "format",
    "prettier",
    ".",
    configs=(".prettierrc*", "prettier.config.*"),
    check_mode="--check",
    unsafe=("--write", "-w", "-l", "--list-different"),
    overrides="--no-write --no-list-different",
    printer='prettier --stdin-filepath "$TODORI_FILE"',
    flags="-c -l -w -u --check --list-different --write --ignore-unknown --cache --log-level= --no-color",
    writes="-w --write",
    read_only=ReadOnlyMode(
        "cl", "check list-different ignore-unknown", ("check", "c", "l", "list-different")
    ),
)
BIOME = Tool(
    "biome",
    "lint",
    "biome check",
    ".",
    configs=("biome.json", "biome.jsonc"),
    package="@biomejs/biome",
    unsafe=("--write", "--fix", "--apply", "--apply-unsafe"),
    report="--max-diagnostics=none",
    only_once=("--max-diagnostics",),
    printer='biome format --stdin-file-path="$TODORI_FILE"',
    flags=_BIOME,
    writes="--write --fix --apply",
    read_only=ReadOnlyMode("", "reporter= max-diagnostics= colors="),
)
BIOME_CI = replace(BIOME, name="biome-ci", start="biome ci")
BIOME_LINT = replace(BIOME, name="biome-lint", start="biome lint", printer="")
BIOME_FORMAT = replace(BIOME, name="biome-format", kind="format", start="biome format", read_only=None)
VITE = Tool(
    "vite",
    "build",
    "vite build",
    configs=("index.html",),
    package="vite",
    unsafe=("--watch", "-w"),
    failure_follows="\nerror during build:\n",
)
NEXT = Tool("next", "build", "next build", package="next")
EXPO = Tool("expo", "build", "expo export", "--platform android", package="expo")
ASTRO = Tool("astro", "build", "astro build")
TOOLS = (
    *(VITEST, JEST, REACT_SCRIPTS, NODE_TEST, MOCHA, BUN_TEST),
    *(TSC, VUE_TSC, ESLINT, NEXT_LINT, EXPO_LINT, PRETTIER, BIOME, BIOME_CI, BIOME_LINT, BIOME_FORMAT),
    *(VITE, NEXT, EXPO, ASTRO),
)

_MANAGERS = "npm, pnpm, yarn, bun"
_FETCHING = "-p --package"
COMMANDS = Commands(
    other_tools=(Usage("svelte-check", "--tsconfig=PATH --output= --threshold= --fail-on-warnings"),),
    generators=(
        *(Usage(start, "--schema=PATH", writes=ALWAYS) for start in each("prisma", "generate, format")),
        Usage("prisma validate", "--schema=PATH"),
        *(
            Usage(start)
            for start in ("svelte-kit sync", "astro sync", "next typegen", "react-router typegen")
        ),
        Usage("drizzle-kit generate", r"--name=[\w-]+ --custom"),
        *(Usage(start) for start in each("node, npm, pnpm, yarn, bun", "--version, -v")),
        Usage("npm ls", "--depth= --all --json"),
    ),
    launchers=(
        *(
            Launcher(start, "-y --yes --no --no-install", _FETCHING, fetches=True)
            for start in ("npx", "npm exec", "npm x", "bunx", "bun x")
        ),
        *(Launcher(start, valued=_FETCHING, fetches=True) for start in ("pnpm dlx", "yarn dlx", "pnpx")),
        *(Launcher(start, "-s --silent") for start in ("pnpm exec", "yarn exec", "yarn run", "pnpm", "yarn")),
        Launcher("cross-env", ""),
    ),
    installers=(
        *each(_MANAGERS, "install, i, add, remove, rm, uninstall, un, update, up, upgrade, link, unlink"),
        *each(_MANAGERS, "dedupe, prune, rebuild, create, ci"),
        *each("npm", "clean-install, install-test, it, audit fix"),
        *each("yarn global", "add, remove, upgrade"),
        *each("corepack", "enable, install, prepare, use"),
        *each("playwright, cypress, expo", "install"),
        "playwright install-deps",
    ),
    publishers=(
        *each(_MANAGERS, "publish, unpublish, deprecate"),
        *each("yarn npm, lerna, changeset, vsce, jsr", "publish"),
        *each("vercel, netlify, wrangler, firebase", "deploy"),
        *each("eas", "submit, update"),
        "semantic-release",
        "gh-pages",
    ),
    valued="--filter -F --workspace -w --registry",
    variables=(r"NODE_ENV=(test|development)", r"NODE_NO_WARNINGS=1", r"DEBUG_PRINT_LIMIT=\d+"),
    folder_options={
        "npm": ("--prefix", "-C"),
        "pnpm": ("--dir", "-C"),
        "yarn": ("--cwd",),
        "bun": ("--cwd",),
    },
)
