"""Finding what a step names as a person would: by label, role or text. This needs Playwright."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import ElementHandle, Locator, Page

_CLICKED: Any = ("button", "link", "tab", "menuitem", "checkbox", "radio", "switch", "option")
_GROUPS: Any = ("dialog", "alertdialog", "form", "region", "navigation", "group", "list", "table")
_FIELDS = "input, textarea, select, [contenteditable]"
_CHOICES = "input, select, [role]"
_IS_AN_ITEM = "self::tr or self::li or self::article or @role='row' or @role='listitem'"
_MOST_PLACES = 20
_VALUE = "field => field.selectedOptions?.[0]?.text ?? field.value ?? field.innerText"
_LABEL_OF_HIDDEN_BOX = """box => {
  if (!["checkbox", "radio"].includes(box.type) || box.disabled) return null;
  const isShown = box.offsetWidth > 2 && box.checkVisibility({ checkOpacity: true });
  return isShown ? null : [...box.labels].find((label) => label.checkVisibility());
}"""
_READABLE = Path(__file__).with_name("readable_text.js").read_text(encoding="utf-8")

Scope = Page | Locator


def words(text: str, *, any_case: bool = False) -> re.Pattern[str]:
    """The text as whole words, so that "Read" is not found in "Reading list", nor "1" in "10"."""
    pattern = _spaced(text)
    if re.match(r"\w", text, re.ASCII):
        pattern = r"(?<![A-Za-zÀ-ɏ0-9])" + pattern
    if re.match(r"\w", text[-1], re.ASCII):
        pattern += r"(?![A-Za-zÀ-ɏ0-9])"
    return re.compile(pattern, re.IGNORECASE if any_case else 0)


def find(page: Page, kind: str, name: str, within: str = "") -> Locator | None:
    """The first that shows now. `kind` is "control", "field", "choice" or "text"."""
    for scope in _scopes(page, within):
        for candidate in _candidates(page, scope, kind, name):
            shown = candidate.filter(visible=True)
            if shown.count():
                return shown.first
            if kind == "choice":
                for box in candidate.all()[:_MOST_PLACES]:
                    if label_in_place_of(box):
                        return box
    return None


def label_in_place_of(control: Locator) -> ElementHandle | None:
    """A styled box or radio button hides its input, and a person clicks its label."""
    return control.evaluate_handle(_LABEL_OF_HIDDEN_BOX).as_element()


def is_shown(page: Page, text: str, within: str = "") -> bool:
    """Whether a person can read the text. What is typed into a field counts only if `within` names it."""
    if within and (field := find(page, "field", within)):
        return bool(words(text).search(field.evaluate(_VALUE)))
    scopes = _regions(page, within) if within else [page.locator("body")]
    return any(words(text).search(scope.evaluate(_READABLE)) for scope in scopes)


def has_region(page: Page, name: str) -> bool:
    return bool(find(page, "field", name) or _regions(page, name))


def _spaced(text: str) -> str:
    """A zero-width space marks the edge of an inline element. It ends a word, but not a phrase."""
    parts = ["\u200b*".join(map(re.escape, word)) for word in text.split()]
    return "[\\s\u200b]+".join(parts)


def _candidates(page: Page, scope: Scope, kind: str, name: str) -> Iterator[Locator]:
    """The whole name comes before a part of one, and a control before mere text."""
    whole = re.compile(rf"^\s*{_spaced(name)}[\s:*]*$", re.IGNORECASE)
    for pattern in (whole, words(name, any_case=True)):
        if kind == "field":
            yield scope.get_by_label(pattern).and_(page.locator(_FIELDS))
            yield scope.get_by_placeholder(pattern)
            yield scope.get_by_role("combobox", name=pattern)
        elif kind == "choice":
            yield scope.get_by_label(pattern).and_(page.locator(_CHOICES))
        elif kind == "control":
            for role in _CLICKED:
                yield scope.get_by_role(role, name=pattern)
            yield scope.get_by_label(pattern)
    if kind in ("control", "text"):
        yield scope.get_by_text(whole)
        yield scope.get_by_text(words(name, any_case=True))


def _scopes(page: Page, within: str) -> list[Scope]:
    """Where to look. An open dialog comes first, since it covers the rest."""
    if within:
        return [*_regions(page, within)]
    dialogs = page.get_by_role("dialog").or_(page.get_by_role("alertdialog"))
    return [*dialogs.all(), page]


def _regions(page: Page, name: str) -> list[Locator]:
    """The groups of that name, or else the row, item or card that shows it."""
    for role in _GROUPS:
        if groups := page.get_by_role(role, name=words(name, any_case=True)).all():
            return groups[:_MOST_PLACES]
    label = find(page, "text", name)
    if label is None:
        return []
    item = label.locator(f"xpath=ancestor-or-self::*[{_IS_AN_ITEM}][1]")
    if item.count():
        return [item]
    own_text = "string-length(normalize-space())"
    length = label.evaluate("label => label.textContent.replace(/\\s+/g, ' ').trim().length")
    return label.locator(f"xpath=ancestor::*[{own_text} > {int(length)} or .//input or .//button][1]").all()
