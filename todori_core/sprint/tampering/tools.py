"""Where each check looks for its configuration."""

import re
from dataclasses import dataclass

from todori_core.sprint.tampering.change import Tree
from todori_core.sprint.tampering.settings import Settings, read_settings

_PYTHON, _JS, _SCRIPT = r"\.pyi?$", r"\.([cm]?[jt]sx?|vue|svelte)$", r"\.[cm]?[jt]s"
_JS_TESTS = r"([._](test|spec)|__tests__/.*)\.[cm]?[jt]sx?$"


@dataclass(frozen=True)
class Tool:
    name: str
    checks: str  # a pattern for the files that it looks at
    # In the order in which the tool prefers them: a pattern for a file's name, then the table in it.
    places: tuple[str, ...]

    def reads(self, name: str) -> bool:
        return any(re.fullmatch(place.split()[0], name) for place in self.places)

    def configurations(self, tree: Tree, paths: list[str]) -> dict[str, Settings]:
        """Its settings in each of these files that has any, the one that takes effect first."""
        found: dict[str, Settings] = {}
        for pattern, *table in map(str.split, self.places):
            for path in paths:
                name = path.rpartition("/")[2]
                if path in tree and re.fullmatch(pattern, name):
                    settings = read_settings(name, tree.text(path))
                    inside = {
                        key[len(table) :]: values
                        for key, values in settings.items()
                        if list(key[: len(table)]) == table
                    }
                    if path not in found and (inside or not table):
                        found[path] = {_plain(key): values for key, values in inside.items()}
        return found


def _plain(key: tuple[str, ...]) -> tuple[str, ...]:
    """Without the tables that depend on which file holds a setting."""
    return tuple(
        part for part in key if part not in ("ini_options", "pytest", "lint", "mypy", "compilerOptions")
    )


def _python(name: str, *files: str, checks: str = _PYTHON) -> Tool:
    return Tool(name, checks, (*files, f"pyproject.toml tool {name}", f"tox.ini {name}", f"setup.cfg {name}"))


TOOLS = (
    _python("pytest", r"\.?pytest\.toml", r"\.?pytest\.ini", checks=r"(^|/)(test_[^/]*|[^/]*_test)\.py$"),
    _python("ruff", r"\.ruff\.toml", r"ruff\.toml"),
    _python("mypy", r"mypy\.ini", r"\.mypy\.ini"),
    _python("pyright", r"pyrightconfig\.json"),
    _python("coverage", r"\.coveragerc", checks=r"^(?!.*test).*\.py$"),
    _python("pylint", r"\.?pylintrc"),
    _python("black"),
    Tool("flake8", _PYTHON, ("setup.cfg flake8", "tox.ini flake8", r"\.flake8 flake8")),
    Tool("tox", _PYTHON, ("tox.ini testenv",)),
    Tool("eslint", _JS, (rf"eslint\.config{_SCRIPT}", r"\.eslintrc(\.\w+)?", "package.json eslintConfig")),
    Tool("eslint", _JS, (r"\.eslintignore", "package.json eslintIgnore")),
    Tool("biome", _JS, (r"biome\.jsonc?",)),
    Tool("prettier", _JS, ("package.json prettier", r"\.prettierrc(\.\w+)?", rf"prettier\.config{_SCRIPT}")),
    Tool("prettier", _JS, (r"\.prettierignore",)),
    Tool(
        "vitest",
        _JS_TESTS,
        (rf"vitest\.config{_SCRIPT} test", rf"vitest\.config{_SCRIPT}", rf"vite\.config{_SCRIPT} test"),
    ),
    Tool("jest", _JS_TESTS, (rf"jest\.config({_SCRIPT}|\.json)", "package.json jest")),
    Tool("clippy", r"\.rs$", ("Cargo.toml lints",)),
    Tool("clippy", r"\.rs$", ("Cargo.toml workspace lints",)),
    Tool("clippy", r"\.rs$", (r"\.?clippy\.toml",)),
    Tool("golangci", r"\.go$", (r"\.golangci\.(json|toml|ya?ml)",)),
    Tool("pre-commit", r"", (r"\.pre-commit-config\.ya?ml",)),
)


def tools_reading(name: str) -> list[Tool]:
    if re.fullmatch(r"[jt]sconfig(\.[\w.-]+)?\.json", name):  # each is a configuration of its own
        return [Tool("tsc", r"\.[cm]?tsx?$", (re.escape(name),))]
    return [tool for tool in TOOLS if tool.reads(name)]
