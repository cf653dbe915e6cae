"""A project's own last commits, built again as units through the real gate.

Run it as `python -m benchmarks.replay CLONE`, on a spare clone whose dependencies are installed.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import TextIO
from unittest import mock

import click

from tests.support.conversation import Conversation
from tests.support.repository import Repository
from tests.support.team import Team
from todori_core.checks.file_kinds import is_source
from todori_core.checks.showings import PROVING, WORDS
from todori_core.languages.table import belongs_to_tests
from todori_core.sprint.stages import check, proving

BRANCH = "todori-replay"
KINDS = {"fix": "bug", "refactor": "refactor", "perf": "refactor"} | dict.fromkeys(
    ("build", "chore", "ci", "docs", "style", "test"), "chore"
)
# The dependencies are installed once, so a changed manifest installs nothing.
SETTINGS = 'install = "true"\nallow_dependencies = true\n'


@dataclass
class Replay:
    commit: str
    title: str
    kind: str
    outcome: str = ""  # landed, sent back (and then landed), waiting or refused
    reasons: list[str] = field(default_factory=list)  # why it went back or did not land
    proved: bool = False
    tests: dict[str, str] = field(default_factory=dict)  # what was shown of each that it adds or changes
    concerns: list[str] = field(default_factory=list)
    gate_seconds: float = 0  # of CPU, the proof's included
    proof_seconds: float = 0

    def describe(self) -> str:
        shown = [f"{count} × {showing}" for showing, count in Counter(self.tests.values()).items()]
        proof = f"{'proved' if self.proved else 'not proved'} ({', '.join(shown) or 'no test'})"
        seconds = f"gate {self.gate_seconds:.1f} s, of which proof {self.proof_seconds:.1f} s"
        lines = [f"{self.commit[:8]} {self.kind}: {self.title}", f"{self.outcome}; {proof}; {seconds}"]
        lines += [f"reason: {reason}" for reason in self.reasons]
        return "\n    ".join([*lines, *(f"concern: {concern}" for concern in self.concerns)])


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("clone", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("commits", nargs=-1)
@click.option("--last", default=20, show_default=True, help="How many commits, if none is named.")
@click.option("--settings", type=click.File(), help="Further settings, such as a [checks] table.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each commit.")
def main(clone: Path, commits: tuple[str, ...], last: int, settings: TextIO | None, as_json: bool) -> None:
    """Replay the last commits that change source, on a branch of CLONE that is then deleted."""
    repo, replays = Repository(clone), []
    chosen = [repo.git("rev-parse", commit) for commit in commits] or list(islice(source_commits(repo), last))
    if not chosen:
        raise click.ClickException(f"No commit of {clone} changes source.")
    with spare_branch(repo, SETTINGS + (settings.read() if settings else "")):
        for commit in reversed(chosen):
            replays.append(replay_commit(repo, commit))
            click.echo(json.dumps(asdict(replays[-1])) if as_json else replays[-1].describe())
    click.echo(summarise(replays), err=as_json)


def source_commits(repo: Repository) -> Iterator[str]:
    """Newest first, those with one parent that change code other than tests."""
    for commit in repo.git("rev-list", "--min-parents=1", "--max-parents=1", "HEAD").split():
        if any(is_source(path) and not belongs_to_tests(path) for path in changed_paths(repo, commit)):
            yield commit


def changed_paths(repo: Repository, commit: str, *options: str) -> list[str]:
    return repo.git("diff-tree", "-r", "-z", "--name-only", *options, f"{commit}^", commit).split("\0")[:-1]


def kind_of(subject: str) -> str:
    prefix = re.match(r"(\w+)(\(.*?\))?!?: ", subject)
    return KINDS.get(prefix[1].lower(), "feature") if prefix else "feature"


@contextmanager
def spare_branch(repo: Repository, settings: str) -> Iterator[None]:
    """A branch, a board and user's settings that last only as long as the replay."""
    state = repo.root / repo.git("rev-parse", "--git-common-dir") / "todori"
    if state.exists() or repo.git("status", "--porcelain", "--untracked-files=no"):
        raise click.ClickException(f"{repo.root} has a board or uncommitted changes. Use a spare clone.")
    start = repo.git("branch", "--show-current") or repo.git("rev-parse", "HEAD")
    with tempfile.TemporaryDirectory() as home:
        Repository(home).write(
            {"todori/config.toml": settings, "git": "[user]\nname = Replay\nemail = replay@example.com\n"}
        )
        variables = {
            "XDG_CONFIG_HOME": home,
            "XDG_DATA_HOME": home,
            "CLAUDE_CONFIG_DIR": home,
            "GIT_CONFIG_GLOBAL": f"{home}/git",
        }
        variables["SANDBOX_RUNTIME"] = "1"  # a step then starts no job, whose CPU time would be missed
        repo.git("switch", "-c", BRANCH)
        try:
            with mock.patch.dict(os.environ, variables):
                yield
        finally:
            repo.git("checkout", "--force", start)
            repo.git("branch", "-D", BRANCH)
            shutil.rmtree(state, ignore_errors=True)


def replay_commit(repo: Repository, commit: str) -> Replay:
    title = repo.git("log", "-1", "--format=%s", commit)
    replay = Replay(commit, title, kind_of(title))
    repo.git("reset", "--hard", f"{commit}^")
    tags = [] if replay.kind == "feature" else ["--tag", replay.kind]
    repo.run("add", "--column", "Sprint", *tags, "--", title)
    [task] = repo.tasks()
    with watching_gate(replay):
        said = Conversation(repo, team_for(repo, commit)).execute()
    ticket = repo.json("show", task)
    if ticket["proof"]:
        replay.outcome = "sent back" if ticket["build"]["rounds"] else "landed"
        replay.proved = any(entry["grade"] == "proved" for entry in ticket["evidence"])
    else:
        replay.outcome = "waiting" if proving.NOT_REPRODUCED in replay.reasons[-1:] else "refused"
        if replay.outcome == "refused":
            replay.reasons.append(said[-1000:])
    repo.run("rm", task)
    return replay


def team_for(repo: Repository, commit: str) -> Team:
    """An architect who makes the commit's changes and no others, and a reviewer who accepts them."""
    paths = changed_paths(repo, commit)
    kept = changed_paths(repo, commit, "--diff-filter=d") or paths

    def architect(job):
        if not job.attempt:
            diff = ["git", "diff-tree", "--binary", f"{commit}^", commit]
            patch = subprocess.check_output(diff, cwd=repo.root)
            subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=job.root, input=patch, check=True)
        return job.receipt(paths)

    def reviewer(job):
        proofs = [test for test in job.tests if any(f"{test} — {WORDS[way]}" in job.brief for way in PROVING)]
        place = next((path for path in kept if (repo.root / path).is_file()), kept[0])
        lines = [" ".join([f"ok 1 {place}:1", *proofs[:1]])]
        lines += [f"ok C{number} it is meant" for number, _ in enumerate(job.concerns, 1)]
        return "\n".join([*lines, "No issues."])

    return Team(repo.root, investigator="No match.", builder=architect, reviewer=reviewer)


@contextmanager
def watching_gate(replay: Replay) -> Iterator[None]:
    """Notes the gate's facts and times. The base's run is left out: in a sprint, the last unit made it."""
    run_gate, examine = check.run, proving.examine

    def timed_gate(context):
        check.run_checks(context.project, context.checks, context.unit.attempt.base, may_install=True)
        began = cpu_seconds()
        event = run_gate(context)
        replay.gate_seconds += cpu_seconds() - began
        replay.tests, replay.concerns = context.unit.gate.tests, context.unit.gate.concerns
        if event.reason and event.reason not in replay.reasons:
            replay.reasons.append(event.reason)
        return event

    def timed_proof(*arguments, **options):
        began = cpu_seconds()
        findings = examine(*arguments, **options)
        replay.proof_seconds += cpu_seconds() - began
        return findings

    with mock.patch.object(check, "run", timed_gate), mock.patch.object(proving, "examine", timed_proof):
        yield


def cpu_seconds() -> float:
    """Of this process, and of all the children that have ended."""
    return sum(os.times()[:4])


def summarise(replays: list[Replay]) -> str:
    outcomes = Counter(replay.outcome for replay in replays)
    concerns = [len(replay.concerns) for replay in replays]
    tested = [replay for replay in replays if replay.tests]
    lines = [
        ", ".join(f"{outcomes[name]} {name}" for name in ("landed", "sent back", "waiting", "refused")),
        f"{sum(replay.proved for replay in replays)} proved, of {len(tested)} that add or change a test",
        f"{sum(concerns)} concerns: median {statistics.median(concerns):g}, most {max(concerns)}",
    ]
    for name, group in {"all": replays, "those with a test": tested}.items():
        if gate := sum(replay.gate_seconds for replay in group):
            proof = sum(replay.proof_seconds for replay in group)
            lines.append(
                f"Mean CPU time of {name}: gate {gate / len(group):.1f} s, "
                f"of which proof {proof / len(group):.1f} s ({proof / gate:.0%})"
            )
    return "\n".join(lines)


if __name__ == "__main__":
    main()
