"""Serving a commit's application: in the gate's checkout, on a database of its own, migrated and seeded."""

import http.client
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from todori_core.app.browser.login import Login
from todori_core.app.copied import CopiedApp
from todori_core.app.databases import own_databases
from todori_core.app.trouble import (
    MEND_START,
    SETTINGS_FILE,
    DataError,
    SetUpError,
    exception_in,
    failure_of,
    with_sandbox_advice,
)
from todori_core.languages.app import App
from todori_core.languages.python.environment import find_environment
from todori_core.languages.reports import tidy_text
from todori_core.workspace.checkouts.equipping import EquipError
from todori_core.workspace.checkouts.gate import gate_checkout
from todori_core.workspace.processes.serving import HOST, ServerError, serving
from todori_core.workspace.project import Project
from todori_core.workspace.redaction import hide_secrets
from todori_core.workspace.survey import ProjectSurvey

_HOST_REFUSED = (400, 403, 421)
_MOST_LOG_BYTES = 200_000


@dataclass(frozen=True)
class RunningApp:
    origin: str  # as http://127.0.0.1:41234
    base: str  # the path under which the application lies; as a rule empty
    login: Login  # the user's saved one, or an empty one
    copies: list[CopiedApp]
    log: Path  # all that the server prints

    @property
    def project(self) -> Project:
        return self.copies[0].checkout.project

    @property
    def spare(self) -> Path:
        """A private folder that goes when the application stops."""
        return self.copies[0].spare

    @property
    def has_env_file(self) -> bool:
        return any(copy.env_files for copy in self.copies)

    def safe_text(self, text: str) -> str:
        """Something that the server or a page said, fit for a brief, a comment or the report."""
        return self.copies[0].safe_text(self.login.hidden_in(text))

    def exception_between(self, start: int, end: int | None = None) -> str:
        """The exception that the server reported while its log grew from one size to another, or nothing."""
        output = _read_log(self.log, start, end)
        return exception_in(self.safe_text(output)) if output else ""

    def output_since(self, start: int) -> str:
        """What the server has printed since its log had this size."""
        return self.safe_text(_read_log(self.log, start))

    def listed_routes(self) -> list[str]:
        """Its pages, with * for a dynamic part, as far as the framework can list them."""
        routes = []
        for copy in self.copies:
            if copy.app.find_routes:
                routes += copy.app.find_routes(copy)
        return routes


@contextmanager
def running_app(
    project: Project, commit: str, app: App, *, may_install: bool = False
) -> Iterator[RunningApp]:
    """The application at this commit, for one block. Raises SetUpError if it cannot be served.

    It holds the gate's checkout meanwhile. Each use starts from a new copy of the user's data.
    """
    login = _saved_login(project)
    with copied_app(project, commit, app, may_install=may_install) as copies:
        try:
            _migrate_and_seed(project, copies)
        except SetUpError as error:
            raise DataError(error.cause, error.next_step, error.output) from None
        # A command from the settings runs in the root, and may start any of the applications.
        copy, variables = copies[0], _variables_of_all(copies)
        command, folder = copy.checkout.relocation.apply(app.command), copy.checkout.root / app.folder
        timeout, log = project.settings.dev_timeout, copy.spare / "server.log"
        log.touch()
        try:
            with serving(f"exec >>{shlex.quote(str(log))} 2>&1\n{command}", folder, variables, timeout) as (
                port,
                server,
            ):
                origin = f"http://{_accepted_host(port, timeout)}:{port}"
                server.wait(0.2)  # Vite says where the application lies just after it starts to listen
                yield RunningApp(origin, _base_path(copy, log, port), login, copies, log)
        except ServerError as error:
            output = copy.safe_text(login.hidden_in(_read_log(log)))
            raise failure_of(str(error), output, with_sandbox_advice(MEND_START)) from None


@contextmanager
def copied_app(
    project: Project, commit: str, app: App, *, may_install: bool = False
) -> Iterator[list[CopiedApp]]:
    """The application, or each of its parts, ready for its commands. None of them can reach the user's data.

    Raises SetUpError.
    """
    if app.missing:
        raise SetUpError("the dev server cannot start.", app.missing)
    survey, parts = ProjectSurvey(project), app.parts or (app,)
    environments = [find_environment(survey, part.folder) for part in parts]
    given = project.settings.dev_variables
    try:
        with (
            tempfile.TemporaryDirectory(prefix="todori-") as spare,
            gate_checkout(project, commit, environments, may_install=may_install) as checkout,
        ):
            copies = []
            for part, environment in zip(parts, environments, strict=True):
                copy = CopiedApp(checkout, part, environment, Path(spare))
                copy.export(given)
                copies.append(copy)
            with own_databases(copies, given):
                yield copies
    except EquipError as error:
        output = error.cause.partition("\n")[2]
        output = hide_secrets(output, [project.root])
        raise failure_of(f"the {error.command} command failed", output, error.next_step) from None


def _read_log(log: Path, start: int = 0, end: int | None = None) -> str:
    """Of a part that is too long, its end."""
    if end is None:
        end = log.stat().st_size
    with log.open("rb") as file:
        file.seek(max(start, end - _MOST_LOG_BYTES))
        return file.read(end - file.tell()).decode(errors="replace")


def _saved_login(project: Project) -> Login:
    if state := project.settings.browser_state:
        return Login.read(project.root / os.path.expanduser(state))
    return Login([], [])


def _migrate_and_seed(project: Project, copies: list[CopiedApp]) -> None:
    settings, first = project.settings, copies[0]
    mend = f"Mend that, or set migrate in {SETTINGS_FILE} to another command, or to false."
    if settings.migrate:
        first.run(settings.migrate, first.checkout.root, "the migration failed", mend)
    elif settings.migrate is not False:
        for copy in copies:
            if copy.app.migrate:
                copy.run(copy.app.migrate, copy.folder, "the migration failed", mend)
    if settings.seed:
        mend = (
            f"Mend seed in {SETTINGS_FILE}. It runs on a copy of your data, which may have its rows already."
        )
        first.run(settings.seed, first.checkout.root, "the seed command failed", mend)


def _variables_of_all(copies: list[CopiedApp]) -> dict[str, str]:
    variables: dict[str, str] = {}
    for copy in reversed(copies):
        variables |= copy.exported
    return variables


def _accepted_host(port: int, timeout: float) -> str:
    """The address that was bound, unless the application answers only to the name localhost."""
    if _is_refused(HOST, port, timeout) and not _is_refused("localhost", port, timeout):
        return "localhost"
    return HOST


def _is_refused(host: str, port: int, timeout: float) -> bool:
    """It asks for the icon, since a page could take long to compile, or spoil the server with its error."""
    connection = http.client.HTTPConnection(HOST, port, timeout=timeout)
    try:
        connection.request("GET", "/favicon.ico", headers={"Host": f"{host}:{port}"})
        return connection.getresponse().status in _HOST_REFUSED
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def _base_path(copy: CopiedApp, log: Path, port: int) -> str:
    said = re.search(rf"Local: +http://\S+:{port}(/\S*)/", tidy_text(_read_log(log), copy.checkout.root, "."))
    return said[1] if said else ""
