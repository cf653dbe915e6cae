"""Photographing pages. This runs in a process of its own, so that no page can hang the audit."""

import json
import os
import re
from pathlib import Path
from typing import Any, TypedDict

from playwright.sync_api import Browser, Error, sync_playwright

from todori_core.app.browser.watching import (
    WIDTHS,
    Sight,
    address_of,
    confine,
    launch,
    new_sight,
    photograph,
    record,
    settle,
    state_of,
)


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


def main(plan_file: str) -> None:
    plan: Plan = json.loads(Path(plan_file).read_bytes())
    with sync_playwright() as playwright, open(plan["results"], "a", 1, "utf-8") as results:
        browser = launch(playwright, plan["browser"])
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
    return address_of(route, plan["origin"], plan["base"])


def _example(browser: Browser, plan: Plan, route: str) -> str:
    """The first link that fits, on the page above or on the front page."""
    wanted = re.compile(f"{re.escape(plan['origin'])}({re.escape(plan['base'])})?{plan['patterns'][route]}")
    for start in dict.fromkeys([route.partition("*")[0].rstrip("/") or "/", "/"]):
        links = _look(browser, plan, _address(plan, start), "desktop", "")["page"].get("links", [])
        if found := next((link for link in links if wanted.fullmatch(link)), None):
            return str(found)
    return ""


def _look(browser: Browser, plan: Plan, address: str, width: str, image: str) -> Sight:
    sight = new_sight(width)
    logged_before = os.path.getsize(plan["log"])
    state: Any = plan["state"]
    options = {"viewport": WIDTHS[width], "storage_state": state, "has_touch": width == "phone"}
    with browser.new_context(**options, reduced_motion="reduce", accept_downloads=False) as context:
        page = context.new_page()
        page.set_default_timeout(plan["timeout"] * 1000)
        confine(page, plan["origin"], sight)
        record(page, plan["origin"], sight)
        try:
            page.goto(address)
            settle(page)
            if image and not sight["left_for"]:
                photograph(page, image)
                sight["image"] = image
            sight["page"] = state_of(page)  # last, so that it misses nothing that the image shows
            sight["ended_at"] = re.sub(r"^\w+://[^/]+|\?[^#]*", "", page.url)
        except Error as error:
            sight["error"] = error.message.partition("\n")[0]
        sight["logged"] = [logged_before, os.path.getsize(plan["log"])]
        return {**sight, "notes": list(sight["notes"])}  # closing the page fails its open requests
