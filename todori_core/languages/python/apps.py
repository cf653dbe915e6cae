"""Web applications in Python: Django, FastAPI and Flask."""

import re
import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

from todori_core.languages.output import in_folder
from todori_core.languages.python.environment import Interpreter, find_environment
from todori_core.languages.survey import Survey

_USUAL_MODULES = ("main.py", "app.py", "api.py", "server.py", "asgi.py", "wsgi.py", "__init__.py")
_DEEPEST = 3
_APPLICATION = r"(?m)^(\w+)(?:: *\w+)? *= *(?:\w+\.)?(?:(?:FastAPI|Flask)\(|create_app\()"


def start_commands(survey: Survey) -> Iterator[str]:
    folders = survey.packages("pyproject.toml", "requirements.txt", "manage.py")
    for folder in folders:
        if arguments := _server_arguments(survey, folder, survey.below(folder, outside=folders)):
            python = Interpreter(survey, folder, find_environment(survey, folder)).command or "python3"
            yield in_folder(folder, f"{python} {arguments}")


def _server_arguments(survey: Survey, folder: str, files: list[str]) -> str:
    """What Python is given to serve the package's application. Empty if it has none."""
    if "django" in survey.text(folder, "manage.py").lower():
        return "manage.py runserver"
    paths = [PurePosixPath(file) for file in files if file.endswith(_USUAL_MODULES)]
    for path in sorted(paths, key=lambda path: len(path.parts)):
        if path.name not in _USUAL_MODULES or len(path.parts) > _DEEPEST or "tests" in path.parts:
            continue
        text = survey.text(folder, str(path))
        named = re.search(_APPLICATION, text)
        if not named and "def create_app(" not in text:
            continue
        if "FastAPI(" in text:
            return _uvicorn_arguments(path, named[1] if named else "")
        if "Flask(" in text:
            return f"-m flask --app {shlex.quote(str(path))} run"
    return ""


def _uvicorn_arguments(path: PurePosixPath, variable: str) -> str:
    """With no variable, the application comes from its factory."""
    parts = [part for part in path.with_suffix("").parts if part != "__init__"]
    options = "" if variable else " --factory"
    if parts[0] == "src":
        parts, options = parts[1:], f"{options} --app-dir src"
    target = f"{'.'.join(parts)}:{variable or 'create_app'}"
    return f"-m uvicorn {shlex.quote(target)}{options}"
