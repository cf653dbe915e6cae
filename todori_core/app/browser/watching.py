"""Opening a page, keeping it on the app's origin, and recording what it does. This needs Playwright."""

import base64
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import urlsplit

from playwright.sync_api import Browser, ConsoleMessage, Error, Page, Playwright, ViewportSize

WIDTHS = {"desktop": ViewportSize(width=1280, height=800), "phone": ViewportSize(width=390, height=844)}
TALLEST = 2000  # a model scales a taller image down until its text cannot be read
SETTLE_MS = 4000
NOTES = 30
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Without an icon of its own, the browser would ask the other host for one.
_STAND_IN = {
    "responseCode": 200,
    "responseHeaders": [{"name": "Content-Type", "value": "text/html"}],
    "body": base64.b64encode(b"<link rel=icon href=data:,>Refused").decode(),
}
_PAGE_REST = Path(__file__).with_name("page_rest.js").read_text(encoding="utf-8")
_PAGE_STATE = Path(__file__).with_name("page_state.js").read_text(encoding="utf-8")
_PAGE_EXTENT = Path(__file__).with_name("page_extent.js").read_text(encoding="utf-8")


class Sight(TypedDict):
    route: str
    width: str
    image: str
    status: int
    ended_at: str  # the path after all redirects
    left_for: str  # the host that the page tried to go to
    error: str
    page: dict[str, Any]  # see page_state.js
    notes: list[str]
    logged: list[int]  # the size of the server's log before and after


def launch(playwright: Playwright, program: str) -> Browser:
    return playwright.chromium.launch(
        executable_path=program,
        # As root, Chromium starts only without it.
        chromium_sandbox=sys.platform == "win32" or os.geteuid() != 0,
        args=[*_QUIET, "--host-resolver-rules=MAP localhost 127.0.0.1"],
        ignore_default_args=["--disable-popup-blocking"],
    )


def address_of(path: str, origin: str, base: str) -> str:
    return origin + (path if path.startswith(f"{base}/") else base + path)


def new_sight(width: str) -> Sight:
    return Sight(
        route="",
        width=width,
        image="",
        status=0,
        ended_at="",
        left_for="",
        error="",
        page={},
        notes=[],
        logged=[],
    )


def photograph(page: Page, image: str) -> None:
    """The whole page, without the empty space below and beside it."""
    extent = page.wait_for_function(f"({_PAGE_EXTENT})()").json_value()
    clip: Any = {"x": 0, "y": 0, "width": extent["width"], "height": min(TALLEST, extent["height"])}
    page.screenshot(path=image, full_page=True, clip=clip, animations="disabled")


def settle(page: Page) -> None:
    with suppress(Error):  # a page that polls is never idle
        page.wait_for_load_state("networkidle", timeout=SETTLE_MS)
    with suppress(Error):
        page.wait_for_function(f"!({_PAGE_STATE})().blank", timeout=SETTLE_MS, polling=200)
    rest(page)


def rest(page: Page) -> None:
    """Wait until the page has stopped changing."""
    with suppress(Error):
        page.wait_for_function(f"({_PAGE_REST})({SETTLE_MS})")


def state_of(page: Page) -> dict[str, Any]:
    """Unlike `evaluate`, this has a time limit."""
    return dict(page.wait_for_function(f"({_PAGE_STATE})()").json_value())


def confine(page: Page, origin: str, sight: Sight) -> None:
    """Playwright's own routing does not see redirects. The browser's protocol stops at each one."""
    session = page.context.new_cdp_session(page)
    top = session.send("Page.getFrameTree")["frameTree"]["frame"]["id"]
    port = urlsplit(origin).port

    def decide(event: dict[str, Any]) -> None:
        request, url = {"requestId": event["requestId"]}, event["request"]["url"]
        ours = url.startswith((f"http://127.0.0.1:{port}/", f"http://localhost:{port}/"))
        with suppress(Error):
            if ours or event["frameId"] != top:
                session.send("Fetch.continueRequest", request)
            else:
                sight["left_for"] = urlsplit(url).netloc.rpartition("@")[2]
                # An answer of our own: after an abort, the page would never finish loading.
                session.send("Fetch.fulfillRequest", {**request, **_STAND_IN})

    session.on("Fetch.requestPaused", decide)
    session.send("Fetch.enable", {"patterns": [{"resourceType": "Document"}]})


def record(page: Page, origin: str, sight: Sight) -> None:
    def note(text: str) -> None:
        if len(sight["notes"]) < NOTES:
            sight["notes"].append(text.replace(origin, ""))

    def on_console(message: ConsoleMessage) -> None:
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            note(f"console error: {message.text}")

    def on_response(response: Any) -> None:
        if response.request.is_navigation_request() and response.frame == page.main_frame:
            sight["status"] = response.status
        if response.status >= 400 and not response.url.endswith("/favicon.ico"):
            note(f"failed request: {_bare(response.url)} ({response.status} {response.status_text})")

    def on_failure(request: Any) -> None:
        if request.failure != "net::ERR_ABORTED":
            note(f"failed request: {_bare(request.url)} ({request.failure})")

    page.on("console", on_console)
    page.on("response", on_response)
    page.on("requestfailed", on_failure)
    page.on("pageerror", lambda error: note(f"uncaught error: {error.message}"))


def _bare(url: str) -> str:
    """A query often carries a key."""
    return re.sub(r"[?#].*", "", url)
