"""Replaying the proofs of a ticket that the sprint built, on the code as it is now.

A later commit can make a test red, or make it pass whatever the ticket's code does. So the change that is
tried ends at HEAD, and starts at HEAD with the ticket's files put back as they were before it.
"""

from todori_core.audit.charging import Pass
from todori_core.audit.state import ReplayedProof, Scope
from todori_core.checks import verifying
from todori_core.checks.change import Change
from todori_core.checks.trailers import Proof
from todori_core.memory.builds import Build
from todori_core.workspace.git import Git


def replay_proofs(smoke: Pass, scope: Scope, build: Build) -> list[ReplayedProof]:
    """One entry for each test that proved a criterion in the sprint."""
    proofs = [
        Proof(entry["criterion"], entry["test"])
        for entry in build.evidence
        if entry["grade"] == "proved" and entry["test"]
    ]
    replayed: dict[str, ReplayedProof] = {}
    # A squash leaves the branch none of its own commits. A revised story has proofs from each of several.
    for commit in reversed(scope["commits"] or build.commits):
        change = _change_since(smoke.scopes.git, commit, scope) if proofs else None
        if change is None:
            break
        for replay in verifying.replay(smoke.scopes.project, smoke.checks, change, proofs, smoke.results):
            replayed[replay.test] = ReplayedProof(test=replay.test, holds=replay.holds, shown=replay.shown)
        holding = {test for test, replay in replayed.items() if replay["holds"]}
        proofs = [proof for proof in proofs if proof.test not in holding]
    return list(replayed.values())


def _change_since(git: Git, commit: str, scope: Scope) -> Change | None:
    """What has happened to the ticket's files, from that commit on. None if git lacks its parent."""
    parent = git.optional("rev-parse", "--quiet", "--verify", f"{commit}^")
    if not parent:
        return None
    head = scope["revision"]
    without = Change(git, head, head).variant(head, dict.fromkeys(scope["files"], parent), {})
    return Change(git, without, head)
