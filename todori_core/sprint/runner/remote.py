"""Several machines, with their git remote as the lock.

A task's claim is a ref whose commits each state a lease. It only ever moves forward, so an ordinary push
is a compare-and-set, and a result goes up in one atomic push with its claim's last commit.
"""

import json
import threading
import time
from contextlib import suppress
from typing import Literal, TypedDict

from todori_core.board import changes, queries
from todori_core.board.store import Board
from todori_core.board.task import Task
from todori_core.errors import TodoriError
from todori_core.memory import builds
from todori_core.sprint import summary
from todori_core.sprint.destination import Destination
from todori_core.sprint.runner.plan import Run
from todori_core.sprint.stages.finish import move_to_qa
from todori_core.sprint.state import Unit
from todori_core.sprint.transitions import Event
from todori_core.workers.ticket import AUTHOR
from todori_core.workspace.files import locked
from todori_core.workspace.git import Git, GitError
from todori_core.workspace.project import Project


class Lease(TypedDict):
    state: Literal["held", "free", "built", "parked"]
    until: float
    commit: str
    note: str  # the comment on the ticket. A board that has it knows of this result.


class Remote(Destination):
    is_local = False

    def __init__(self, project: Project, run: Run) -> None:
        super().__init__(project)
        self.git = Git(project.root, {"GIT_TERMINAL_PROMPT": "0"})
        self.name, self.branch, self.seconds = run.remote, f"refs/heads/{run.branch}", run.lease
        self.claims, self.mirror = f"refs/todori/claims/{run.branch}/", f"refs/todori/remotes/{run.remote}/"
        self.leases: dict[str, tuple[str, Lease]] = {}  # by the task's UUID, with the commit that states it
        self.held: tuple[str, str] | None = None
        self.pushing = threading.RLock()

    def tip(self) -> str:
        with self.pushing:
            self._fetch()
            if self.held and self._claim_of(self.held[0]) != self.held[1]:
                self.held = None
        return self.known_tip()

    def holds(self, commit: str) -> bool:
        return self.git.contains(commit, self.known_tip())

    def refresh(self, board: Board) -> set[str]:
        self._fetch()
        held = set()
        for task in queries.units_in(board, board.roles["sprint"]):
            lease = self.leases[task.uuid][1] if task.uuid in self.leases else None
            if (
                not lease
                or task.assignee
                or any(comment["text"] == lease["note"] for comment in task.comments)
            ):
                continue
            if lease["state"] == "parked" or (lease["state"] == "built" and self.holds(lease["commit"])):
                self._learn(board, task, lease)
            elif lease["state"] == "built":
                raise TodoriError(
                    f"{task.id} was built in {lease['commit'][:7]}, which is no longer on that branch.",
                    "Name another --branch, or move the story out of the sprint.",
                )
            elif lease["state"] == "held" and lease["until"] > time.time():
                held.add(task.uuid)
        return held

    def reserve(self, task: Task) -> bool:
        with self.pushing:
            self.held = (task.uuid, self._claim_of(task.uuid))
            if self._state("held"):
                self._renew_later(task.uuid)
            return self.held is not None

    def publish(self, board: Board, unit: Unit) -> Event:
        self._make_commit(board, unit)
        with self.pushing:
            if self._state("built", summary.built_comment(unit), unit.commit):
                self.held = None
                return Event("landed")
        return Event("outdated")

    def has_lost_claim(self) -> bool:
        return self.held is None

    def release(self, board: Board, task: int) -> None:
        ticket = queries.lookup(board, task)
        parked = (
            ticket.comments[-1]["text"] if ticket and ticket.status == "blocked" and ticket.comments else ""
        )
        with self.pushing, suppress(GitError):  # if the remote cannot be reached, the lease runs out
            self._state("parked" if parked else "free", parked)
        self.held = None

    def _state(
        self, state: Literal["held", "free", "built", "parked"], note: str = "", commit: str = ""
    ) -> bool:
        """Push the claim's next commit. When someone else has pushed one, the claim is no longer held."""
        if self.held is None:
            return False
        uuid, previous = self.held
        lease = Lease(state=state, until=time.time() + self.seconds, commit=commit, note=note)
        message = json.dumps({**lease, "nonce": changes.new_uuid()}).encode()
        parent = ["-p", previous] if previous else []
        claim = self.git("commit-tree", "--no-gpg-sign", *parent, self.git("mktree"), stdin=message)
        # The user's pre-push hook is for code.
        refs = [self.name, f"{commit}:{self.branch}"] if commit else ["--no-verify", self.name]
        try:
            self.git("push", "--quiet", "--atomic", "--no-follow-tags", *refs, f"{claim}:{self.claims}{uuid}")
        except GitError:
            self._fetch()
            current = self._claim_of(uuid)
            if current == previous and not (
                commit and self.known_tip() != self.git("rev-parse", f"{commit}^")
            ):
                raise  # neither the claim nor the branch has moved, so it was refused for another reason
            if current != claim:  # else only the reply was lost
                self.held = self.held if current == previous else None
                return False
        self.held = (uuid, claim)
        if commit:
            self.git.optional("update-ref", self._mirrored(self.branch), commit)
        return True

    def _renew_later(self, uuid: str) -> None:
        def renew() -> None:
            with self.pushing:
                if self.held and self.held[0] == uuid:
                    with suppress(GitError):
                        self._state("held")
                    self._renew_later(uuid)

        timer = threading.Timer(self.seconds / 4, renew)
        timer.daemon = True
        timer.start()

    def _fetch(self) -> None:
        # As patterns, since neither need exist yet.
        wanted = [f"+{name}*:{self._mirrored(name)}*" for name in (self.claims, self.branch)]
        options = ("--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--refmap=")
        with self.pushing, locked(self.project.scratch("locks") / "fetch.lock", 600):
            self.git("fetch", *options, self.name, *wanted)
            form = "--format=%(refname) %(objectname) %(contents:subject)"
            listing = self.git("for-each-ref", form, self._mirrored(self.claims))
            rows = (line.split(" ", 2) for line in listing.splitlines())
            self.leases = {ref.rpartition("/")[2]: (commit, json.loads(text)) for ref, commit, text in rows}

    def _claim_of(self, uuid: str) -> str:
        return self.leases[uuid][0] if uuid in self.leases else ""

    def _mirrored(self, ref: str) -> str:
        return self.mirror + ref.removeprefix("refs/")

    def known_tip(self) -> str:
        """A branch that is not there yet starts from the user's."""
        return (
            self.git.optional("rev-parse", "--quiet", "--verify", self._mirrored(self.branch))
            or super().tip()
        )

    def _learn(self, board: Board, task: Task, lease: Lease) -> None:
        with board.transaction(AUTHOR):
            if queries.get(board, task.number).comments != task.comments:
                return  # another lane was quicker
            if lease["state"] == "parked":
                changes.edit(board, task.number, status="blocked")
                changes.comment(board, task.number, lease["note"])
                return
            commit = lease["commit"]
            files = self.git.changed_paths(f"{commit}^", commit)
            builds.save(board, builds.Build(task.number, "built", commits=[commit], files=files))
            move_to_qa(board, task.number, lease["note"], "")  # the proof is that machine's, not this one's
