"""The project's packages that test files import by name, and where a checkout really finds them."""

import ast
import json
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from todori_core.checks.sight.code import JAVASCRIPT, Code
from todori_core.checks.variables import tool_variables
from todori_core.languages.survey import upwards
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.processes import run_process

_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_JAVASCRIPT_IMPORT = re.compile(
    r"""(?m)^(?:import (?!type )(?:[^;"']*? from )?|(?:const|let|var) [^;=]*= require\()"""
    r"""["']((?:@[\w.-]+/)?\w[\w.-]*)["'/]"""
)
# It runs in the project's Python, which may be old, and loads none of the project's code.
_ASK_PYTHON = """\
import importlib.util, sys
sys.path[:] = filter(None, sys.path)
for name in sys.argv[1:]:
    try:
        print("found", name, importlib.util.find_spec(name).origin)
    except Exception:
        pass
"""


@dataclass
class Package:
    name: str  # as it is imported
    entry: str  # its first Python file, or its package.json
    importers: list[str] = field(default_factory=list)
    found_at: Path | None = None  # where the checkout finds it instead, if it does

    @property
    def is_python(self) -> bool:
        return self.entry.endswith(".py")

    def holds(self, path: str) -> bool:
        if posixpath.basename(self.entry) in ("__init__.py", "package.json"):
            return path.startswith(self.entry.removesuffix(posixpath.basename(self.entry)))
        return path == self.entry


def imported_packages(code: Code, test_files: list[str]) -> list[Package]:
    """Only imports count that run whenever the test file is loaded."""
    packages: dict[str, Package] = {}
    roots = _python_roots(code)
    named = _node_packages(code) if any(map(JAVASCRIPT.search, test_files)) else {}
    for path in test_files:
        text, found = code.test_texts[path], []
        if path.endswith(".py"):
            found = [hit for name in _python_imports(text) if (hit := _python_entry(code, roots, name))]
        elif JAVASCRIPT.search(path) and not re.search(r"\b(vi|jest)\.\w*[mM]ock|\bmock\.module", text):
            found = [(name, named[name]) for name in _JAVASCRIPT_IMPORT.findall(text) if name in named]
        for name, entry in found:
            packages.setdefault(name, Package(name, entry)).importers.append(path)
    return list(packages.values())


def locate(code: Code, checkout: Checkout, packages: list[Package]) -> list[Package]:
    """The packages with `found_at` filled in, less those whose name leads to a published release."""
    origins = _python_origins(code, checkout, [package.name for package in packages if package.is_python])
    for package in packages:
        origin = origins.get(package.name) if package.is_python else _node_origin(checkout, package)
        if origin and origin.resolve() != (checkout.root / package.entry).resolve():
            package.found_at = origin.resolve()
    return [package for package in packages if not _is_published(code, package)]


def _python_imports(text: str) -> Iterator[str]:
    with suppress(SyntaxError, ValueError, RecursionError):
        for statement in ast.parse(text).body if "sys.modules" not in text else ():
            if isinstance(statement, ast.Import):
                yield from (alias.name for alias in statement.names)
            elif isinstance(statement, ast.ImportFrom) and not statement.level:
                yield from (f"{statement.module}.{alias.name}" for alias in statement.names)


def _python_roots(code: Code) -> list[str]:
    """The folders from which Python may import, the check's own first."""
    folders = [posixpath.dirname(path) for path in code.files if path.endswith(_PYTHON_MANIFESTS)]
    folders = [code.check.folder, ".", *folders]
    return [posixpath.join(folder, inner) for folder in dict.fromkeys(folders) for inner in ("", "src")]


def _python_entry(code: Code, roots: list[str], module: str) -> tuple[str, str] | None:
    """The first file that importing the module runs, with its name."""
    parts = module.split(".")
    if parts[0] in sys.stdlib_module_names:
        return None
    for count in range(1, len(parts) + 1):
        for root in roots:
            stem = posixpath.normpath(posixpath.join(root, *parts[:count]))
            for entry in (f"{stem}/__init__.py", f"{stem}.py"):
                if entry in code.files:
                    return (".".join(parts[:count]), entry) if entry in code.sources else None
    return None


def _python_origins(code: Code, checkout: Checkout, names: list[str]) -> dict[str, Path]:
    if not names:
        return {}
    variables = tool_variables(checkout, code.check.folder, code.check.environment)
    said = run_process(
        ["python3", "-c", _ASK_PYTHON, *names], checkout.root / code.check.folder, 30, variables
    )
    return {name: Path(origin) for name, origin in re.findall(r"(?m)^found (\S+) (/.*)$", said.output)}


def _node_packages(code: Code) -> dict[str, str]:
    named = {}
    for path in [path for path in code.files if posixpath.basename(path) == "package.json"][:100]:
        with suppress(ValueError, KeyError, TypeError):
            named[json.loads(code.text(path))["name"]] = path
    return named


def _node_origin(checkout: Checkout, package: Package) -> Path | None:
    folders = upwards(posixpath.dirname(package.importers[0]) or ".")
    places = (checkout.root / folder / "node_modules" / package.name / "package.json" for folder in folders)
    return next((place for place in places if place.exists()), None)


def _is_published(code: Code, package: Package) -> bool:
    """Whether the tests use a registry's package on purpose, which may only share the name."""
    if not package.found_at:
        return False
    folder = posixpath.dirname(package.importers[0]) or "."
    if not package.is_python:
        manifests = (code.text(posixpath.normpath(f"{above}/package.json")) for above in upwards(folder))
        local = rf'"{re.escape(package.name)}"\s*:\s*"(file:|link:|workspace:|\.)'
        return not any(re.search(local, text) for text in manifests)
    from importlib.metadata import distributions  # slow to load, and seldom needed

    site = next((above for above in package.found_at.parents if above.name.endswith("-packages")), None)
    for release in distributions(path=[str(site)]) if site else ():
        if site and f"\n{package.found_at.relative_to(site)}," in f"\n{release.read_text('RECORD')}":
            from_a_folder = "file:" in (release.read_text("direct_url.json") or "")
            return not from_a_folder and not _is_named(code, folder, release.name)
    return False


def _is_named(code: Code, folder: str, name: str) -> bool:
    """Whether the Python project around this folder has that name."""
    spelled = "[-_.]".join(map(re.escape, re.split(r"[-_.]", name)))
    paths = (posixpath.normpath(f"{above}/{file}") for above in upwards(folder) for file in _PYTHON_MANIFESTS)
    texts = (code.text(path) for path in paths if path in code.files)
    return any(re.search(rf"""(?i)\bname\s*=\s*["']?{spelled}(?![\w.-])""", text) for text in texts)
