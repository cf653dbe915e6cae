"""Finding the user's Chrome or Chromium."""

import os
import shutil

from todori_core.app.trouble import SetUpError

_CANDIDATES = (
    "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome", "microsoft-edge",
    *(
        f"{folder}/{name}.app/Contents/MacOS/{name}"
        for name in ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
        for folder in ("/Applications", "~/Applications")
    ),
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
)  # fmt: skip


def installed(configured: str = "") -> str | None:
    found = (shutil.which(os.path.expanduser(name)) for name in ([configured] if configured else _CANDIDATES))
    return next(filter(None, found), None)


def require(configured: str) -> str:
    if program := installed(configured):
        return program
    raise SetUpError("there is no browser.", "Install Chrome or Chromium, or set browser to its path.")
