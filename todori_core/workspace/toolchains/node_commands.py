"""What the commands of JavaScript and TypeScript do."""

from todori_core.workspace.toolchains.usage import ALWAYS, Commands, Launcher, Usage, each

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
_TOOLS = (
    Usage(
        "vitest",
        f"-u -t= --run --testNamePattern= --reporter={_REPORTERS} --bail= --silent --coverage --no-coverage "
        "--no-color --passWithNoTests --project= --testTimeout= --maxWorkers= --no-file-parallelism --update "
        "--typecheck --no-watch --watch=false --dir=PATH --exclude=",
        never="watch dev init",
    ),
    Usage("jest", _JEST),
    Usage("react-scripts test", _JEST),
    Usage(
        "mocha",
        f"-b -g= -f= -t= -R={_REPORTERS} --bail --grep= --fgrep= --timeout= --reporter={_REPORTERS} "
        "--recursive --exit --no-color",
        never="init inspect",
    ),
    Usage(
        "node --test",
        f"--test-name-pattern= --test-skip-pattern= --test-only --test-reporter={_REPORTERS} "
        "--test-concurrency= --test-timeout= --experimental-strip-types",
    ),
    Usage("bun test", r"-u -t= --test-name-pattern= --timeout= --bail[=\d+] --coverage --update-snapshots"),
    Usage("tsc", _TSC),
    Usage("vue-tsc", _TSC),
    Usage("svelte-check", "--tsconfig=PATH --output= --threshold= --fail-on-warnings"),
    *(Usage(start, _ESLINT, writes="--fix") for start in ("eslint", "next lint")),
    Usage(
        "prettier",
        "-c -l -w -u --check --list-different --write --ignore-unknown --cache --log-level= --no-color",
        writes="-w --write",
    ),
    *(
        Usage(start, _BIOME, writes="--write --fix --apply")
        for start in each("biome", "check, lint, format, ci")
    ),
)

_MANAGERS = "npm, pnpm, yarn, bun"
_FETCHING = "-p --package"
COMMANDS = Commands(
    tools=_TOOLS,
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
)
