"""What stands below the front matter of a Backlog.md task."""

import re
from typing import NamedTuple

from todori_core.formats.items import Values
from todori_core.formats.markdown_blocks import BULLET, marked
from todori_core.formats.markdown_outline import BOX
from todori_core.text import folded

_MARKER = re.compile(r"<!-- (?P<name>SECTION:\w+|AC|DOD|COMMENTS?):(?P<end>BEGIN|END) -->")
_COMMENTS = re.compile(
    r"^(?:## Comments\s*)?<!-- COMMENTS:BEGIN -->\n(.*?)<!-- COMMENTS:END -->", re.S | re.M
)
_COMMENT = re.compile(r"(?P<fields>(?:\w+:.*\n)*)\s*---\n(?P<text>(?:.*\n)*?)---(?:\n|\Z)\s*")
_NUMBER = re.compile(r"^#\d+\s+")


class Body(NamedTuple):
    description: str
    criteria: list[str]
    comments: list[Values]


def read(text: str) -> Body:
    """All that is no criterion or comment stays in the description, under its heading."""
    comments: list[Values] = []
    if (found := _COMMENTS.search(text)) and (comments := _comments(found[1])):
        text = text[: found.start()] + text[found.end() :]
    kept: list[str] = []
    criteria: list[str] = []
    heading, marker = "", ""  # the heading is kept back until text stands under it
    in_criteria = may_continue = False
    for line in marked(iter(text.split("\n"))):
        stripped = line.text.strip()
        if found := _MARKER.fullmatch(stripped):
            marker, may_continue = found["name"] if found["end"] == "BEGIN" else "", False
        elif line.heading and line.heading[0] == 2 and stripped.startswith("#") and not marker:
            name = folded(line.heading[1])
            in_criteria, may_continue = name.startswith("acceptance criteria"), False
            heading = "" if name == "description" else stripped
        elif (
            (marker == "AC" or (in_criteria and not marker))
            and not line.verbatim_from
            and (item := _item(stripped))
        ):
            criteria.append(item)
            may_continue = True
        elif may_continue and stripped and line.text.startswith((" ", "\t")):
            criteria[-1] += f" {stripped}"
        else:
            may_continue = False
            if stripped and heading:
                kept += ["", heading, ""]
                heading = ""
            kept.append(line.text)
    return Body(re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip(), criteria, comments)


def _item(line: str) -> str:
    """The text of a list's item, without its box and number; else nothing."""
    bullet = BULLET.match(line)
    if not bullet:
        return ""
    box = BOX.match(line, bullet.end())
    return _NUMBER.sub("", line[(box or bullet).end() :])


def _comments(text: str) -> list[Values]:
    """None, unless all of the text is comments."""
    comments, at = [], len(text) - len(text.lstrip())
    while found := _COMMENT.match(text, at):
        fields = dict(line.split(":", 1) for line in found["fields"].split("\n") if line)
        author = fields.get("author", "").strip().removeprefix("@")
        comments.append(
            {"text": found["text"].strip(), "author": author, "created": fields.get("created", "")}
        )
        at = found.end()
    return comments if at == len(text) else []
