"""Finding a unit's work on a branch, also after a rebase, an amend, a squash or a revert."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, NamedTuple

from todori_core.checks import trailers
from todori_core.workspace.git import Git

CLOCK_SKEW_SECONDS = 24 * 3600
_REVERTS = "This reverts commit "
_REVERTS_A_MERGE = ", reversing"
_LOG = ("log", "--reverse", "--no-merges", "--no-show-signature", "--no-notes", "--no-color")
_PATCH = ("-p", "-U0", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-prefix")
_NAMED_PATHS = 200  # of a larger unit, these tell enough

Change = set[tuple[bytes, bool, bytes]]  # for each line: its file, whether it was added, and its text
State = Literal[
    "kept",
    "squashed",  # a commit with no trailer has its changes
    "reverted",
    "absent",
    "rewritten",  # absent, unless it is in a later commit that changes all of its files in another way
    "unknown",  # git has thrown the commit away, so nothing can be compared
]


class Found(NamedTuple):
    state: State
    commits: list[str]  # those on the branch that carry the work, oldest first

    def is_missing(self, done: bool) -> bool:
        """A ticket that is done gets the benefit of the doubt: its branch was probably merged."""
        return self.state in ("reverted", "absent") or (self.state == "rewritten" and not done)


def seconds_of(created: str) -> int:
    return max(CLOCK_SKEW_SECONDS, int(datetime.fromisoformat(created).timestamp()))


@dataclass
class Branch:
    """Reads the log once, for any number of units."""

    git: Git
    tip: str
    created: str  # when the oldest of their tasks was made

    def find(self, uuid: str, recorded: list[str]) -> Found:
        """`recorded` has the commits as Todori made them. In another clone, only the trailer is known."""
        named = self.commits_by_task.get(uuid, [])
        if recorded and recorded[-1] not in named and self.git.contains(recorded[-1], self.tip):
            found = Found("kept", [commit for commit in recorded if self.git.contains(commit, self.tip)])
        elif named and (len(named) >= len(recorded) or recorded[-1] in named):
            found = Found("kept", named[-len(recorded) :])
        else:
            found = self._by_its_changes(recorded[-1]) if recorded else Found("absent", [])
        if found.commits and self._is_reverted(found.commits[-1]):
            return Found("reverted", found.commits)
        return found

    @cached_property
    def commits_by_task(self) -> dict[str, list[str]]:
        """By UUID, oldest first."""
        commits: dict[str, list[str]] = {}
        for commit, message in self._messages.items():
            for uuid in set(re.findall(rf"{trailers.TASK}(\S+)", message)):
                commits.setdefault(uuid, []).append(commit)
        return commits

    @cached_property
    def reverts(self) -> dict[str, str]:
        """Their messages, by commit."""
        return {commit: message for commit, message in self._messages.items() if _REVERTS in message}

    @cached_property
    def _messages(self) -> dict[str, str]:
        since = seconds_of(self.created) - CLOCK_SKEW_SECONDS
        wanted = (f"--max-age={since}", "--fixed-strings", f"--grep={trailers.TASK}", f"--grep={_REVERTS}")
        rows = self.git.fields(*_LOG, "-z", "--format=%H %B", *wanted, self.tip, "--")
        return {commit: message for commit, _, message in (row.partition(" ") for row in rows)}

    def _by_its_changes(self, commit: str) -> Found:
        if self.git.optional("cat-file", "-e", f"{commit}^{{commit}}") is None:
            return Found("unknown", [])
        own, later = self._changes_from(commit)
        for other, change in later.items():
            if _has_most_of(change, own):
                return Found("squashed", [other])
        by_people = (change for other, change in later.items() if other not in self._messages)
        is_rewritten = any(_files(own) <= _files(change) for change in by_people)
        return Found("rewritten" if is_rewritten else "absent", [])

    def _is_reverted(self, commit: str) -> bool:
        """Whether a revert took its changes out, and nothing has put them back."""
        if not self.reverts:
            return False
        message = self._messages.get(commit) or self.git(*_LOG, "-1", "--format=%s", commit, "--")
        # After a rebase, a revert names the commit by an id that is gone, but its subject still fits.
        signs = (_REVERTS + commit[:7], '"{}"'.format(message.partition("\n")[0]), _REVERTS_A_MERGE)
        if not any(sign in revert for revert in self.reverts.values() for sign in signs):
            return False
        own, later = self._changes_from(commit)
        opposite, is_reverted = {(path, not added, line) for path, added, line in own}, False
        for other, change in later.items():
            if other in self.reverts and _has_most_of(change, opposite):
                is_reverted = True
            elif _has_most_of(change, own):
                is_reverted = False
        return is_reverted

    def _changes_from(self, commit: str) -> tuple[Change, dict[str, Change]]:
        """What the commit changes, and what the branch's commits that it lacks do to the same files."""
        options = ("--root", "--no-commit-id", "-r", "-z", "--name-only", "--no-renames")
        paths = self.git.fields("diff-tree", *options, commit)[:_NAMED_PATHS]
        if not paths:
            return set(), {}
        own = self._changes("-1", "--root", commit, "--", *paths).get(commit, set())
        return own, self._changes("--full-history", self.tip, f"^{commit}", "--", *paths)

    def _changes(self, *selection: str) -> dict[str, Change]:
        log = self.git.at_top.raw(*_LOG, "--no-follow", "--format=%x00%H", *_PATCH, *selection)
        entries = (entry.partition(b"\n") for entry in (b"\n" + log).split(b"\n\0")[1:])
        return {commit.decode(): _change_in(patch) for commit, _, patch in entries}


def _change_in(patch: bytes) -> Change:
    change: Change = set()
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        header, _, hunks = section.partition(b"\n@@")
        path = header.partition(b"\n")[0]
        lines = [line for line in hunks.split(b"\n") if line[:1] in (b"+", b"-") and line[1:].strip()]
        change |= {(path, line.startswith(b"+"), line[1:].strip()) for line in lines}
        if not lines and (blobs := re.search(rb"\nindex (\w+)\.\.(\w+)", header)):  # binary, or empty
            change |= {(path, False, blobs[1]), (path, True, blobs[2])}
    return change


def _has_most_of(change: Change, wanted: Change) -> bool:
    """Not all, since a squash also holds what later commits did to the same lines."""
    return 2 * len(change & wanted) > len(wanted)


def _files(change: Change) -> set[bytes]:
    return {path for path, _, _ in change}
