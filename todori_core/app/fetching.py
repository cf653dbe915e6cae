"""Reading a running application's pages as text, which takes no browser."""

import http.client
import time
from contextlib import closing
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import quote, urldefrag, urljoin, urlsplit

from todori_core.app.running import RunningApp
from todori_core.workspace.processes.serving import HOST

_MOST_BYTES = 2_000_000
_MOST_REDIRECTS = 5
_LOGGING_SECONDS = 0.2  # some servers answer first, and then print the exception


@dataclass(frozen=True)
class Fetched:
    path: str  # after all redirects
    status: int  # zero if no answer came
    text: str
    links: list[str]  # the paths that it links to on the same server
    logged: str = ""  # what the server printed, if it failed


def fetch(app: RunningApp, path: str) -> Fetched:
    """It carries the saved login's cookies, and follows no redirect off the server."""
    logged_before = app.log.stat().st_size
    for _ in range(_MOST_REDIRECTS):
        try:
            status, location, text = _get(app, path)
        except (OSError, http.client.HTTPException):
            return Fetched(path, 0, "", [], app.output_since(logged_before))
        target = _path_on_server(app, path, location) if location else ""
        if not target:
            break
        path = target
    parser = _Links()
    parser.feed(text)
    links = [_path_on_server(app, path, link) for link in parser.links]
    logged = ""
    if status == 400 or status >= 500:
        time.sleep(_LOGGING_SECONDS)
        logged = app.output_since(logged_before)
    return Fetched(path, status, text, list(dict.fromkeys(filter(None, links))), logged)


def _get(app: RunningApp, path: str) -> tuple[int, str, str]:
    """The status, the place to which it redirects, and the body."""
    address = urlsplit(app.origin)
    ours = [cookie for cookie in app.login.on(app.origin)["cookies"] if cookie["domain"] == address.hostname]
    headers = {"Host": address.netloc, "Accept": "text/html"}
    if ours:
        headers["Cookie"] = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in ours)
    timeout = app.project.settings.dev_timeout
    with closing(http.client.HTTPConnection(HOST, address.port, timeout=timeout)) as connection:
        connection.request("GET", quote(path, safe="/?&=%:@+,"), headers=headers)
        response = connection.getresponse()
        is_text = response.status >= 400 or "html" in response.headers.get("Content-Type", "html")
        body = response.read(_MOST_BYTES) if is_text else b""  # a stream of events never ends
        location = response.headers.get("Location", "") if 300 <= response.status < 400 else ""
        return response.status, location, body.decode(errors="replace")


def _path_on_server(app: RunningApp, page: str, link: str) -> str:
    try:
        address = urldefrag(urljoin(app.origin + page, link)).url
    except ValueError:
        return ""
    return address.removeprefix(app.origin) if address.startswith(f"{app.origin}/") else ""


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (link := dict(attrs).get("href")):
            self.links.append(link)
