"""Which pages to photograph for a ticket. A route is data: it can only name a page of the dev server."""

import re
from dataclasses import dataclass

from todori_core.audit.ui.imports import Imports
from todori_core.audit.ui.layouts import Layout
from todori_core.board.walks import stays_on_the_server
from todori_core.languages.app import App
from todori_core.workers.ticket import Ticket

GUESSES = 4
DECLARED = 50
_VISIBLE = re.compile(r"\.([jt]sx|vue|svelte|astro|mdx|html|css|scss|sass|less)$")
_TEMPLATE = re.compile(
    r"\.(html?(\.\w+)?|haml|slim|heex|twig|blade\.php|ejs|pug|hbs|njk|liquid|gohtml|cshtml|razor|jsp)$"
)
_GENERAL_TEMPLATES = (".jinja", ".jinja2", ".j2", ".erb", ".eex", ".handlebars")  # pages only in a web app
_CHANGES_SOMETHING = re.compile(r"(log|sign)[-_]?out|delete")
_SCRIPT = re.compile(r"\.m?[jt]s$")
_DRAWS = re.compile(
    r"\bdocument\.(query|get|create|body)|\.innerHTML\b|\bcreateApp\(|</\w+>|<[A-Z]\w* [^<>]*/>"
)
# SvelteKit's loaders and Astro's pages of text
_FEEDS_A_PAGE = re.compile(r"/\+(page|layout)(\.server)?\.[jt]s$|(^|/)src/pages/.+\.md$")
_NOT_SHIPPED = re.compile(
    r"\.(test|spec|stories|config|cy)\.|(^|/)(__\w+__|tests?|e2e|cypress|coverage|docs)/"
)
_IN_PROSE = re.compile(r"""(?<![^\s`"'(])/(?!api\b|todoist-)[a-z\d][\w/-]*(?=[.,;:!?)`"']*(\s|$))""")


@dataclass(frozen=True)
class Route:
    path: str
    required: bool  # else it is a guess, and may turn out to be no page


def may_be_visible(path: str) -> bool:
    if is_template(path, _GENERAL_TEMPLATES):
        return True
    return any(form.search(path) for form in (_VISIBLE, _SCRIPT, _FEEDS_A_PAGE))


def is_template(path: str, endings: tuple[str, ...] = ()) -> bool:
    """Whether a page is made from it in any application, or in one whose templates have these endings."""
    return path.endswith(endings) or bool(_TEMPLATE.search(path))


def visible(imports: Imports, paths: list[str], apps: list[App]) -> list[str]:
    """The files that decide what a page looks like."""
    endings, found = tuple(ending for app in apps for ending in app.templates), []
    in_docs = any(app.folder == "docs" for app in apps)
    for path in filter(may_be_visible, paths):
        inside = path.removeprefix("docs/") if in_docs else path
        if _NOT_SHIPPED.search(re.sub(r"(^|/)(app|pages|routes|templates|views)/.*/", "/", inside)):
            continue
        if path.endswith(_GENERAL_TEMPLATES) and not is_template(path, endings):
            continue
        if not _SCRIPT.search(path) or _FEEDS_A_PAGE.search(path) or _DRAWS.search(imports.text(path)):
            found.append(path)
    return found


def declared(ticket: Ticket) -> list[str]:
    given = [task.details.get("routes") or [] for task in (ticket.task, *ticket.subtasks)]
    routes = [str(route).strip() for item in given for route in (item if isinstance(item, list) else [item])]
    return list(dict.fromkeys(f"/{route}" if re.match(r"[\w-]+(/|$)", route) else route for route in routes))


def is_safe_to_guess(route: str) -> bool:
    return stays_on_the_server(route) and not _CHANGES_SOMETHING.search(route)


def choose(ticket: Ticket, app: App, imports: Imports, files: list[str]) -> list[Route]:
    """The ticket's own routes, else its pages, and then a few that it mentions or that show its files."""
    if given := declared(ticket):
        return [Route(re.sub(r"(?<=/)(:\w+|\[[^/]+\])", "*", route), True) for route in given[:DECLARED]]
    layout, present = Layout(app, imports), set(imports.files)
    mentioned = [found[0] for found in _IN_PROSE.finditer(ticket.wording)]
    pages = [page for path in files if path in present and (page := layout.page_of(path))]
    pages = [_example(page, mentioned) for page in pages]
    guesses = [*mentioned, *(layout.routes_showing(files) or ["/"])] if files else mentioned
    guesses = [route for route in dict.fromkeys(guesses) if _example(route, mentioned) not in pages]
    routes = [Route(page, True) for page in dict.fromkeys(pages)][:DECLARED]
    routes += [Route(route, False) for route in guesses if is_safe_to_guess(route)]
    return [route for route in routes[: max(GUESSES, len(set(pages)))] if stays_on_the_server(route.path)]


def pattern(route: str) -> str:
    return re.escape(route).replace(r"\*", ".+")


def _example(route: str, mentioned: list[str]) -> str:
    return next((other for other in mentioned if re.fullmatch(pattern(route), other)), route)
