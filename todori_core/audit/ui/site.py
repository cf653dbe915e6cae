"""Finding the pages of an application that its server renders, by following its links as a visitor would."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from todori_core.app.fetching import Fetched, fetch
from todori_core.app.running import RunningApp
from todori_core.app.trouble import SetUpError
from todori_core.audit.ui import routes

MOST_PAGES = 80
_OF_ONE_SHAPE = 2  # as /book/1 and /book/2
_SHORTEST_MARK = 8
# What an engine replaces: the tags of Django, Jinja, Twig, Blade, ERB, EEx, EJS, Handlebars and PHP.
_TAGS = re.compile(
    r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}|<%.*?%>|<\?.*?\?>|\{[^{}\n]*\}|@\w+(\(.*?\))?", re.DOTALL
)
# A tag that only translates a text, which a page in the default language has as it is.
_TRANSLATION = re.compile(r"""\{[{%] *(?:(?:__?|gettext)\(|trans(?:late)? +)(["'])([^"'%]+)\1\)? *[}%]\}""")


class Site:
    def __init__(self, app: RunningApp) -> None:
        self.app = app
        self._fetched: dict[str, Fetched] = {}

    @cached_property
    def listed_routes(self) -> list[str]:
        try:
            return self.app.listed_routes()
        except SetUpError:  # the pages will say what is wrong
            return []

    def page(self, path: str) -> Fetched:
        if path not in self._fetched:
            self._fetched[path] = fetch(self.app, path)
        return self._fetched[path]

    def pages(self, hint: str = "") -> Iterator[Fetched]:
        """The front page and what it leads to, the nearest first. Then the routes that the framework lists.

        Those that share a word with the hint come first.
        """
        waiting, shapes = [f"{self.app.base}/"], Counter[str]()
        unlinked = self._unlinked_routes(hint)
        visited: set[str] = set()
        while len(visited) < MOST_PAGES and (path := waiting.pop(0) if waiting else next(unlinked, "")):
            shape = re.sub(r"\d+|\?.*", "*", path)
            if path in visited or shapes[shape] >= _OF_ONE_SHAPE or not routes.is_safe_to_guess(path):
                continue
            visited.add(path)
            shapes[shape] += 1
            page = self.page(path)
            yield page
            waiting = sorted([*waiting, *page.links], key=lambda link: not _shares_a_word(link, hint))

    def page_showing(self, template: str, texts: dict[str, str]) -> str | None:
        """The first page that has this template's own text, or fails on it. `texts` has all templates."""
        marks = _marks(texts[template])
        others = "\n".join(mark for path, text in texts.items() if path != template for mark in _marks(text))
        own_marks = [mark for mark in marks if mark not in others]
        namesakes = []
        for page in self.pages(_name(template)):
            text = " ".join(page.text.split())
            if page.status >= 500:
                shows_it = self.fails_on(page, template) or _shares_a_word(page.path, _name(template))
            elif own_marks:
                shows_it = page.status < 300 and any(mark in text for mark in own_marks)
            else:
                shows_it = page.status < 300 and bool(marks) and all(mark in text for mark in marks)
            if shows_it:
                return page.path
            if page.status == 200 and _is_named_after(page.path, template):
                namesakes.append(page.path)
        # Little of the text of Haml or Pug, or of a template that is all keys, is in its page.
        return namesakes[0] if namesakes else None

    def fails_on(self, page: Fetched, template: str) -> bool:
        """Whether the framework names the template in the error that it gives for the page."""
        return page.status >= 500 and posixpath.basename(template) in page.text + page.logged

    def lacks_only_data(self, route: str) -> bool:
        """Whether a route that answers with 404 is an example of one of the application's own."""
        path = route.partition("?")[0]
        for listed in self.listed_routes:
            is_dynamic = "*" in listed and listed.strip("/*") != ""
            if is_dynamic and re.fullmatch(re.escape(listed).replace(r"\*", "[^/]+"), path):
                return True
        return False

    def _unlinked_routes(self, hint: str) -> Iterator[str]:
        """With the user's `.env`, a route that no page links to might send mail. So it needs the hint."""
        plain = [route for route in self.listed_routes if "*" not in route]
        yield from (route for route in plain if _shares_a_word(route, hint))
        if not self.app.has_env_file:
            yield from plain


def _marks(template: str) -> list[str]:
    """The pieces of its text that reach the page as they are."""
    pieces = (
        " ".join(line.split()) for line in _TAGS.sub("\n", _TRANSLATION.sub(r"\2", template)).splitlines()
    )
    return [piece for piece in pieces if len(piece) >= _SHORTEST_MARK]


def _name(template: str) -> str:
    return posixpath.basename(template).partition(".")[0]


def _is_named_after(path: str, template: str) -> bool:
    """As /about is after about.pug, and /teas after teas/index.html.haml."""
    name = _name(template)
    if name == "index":
        name = posixpath.basename(posixpath.dirname(template))
    return posixpath.basename(path.partition("?")[0].rstrip("/")).replace("-", "_") == name.replace("-", "_")


def _shares_a_word(path: str, name: str) -> bool:
    return any(word in path.lower() for word in re.findall(r"[a-z]{3,}", name.lower()))
