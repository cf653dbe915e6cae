"""Serving a commit's application: in the gate's checkout, on a database of its own, migrated and seeded."""

import http.client
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from todori_core.app import back_ends
from todori_core.app.browser.login import Login
from todori_core.app.copied import CopiedApp
from todori_core.app.databases import own_databases
from todori_core.app.finding import neighbours_with_data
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
from todori_core.workspace.processes import Running
from todori_core.workspace.processes.serving import HOST, ServerError, free_port, serving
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
    back_end_port: int = 0  # of the copy that a front end calls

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
    if app.missing:
        raise SetUpError("the dev server cannot start.", app.missing)
    login, settings = _saved_login(project), project.settings
    with ExitStack() as stack:
        copies, neighbours = stack.enter_context(_copied(project, commit, app, may_install=may_install))
        back_end = _back_end_of(app, copies[0], neighbours)
        # A command from the settings may migrate or seed any of the project's applications.
        if settings.migrate or settings.seed:
            copies = [*copies, *neighbours]
        elif back_end:
            copies = [*copies, back_end]
        stack.enter_context(own_databases(copies, settings.dev_variables))
        _migrate_and_seed(project, copies)
        yield stack.enter_context(_served(app, copies, back_end, login))


@contextmanager
def _copied(
    project: Project, commit: str, app: App, *, may_install: bool
) -> Iterator[tuple[list[CopiedApp], list[CopiedApp]]]:
    """The application or its parts, and then the project's other applications that have data."""
    survey, own = ProjectSurvey(project), app.parts or (app,)
    apps = [*own, *neighbours_with_data(project, survey, app)]
    environments = [find_environment(survey, each.folder) for each in apps]
    try:
        with (
            tempfile.TemporaryDirectory(prefix="todori-") as spare,
            gate_checkout(project, commit, environments, may_install=may_install) as checkout,
        ):
            copies = []
            for each, environment in zip(apps, environments, strict=True):
                copies.append(CopiedApp(checkout, each, environment, Path(spare)))
            yield copies[: len(own)], copies[len(own) :]
    except EquipError as error:
        output = hide_secrets(error.cause.partition("\n")[2], [project.root])
        raise failure_of(f"the {error.command} command failed", output, error.next_step) from None


def _back_end_of(app: App, copy: CopiedApp, neighbours: list[CopiedApp]) -> CopiedApp | None:
    """The application that a front end calls, if only one can be meant. Else no server may be there."""
    given = copy.checkout.project.settings.dev_variables.values()
    if app.may_have_data or any(value.startswith(("http://", "https://")) for value in given):
        return None
    ports = back_ends.called_ports(copy)
    servers = [other for other in neighbours if other.app.command and not other.app.missing]
    if len(ports) == 1 and len(servers) == 1:
        return servers[0]
    back_ends.require_unused(ports)
    return None


@contextmanager
def _served(
    app: App, copies: list[CopiedApp], back_end: CopiedApp | None, login: Login
) -> Iterator[RunningApp]:
    copy, checkout = copies[0], copies[0].checkout
    timeout, log = checkout.project.settings.dev_timeout, copy.spare / "server.log"
    log.touch()
    with ExitStack() as servers:

        def serve(served: App, variables: dict[str, str], port: int) -> Running:
            command = f"exec >>{shlex.quote(str(log))} 2>&1\n{checkout.relocation.apply(served.command)}"
            return servers.enter_context(
                serving(command, checkout.root / served.folder, variables, timeout, port)
            )[1]

        try:
            port, back_port = free_port(), 0
            if back_end:
                back_port = free_port()
                back_ends.introduce(copy, port, back_end, back_port)
                serve(back_end.app, back_end.exported, back_port)
            # A command from the settings may start any of its parts.
            server = serve(app, _variables_of_all(copies) if app.parts else copy.exported, port)
        except ServerError as error:
            output = copy.safe_text(login.hidden_in(_read_log(log)))
            raise failure_of(str(error), output, with_sandbox_advice(MEND_START)) from None
        origin = f"http://{_accepted_host(port, timeout)}:{port}"
        server.wait(0.2)  # Vite says where the application lies just after it starts to listen
        yield RunningApp(
            origin, _base_path(copy, log, port), login, copies[: len(app.parts) or 1], log, back_port
        )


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
    """Raises DataError."""
    settings, variables = project.settings, _variables_of_all(copies)
    first, root = copies[0], copies[0].checkout.root
    mend = f"Mend that, or set migrate in {SETTINGS_FILE} to another command, or to false."
    try:
        if settings.migrate:
            first.run(settings.migrate, root, variables, "the migration failed", mend)
        elif settings.migrate is not False:
            for copy in copies:
                if copy.app.migrate:
                    copy.run(copy.app.migrate, copy.folder, copy.exported, "the migration failed", mend)
        if settings.seed:
            mend = f"Mend seed in {SETTINGS_FILE}. It runs on a copy of your data, which may have its rows."
            first.run(settings.seed, root, variables, "the seed command failed", mend)
    except SetUpError as error:
        raise DataError(error.cause, error.next_step, error.output) from None


def _variables_of_all(copies: list[CopiedApp]) -> dict[str, str]:
    """For a command that may concern any of them. It finds the programs and the modules of each."""
    variables: dict[str, str] = {}
    for copy in reversed(copies):
        variables |= copy.exported
    for name in ("PATH", "PYTHONPATH"):
        # What only some have goes before what all share.
        folders = [folder for copy in copies for folder in copy.exported[name].split(os.pathsep)]
        variables[name] = os.pathsep.join(
            sorted(dict.fromkeys(folders), key=partial(_is_in_all, copies, name))
        )
    return variables


def _is_in_all(copies: list[CopiedApp], variable: str, folder: str) -> bool:
    return all(folder in copy.exported[variable].split(os.pathsep) for copy in copies)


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
