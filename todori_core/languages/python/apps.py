"""Web applications in Python: Django, FastAPI and Flask."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from todori_core.languages.app import App
from todori_core.languages.output import in_folder
from todori_core.languages.python.asking import APP_VARIABLES, Framework
from todori_core.languages.python.environment import Interpreter, find_environment
from todori_core.languages.survey import FOREIGN_FOLDERS, Survey

_MANIFESTS = ("pyproject.toml", "requirements.txt", "manage.py", "Pipfile", "setup.py")
_USUAL_MODULES = ("main.py", "app.py", "api.py", "server.py", "asgi.py", "wsgi.py", "__init__.py")
_DEEPEST = 3
_APPLICATION = r"(?m)^(\w+)(?:: *\w+)? *= *(?:\w+\.)?(?:(?:FastAPI|Flask)\(|create_app\()"
_TEMPLATES = (".html", ".htm", ".jinja", ".jinja2", ".j2")
_LOOPBACK = '--host "$HOST" --port "$PORT"'


@dataclass(frozen=True)
class Server:
    """What serves a package's application."""

    framework: str
    package: str  # the one that must be installed
    arguments: str  # for Python
    target: str = ""  # the application, as these arguments name it


def start_commands(survey: Survey) -> Iterator[str]:
    for python, server in _servers(survey):
        yield in_folder(python.folder, f"{python.command or 'python3'} {server.arguments}")


def find_apps(survey: Survey) -> Iterator[App]:
    for interpreter, server in _servers(survey):
        folder, python = interpreter.folder, interpreter.command or "python3"
        framework, variables = Framework(python, server.framework, server.target), dict(APP_VARIABLES)
        if server.framework == "flask":
            variables["FLASK_APP"] = server.target  # for `flask db upgrade`, and a seed command
        is_installed = interpreter.prefix(server.package) is not None
        yield App(
            folder,
            server.framework,
            f"{python} {server.arguments} {_listening_options(survey, folder, server)}",
            missing="" if is_installed else interpreter.mend(server.package, declared=True),
            migrate=_migrate_command(survey, folder, python, server),
            find_databases=framework.find_databases,
            variables=variables,
            templates=_TEMPLATES,
            find_routes=framework.find_routes,
        )


def _servers(survey: Survey) -> Iterator[tuple[Interpreter, Server]]:
    folders = survey.packages(*_MANIFESTS) or ["."]
    for folder in folders:
        if server := _server(survey, folder, survey.below(folder, outside=folders)):
            yield Interpreter(survey, folder, find_environment(survey, folder)), server


def _server(survey: Survey, folder: str, files: list[str]) -> Server | None:
    if "django" in survey.text(folder, "manage.py").lower():
        return Server("django", "django", "manage.py runserver")
    for path in _likely_modules(files):
        text = survey.text(folder, str(path))
        named = re.search(_APPLICATION, text)
        if not named and "def create_app(" not in text:
            continue
        if "FastAPI(" in text:
            return _uvicorn(path, named[1] if named else "")
        if "Flask(" in text:
            declared = re.search(r"(?m)^(?:export +)?FLASK_APP=(.+)", survey.text(folder, ".flaskenv"))
            target = declared[1].strip().strip("\"'") if declared else str(path)
            return Server("flask", "flask", f"-m flask --app {shlex.quote(target)} run", target)
    return None


def _likely_modules(files: list[str]) -> list[PurePosixPath]:
    """Those with the usual names, the outermost first, and then any other beside the manifest."""
    usual = []
    for path in map(PurePosixPath, (file for file in files if file.endswith(_USUAL_MODULES))):
        is_foreign = not {"tests", *FOREIGN_FOLDERS}.isdisjoint(path.parts)
        if path.name in _USUAL_MODULES and len(path.parts) <= _DEEPEST and not is_foreign:
            usual.append(path)
    others = [file for file in files if "/" not in file and file.endswith(".py") and "test" not in file]
    return [*sorted(usual, key=lambda path: len(path.parts)), *map(PurePosixPath, others)]


def _uvicorn(path: PurePosixPath, variable: str) -> Server:
    """With no variable, the application comes from its factory."""
    parts = [part for part in path.with_suffix("").parts if part != "__init__"]
    options = "" if variable else " --factory"
    if parts[:1] == ["src"]:
        parts, options = parts[1:], f"{options} --app-dir src"
    target = f"{'.'.join(parts)}:{variable or 'create_app'}"
    return Server("fastapi", "uvicorn", f"-m uvicorn {shlex.quote(target)}{options}", target)


def _listening_options(survey: Survey, folder: str, server: Server) -> str:
    """With no reloader, a server that cannot load its code ends, and does not wait for a change."""
    if server.framework == "fastapi":
        return _LOOPBACK
    if server.framework == "flask":
        return f"{_LOOPBACK} --no-reload"
    settings = [path for path in survey.below(folder) if "settings" in path and path.endswith(".py")]
    has_static_files = any("django.contrib.staticfiles" in survey.text(folder, path) for path in settings)
    # With --insecure, styles are served also where DEBUG is off.
    return '--noreload --insecure "$HOST:$PORT"' if has_static_files else '--noreload "$HOST:$PORT"'


def _migrate_command(survey: Survey, folder: str, python: str, server: Server) -> str:
    if server.framework == "django":
        return f"{python} manage.py migrate --noinput --run-syncdb"
    if "current_app" in survey.text(folder, "migrations/env.py"):  # Flask-Migrate's
        return f"{python} -m flask db upgrade"
    if survey.named(folder, "alembic.ini") or "alembic" in survey.toml(folder, "pyproject.toml").get(
        "tool", {}
    ):
        return f"{python} -m alembic upgrade head"
    return ""
