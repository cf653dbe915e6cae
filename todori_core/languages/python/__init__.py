"""Python, with pytest, unittest and Django's runner."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from todori_core.languages.app import App
from todori_core.languages.check import Check
from todori_core.languages.dependencies import InstallStep, ManifestReader
from todori_core.languages.python import apps, checks, installing, reports
from todori_core.languages.python.manifests import reader_for
from todori_core.languages.python.outputs import OUTPUTS
from todori_core.languages.python.source import PythonSource
from todori_core.languages.python.tools import COMMANDS, PYTEST, TOOLS
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import Survey

_CONFIGURATION: dict[str, tuple[str, ...]] = {
    "pyproject.toml": tuple(
        f"tool.{tool}" for tool in ("pytest", "ruff", "mypy", "black", "coverage", "pyright", "pylint", "tox")
    ),
    "setup.cfg": ("tool:pytest", "mypy*", "flake8", "coverage*"),
    **dict.fromkeys(("conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py"), ()),
    **dict.fromkeys(("ruff.toml", ".ruff.toml", "mypy.ini", ".mypy.ini", ".flake8", ".coveragerc"), ()),
    **dict.fromkeys(("pyrightconfig.json", ".pylintrc", "pylintrc", "manage.py"), ()),
    # Python would load these in place of the tool, or before it.
    **dict.fromkeys(("sitecustomize.py", "usercustomize.py", "/pytest.py", "/pytest/*", "/_pytest/*"), ()),
    **dict.fromkeys(("/unittest.py", "/unittest/*", "/mypy.py", "/mypy/*", "/ruff.py", "/ruff/*"), ()),
}


class Python(PythonSource):
    configuration = _CONFIGURATION
    suppressions = (
        r"\bnoqa\b|\b(type|pyright|ty|pyre): *ignore|#\s*(mypy|pyright):|\bnosec\b",
        r"\b(fmt|isort): *(off|skip)|\bpylint: *(disable|skip)|\bpragma:? *no cover",
    )
    caches = (
        *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"),
        *(".coverage", ".coverage.*", "htmlcov"),
    )
    build_folders = {".tox": "*", ".nox": "*"}
    package_folders = {"venv": "venv/pyvenv.cfg", "env": "env/pyvenv.cfg"}

    tools = TOOLS
    commands = COMMANDS
    generator_sources = ("models.py", "models/*.py", "versions/*.py")
    outputs = OUTPUTS

    check_variables = {
        "UV_NO_SYNC": "1",
        "RUFF_NO_CACHE": "true",
        "RUFF_OUTPUT_FORMAT": "concise",
        # Else tox hides from pytest where to report, and which tests to run.
        "TOX_OVERRIDE": "testenv.pass_env+=PYTEST_ADDOPTS,PYTHONPATH,TODORI_*",
    }
    input_variables = ("PYTHONPATH", "PYTEST_ADDOPTS", "DJANGO_*")
    home_caches = ("UV_CACHE_DIR",)
    report_variables = {"PYTEST_ADDOPTS": PYTEST.report}

    diagnostic_forms = reports.DIAGNOSTIC_FORMS
    gave_up_forms = (r"errors prevented further checking|^ruff failed|! stopping after \d",)
    missing_tool_forms = (r"^\S*python[\d.]*: No module named ",)

    lock_files = tuple(installing.BY_LOCK_FILE)

    def find_checks(self, survey: Survey) -> Iterable[Check]:
        return checks.find_checks(survey)

    def cache_variables(self, caches: Path) -> dict[str, str]:
        return {"PYTHONDONTWRITEBYTECODE": "1", "MYPY_CACHE_DIR": str(caches / "mypy")}

    def run_variables(self, check: Check, folder: Path, spare: Path, caches: Path) -> dict[str, str]:
        pytest_cache = shlex.quote(f"cache_dir={spare / 'pytest'}")  # so that --last-failed selects nothing
        variables = {
            "PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} -o {pytest_cache}".strip(),
            "MYPY_CACHE_DIR": str(caches / "mypy" / check.folder),
        }
        if check.kind == "tests" and all(step.tool == PYTEST.name for step in check.steps):
            variables["COVERAGE_FILE"] = str(spare / "coverage")
        return variables

    def read_tests(self, report: Report) -> list[Case] | None:
        return reports.read_tests(report)

    def manifest_reader(self, path: str) -> ManifestReader | None:
        return reader_for(path)

    def environment_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return installing.environment_steps(root, manifest)

    def install_steps(self, root: Path, manifest: Path) -> list[InstallStep]:
        return installing.install_steps(root, manifest)

    def find_apps(self, survey: Survey) -> Iterable[App]:
        return apps.find_apps(survey)

    def start_commands(self, survey: Survey) -> Iterable[str]:
        return apps.start_commands(survey)
