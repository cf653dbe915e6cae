"""Putting quotes around the prose in a plan, which YAML would refuse or cut short at `: ` or `#`."""

import json
import re
from collections.abc import Iterator

from todori_core.planning.plan import LAYER_WORDS, Plan, Story, Subtask
from todori_core.planning.stories import LAYERS
from todori_core.yaml_text import is_yaml, lines_of_value


def _spellings(*fields: str) -> str:
    synonyms = Plan.synonyms | Story.synonyms | Subtask.synonyms | LAYER_WORDS
    names = [*fields, *(synonym for synonym, own in synonyms.items() if own in fields)]
    return "|".join(names).replace("_", "[ _-]")


_QUOTED = r"\"(?:[^\"\\]|\\.)*\"|'(?:[^']|'')*'"
_TEXTS = _spellings("title", "role", "goal", "benefit", "reason", "see", "not_see", "click", "fill", "with")
_LISTS = _spellings("criteria", "decisions", "covers", *LAYERS)  # each may also be given one text
_FIELD = re.compile(rf"( *(?:- +)?)((?:{_TEXTS}) *: +|(?:{_LISTS}) *: +(?=[^\s\[{{#&]))(\S.*)", re.I)
_SECTION = re.compile(rf"( *(?:- +)?)({_LISTS}|out[ _-]of[ _-]scope) *: *(?:&\S+ *)?(?:#.*)?", re.I)
_ITEM = re.compile(r"( *)((?:[-*•]|\d+[.)]) +)(\S.*)")
_REASON = re.compile(rf"( *(?:- +)?)((?:{_QUOTED}|(?!- )[^\s'\"\[{{](?:(?!: ).)*): +)(\S.*)")
_BRACKETS = re.compile(r"( *(?:- +)?(?:\w+: +)?)(\{.*\}|\[.*\])(?:\s+#[^\]}]*)?")
# No sentence ends with these words, so "starts with # and" goes on, as do "issue #12" and "the # of items".
_GOES_ON = "".join(
    rf"(?<!\b{word})" for word in ("a", "[Aa]n", "[Tt]he", "with", "by", "of", "or", "and", "leading")
)
_COMMENT = re.compile(rf"(?<=\S)(?:\s\s+#.*|{_GOES_ON}(?P<doubtful> # (?!of ).*)|\t#.*)")
_YAML_ITSELF = re.compile(r"([|>][-+\d]*|\*[\w-]+|~|null)$|&[\w-]+ ")
_NEXT_FIELD = re.compile(r"(key|role|goal|benefit|area|priority|after|covers|files|criteria|subtasks|layer):")
_LONGEST_LINE = 10_000


def with_prose_quoted(lines: list[str], doubts: list[tuple[int, str]]) -> Iterator[str]:
    """As many lines come out as go in. `doubts` gets each comment that could be prose, with its line."""
    section, index = None, 0
    while index < len(lines):
        line, end = lines[index], index + 1
        if len(line) > _LONGEST_LINE or line.lstrip()[:1] in ("", "#"):
            prose = None
        elif not (prose := section and _entry(section, line)):
            section, prose = _SECTION.fullmatch(line), _FIELD.fullmatch(line)
        while prose and end < len(lines) and not lines[end][: len(prose[1]) + 1].strip():
            end += 1
        rest = lines[index + 1 : end]
        if prose and (quoted := _quoted([prose[3], *rest], is_entry=prose.re is _ITEM)):
            opening = "- " if prose.re is _ITEM else prose[2]
            yield from [prose[1] + opening + quoted, *[""] * len(rest)]
            doubts += _doubtful_comments([prose[3], *rest], index + 1)
        elif not prose and (span := _enclosed_lines(lines, index)):
            end = index + span
            yield from lines[index:end]
        else:
            yield from [_with_entries_quoted(line), *rest]
        index = end


def _doubtful_comments(lines: list[str], first: int) -> Iterator[tuple[int, str]]:
    """One that follows an id, as in `FR-1 # saving`, is surely a comment."""
    for number, line in enumerate(lines, first):
        if (found := _COMMENT.search(line)) and found["doubtful"] and not re.match(r"\S*\d\w* #", line):
            yield number, found[0].strip()


def _enclosed_lines(lines: list[str], index: int) -> int:
    """How many lines a value in brackets or quotes takes, if a sound one starts here."""
    line = lines[index][:_LONGEST_LINE]
    opening = re.match(r" *(?:- +)?(?:[\w-]+: +)?(?=[\[{'\"])", line)
    if not opening:
        return 0
    if is_yaml(line):
        return 1
    return lines_of_value("\n".join([lines[index][opening.end() :], *lines[index + 1 :]]))


def _entry(section: re.Match[str], line: str) -> re.Match[str] | None:
    """The line as an entry of the section, in three parts: its indent, its opening and its prose."""
    entry = (_REASON if section[2].lower().startswith("out") else _ITEM).fullmatch(line)
    indent = len(line) - len(line.lstrip())
    return entry if indent + bool(_ITEM.match(line)) > len(section[1]) else None


def _quoted(lines: list[str], *, is_entry: bool) -> str | None:
    """One value in quotes, or None where YAML reads it as it was meant."""
    parts = [_COMMENT.sub("", line).strip() for line in lines if not re.match(r" *#(?!\w)", line)]
    if not parts:  # an entry that would be empty, but for what looks like a comment
        return json.dumps(lines[0], ensure_ascii=False) if is_entry else None
    if _YAML_ITSELF.match(parts[0]):
        return None
    if any(map(_NEXT_FIELD.match, parts[1:])):
        return None  # a field that is indented too far is a mistake to report
    if parts[0][0] in "\"'[{" and is_yaml("value: " + "\n".join(lines)):
        return None
    return json.dumps(" ".join(filter(None, parts)), ensure_ascii=False)


def _with_entries_quoted(line: str) -> str:
    """Mend `{layer: api, title: GET /items/{id}}` and `[app/[id]/page.tsx]`."""
    found = _BRACKETS.fullmatch(line) if len(line) <= _LONGEST_LINE else None
    if not found or is_yaml(found[2]):
        return line
    inside = found[2][1:-1].strip()
    if found[2].startswith("["):
        entries = re.findall(rf"\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]+)", inside)
        return f"{found[1]}[{', '.join(map(_entry_quoted, entries))}]"
    before, *fields = re.split(r"(?:^|,)\s*(layer|title): +", inside)
    pairs = [f"{name}: {_entry_quoted(text)}" for name, text in zip(fields[::2], fields[1::2], strict=True)]
    return line if before else f"{found[1]}{{{', '.join(pairs)}}}"


def _entry_quoted(text: str) -> str:
    return text if re.fullmatch(_QUOTED, text.strip()) else json.dumps(text.strip(), ensure_ascii=False)
