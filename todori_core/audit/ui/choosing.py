"""Which application shows a ticket's work, and on which of its pages."""

from dataclasses import dataclass, field

from todori_core.app.trouble import SETTINGS_FILE
from todori_core.audit.state import NOT_SEEN, Case
from todori_core.audit.ui import routes
from todori_core.audit.ui.imports import Imports
from todori_core.audit.ui.routes import Route
from todori_core.audit.ui.site import Site
from todori_core.board.walks import stays_on_the_server
from todori_core.languages.app import App
from todori_core.languages.survey import upwards
from todori_core.text import listed, one_line
from todori_core.workers.ticket import Ticket

_NO_SERVER = f"no dev server was found. Set dev_command in {SETTINGS_FILE}."
_MOST_TEMPLATES = 8


@dataclass
class WantedPages:
    """One ticket's, in one application."""

    ticket: Ticket
    case: Case
    routes: list[Route]
    templates: list[str] = field(default_factory=list)  # only the running application tells their pages


def wanted_pages(ticket: Ticket, case: Case, apps: list[App], imports: Imports) -> dict[App, WantedPages]:
    """Where there can be none, the case is told why."""
    files, given = routes.visible(imports, case["scope"]["files"], apps), routes.declared(ticket)
    if foreign := [route for route in given if not stays_on_the_server(route)]:
        named = one_line(foreign[0], 80)
        case["doubts"].append(
            f'{NOT_SEEN} the route "{named}" is no page of the dev server. Write it as /path.'
        )
        return {}
    touched = _owners(apps, files) or _owners(apps, imports.users_of(files))
    if given and not touched:
        touched = _owners(apps, case["scope"]["files"]) or apps
    if given and len(touched) != 1:
        several = f"several applications could serve its routes. Set dev_command in {SETTINGS_FILE}."
        case["doubts"].append(f"{NOT_SEEN} {several if touched else _NO_SERVER}")
        return {}
    if files and not apps:  # a library of components, say, has no page
        case["unchecked"].append(f"No screenshots were taken: {_NO_SERVER}")
    elif not touched and (strays := [path for path in files if routes.is_template(path)]):
        case["unchecked"].append(f"No screenshots were taken: no app that was found serves {_named(strays)}.")
    return {app: _wanted_in(app, ticket, case, imports, files) for app in touched}


def find_pages_of_templates(wanted: WantedPages, site: Site, app: App, imports: Imports) -> None:
    """Add them to its routes. The case is told of a template that no page shows."""
    texts = imports.texts([path for path in imports.files if routes.is_template(path, app.templates)])
    found, unshown = [], wanted.templates[_MOST_TEMPLATES:]
    for template in wanted.templates[:_MOST_TEMPLATES]:
        if page := site.page_showing(template, texts):
            found.append(page)
        else:
            unshown.append(template)
    front_page = site.page(f"{site.app.base}/")
    if not found and (front_page.status in (0, 400) or front_page.status >= 500):
        found.append(front_page.path)  # so that its failure is looked into
    elif unshown:
        wanted.case["unchecked"].append(
            f"No screenshot shows {_named(unshown)}: no page that a visitor can reach has it. "
            "Name its page under the ticket's routes, and set seed if that needs data."
        )
    guesses = [route for route in wanted.routes if route.path not in found]
    wanted.routes = [*(Route(path, required=True) for path in dict.fromkeys(found)), *guesses]


def _wanted_in(app: App, ticket: Ticket, case: Case, imports: Imports, files: list[str]) -> WantedPages:
    templates = []
    if app.templates and not routes.declared(ticket):
        templates = [path for path in files if path.endswith(app.templates) and path in imports.files]
    others = [path for path in files if path not in templates]
    return WantedPages(ticket, case, routes.choose(ticket, app, imports, others), templates)


def _owners(apps: list[App], paths: list[str]) -> list[App]:
    return list(dict.fromkeys(filter(None, (_owner(apps, path) for path in paths))))


def _owner(apps: list[App], path: str) -> App | None:
    """The nearest application above the file. Templates may also lie beside the folder of their server."""
    rendering = [app for app in apps if app.templates and path.endswith(app.templates)]
    for folder in upwards(path):
        here = [app for app in apps if app.folder == folder]
        if len(here) > 1:  # a server, and a front end with its own index.html
            servers = [app for app in here if app in rendering and upwards(path)[1] != folder]
            here = servers or [app for app in here if not app.templates] or here
        if here:
            return here[0]
    return rendering[0] if len(rendering) == 1 else None


def _named(paths: list[str]) -> str:
    return one_line(listed(paths, 3), 200)
