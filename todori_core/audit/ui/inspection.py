"""Adding to each ticket's case what its pages show."""

import re
from collections import defaultdict

from todori_core.app.finding import apps_of
from todori_core.audit.state import Case, Scope, Shot
from todori_core.audit.ui import routes
from todori_core.audit.ui.imports import Imports
from todori_core.audit.ui.routes import Route
from todori_core.audit.ui.shooting import photograph
from todori_core.errors import TodoriError
from todori_core.languages.app import App
from todori_core.languages.survey import upwards
from todori_core.text import one_line
from todori_core.workers.ticket import Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

NOT_VERIFIED = "UI not verified:"
_NO_SERVER = "no dev server was found. Set dev_command in .todori/config.toml."
_MEANS_NO_PAGE = re.compile(r"\b(404|410|not[ -]found)\b", re.IGNORECASE)


def inspect(project: Project, cases: list[tuple[Ticket, Case]]) -> None:
    """All these cases are on one tree. Each application is started once."""
    command = project.settings.dev_command
    cases = [
        (ticket, case)
        for ticket, case in cases
        if routes.declared(ticket) or any(map(routes.may_be_visible, case["scope"]["files"]))
    ]
    if not cases or command is False:
        return
    scope = cases[0][1]["scope"]
    apps, imports = apps_of(project), Imports(Git(project.root), scope["revision"])
    wanted: dict[App, list[tuple[Ticket, Case, list[Route]]]] = defaultdict(list)
    for ticket, case in cases:
        for app, chosen in _pages(ticket, case, apps, imports).items():
            wanted[app].append((ticket, case, chosen))
    for app, sitters in wanted.items():
        paths = list(dict.fromkeys(route.path for *_, chosen in sitters for route in chosen))
        try:
            shots = _photographed(project, scope, app, paths)
        except TodoriError as error:
            for _, case, _ in sitters:
                case["doubts"].append(f"{NOT_VERIFIED} {error}")
        else:
            for ticket, case, chosen in sitters:
                _add(ticket, case, chosen, _on_the_web(shots) if app.framework == "expo" else shots)


def _photographed(project: Project, scope: Scope, app: App, paths: list[str]) -> list[Shot]:
    """Once a page has not compiled, Next gives its error for every other. Those get a new server."""
    shots = photograph(project, scope, app, paths)
    statuses = {shot["route"]: shot["status"] for shot in shots}
    first = next((index for index, path in enumerate(paths) if statuses.get(path) == 500), len(paths))
    again = [path for path in paths[first + 1 :] if statuses.get(path, 500) == 500]
    if app.framework != "next" or not again:
        return shots
    return [shot for shot in shots if shot["route"] not in again] + _photographed(project, scope, app, again)


def _pages(ticket: Ticket, case: Case, apps: list[App], imports: Imports) -> dict[App, list[Route]]:
    files, given = routes.visible(imports, case["scope"]["files"]), routes.declared(ticket)
    if foreign := [route for route in given if not routes.stays_on_the_server(route)]:
        named = one_line(foreign[0], 80)
        case["doubts"].append(
            f'{NOT_VERIFIED} the route "{named}" is no page of the dev server. Write it as /path.'
        )
        return {}
    touched = _owners(apps, files) or _owners(apps, imports.users_of(files))
    if given and not touched:
        touched = _owners(apps, case["scope"]["files"]) or apps
    if given and len(touched) != 1:
        several = "several applications could serve its routes. Set dev_command in .todori/config.toml."
        case["doubts"].append(f"{NOT_VERIFIED} {several if touched else _NO_SERVER}")
        return {}
    if files and not apps:  # a library of components, say, has no page
        case["unchecked"].append(f"No screenshots were taken: {_NO_SERVER}")
    return {app: routes.choose(ticket, app, imports, files) for app in touched}


def _owners(apps: list[App], paths: list[str]) -> list[App]:
    """For each file, the nearest application above it."""
    by_folder = {app.folder: app for app in apps}
    nearest = (next((by_folder[up] for up in upwards(path) if up in by_folder), None) for path in paths)
    return list(dict.fromkeys(filter(None, nearest)))


def _add(ticket: Ticket, case: Case, chosen: list[Route], taken: list[Shot]) -> None:
    """A guessed route that is no page, or cannot be seen, counts only if no other could be seen."""
    seen, unseen = False, list[str]()
    for route in chosen:
        shots, name = [shot for shot in taken if shot["route"] == route.path], one_line(route.path, 80)
        if shots and shots[0]["status"] in (404, 410):
            if _MEANS_NO_PAGE.search(ticket.wording):
                shots = [{**shot, "fault": ""} for shot in shots]
            elif not route.required or "*" in route.path:
                continue
        doubts = [shot["doubt"] for shot in shots if shot["doubt"]]
        if not shots:
            doubts = ["has a dynamic part, and no link leads there. Name an example in the description"]
        if doubts:
            (case["doubts"] if route.required else unseen).append(f"{NOT_VERIFIED} {name} {doubts[0]}.")
        seen |= not doubts
        case["shots"] += [_with_new_notes(shot, case["shots"]) for shot in shots]
        case["faults"] += _faults(name, shots)
    if not seen and not case["doubts"]:
        case["doubts"] += unseen[:1] or [
            f"{NOT_VERIFIED} no page was found. Name its route in the description."
        ]


def _on_the_web(shots: list[Shot]) -> list[Shot]:
    """Sound native code may well not run in a browser, so that is no fault of the ticket's."""
    advice = "in a browser. For an app that is only native, set dev_command = false"
    return [
        {**shot, "fault": "", "doubt": f"{shot['fault']} {advice}"} if shot["fault"] else shot
        for shot in shots
    ]


def _with_new_notes(shot: Shot, earlier: list[Shot]) -> Shot:
    """A font that fails on every page is said once."""
    said = {note.partition(": ")[2] for other in earlier for note in other["notes"]}
    return {**shot, "notes": [note for note in shot["notes"] if note.partition(": ")[2] not in said]}


def _faults(route: str, shots: list[Shot]) -> list[str]:
    broken = [shot for shot in shots if shot["fault"]]
    if not broken:
        return []
    where = "" if len(broken) == len(shots) else f" at {broken[0]['width']} width"
    causes = [
        note.partition(": ")[2]
        for note in broken[0]["notes"]
        if re.search(": (uncaught error|error overlay):", note)
    ]
    return [f"The page {route} {broken[0]['fault']}{where}{f' ({causes[0]})' if causes else ''}."]
