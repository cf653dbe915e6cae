"""Some time after a write, Todoist turns a bare URL into `[page title](url)`. That is nobody's edit."""

import re

from todori_core.todoist import mapping
from todori_core.todoist.card import Card
from todori_core.todoist.resources import Item

_LINK_END = re.compile(r"\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)", re.IGNORECASE)


def before_rewriting(item: Item, known: list[Card]) -> Item:
    """The item with each URL bare again that is bare in one of the versions that we know."""
    if not (_LINK_END.search(item.content) or _LINK_END.search(item.description)):
        return item
    versions = [mapping.written(card) for card in known]
    texts = {}
    for field in ("content", "description"):
        texts[field] = with_bare_urls(getattr(item, field), "\n".join(each[field] for each in versions))
    return item.model_copy(update=texts)


def with_bare_urls(text: str, known: str) -> str:
    """A link that `known` has too, or one to a URL that it lacks, stays a link."""
    done, start = "", 0
    for link_end in _LINK_END.finditer(text):
        done += text[start : link_end.start()]
        start, url, line = link_end.end(), link_end[1], done.rpartition("\n")[2]
        opening = _opening_bracket(line, url, known) if _is_bare(url, known) else None
        if opening is None or line[opening:] + link_end[0] in known:
            done += link_end[0]
        else:
            done = done.removesuffix(line[opening:]) + url
    return done + text[start:]


def _is_bare(url: str, text: str) -> bool:
    return bool(re.search(rf"(?<!\]\(){re.escape(url)}(?![.?:]?[A-Za-z0-9/%=&#-])", text))


def _opening_bracket(line: str, url: str, known: str) -> int | None:
    """Where the link starts whose title ends the line. A page's title may hold brackets of its own."""
    for bracket in re.finditer(r"\[", line):
        is_where_the_url_was = f"\n{line[: bracket.start()]}{url}" in f"\n{known}"
        if is_where_the_url_was and not _LINK_END.search(line, bracket.start()):
            return bracket.start()
    depth = 1  # a person has changed the line too
    for at in reversed(range(len(line))):
        if line[at] == "]":
            depth += 1
        elif line[at] == "[":
            depth -= 1
        if depth == 0:
            return at
    return None
