"""A change in a form that a reviewer can use, whatever its size."""

import shlex
from itertools import islice

from todori_core.text import cut_bytes
from todori_core.workspace.checkouts.reading import untracked
from todori_core.workspace.git import ABSENT, Git, is_outside

TOTAL_BYTES = 40_000
FILE_BYTES = 12_000
LISTED_FILES = 200
_GENERATED = (".lock", "-lock.json", "-lock.yaml", ".lockb", "go.sum", ".min.js", ".min.css", ".map")
_VERBS = {"A": "added", "D": "deleted", "M": "changed", "T": "changed in type"}


def changes(git: Git, before: str, after: str) -> list[tuple[str, list[str]]]:
    """Each change's status letter and its paths, of which a rename has two."""
    differences = git.differences(before, after)
    if all(difference.after.mode != ABSENT for difference in differences.values()):  # so nothing was renamed
        return [(difference.status, [path]) for path, difference in differences.items()]
    fields = iter(git.fields("diff-tree", "-r", "-z", "--name-status", "--find-renames", before, after))
    return [(status[0], git.from_here(islice(fields, 2 if status[0] == "R" else 1))) for status in fields]


def renames(git: Git, before: str, after: str) -> dict[str, str]:
    return {paths[0]: paths[1] for status, paths in changes(git, before, after) if status == "R"}


def overview(git: Git, before: str, after: str, *, uncommitted: bool = False) -> tuple[list[str], str]:
    """A line for each file, and as much of the patch as is worth its bytes. No cut is silent.

    With `uncommitted`, `after` is a snapshot of the user's files, which no reviewer's git can read.
    """
    revisions = [before[:12]] if uncommitted else [before[:12], after[:12]]
    unknown_to_git = set(untracked(git)) if uncommitted else set()
    found, listing, patches, room = changes(git, before, after), [], [], TOTAL_BYTES
    if uncommitted:  # the user's work on the rest of the repository is not this project's
        found = [(status, paths) for status, paths in found if not all(map(is_outside, paths))]
    for status, paths in found[:LISTED_FILES]:
        line = f"{paths[-1]}: {_VERBS.get(status) or f'renamed from {paths[0]}'}"
        if paths[-1].endswith(_GENERATED):
            listing.append(f"{line}, generated, not shown")
            continue
        if paths[-1] in unknown_to_git:  # it may be a secret, and a brief is stored under .git
            listing.append(f"{line}, untracked, not shown: open it with Read if it concerns the ticket")
            continue
        patch = _patch(git, before, after, paths) if room > 500 else None
        shown = cut_bytes(patch or "", min(room, FILE_BYTES))
        if patch and "\nBinary files " in patch:
            line += ", binary"
        elif shown != patch:
            shown = shown.rpartition("\n")[0]
            command = shlex.join(["git", "diff", *revisions, "--", *paths])
            line += f", {'cut short' if shown else 'not shown'}: read it with `{command}`"
        room -= len(shown.encode())
        listing.append(line)
        patches.append(shown)
    if len(found) > LISTED_FILES:
        command = "git status --short" if uncommitted else shlex.join(["git", "diff", "--stat", *revisions])
        listing.append(f"{len(found) - LISTED_FILES} more: `{command}`")
    return listing, "\n".join(filter(None, patches))


def _patch(git: Git, before: str, after: str, paths: list[str]) -> str:
    options = ["-r", "--patch", "--find-renames", "--unified=5"]
    if not any(map(is_outside, paths)):
        options.append("--relative")
    patch = git("diff-tree", *options, before, after, "--", *paths)
    lines = (
        patch.replace("\r\n", "\n").removesuffix("\r").split("\n")
    )  # a CR would show as a broken character
    # The first line names the file, as the lines before a hunk do. An empty file has none of those.
    needless = ("index ", "diff --git ") if "\n@@ " in patch else ("index ",)
    return "\n".join(line for line in lines if not line.startswith(needless))
