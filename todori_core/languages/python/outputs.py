"""Python's outputs: compiled translations, and the databases of Django and Alembic."""

import posixpath
import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

from todori_core.languages.output import Output, folder_with, in_folder, quoted_path
from todori_core.languages.python.environment import Interpreter, find_environment
from todori_core.languages.survey import Survey

_DJANGO_DOMAINS = ("django", "djangojs")
# compilemessages would also compile the catalogs of every installed package that lies below it.
_NOT_THE_PROJECTS = "--ignore '.*' --ignore node_modules --ignore site-packages"


def _compile_django_messages(survey: Survey, catalogs: list[str]) -> Iterator[str]:
    for folder in _django_folders(survey, _with_ignored_output(survey, catalogs)):
        yield _manage(survey, folder, f"compilemessages {_NOT_THE_PROJECTS}")


def _compile_babel_catalogs(survey: Survey, catalogs: list[str]) -> Iterator[str]:
    ours = [path for path in catalogs if PurePosixPath(path).stem not in _DJANGO_DOMAINS]
    ours = [path for path in ours if {"doc", "docs"}.isdisjoint(path.split("/"))]  # Sphinx compiles its own
    found = map(PurePosixPath, _with_ignored_output(survey, ours))
    for directory, domain in sorted({(str(path.parents[2]), path.stem) for path in found}):
        folder = folder_with(survey, f"{directory}/catalog", "pyproject.toml", "requirements.txt") or "."
        if pybabel := _installed(survey, folder, "pybabel"):
            where = quoted_path(posixpath.relpath(directory, folder))
            yield in_folder(folder, f"{pybabel} compile -d {where} -D {shlex.quote(domain)}")


def _migrate_django(survey: Survey, migrations: list[str]) -> Iterator[str]:
    for folder in _django_folders(survey, migrations):
        yield _manage(survey, folder, "migrate")


def _migrate_alembic(survey: Survey, revisions: list[str]) -> Iterator[str]:
    for scripts in sorted({str(PurePosixPath(path).parents[1]) for path in revisions}):
        setup = survey.text(scripts, "env.py")
        if "alembic" not in setup:
            continue
        if "current_app" in setup:  # Flask-Migrate's, which works only inside the application
            folder, program, arguments = posixpath.dirname(scripts) or ".", "flask", "db upgrade"
        else:
            folder = folder_with(survey, f"{scripts}/env.py", "alembic.ini", "pyproject.toml") or "."
            program, arguments = "alembic", "upgrade head"
        yield in_folder(folder, f"{_installed(survey, folder, program) or program} {arguments}")


def _with_ignored_output(survey: Survey, catalogs: list[str]) -> list[str]:
    compiled = {path.removesuffix(".po") + ".mo": path for path in catalogs}
    return [compiled[path] for path in survey.ignored_among(list(compiled))] if compiled else []


def _django_folders(survey: Survey, paths: list[str]) -> list[str]:
    """Where the manage.py of each path lies. Apps may also lie beside the folder of a project's only one."""
    projects = survey.packages("manage.py")
    only = projects[0] if len(projects) == 1 else None
    folders = {folder_with(survey, path, "manage.py") or only for path in paths}
    return sorted(
        folder for folder in folders if folder and "django" in survey.text(folder, "manage.py").lower()
    )


def _manage(survey: Survey, folder: str, arguments: str) -> str:
    return in_folder(folder, f"{_python(survey, folder).command or 'python3'} manage.py {arguments}")


def _python(survey: Survey, folder: str) -> Interpreter:
    return Interpreter(survey, folder, find_environment(survey, folder))


def _installed(survey: Survey, folder: str, program: str) -> str:
    """The program as it is typed in the folder, or nothing."""
    python = _python(survey, folder)
    if not survey.which(program, folder, python.environment):
        return ""
    return f"{python.prefix(program, standalone=True) or ''}{program}"


OUTPUTS = (
    Output(
        r"[^/]+/LC_MESSAGES/django(js)?\.po",
        _compile_django_messages,
        checks_need_it=True,
        needs="msgfmt",
        extension=".po",
    ),
    Output(r"[^/]+/LC_MESSAGES/\w[\w.-]*\.po", _compile_babel_catalogs, checks_need_it=True, extension=".po"),
    Output(r"migrations/\d[^/]*\.py", _migrate_django),
    Output(r"versions/(?!__init__)[^/]+\.py", _migrate_alembic),
)
