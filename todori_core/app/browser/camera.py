"""Driving the browser. This runs in a process of its own, so that no page can hang the audit."""

import base64
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict
from urllib.parse import urlsplit

from playwright.sync_api import Browser, ConsoleMessage, Error, Page, ViewportSize, sync_playwright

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


class Plan(TypedDict):
    browser: str
    origin: str
    base: str  # the path under which the application lies
    routes: dict[str, str]  # each with the start of its images' paths, or nothing for no image
    patterns: dict[str, str]  # for a route with a dynamic part, the links that are examples of it
    widths: list[str]
    state: dict[str, Any] | None
    timeout: int
    log: str  # the file to which the server writes
    results: str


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


def main(plan_file: str) -> None:
    plan: Plan = json.loads(Path(plan_file).read_bytes())
    with sync_playwright() as playwright, open(plan["results"], "a", 1, "utf-8") as results:
        browser = playwright.chromium.launch(
            executable_path=plan["browser"],
            # As root, Chromium starts only without it.
            chromium_sandbox=sys.platform == "win32" or os.geteuid() != 0,
            args=[*_QUIET, "--host-resolver-rules=MAP localhost 127.0.0.1"],
            ignore_default_args=["--disable-popup-blocking"],
        )
        for route, image in plan["routes"].items():
            address = _example(browser, plan, route) if route in plan["patterns"] else _address(plan, route)
            for width in plan["widths"] if address else ():
                sight = _look(browser, plan, address, width, image and f"{image}-{width}.png")
                if any("Outdated Optimize Dep" in note for note in sight["notes"]):  # Vite's first start
                    sight = _look(browser, plan, address, width, image and f"{image}-{width}.png")
                print(json.dumps({**sight, "route": route}), file=results)
                if sight["error"] or sight["left_for"]:
                    break
        browser.close()


def _address(plan: Plan, route: str) -> str:
    return plan["origin"] + (route if route.startswith(f"{plan['base']}/") else plan["base"] + route)


def _example(browser: Browser, plan: Plan, route: str) -> str:
    """The first link that fits, on the page above or on the front page."""
    wanted = re.compile(f"{re.escape(plan['origin'])}({re.escape(plan['base'])})?{plan['patterns'][route]}")
    for start in dict.fromkeys([route.partition("*")[0].rstrip("/") or "/", "/"]):
        links = _look(browser, plan, _address(plan, start), "desktop", "")["page"].get("links", [])
        if found := next((link for link in links if wanted.fullmatch(link)), None):
            return str(found)
    return ""


def _look(browser: Browser, plan: Plan, address: str, width: str, image: str) -> Sight:
    sight = Sight(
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
    logged_before = os.path.getsize(plan["log"])
    state: Any = plan["state"]
    options = {"viewport": WIDTHS[width], "storage_state": state, "has_touch": width == "phone"}
    with browser.new_context(**options, reduced_motion="reduce", accept_downloads=False) as context:
        page = context.new_page()
        page.set_default_timeout(plan["timeout"] * 1000)
        _confine(page, plan["origin"], sight)
        _record(page, plan["origin"], sight)
        try:
            page.goto(address)
            _settle(page)
            if image and not sight["left_for"]:
                size = WIDTHS[width]
                height = min(TALLEST, max(size["height"], _state(page)["height"]))
                clip: Any = {"x": 0, "y": 0, "width": size["width"], "height": height}
                page.screenshot(path=image, full_page=True, clip=clip, animations="disabled")
                sight["image"] = image
            sight["page"] = _state(page)  # last, so that it misses nothing that the image shows
            sight["ended_at"] = re.sub(r"^\w+://[^/]+|\?[^#]*", "", page.url)
        except Error as error:
            sight["error"] = error.message.partition("\n")[0]
        sight["logged"] = [logged_before, os.path.getsize(plan["log"])]
        return {**sight, "notes": list(sight["notes"])}  # closing the page fails its open requests


def _settle(page: Page) -> None:
    with suppress(Error):  # a page that polls is never idle
        page.wait_for_load_state("networkidle", timeout=SETTLE_MS)
    with suppress(Error):
        page.wait_for_function(f"!({_PAGE_STATE})().blank", timeout=SETTLE_MS, polling=200)
    with suppress(Error):
        page.wait_for_function(f"({_PAGE_REST})({SETTLE_MS})")


def _state(page: Page) -> dict[str, Any]:
    """Unlike `evaluate`, this has a time limit."""
    return dict(page.wait_for_function(f"({_PAGE_STATE})()").json_value())


def _confine(page: Page, origin: str, sight: Sight) -> None:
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


def _record(page: Page, origin: str, sight: Sight) -> None:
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
