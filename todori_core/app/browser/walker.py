"""Taking walks. This runs in a process of its own, so that no page can hang Todori."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict, TypeVar
from urllib.parse import unquote, urlsplit

from playwright.sync_api import BrowserContext, Error, Locator, Request, Route, sync_playwright

from todori_core.app.browser import elements, watching
from todori_core.app.browser.watching import WIDTHS, Sight
from todori_core.board.walks import Step, Walk, is_action, verb_of

PATIENCE_SECONDS = 5  # for something to show, once the server has answered all that it was asked
_LOOPBACK = ("localhost", "127.0.0.1", "::1", "0.0.0.0")
_ANSWERED_BY_THE_APP = ("document", "xhr", "fetch")
_STAY_IN_THIS_TAB = """for (const kind of ["click", "submit"])
  addEventListener(kind, (event) => event.target.closest?.("a, form")?.removeAttribute("target"), true);"""

Found = TypeVar("Found")


class Plan(TypedDict):
    browser: str
    origin: str
    base: str
    walks: list[Walk]
    images: list[str]  # for each walk, the start of its images' paths
    keeps_data: bool  # the server may remember what a walk did
    may_use_any_port: bool  # of this machine
    back_ends: list[str]  # the other servers that the page may call, each as a URL
    state: dict[str, Any] | None
    timeout: int
    log: str
    results: str


class Trail(TypedDict):
    """What happened on one walk."""

    failed_step: int  # from 1; zero if all passed
    why: str
    needs: str  # another server, which the page was kept from
    tree: str  # the accessibility tree at the failing step
    images: dict[str, str]  # by width
    paths: list[str]  # the pages that it was on
    sight: Sight


class StepError(Exception):
    """Why a step failed."""


def main(plan_file: str) -> None:
    """It ends early after a walk that may have changed the app's data."""
    plan: Plan = json.loads(Path(plan_file).read_bytes())
    with sync_playwright() as playwright, open(plan["results"], "a", 1, "utf-8") as results:
        browser = watching.launch(playwright, plan["browser"])
        for walk, image in zip(plan["walks"], plan["images"], strict=True):
            width = walk.get("width", "desktop")
            state: Any = plan["state"]
            with browser.new_context(
                viewport=WIDTHS[width],
                storage_state=state,
                has_touch=width == "phone",
                reduced_motion="reduce",
                accept_downloads=False,
                service_workers="block",
            ) as context:
                walker = Walker(context, plan, width)
                print(json.dumps(walker.take(walk["steps"], image)), file=results)
            if walker.may_have_written and plan["keeps_data"]:
                break
        browser.close()


class Walker:
    def __init__(self, context: BrowserContext, plan: Plan, width: str) -> None:
        self.plan, self.page, self.sight = plan, context.new_page(), watching.new_sight(width)
        self.may_have_written = False
        self._has_acted = False
        self._has_seen_this_page = False
        self._unanswered: set[Request] = set()
        self._kept_from_port = self._kept_from_host = ""
        self.page.set_default_timeout(plan["timeout"] * 1000)
        watching.confine(self.page, plan["origin"], self.sight)
        watching.record(self.page, plan["origin"], self.sight)
        context.add_init_script(_STAY_IN_THIS_TAB)
        context.route(self._is_elsewhere, self._screen_request)
        context.route_web_socket(self._is_elsewhere, lambda socket: None)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("request", self._note_request)
        self.page.on("requestfinished", lambda request: self._unanswered.discard(request))
        self.page.on("requestfailed", lambda request: self._unanswered.discard(request))

    def take(self, steps: list[Step], image: str) -> Trail:
        trail = Trail(failed_step=0, why="", needs="", tree="", images={}, paths=[], sight=self.sight)
        logged_before, number = os.path.getsize(self.plan["log"]), 1
        try:
            if verb_of(steps[0]) != "visit":
                self._take_step({"visit": "/"})
            for number, step in enumerate(steps, 1):  # noqa: B007
                self._take_step(step)
                trail["paths"].append(urlsplit(self.page.url).path)
            self._require_sound_end()
        except (StepError, Error) as error:
            trail["failed_step"], trail["why"] = number, _first_line(error)
            trail["needs"] = self.sight["left_for"] or self._kept_from_port or self._kept_from_host
            with suppress(Error):
                trail["tree"] = self.page.locator("body").aria_snapshot(timeout=PATIENCE_SECONDS * 1000)
        self.sight["ended_at"] = urlsplit(self.page.url).path
        widths = [self.sight["width"]]
        if not trail["failed_step"]:
            widths += [width for width in WIDTHS if width not in widths]
        with suppress(Error):  # a page that hangs has failed a step already
            for width in widths:
                self._photograph(width, f"{image}-{width}.png")
                trail["images"][width] = f"{image}-{width}.png"
        self.sight["logged"] = [logged_before, os.path.getsize(self.plan["log"])]
        return trail

    def _photograph(self, width: str, image: str) -> None:
        if width != self.sight["width"]:
            self.page.set_viewport_size(WIDTHS[width])
            watching.rest(self.page)
        watching.photograph(self.page, image)
        if (overflow := watching.state_of(self.page)["overflow"]) > 1:
            self.sight["notes"].append(f"at {width} width it is {overflow} px wider than the screen")

    def _take_step(self, step: Step) -> None:
        verb = verb_of(step)
        if verb in ("see", "not_see", "at"):
            self._check(verb, step[verb], step.get("in", ""))
        else:
            if is_action(step):
                self._has_acted, self._kept_from_host = True, ""
            self._act(verb, step)
            if verb in ("visit", "reload", "back"):
                watching.settle(self.page)
            elif verb != "fill":
                self._wait_for_rest()
        self._require_page()

    def _act(self, verb: str, step: Step) -> None:
        name, within, patience = step[verb], step.get("in", ""), PATIENCE_SECONDS * 1000
        if verb == "visit":
            self.page.goto(watching.address_of(name, self.plan["origin"], self.plan["base"]))
        elif verb == "reload":
            self.page.reload()
        elif verb == "back":
            self.page.go_back()
        elif verb == "press":
            self.page.keyboard.press(name.title() if len(name) > 1 and name.islower() else name)
        elif verb == "click":
            self._click(self._find("control", name, within))
        elif verb == "hover":
            self._find("control", name, within).hover(timeout=patience)
        elif verb == "fill":
            self._find("field", name, within).fill(step["with"], timeout=patience)
        elif verb == "choose":
            self._choose(name, step.get("from", ""), within)
        else:
            box = self._find("choice", name, within)
            if box.is_checked() != (verb == "check"):
                self._click(box)

    def _click(self, target: Locator) -> None:
        """A control that is covered or disabled fails soon, while a slow server gets its time."""
        label = elements.label_in_place_of(target)
        clicked = label or target
        clicked.click(trial=True, timeout=PATIENCE_SECONDS * 1000)
        clicked.click()

    def _choose(self, option: str, field_name: str, within: str) -> None:
        if field_name:
            field = self._look_for(lambda: elements.find(self.page, "field", field_name, within))
        else:
            holding = self.page.locator("option", has_text=elements.words(option))
            lists = self.page.locator("select", has=holding).filter(visible=True)
            field = lists.first if lists.count() else None
        if field and field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(option, timeout=PATIENCE_SECONDS * 1000)
            return
        if field:
            self._click(field)
        self._click(self._find("control", option, within))

    def _check(self, verb: str, text: str, within: str) -> None:
        page = self.page
        if verb == "at":
            if not self._look_for(lambda: self._is_at(text)):
                raise StepError(f"the page is {page.url.removeprefix(self.plan['origin'])}")
            return
        if within and not self._look_for(lambda: elements.has_region(page, within)):
            raise StepError(f'the page has no "{within}"')
        if verb == "see":
            if not self._look_for(lambda: elements.is_shown(page, text, within)):
                raise StepError("the page does not show it")
            self._has_seen_this_page = True
        else:
            self._wait_for_rest()  # or it could pass before the text has come
            if not self._look_for(lambda: not elements.is_shown(page, text, within)):
                raise StepError("the page shows it")

    def _is_at(self, path: str) -> bool:
        """A query or a fragment counts only if the step has one."""
        wanted = urlsplit(unquote(watching.address_of(path, self.plan["origin"], self.plan["base"])))
        actual = urlsplit(unquote(self.page.url))
        if wanted.path.rstrip("/") != actual.path.rstrip("/"):
            return False
        return wanted.query in ("", actual.query) and wanted.fragment in ("", actual.fragment)

    def _find(self, kind: str, name: str, within: str) -> Locator:
        found = self._look_for(lambda: elements.find(self.page, kind, name, within))
        if found is None:
            raise StepError(f"the page has no {kind} of that name")
        return found

    def _look_for(self, look: Callable[[], Found]) -> Found | None:
        """Look until there is something. Time in which the server is busy counts only to its own limit."""
        started = quiet_since = time.monotonic()
        while True:
            self._require_page()
            with suppress(Error):  # the page is being replaced
                if found := look():
                    return found
            now = time.monotonic()
            if self._unanswered:
                quiet_since = now
            if now - quiet_since > PATIENCE_SECONDS or now - started > self.plan["timeout"]:
                return None
            self.page.wait_for_timeout(200)

    def _wait_for_rest(self) -> None:
        watching.rest(self.page)
        deadline = time.monotonic() + PATIENCE_SECONDS  # a page that polls is never done
        if self._unanswered:
            while self._unanswered and time.monotonic() < deadline:
                self.page.wait_for_timeout(100)
            watching.rest(self.page)

    def _require_page(self) -> None:
        if self.sight["left_for"]:
            raise StepError(f"it leaves the app for {self.sight['left_for']}")
        if self.sight["status"] >= 500:
            raise StepError(f"the page answers with status {self.sight['status']}")

    def _require_sound_end(self) -> None:
        """`not_see` and `at` hold on a broken page too."""
        state = watching.state_of(self.page)
        if state["crashed"] or state["blank"]:
            raise StepError("the page shows a crash" if state["crashed"] else "the page is blank")
        if self.sight["status"] >= 400 and not self._has_seen_this_page:
            raise StepError(f"the page answers with status {self.sight['status']}")

    def _note_request(self, request: Request) -> None:
        if request.is_navigation_request():
            self._has_seen_this_page = False
        if request.resource_type in _ANSWERED_BY_THE_APP and not self._is_elsewhere(request.url):
            self._unanswered.add(request)
            self.may_have_written |= self._has_acted or request.method != "GET"

    def _is_elsewhere(self, url: str) -> bool:
        host, port = _server_of(url)
        if not host or (host == "localhost" and self.plan["may_use_any_port"]):
            return False
        return (host, port) not in map(_server_of, [self.plan["origin"], *self.plan["back_ends"]])

    def _screen_request(self, route: Route) -> None:
        """A page may load fonts and scripts from elsewhere. It may send nothing there.

        Another port of this machine may be the user's own server, with their own data.
        """
        request, address = route.request, urlsplit(route.request.url)
        host = address.netloc.rpartition("@")[2]
        if address.hostname in _LOOPBACK:
            self._kept_from_port = host
        elif request.method == "GET" and not request.is_navigation_request():
            route.continue_()
            return
        elif self._has_acted:
            self._kept_from_host = host
        with suppress(Error):  # a window that is only being opened has no frame
            if request.is_navigation_request() and request.frame == self.page.main_frame:
                self.sight["left_for"] = host
        if request.is_navigation_request():
            route.fulfill(status=204)  # the page stays as it is
        else:
            route.abort()


def _server_of(url: str) -> tuple[str, str]:
    """Its host and port. This machine has one name."""
    address = urlsplit(url)
    host = "localhost" if address.hostname in _LOOPBACK else address.hostname or ""
    return host, address.netloc.lower().rpartition(address.hostname or "")[2].lstrip("]")


def _first_line(error: Exception) -> str:
    """Playwright's log says why an element cannot be used: it is disabled, say, or covered."""
    lines = [line.strip(" -") for line in str(error).splitlines()]
    causes = [line for line in lines if line.startswith("element is not") or "intercepts pointer" in line]
    return causes[-1] if causes else lines[0]
