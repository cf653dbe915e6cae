"""Replaying walks: each audited ticket's own, and those of finished stories whose pages the tickets touch."""

import re
from pathlib import Path, PurePosixPath

from todori_core.app import clicks, walking
from todori_core.app.walking import WalkResult
from todori_core.audit.scope import Scopes
from todori_core.audit.state import NOT_SEEN, Case, Scope, Shot
from todori_core.audit.ui import routes
from todori_core.audit.ui.imports import Imports
from todori_core.audit.ui.shooting import images_folder
from todori_core.board import queries
from todori_core.board.walks import Walk, has_action
from todori_core.languages.app import App
from todori_core.memory import builds
from todori_core.text import one_line
from todori_core.workers.ticket import Ticket
from todori_core.workspace.project import Project


def replay_own_walks(scopes: Scopes, ticket: Ticket, case: Case) -> None:
    """A failing walk fails the ticket. Set-up trouble leaves it not verified."""
    project, scope = scopes.project, case["scope"]
    if project.settings.dev_command is False:
        return
    case["unchecked"] += [f"Not walked: {problem}." for problem in ticket.unusable_walks]
    if not ticket.walks:
        return
    app = walking.choose_app(project, scope["files"])
    results = _take(project, scope, scope["revision"], app, ticket.walks)
    if app:
        _excuse_errors_of_others(project, scope, app, results)
    build = builds.load(scopes.board, ticket.task.number)
    case["seen"], case["walked"] = walking.seen_criteria(results), []
    for result in results:
        if result.status != "not-taken":
            case["walked"] += [*result.paths, result.page]
            case["shots"] += _shots_of(project, result, build.pictures if build else [])
        if result.status == "failed":
            exception = f" (server error: {result.exception})" if result.exception else ""
            case["faults"].append(f"{result.sentence}{exception}.")
        elif result.status == "not-taken":
            # The user has chosen to do without clicks, so that must not keep the ticket in QA for ever.
            is_by_choice = not app or (has_action(result.walk) and not clicks.may_click(project, app))
            if is_by_choice:
                case["unchecked"].append(result.sentence)
            elif (doubt := f"{NOT_SEEN} {result.why}") not in case["doubts"]:
                case["doubts"].append(doubt)


def replay_finished_walks(scopes: Scopes, cases: list[tuple[Ticket, Case]]) -> None:
    """A ticket that broke such a walk may have been meant to, so its reviewer must answer for that."""
    project, board = scopes.project, scopes.board
    if not cases or project.settings.dev_command is False:
        return
    audited = {ticket.task.number for ticket, _ in cases}
    walked = queries.select(board, "status = 'done' AND json_array_length(details, '$.walks') > 0")
    finished = [task for task in walked if task.number not in audited and task.standing != "off-branch"]
    if not finished:
        return
    imports = Imports(scopes.git, cases[0][1]["scope"]["revision"])
    reach = {ticket.task.number: _files_reached(imports, case["scope"]["files"]) for ticket, case in cases}
    for task in finished:
        story, build = Ticket.of(board, task.number), builds.load(board, task.number)
        files = [*story.planned_files, *(build.files if build else [])]
        touching = [
            case
            for ticket, case in cases
            if reach[ticket.task.number].intersection(files) or _shares_a_page(ticket, case, story)
        ]
        if not touching:
            continue
        scope, app = touching[0]["scope"], walking.choose_app(project, files)
        suspects = [*touching, *(case for _, case in cases if case not in touching)]
        for result in _take(project, scope, scope["revision"], app, story.walks):
            if result.status == "failed":
                _report_breakage(project, app, story, result, suspects)


def _excuse_errors_of_others(project: Project, scope: Scope, app: App, results: list[WalkResult]) -> None:
    """The whole app may have been broken before the ticket's commits, or only after them."""
    if scope["base"]:
        walking.excuse_set_up_trouble(project, scope["base"], app, results)
    last_commit = scope["commits"][-1] if scope["commits"] else scope["revision"]
    if last_commit == scope["revision"] or not any(result.met_server_error for result in results):
        return
    if not walking.trouble_at(project, last_commit, app):
        walking.excuse_set_up_trouble(project, scope["revision"], app, results)


def _files_reached(imports: Imports, files: list[str]) -> set[str]:
    """These files, those that import them, and the templates that name one, such as their layout."""
    reached = set(imports.users_of(files))
    templates = imports.texts([path for path in imports.files if routes.is_template(path)])
    names = {PurePosixPath(path).name for path in reached}
    while names:
        naming = {path for path, text in templates.items() if any(name in text for name in names)} - reached
        reached |= naming
        names = {PurePosixPath(path).name for path in naming}
    return reached


def _shares_a_page(ticket: Ticket, case: Case, story: Ticket) -> bool:
    shown = [*routes.declared(ticket), *case.get("walked", []), *(shot["route"] for shot in case["shots"])]
    pages = routes.declared(story)
    for walk in story.walks:
        pages += [step[verb] for step in walk["steps"] for verb in ("visit", "at") if verb in step]
        if "visit" not in walk["steps"][0]:
            pages.append("/")
    return any(is_among(route, pages) for route in shown)


def is_among(route: str, paths: list[str]) -> bool:
    """A route may have * for a dynamic part."""
    pattern = routes.pattern(route.partition("?")[0].rstrip("/"))
    return any(re.fullmatch(pattern, path.partition("?")[0].rstrip("/")) for path in paths)


def _report_breakage(
    project: Project, app: App | None, story: Ticket, result: WalkResult, suspects: list[Case]
) -> None:
    name = f"{story.task.id} ({one_line(story.task.title, 60)})"
    for case in suspects:
        if _has_broken(project, app, result.walk, case["scope"]):
            concern = f"this work breaks the finished story {name}: {result.headline}"
            case["concerns"] = [*case.get("concerns", []), concern]
            case["unchecked"].append(f"{concern[0].upper()}{concern[1:]}. See: todori walk {story.task.id}")
            return
    suspects[0]["unchecked"].append(
        f"Of the finished story {name}, {result.headline}. No audited story is the cause. "
        f"See: todori walk {story.task.id}"
    )


def _has_broken(project: Project, app: App | None, walk: Walk, scope: Scope) -> bool:
    """Whether the walk passes before the ticket's work, and fails after it."""
    if not scope["base"] or _take(project, scope, scope["base"], app, [walk])[0].status != "passed":
        return False
    if not scope["commits"] or scope["commits"][-1] == scope["revision"]:
        return True
    return _take(project, scope, scope["commits"][-1], app, [walk])[0].status == "failed"


def _take(
    project: Project, scope: Scope, commit: str, app: App | None, walks: list[Walk]
) -> list[WalkResult]:
    folder = images_folder(project, scope["tree"])
    if commit != scope["revision"]:
        folder /= commit[:12]
    return walking.take_walks(project, commit, app, walks, folder)


def _shots_of(project: Project, result: WalkResult, already_judged: list[str]) -> list[Shot]:
    shots = []
    for width, image in result.images.items():
        shot = Shot(
            route=result.page,
            width=width,
            image=str(Path(image).relative_to(project.root)),
            status=result.http_status,
            fault="",
            doubt="",
            notes=[f"{result.page}: {note}" for note in result.notes],
            criterion=result.walk["criterion"],
            was_judged=result.digests[width] in already_judged,
        )
        shots.append(shot)
    return shots
