"""From a file to the pages that show it, by the framework's layout. `*` stands for a dynamic part."""

import posixpath
import re
from functools import cached_property

from todori_core.audit.ui.imports import Imports, stem
from todori_core.languages.app import App
from todori_core.languages.survey import upwards

_CODE = r"\.(?:[jt]sx?|mdx?)$"
_PAGES = {
    "next": (
        rf"(?:^|/)app/(?P<route>(?:[^/_@][^/]*/)*)page{_CODE}",
        rf"(?:^|/)pages/(?!api/|_|404|500)(?P<route>.+){_CODE}",
    ),
    "expo": (rf"(?:^|/)app/(?P<route>(?:.+/)?[^/_+][^/+]*?)(?:\.web)?{_CODE}",),
    "nuxt": (r"(?:^|/)pages/(?P<route>.+)\.vue$",),
    "astro": (r"(?:^|/)src/pages/(?!_|404)(?P<route>.+)\.(?:astro|mdx?)$",),
    "sveltekit": (r"(?:^|/)src/routes/(?P<route>(?:.+/)?)\+page\.(?:svelte|(?:server\.)?[jt]s)$",),
}
_HTML = {"vite": (r"^(?:public/)?(?P<route>.+\.html)$",), "static": (r"^(?P<route>.+\.html?)$",)}
_WRAPPER = re.compile(r"(^|/)([+_]?layout|template|_app|_document)(\.server)?\.\w+$")
_ROUTE_ENTRY = re.compile(r"""\bpath\s*[=:]\s*\{?["'](/[^"']*)["'](.*?)(?=\bpath\s*[=:]|\Z)""", re.DOTALL)


class Layout:
    def __init__(self, app: App, imports: Imports) -> None:
        self.app, self.imports = app, imports

    def page_of(self, path: str) -> str | None:
        """The route, if this file is a page."""
        name = posixpath.basename(stem(path).removesuffix("/index"))
        routed = sorted((route for route, words in self._router if name in words), key=lambda r: "*" in r)
        return self._by_its_place(path) or next(iter(routed), None)

    def _by_its_place(self, path: str) -> str | None:
        inside = posixpath.relpath(path, self.app.folder)
        forms = _PAGES.get(self.app.framework) or _HTML.get(self.app.framework, ())
        found = (
            None
            if inside.startswith("../")
            else next(filter(None, (re.search(f, inside) for f in forms)), None)
        )
        if not found or "(." in found["route"]:  # an intercepting route has no address of its own
            return None
        parts = [part for part in found["route"].split("/") if not re.fullmatch(r"\(.*\)|\[\[.*\]\]|", part)]
        parts = parts[:-1] if parts[-1:] in (["index"], ["index.html"]) else parts
        route = "/" + "/".join("*" if "[" in part else part for part in parts)
        return f"{route}/" if parts and inside.endswith("/index.html") else route

    def routes_showing(self, paths: list[str]) -> list[str]:
        """Those that show these files, the nearest first."""
        routes: list[str] = []
        # A router imports every page, and so would lead from each to all the others.
        for path in self.imports.users_of(paths, leave_out=self._routers):
            if page := self.page_of(path):
                routes.append(page)
            elif _WRAPPER.search(path):
                below = (other for other in self.imports.files if other.startswith(posixpath.dirname(path)))
                routes += sorted(filter(None, map(self.page_of, below)), key=lambda r: ("*" in r, len(r)))[:2]
        return list(dict.fromkeys(routes))

    @cached_property
    def _routers(self) -> dict[str, str]:
        """The files that give React Router or Vue Router its routes, with their text."""
        if self.app.framework in _PAGES:
            return {}
        makers = (
            r"createRouter|create(Browser|Hash)Router|useRoutes|<Route[ >]|<Routes|HashRouter|RouteRecordRaw"
        )
        files = sorted({path for path, _ in self.imports.grep(makers)})
        return {
            path: self.imports.text(path)
            for path in files
            if self.app.folder in upwards(path) and not re.search(r"\.(test|spec)\.|test[-.]?utils", path)
        }

    @cached_property
    def _router(self) -> list[tuple[str, set[str]]]:
        """Each of their routes, with the names in what it shows."""
        texts = self._routers.values()
        start = "/#" if any(re.search(r"HashRouter|HashHistory", text) for text in texts) else ""
        return [
            (start + re.sub(r":[^/]+", "*", route), set(re.findall(r"[\w-]+", " ".join(_shown(rest)))))
            for text in texts
            for route, rest in _ROUTE_ENTRY.findall(text)
            if "*" not in route
        ]


def _shown(entry: str) -> list[str]:
    return re.findall(r"(?:[cC]omponent|element|lazy)\s*[=:](.*(?:\n\s*<.*)*)", entry)[:1]
