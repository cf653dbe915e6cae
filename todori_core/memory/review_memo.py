"""Sharing the review memo with a person. Only the lines that the audit wrote are the audit's to replace."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from todori_core.workspace.files import write_atomically

TITLE = "# Review memo"
# How version 0.1.0, which kept no record of its lines, wrote them.
_UNRECORDED_LINE = re.compile(
    rb"# Review memo|## Recurring findings|## Verdicts"
    rb"|- T\d+ (passed|failed|unverified): .*|- .* \(\d+ times: T\d.*\)"
)


def replace_own_lines(memo: Path, lines: list[str], limit: int) -> None:
    """A person's notes come first, and the audit's lines get what is left of the limit.

    The caller holds the lock. A memo with nothing left in it is removed.
    """
    record = memo.with_name(".review-lines")
    before, notes = _split(memo, record)
    room, kept = limit - len(notes), []
    if notes and lines:
        lines = ["", *lines]
    for line in lines:
        encoded = line.rstrip().encode(errors="replace")
        room -= len(encoded) + 1
        if room < 0:
            break
        kept.append(encoded)
    write_atomically(record, b"\n".join([*before, *kept]))  # so that a crash makes none of them a note
    if notes or kept:
        write_atomically(memo, notes + b"".join(line + b"\n" for line in kept))
    else:
        memo.unlink(missing_ok=True)
    write_atomically(record, b"\n".join(kept))


def _split(memo: Path, record: Path) -> tuple[list[bytes], bytes]:
    """The audit's lines, and all else as it was typed."""
    content = memo.read_bytes().removeprefix(BOM_UTF8) if memo.exists() else b""
    lines = content.splitlines()
    if record.is_file():
        own = set(record.read_bytes().splitlines()) - {b""}
    elif TITLE.encode() in lines:
        own = {line for line in lines if _UNRECORDED_LINE.fullmatch(line)}
    else:
        own = set()
    notes = b"".join(line for line in content.splitlines(keepends=True) if line.rstrip() not in own)
    notes = notes.lstrip(b"\r\n").rstrip()
    if notes:
        notes += b"\n"
    return sorted(own), notes
