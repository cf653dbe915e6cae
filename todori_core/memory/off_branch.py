"""Which built units have no commit on the branch.

All worktrees share the board, so a unit is marked only if none of them has its work. The mark leaves
the ticket as it is. A sprint also asks its own branch, through `lacking`.
"""

import json
from collections.abc import Callable, Iterator
from typing import NamedTuple

from todori_core.board import records
from todori_core.board.standing import GIVEN_UP, OFF_BRANCH, TRAILER
from todori_core.board.store import Board
from todori_core.memory.unit_commits import Branch
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

_UNITS = f"""SELECT number, uuid, status = 'done', created, json_extract(build.data, '$.commits'),
        json_extract(trailer.data, '$'), given_up.key IS NOT NULL
    FROM tasks
    LEFT JOIN records build
        ON build.kind = 'build' AND build.key = CAST(number AS TEXT) AND json_valid(build.data)
    LEFT JOIN records trailer ON trailer.kind = '{TRAILER}' AND trailer.key = uuid
    LEFT JOIN records given_up ON given_up.kind = '{GIVEN_UP}' AND given_up.key = CAST(number AS TEXT)
    WHERE built AND +parent IS NULL AND deleted IS NULL AND coalesce(build.key, trailer.key) IS NOT NULL"""
_NEEDED = """AND number IN (SELECT needed.root FROM tasks waiter
    CROSS JOIN dependencies ON task = waiter.number CROSS JOIN tasks needed ON needed.number = needs
    WHERE waiter.root = :unit AND waiter.live AND needed.deleted IS NULL)"""
_TRIED_WITHOUT_COMMIT = """SELECT uuid FROM records CROSS JOIN tasks ON number = CAST(key AS INTEGER)
    WHERE kind = 'build' AND json_valid(data)
    AND json_extract(data, '$.finished') <> '' AND NOT json_array_length(data, '$.commits')"""
_PUSHED_TO = "refs/todori/remotes/*/heads/**"  # where `run --remote` lands its units
_DEFAULT_BRANCHES = ("refs/heads/main", "refs/heads/master", "refs/remotes/*/HEAD", "refs/remotes/*/main")


class _Unit(NamedTuple):
    number: int
    uuid: str
    is_done: bool
    created: str
    commits: list[str]
    is_given_up: bool


def lacking(project: Project, board: Board, unit: int, tip: Callable[[], str] = lambda: "HEAD") -> list[int]:
    """The built units that this one needs, and whose work the tip lacks.

    The tip is read after the board, so a unit that another lane has just landed is in it.
    """
    needed = [other for other in _units(board, _NEEDED, unit=unit) if not other.is_given_up]
    if not needed:
        return []
    branch = Branch(Git(project.root), tip(), min(other.created for other in needed))
    return [other.number for other in needed if not _has(branch, other)]


def mark_units(project: Project, board: Board) -> None:
    git = Git(project.root)
    [created] = board.db.execute("SELECT min(created) FROM tasks").fetchone()
    # Before the tips are read: a unit that lands after that is not in them.
    landed = {number for (number,) in board.db.execute("SELECT number FROM tasks WHERE built")}
    named = _tips(git, _PUSHED_TO, *_DEFAULT_BRANCHES)
    pushed = {name: tip for name, tip in named.items() if name.startswith("refs/todori/")}
    tips = _checkouts(git) | pushed
    branches = [Branch(git, tip, created) for tip in dict.fromkeys(tips.values())]
    defaults = [Branch(git, tip, created) for tip in {named[name] for name in named if name not in pushed}]
    _note_trailers(board, branches)

    reverts = sorted({commit for branch in branches for commit in branch.reverts})
    last = records.load(board, "branch-watch", "last") or {"tips": {}, "reverts": [], "kept": []}
    has_only_grown = reverts == last["reverts"] and all(
        name in tips and (tip == tips[name] or git.contains(tip, tips[name]))
        for name, tip in last["tips"].items()
    )
    kept = set(last["kept"]) if has_only_grown else set()
    units = [unit for unit in _units(board) if unit.number in landed]
    for unit in units:
        if unit.commits[-1] not in kept and _is_kept(unit, branches, defaults):
            kept.add(unit.commits[-1])
    with board.transaction():
        marked = set(records.load_all(board, OFF_BRANCH))
        # Another process may have moved one meanwhile.
        still_built = {unit.number: unit.commits for unit in _units(board)}
        for unit in units:
            if still_built.get(unit.number) == unit.commits:
                _mark(board, unit, unit.commits[-1] in kept, marked)
        records.save(board, "branch-watch", "last", {"tips": tips, "reverts": reverts, "kept": sorted(kept)})


def _is_kept(unit: _Unit, branches: list[Branch], defaults: list[Branch]) -> bool:
    """A ticket that is done and merged stays so on any branch, unless it was reverted there."""
    if any(_has(branch, unit) for branch in branches):
        return True
    if not unit.is_done or not any(_has(branch, unit) for branch in defaults):
        return False
    return all(branch.find(unit.uuid, unit.commits).state != "reverted" for branch in branches)


def _has(branch: Branch, unit: _Unit) -> bool:
    return not branch.find(unit.uuid, unit.commits).is_missing(unit.is_done)


def _mark(board: Board, unit: _Unit, is_kept: bool, marked: set[str]) -> None:
    key = str(unit.number)
    is_off = not (is_kept or unit.is_given_up)
    if is_off:
        records.save(board, OFF_BRANCH, key, unit.commits[-1])
    elif key in marked:
        records.remove(board, OFF_BRANCH, key)
    if is_kept and unit.is_given_up:
        records.remove(board, GIVEN_UP, key)
    if is_off != (key in marked):
        members = board.db.execute("SELECT number FROM tasks WHERE root = ?", (unit.number,))
        board.touched.update(number for (number,) in members)


def _note_trailers(board: Board, branches: list[Branch]) -> None:
    """They tell of the units that another machine built. One that was undone here tells of nothing."""
    known = records.load_all(board, TRAILER)
    found = {uuid: commits[-1] for branch in branches for uuid, commits in branch.commits_by_task.items()}
    undone = [
        uuid
        for (uuid,) in board.db.execute(_TRIED_WITHOUT_COMMIT).fetchall()
        if uuid in found and all(branch.find(uuid, []).state != "kept" for branch in branches)
    ]
    with board.transaction():
        for uuid in undone:
            del found[uuid]
            records.remove(board, TRAILER, uuid)
        for uuid, commit in found.items() - known.items():
            records.save(board, TRAILER, uuid, commit)


def _units(board: Board, condition: str = "", **values: int) -> Iterator[_Unit]:
    """Those in QA or Done for which Todori made a commit."""
    for number, uuid, is_done, created, made, named, given_up in board.db.execute(
        f"{_UNITS} {condition}", values
    ):
        if commits := json.loads(made or "[]") or ([named] if named else []):
            yield _Unit(number, uuid, is_done, created, commits, given_up)


def _checkouts(git: Git) -> dict[str, str]:
    """Each worktree's commit, by its folder."""
    entries = "\0".join(git.fields("worktree", "list", "--porcelain", "-z")).split("\0\0")
    facts = [dict(line.partition(" ")[::2] for line in entry.split("\0")) for entry in entries]
    return {
        fact["worktree"]: fact["HEAD"]
        for fact in facts
        if fact.get("HEAD", "").strip("0") and "prunable" not in fact
    }


def _tips(git: Git, *patterns: str) -> dict[str, str]:
    rows = git("for-each-ref", "--format=%(refname) %(objectname)", *patterns).splitlines()
    return dict(row.split(" ") for row in rows)
