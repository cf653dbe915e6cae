from dataclasses import asdict

import click

from todori_core.checks.verifying import Replay, VerifiedCommit, verify
from todori_core.cli.output import emit, json_option, wants_json
from todori_core.text import counted, one_line
from todori_core.workspace.project import Project, find_project


@click.command("verify")
@click.argument("revisions", metavar="[RANGE]", default="")
@json_option
def command(revisions: str) -> None:
    """Replay the proofs and walks in Todori's commits. Exits 1 if one does not hold.

    RANGE is a commit, or a range such as main..HEAD. Default: what this branch adds to the default branch.
    """
    commits = []
    for commit in verify(find_project(), revisions, _replay_walks):
        commits.append(commit)
        if not wants_json():
            emit(None, _text(commit))
    proofs = [proof for commit in commits for proof in commit.proofs]
    holding = sum(proof.holds for proof in proofs)
    closing = f"{holding} of {counted(len(proofs), 'proof')} hold, in {counted(len(commits), 'commit')}."
    emit([asdict(commit) for commit in commits], closing if proofs else "These commits carry no proof.")
    if holding < len(proofs):
        raise click.exceptions.Exit(1)


def _replay_walks(project: Project, commit: str, carried: list[str]) -> list[Replay]:
    from todori_core.app.verifying import replay_walks

    return replay_walks(project, commit, carried)


def _text(commit: VerifiedCommit) -> str:
    lines = [f"{commit.commit[:7]} {one_line(commit.subject)}"]
    for proof in commit.proofs:
        verdict = "holds " if proof.holds else "FAILS "
        lines.append(f"  {verdict} criterion {proof.criterion}: {one_line(proof.test)} {proof.shown}")
    return "\n".join(lines if commit.proofs else [*lines, "  no criterion was proved"])
