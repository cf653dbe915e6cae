"""Which code a ticket is audited on: its commits and files, else the working diff, else what is located."""

import re
from dataclasses import dataclass
from functools import cached_property

from todori_core.audit.state import Scope, Source
from todori_core.board import records
from todori_core.board.standing import GIVEN_UP
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.checks import trailers
from todori_core.memory import builds
from todori_core.memory.unit_commits import CLOCK_SKEW_SECONDS, Branch, seconds_of
from todori_core.workers.ticket import Ticket
from todori_core.workspace.checkouts.reading import is_own
from todori_core.workspace.checkouts.snapshots import snapshot
from todori_core.workspace.git import Git, is_outside
from todori_core.workspace.project import Project

GATED: tuple[Source, ...] = ("built", "elsewhere")
GUESSED: tuple[Source, ...] = ("diff", "located", "none")


@dataclass
class Scopes:
    """Looks at the repository once, for any number of these tasks."""

    project: Project
    board: Board
    tasks: list[Task]

    def of(self, ticket: Ticket, located: list[str] | None = None) -> Scope:
        """What the pipeline committed is judged at HEAD. Work done by hand may be uncommitted."""
        if scope := self._built(ticket.task):
            return scope
        planned = self.existing(ticket.planned_files)
        if commits := self.commits_naming(ticket.task):
            files = sorted({*self.files_of(commits), *planned})
            at_head = set(files).isdisjoint(self.uncommitted)
            return self._scope("commits", at_head, files, commits)
        if planned:
            return self._scope("planned", False, planned)
        if self.uncommitted:
            return self._scope("diff", False, self.uncommitted)
        found = self.existing(located or [])
        return self._scope("located" if found else "none", False, found)

    def holds(self, scope: Scope) -> bool:
        """Whether its tree is still the one that the ticket would be judged on."""
        if scope["source"] == "commits" and scope["at_head"] and set(scope["files"]) & set(self.uncommitted):
            return False
        return scope["tree"] == (self._head if scope["at_head"] else self._working)[1]

    def existing(self, paths: list[str]) -> list[str]:
        """Those that are files, or were until an uncommitted change. A folder stands for its files."""
        found = []
        for path in paths:
            inside = path.removeprefix("./").rstrip("/")
            found += (
                [inside]
                if inside in self._paths
                else sorted(other for other in self._paths if other.startswith(f"{inside}/"))
            )
        return list(dict.fromkeys(found))

    @cached_property
    def git(self) -> Git:
        return Git(self.project.root)

    @cached_property
    def uncommitted(self) -> list[str]:
        changed = self.git.changed_paths(self._head[0], self._working[0])
        return [path for path in changed if not is_own(path) and not is_outside(path)]

    def _built(self, task: Task) -> Scope | None:
        """After a rebase, and in another clone, the trailer finds the commits."""
        build = builds.load(self.board, task.number)
        if build and build.outcome == "undone":
            return None
        recorded = build.commits if build else []
        found = self._branch.find(task.uuid, recorded)
        files = build.files if build and recorded else self.files_of(found.commits)
        if not found.is_missing(task.status == "done"):
            return self._scope("built", True, files, found.commits if found.state == "kept" else [])
        is_given_up = records.load(self.board, GIVEN_UP, str(task.number))
        if (recorded and not is_given_up) or task.standing == "off-branch":
            return self._scope("elsewhere", True, files)
        return None

    def commits_naming(self, task: Task) -> list[str]:
        """People's own commits that name the ticket."""
        name, since = re.compile(rf"(?<![\w-]){task.id}\b"), seconds_of(task.created)
        return [
            commit
            for commit, time, message in self._log
            if time >= since and trailers.TASK not in message and name.search(message)
        ]

    def files_of(self, commits: list[str]) -> list[str]:
        if not commits:
            return []
        options = ("--stdin", "--root", "--no-commit-id", "-r", "-z", "--name-only", "--no-renames")
        paths = self.git.fields("diff-tree", *options, stdin="".join(f"{c}\n" for c in commits).encode())
        return sorted({path for path in self.git.from_here(paths) if not is_own(path)})

    def _scope(
        self, source: Source, at_head: bool, files: list[str], commits: list[str] | None = None
    ) -> Scope:
        revision, tree = self._head if at_head else self._working
        base = f"{commits[0]}^" if commits else self._head[0]
        return Scope(
            source=source,
            at_head=at_head,
            revision=revision,
            tree=tree,
            base=base,
            files=files,
            commits=commits or [],
        )

    @cached_property
    def _branch(self) -> Branch:
        return Branch(self.git, "HEAD", min(task.created for task in self.tasks))

    @cached_property
    def _log(self) -> list[tuple[str, int, str]]:
        """The commits that may name one of the tasks, oldest first."""
        since = seconds_of(self._branch.created) - CLOCK_SKEW_SECONDS
        options = ("-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%H %ct %B", "-E")
        here = ["."] if self.project.prefix else []  # a sibling project has tasks with the same ids
        rows = self.git.fields("log", *options, f"--max-age={since}", "--grep=T[0-9]", "HEAD", "--", *here)
        return [(commit, int(time), message) for commit, time, message in (row.split(" ", 2) for row in rows)]

    @cached_property
    def _paths(self) -> set[str]:
        return {*self.git.entries(self._head[0]), *self.uncommitted}

    @cached_property
    def _head(self) -> tuple[str, str]:
        return self._with_tree("HEAD")

    @cached_property
    def _working(self) -> tuple[str, str]:
        """Edits to Todori's own files alone, staged or not, are no work on a ticket."""
        commit, tree = self._with_tree(snapshot(self.project))
        return (
            self._head if all(map(is_own, self.git.changed_paths(self._head[0], commit))) else (commit, tree)
        )

    def _with_tree(self, revision: str) -> tuple[str, str]:
        commit, tree = self.git("rev-parse", revision, f"{revision}^{{tree}}").split()
        return commit, tree
