"""Which bytes in the working tree are the unit's. All else there is the user's.

A write is announced before it happens and confirmed after, so a crash in between leaves no doubt about
whose it was. Commits are made from these records, never from the working tree or the index.
"""

import hashlib
import os
import stat
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from todori_core.workers.stored import Stored
from todori_core.workspace.files import content_of
from todori_core.workspace.git import EXECUTABLE, SYMLINK, Git

ABSENT = ""  # a version of a file is "MODE BLOB", of its bytes before git's filters
ANYTHING = "*"


class Entry(TypedDict):
    committed: str  # the version in HEAD, after git's filters
    before: str
    now: str
    earlier: list[str]  # every version that the unit wrote
    permissions: int
    filtered: bool
    new_folders: int  # how many of its parent folders the unit made
    announced: str | None  # a digest of the write that is under way
    staged: bool  # the index may hold the unit's version
    by_worker: bool


class UsersChangeError(Exception):
    """The path holds something of the user's."""


def digest(content: bytes | None) -> str:
    # The host keeps a file's line endings and BOM, whatever the worker sent.
    plain = b"\0absent" if content is None else content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return hashlib.sha256(plain).hexdigest()


@dataclass
class Ledger(Stored):
    kind = "ledger"

    entries: dict[str, Entry] = field(default_factory=dict)
    just_written: list[str] = field(default_factory=list)
    wanted: list[str] = field(default_factory=list)  # the user's changed files that a worker tried to write
    overreached: bool = False  # the builder tried one file too many

    def changed(self) -> list[str]:
        return sorted(path for path, entry in self.entries.items() if entry["now"] != entry["before"])

    def written_by_workers(self) -> set[str]:
        return {
            path
            for path, entry in self.entries.items()
            if entry["by_worker"] and (entry["now"] != entry["before"] or entry["announced"])
        }

    def announce(self, git: Git, path: str, expected: str, *, by_worker: bool, staged: bool = False) -> None:
        self._settle(git, path)
        entry = self.entries.get(path)
        if entry is None or (entry["now"] == entry["before"] and not entry["staged"]):
            entry = self.entries[path] = _first_entry(git, path)
        elif _version(git, path) != entry["now"]:
            raise UsersChangeError(path)
        entry["announced"] = expected
        entry["staged"] |= staged
        entry["by_worker"] |= by_worker

    def confirm(self, git: Git, path: str) -> None:
        if entry := self.entries.get(path):
            entry["now"], entry["announced"] = _version(git, path), None
            entry["earlier"].append(entry["now"])

    def settle(self, git: Git) -> None:
        """Decide each write that was never confirmed: it is ours if it is what was announced."""
        for path in self.entries:
            self._settle(git, path)
        self.just_written = []

    def overwritten(self, git: Git) -> list[str]:
        """The unit's paths that someone else has since edited or committed."""
        return [path for path in self.changed() if not self._intact(git, path)]

    def commit(self, git: Git, base: str, message: str) -> str:
        """A commit on no branch: `base` with the unit's changes and nothing else."""
        # Deletions come first, in case a file has made way for a folder.
        paths = sorted(self.changed(), key=lambda path: bool(self.entries[path]["now"]))
        listing = "".join(f"{self._for_git(git, path, len(base))}\t{path}\0" for path in paths)
        with git.with_own_index(base) as own:
            own("update-index", "-z", "--index-info", stdin=os.fsencode(listing))
            return git("commit-tree", "--no-gpg-sign", "-p", base, own("write-tree"), stdin=message.encode())

    def restore(self, git: Git) -> None:
        """Put back each path that still holds the unit's bytes."""
        for path in self.changed():
            if self._intact(git, path):
                entry = self.entries[path]
                mode, _, blob = entry["before"].partition(" ")
                put(
                    git.root / path,
                    git.raw("cat-file", "blob", blob) if blob else None,
                    mode,
                    entry["permissions"],
                )
        for path, entry in self.entries.items():
            for folder in (git.root / path).parents[: entry["new_folders"]]:
                with suppress(OSError):  # not empty
                    folder.rmdir()
        if staged := [
            path for path, entry in self.entries.items() if entry["staged"] or self._was_added(git, path)
        ]:
            reset_index(git, "HEAD", staged)

    def _was_added(self, git: Git, path: str) -> bool:
        """Whether the user's `git add` swept up the unit's version, which their next commit would ship."""
        listed = git.fields("ls-files", "-z", "--stage", "--", path)
        blob, entry = listed[0].split()[1] if listed else "", self.entries[path]
        if blob == committed_version(git, "HEAD", path).partition(" ")[2]:
            return False
        return any(
            blob == (version and self._blob_for_git(git, path, version)) for version in entry["earlier"]
        )

    def _blob_for_git(self, git: Git, path: str, version: str) -> str:
        mode, blob = version.split()
        if not self.entries[path]["filtered"] or mode == SYMLINK:
            return blob
        return git("hash-object", "-w", "--stdin", "--path", path, stdin=git.raw("cat-file", "blob", blob))

    def _settle(self, git: Git, path: str) -> None:
        entry = self.entries.get(path)
        if entry and entry["announced"]:
            if entry["announced"] in (ANYTHING, digest(content_of(git.root / path))):
                self.confirm(git, path)
            entry["announced"] = None

    def _intact(self, git: Git, path: str) -> bool:
        entry = self.entries[path]
        return (
            _version(git, path) == entry["now"] and committed_version(git, "HEAD", path) == entry["committed"]
        )

    def _for_git(self, git: Git, path: str, hash_length: int) -> str:
        entry = self.entries[path]
        if entry["now"] == ABSENT:
            return f"0 {'0' * hash_length}"
        mode, blob = entry["now"].split()[0], self._blob_for_git(git, path, entry["now"])
        if entry["committed"] and entry["before"].startswith(mode):
            mode = entry["committed"].split()[0]  # not every file system keeps the executable bit
        return f"{mode} {blob}"


def committed_version(git: Git, revision: str, path: str) -> str:
    for line in git.fields("ls-tree", "-z", revision, "--", path):
        mode, _, blob = line.partition("\t")[0].split()
        return f"{mode} {blob}"
    return ABSENT


def reset_index(git: Git, revision: str, paths: list[str]) -> None:
    listing = os.fsencode("\0".join(paths))
    git.on_index("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", revision, stdin=listing)


def put(path: Path, content: bytes | None, mode: str, permissions: int = 0) -> None:
    if content is None:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.todori")  # a fixed name, so that a second try clears it away
    draft.unlink(missing_ok=True)
    if mode == SYMLINK:
        draft.symlink_to(os.fsdecode(content))
    else:
        draft.write_bytes(content)
        draft.chmod(permissions or int(mode, 8) & 0o777)
    os.replace(draft, path)


def _version(git: Git, path: str) -> str:
    file = git.root / path
    content = content_of(file)
    if content is None:
        return ABSENT
    mode = SYMLINK if file.is_symlink() else EXECUTABLE if file.stat().st_mode & stat.S_IXUSR else "100644"
    return f"{mode} {git('hash-object', '-w', '--no-filters', '--stdin', stdin=content)}"


def _first_entry(git: Git, path: str) -> Entry:
    """Compares the bytes too, since `git status` does not see files that are ignored or assumed unchanged."""
    file = git.root / path
    committed, before = committed_version(git, "HEAD", path), _version(git, path)
    plain_file = before != ABSENT and not before.startswith(SYMLINK)
    blob, raw_blob = committed.partition(" ")[2], before.partition(" ")[2]
    filtered_blob = git("hash-object", "--", path) if plain_file else raw_blob
    if blob not in (raw_blob, filtered_blob) or git.uncommitted_paths(path):
        raise UsersChangeError(path)
    return Entry(
        committed=committed,
        before=before,
        now=before,
        earlier=[],
        permissions=stat.S_IMODE(file.stat().st_mode) if plain_file else 0,
        filtered=blob == filtered_blob,
        new_folders=sum(not folder.exists() for folder in file.parents),
        announced=None,
        staged=False,
        by_worker=False,
    )
