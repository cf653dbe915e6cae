"""Adding to each ticket's case what its pages show."""

import re
from collections import defaultdict

from todori_core.app.finding import apps_of
from todori_core.app.trouble import SETTINGS_FILE, SetUpError
from todori_core.audit import artifacts
from todori_core.audit.state import NOT_SEEN, Case, Scope, Shot
from todori_core.audit.ui import routes
from todori_core.audit.ui.causes import Causes
from todori_core.audit.ui.choosing import WantedPages, find_pages_of_templates, wanted_pages
from todori_core.audit.ui.imports import Imports
from todori_core.audit.ui.shooting import Photographer
from todori_core.audit.ui.sights import telling_note
from todori_core.audit.ui.walks import is_among
from todori_core.checks.reading import shortened
from todori_core.errors import TodoriError
from todori_core.languages.app import App
from todori_core.text import one_line
from todori_core.workers.ticket import Ticket
from todori_core.workspace.files import write_atomically
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

_MEANS_NO_PAGE = re.compile(r"\b(404|410|not[ -]found)\b", re.IGNORECASE)
_NO_EXAMPLE = (
    "has a dynamic part, and no link leads there. "
    f"Name an example in the description, or set seed in {SETTINGS_FILE} if it lacks data"
)


def inspect(project: Project, cases: list[tuple[Ticket, Case]]) -> None:
    """All these cases are on one tree. While no page is broken, each application is started once."""
    cases = [
        (ticket, case)
        for ticket, case in cases
        if routes.declared(ticket) or any(map(routes.may_be_visible, case["scope"]["files"]))
    ]
    if not cases or project.settings.dev_command is False:
        return
    scope = cases[0][1]["scope"]
    apps, imports = apps_of(project), Imports(Git(project.root), scope["revision"])
    by_app: dict[App, list[WantedPages]] = defaultdict(list)
    for ticket, case in cases:
        for app, wanted in wanted_pages(ticket, case, apps, imports).items():
            if walked := case.get("walked"):  # a walk shows more of a page than a visit, and can log in
                wanted.templates = []
                wanted.routes = [
                    route for route in wanted.routes if route.required and not is_among(route.path, walked)
                ]
            if wanted.routes or not walked:
                by_app[app].append(wanted)
    for app, all_wanted in by_app.items():
        try:
            all_shots = _photograph(project, scope, app, all_wanted, imports)
        except TodoriError as error:
            doubt = f"{NOT_SEEN} {error}{_keep_output(project, error)}"
            for wanted in all_wanted:
                wanted.case["doubts"].append(doubt)
        else:
            for wanted, shots in zip(all_wanted, all_shots, strict=True):
                _add(wanted, shots)


def _photograph(
    project: Project, scope: Scope, app: App, all_wanted: list[WantedPages], imports: Imports
) -> list[list[Shot]]:
    """Each ticket's shots. A failure that is not the ticket's has become a doubt."""
    with Photographer(project, scope, app) as photographer:
        for wanted in all_wanted:
            if wanted.templates:
                find_pages_of_templates(wanted, photographer.site(), app, imports)
        paths = [route.path for wanted in all_wanted for route in wanted.routes]
        shots = photographer.photograph(list(dict.fromkeys(paths)))
        if app.framework == "expo":
            shots = _on_the_web(shots)
        causes = Causes(photographer, shots)
        return [_shots_for(wanted, shots, causes) for wanted in all_wanted]


def _shots_for(wanted: WantedPages, taken: list[Shot], causes: Causes) -> list[Shot]:
    own_routes, kept = [route.path for route in wanted.routes], []
    for route in wanted.routes:
        shots = [shot for shot in taken if shot["route"] == route.path]
        if shots and shots[0]["status"] in (404, 410):
            if _MEANS_NO_PAGE.search(wanted.ticket.wording):
                shots = [{**shot, "fault": ""} for shot in shots]
            elif not route.required or "*" in route.path:  # a wrong guess
                shots = [{**shots[0], "fault": "", "image": ""}]
        broken = next((shot for shot in shots if shot["fault"]), None)
        if broken and (trouble := causes.set_up_trouble(broken, own_routes, wanted.case["scope"])):
            shots = [{**broken, "fault": "", "doubt": trouble, "image": ""}]
        kept += shots
    return kept


def _keep_output(project: Project, error: TodoriError) -> str:
    """Returns the sentence that says where."""
    if not isinstance(error, SetUpError) or not error.output.strip():
        return ""
    log = artifacts.folder(project) / "screenshots.log"
    write_atomically(log, shortened(error.output, 50_000) + "\n")
    return f" See {log.relative_to(project.root)}."


def _add(wanted: WantedPages, taken: list[Shot]) -> None:
    """A guessed route that is no page, or cannot be seen, counts only if no other could be seen."""
    case, seen, unseen = wanted.case, False, list[str]()
    for route in wanted.routes:
        shots, name = [shot for shot in taken if shot["route"] == route.path], one_line(route.path, 80)
        doubts = [shot["doubt"] for shot in shots if shot["doubt"]] if shots else [_NO_EXAMPLE]
        if not doubts and not any(shot["image"] or shot["fault"] for shot in shots):
            continue
        if doubts:
            (case["doubts"] if route.required else unseen).append(f"{NOT_SEEN} {name} {doubts[0]}.")
        seen |= not doubts
        case["shots"] += [_with_new_notes(shot, case["shots"]) for shot in shots]
        case["faults"] += _faults(name, shots)
    if seen or case["doubts"]:
        return
    if unseen:
        case["doubts"].append(unseen[0])
    elif not wanted.templates:  # of those, the case has been told
        case["doubts"].append(f"{NOT_SEEN} no page was found. Name its route in the description.")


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
    cause = telling_note(broken[0])
    return [f"The page {route} {broken[0]['fault']}{where}{f' ({cause})' if cause else ''}."]
