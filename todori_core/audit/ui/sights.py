"""What the browser's record of a page means: a fault, a doubt, or notes for the reviewer."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from todori_core.app.running import RunningApp
from todori_core.audit.state import Shot
from todori_core.text import one_line

if TYPE_CHECKING:
    from todori_core.app.browser.watching import Sight

_LOGIN = re.compile(r"log-?_?in|sign-?_?in|/auth\b", re.IGNORECASE)
_CAUSES = ("server error:", "uncaught error:", "error overlay:")
_NEEDS_LOGIN = "Name a fresh saved login as browser_state in .todori/config.toml"


def shot_of(app: RunningApp, sight: "Sight") -> Shot:
    def safe(text: str) -> str:
        return one_line(app.safe_text(text), 300)

    page, route = sight["page"], sight["route"]
    notes = [*sight["notes"], *([f"error overlay: {page['overlay']}"] if page.get("overlay") else [])]
    if exception := _servers_exception(app, sight):
        notes.insert(0, f"server error: {exception}")
    if page.get("overflow", 0) > 1:
        notes.append(f"at {sight['width']} width it is {page['overflow']} px wider than the screen")
    if sight["image"] and "*" not in route and not _is_there(sight):
        notes.append(f"it ended at {sight['ended_at']}")
    doubt = _doubt(sight)
    return Shot(
        route=route,
        width=sight["width"],
        image=sight["image"] and str(Path(sight["image"]).relative_to(app.project.root)),
        status=sight["status"],
        fault="" if doubt else _fault(sight),
        doubt=one_line(app.login.hidden_in(doubt), 300),
        notes=list(dict.fromkeys(f"{one_line(route, 80)}: {safe(note)}" for note in notes)),
    )


def telling_note(shot: Shot) -> str:
    """The one that says why the page is broken, without its route. Empty if none does."""
    notes = (note.partition(": ")[2] for note in shot["notes"])
    return next((note for note in notes if note.startswith(_CAUSES)), "")


def cause_of(shot: Shot) -> str:
    """The exception in that note."""
    return telling_note(shot).partition(": ")[2]


def _servers_exception(app: RunningApp, sight: "Sight") -> str:
    if sight["status"] != 400 and sight["status"] < 500 and not sight["error"]:
        return ""
    return app.exception_between(*sight["logged"])


def _is_there(sight: "Sight") -> bool:
    return sight["ended_at"].rstrip("/").endswith(sight["route"].partition("?")[0].rstrip("/"))


def _doubt(sight: "Sight") -> str:
    if sight["left_for"]:
        return f"leaves the dev server for {sight['left_for']}. If that is a login: {_NEEDS_LOGIN}"
    if sight["error"] and sight["status"] < 400:  # Chromium shows no page for an error with no body
        return f"did not load ({re.sub(r' at http.*', '', sight['error'])})"
    at_login = _LOGIN.search(sight["ended_at"]) and not _LOGIN.search(sight["route"])
    asks = sight["page"].get("password") and "*" not in sight["route"] and not _is_there(sight)
    return f"is behind a login. {_NEEDS_LOGIN}" if at_login or asks or sight["status"] in (401, 403) else ""


def _fault(sight: "Sight") -> str:
    if sight["status"] >= 400:
        return f"answers with status {sight['status']}"
    return "shows a crash" if sight["page"]["crashed"] else "is blank" if sight["page"]["blank"] else ""
