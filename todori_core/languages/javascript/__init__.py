"""JavaScript and TypeScript, with Vitest, Jest, Mocha, Bun and Node's own runner."""

from collections.abc import Iterable
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.dependencies import InstallStep, ManifestReader
from todori_core.languages.javascript import apps, checks, dependencies, reports
from todori_core.languages.javascript.outputs import OUTPUTS
from todori_core.languages.javascript.source import JavaScriptSource
from todori_core.languages.javascript.tools import COMMANDS, TOOLS
from todori_core.languages.reports import Case, Diagnostic, Report
from todori_core.languages.survey import Survey, read_json

_REPORTERS = Path(__file__).with_name("reporters")
_CONFIGURATION: dict[str, tuple[str, ...]] = {
    "package.json": ("jest", "mocha", "eslintConfig", "eslintIgnore", "prettier", "c8", "nyc"),
    **dict.fromkeys(("vitest.*.*", "vite.config.*", "jest.*.*", ".mocharc*", "bunfig.toml"), ()),
    **dict.fromkeys(("setupTests.*", "test-setup.*", "test/setup.*", "tests/setup.*", "__mocks__/*"), ()),
    **dict.fromkeys(("eslint.config.*", ".eslintrc*", ".eslintignore", "biome.json*"), ()),
    **dict.fromkeys(("prettier.config.*", ".prettierrc*", ".prettierignore", "[tj]sconfig*.json"), ()),
}


class JavaScript(JavaScriptSource):
    also_checked = (".vue", ".svelte", ".astro")
    configuration = _CONFIGURATION
    suppressions = (
        r"@ts-(ignore|nocheck|expect-error)|\b(es|ox|style|ts)lint-disable|/\*\s*eslint\s",
        r"\b(biome|prettier|deno-lint)-ignore|\b(istanbul|c8|v8) ignore",
    )
    caches = (".eslintcache", "*.tsbuildinfo", ".next", ".turbo", ".expo", ".nyc_output")
    program_folders = ("node_modules/.bin",)

    tools = TOOLS
    commands = COMMANDS
    generator_sources = ("*.prisma",)
    outputs = OUTPUTS

    check_variables = {
        "COREPACK_ENABLE_AUTO_PIN": "0",
        "COREPACK_ENABLE_NETWORK": "0",
        "npm_config_yes": "false",
        "npm_config_update_notifier": "false",
        "npm_config_verify_deps_before_run": "false",
        "pnpm_config_verify_deps_before_run": "false",
        "TURBO_ENV_MODE": "loose",  # else it hides these from its tasks, and pnpm installs before each
        "TURBO_TELEMETRY_DISABLED": "1",
        "NEXT_TELEMETRY_DISABLED": "1",
        "EXPO_NO_TELEMETRY": "1",
    }
    input_variables = ("NODE_ENV", "NODE_OPTIONS")
    gave_up_forms = ("Oops! Something went wrong",)
    lock_files = tuple(dependencies.BY_LOCK_FILE)

    def find_checks(self, survey: Survey) -> Iterable[Check]:
        return checks.find_checks(survey)

    def complete_check(self, survey: Survey, check: Check) -> Check:
        return checks.complete_check(survey, check)

    def run_variables(self, check: Check, folder: Path, spare: Path, caches: Path) -> dict[str, str]:
        variables = {
            "TODORI_NODE_REPORTER": (_REPORTERS / "node.mjs").as_uri(),
            "TODORI_MOCHA_REPORTER": str(_REPORTERS / "mocha.cjs"),
        }
        # As a package manager gives them to a script, for the links of one that run one by one.
        if manifest := read_json(folder / "package.json"):
            variables["INIT_CWD"] = str(folder)
            for key in manifest.keys() & {"name", "version"}:
                variables[f"npm_package_{key}"] = str(manifest[key])
        return variables

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def read_diagnostics(self, output: str) -> list[Diagnostic]:
        return reports.read_diagnostics(output)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return dependencies.read_package_json if path.rpartition("/")[2] == "package.json" else None

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return dependencies.install_steps(root, manifest)

    def find_apps(self, survey: Survey) -> Iterable[App]:
        return apps.find_apps(survey)

    def start_commands(self, survey: Survey) -> Iterable[str]:
        return apps.start_commands(survey)
