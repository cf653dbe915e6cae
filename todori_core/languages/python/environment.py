"""Which Python a project uses, and what is installed in it."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from todori_core.languages.survey import Survey, up_to_git_root, upwards

VENV_NAMES = (".venv", "venv", "env")
VENV_PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"
_INSTALLS = {"uv.lock": "uv sync", "poetry.lock": "poetry install", "pdm.lock": "pdm install"}
_ADDS = {"uv.lock": "uv add --dev", "poetry.lock": "poetry add --group dev", "pdm.lock": "pdm add --dev"}
_ASKS = {"poetry.lock": ["poetry", "env", "info", "--path"], "Pipfile": ["pipenv", "--venv"]}
_PROBE = "import importlib.util as u, sys; print(*[n for n in sys.argv[1:] if u.find_spec(n)])"


def find_environment(survey: Survey, folder: str) -> str:
    """The project's virtual environment, relative to the root if it lies there, or nothing."""
    for above in up_to_git_root(survey.root, folder):
        for name in filter(None, [os.environ.get("UV_PROJECT_ENVIRONMENT"), *VENV_NAMES]):
            if (survey.root / above / name / "pyvenv.cfg").is_file():
                return Path(above, name).as_posix()
        for sign, question in _ASKS.items():
            if survey.named(above, sign):
                answer = (survey.ask(question, above) or "").strip().rpartition("\n")[2]
                if os.path.isabs(answer) and os.path.isfile(f"{answer}/pyvenv.cfg"):
                    return answer
    return ""


@dataclass(frozen=True)
class Interpreter:
    """The Python of one package."""

    survey: Survey
    folder: str
    environment: str

    @property
    def command(self) -> str:
        """As it is typed in the folder."""
        if self.environment:
            return self._own("python")
        return next((name for name in ("python3", "python") if self.survey.which(name, self.folder)), "")

    def prefix(self, program: str, *, standalone: bool = False) -> str | None:
        """What to type before a tool's name, or None if it is not installed.

        Unless it is `standalone`, a tool must share its environment with the project's packages.
        """
        on_path = self.survey.which(program, self.folder)
        if (
            standalone
            and self.environment
            and shutil.which(program, path=self.survey.root / self.environment / VENV_PROGRAMS)
        ):
            return self._own(program).removesuffix(program) if " " not in self._own(program) else ""
        if standalone and on_path:
            return ""
        if self.environment:
            return f"{self.command} -m " if self._imports(self.command, program) else None
        names = [name for name in ("python3", "python") if self.survey.which(name, self.folder)]
        beside = [
            name for name in names if on_path and _same_folder(self.survey.which(name, self.folder), on_path)
        ]
        # As a module, pytest can import the code beside the tests with no configuration.
        for name in beside[:1] if on_path else names:
            if self._imports(name, program):
                return f"{name} -m "
        return None if not on_path or "/shims/" in on_path else 'PYTHONPATH=".${PYTHONPATH:+:$PYTHONPATH}" '

    def mend(self, package: str, declared: bool) -> str:
        locks = (self.survey.named(above, *_INSTALLS) for above in upwards(self.folder))
        if lock := next(filter(None, locks), ""):
            command = _INSTALLS[lock] if declared else f"{_ADDS[lock]} {package}"
        else:
            command = f"{self.command or 'python3'} -m pip install {package}"
        where = "" if self.folder == "." else f" in {self.folder}"
        inside = f" in {self.environment}" if self.environment else ""
        return f"{package} is not installed{inside}. Run{where}: {command}"

    def _own(self, program: str) -> str:
        path = f"{self.environment}/{VENV_PROGRAMS}/{program}"
        typed = path if os.path.isabs(path) else os.path.relpath(path, self.folder)
        return shlex.quote(Path(typed).as_posix())

    def _imports(self, interpreter: str, module: str) -> bool:
        if self._lies_in_environment(interpreter, module):
            return True
        # -I would hide packages that were installed with `pip install --user`.
        question = f"{interpreter} -B -c {shlex.quote(_PROBE)} {module}"
        return module in (self.survey.ask(question, self.folder) or "").split()

    def _lies_in_environment(self, interpreter: str, module: str) -> bool:
        """Whether the interpreter's virtual environment has the package, which spares starting it."""
        if self.environment:
            home = self.survey.root / self.environment
        else:
            home = Path(self.survey.which(interpreter, self.folder) or "").parent.parent
        if not (home / "pyvenv.cfg").is_file() or not (home / VENV_PROGRAMS / "python").exists():
            return False
        return any(home.glob(f"lib/python*/site-packages/{module}/__init__.py"))


def _same_folder(one: str | None, other: str) -> bool:
    return os.path.dirname(one or "") == os.path.dirname(other)
