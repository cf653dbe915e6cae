"""Replaying proofs, for `todori verify` and for the audit, with no model and no board."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from todori_core.checks import trailers
from todori_core.checks.change import Change
from todori_core.checks.detection import detect_checks
from todori_core.checks.proofs import Prover
from todori_core.checks.results import CheckResult, Failure
from todori_core.checks.selection import SelectedRun
from todori_core.checks.showings import PROVING, WORDS, Showing
from todori_core.checks.touched_tests import TouchedTest, definition_of
from todori_core.errors import TodoriError
from todori_core.languages.check import Check
from todori_core.text import one_line
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project, prefix_in_git

NEWEST = 20  # without a range, on the default branch


@dataclass(frozen=True)
class Replay:
    criterion: int
    test: str
    holds: bool
    shown: str


@dataclass(frozen=True)
class VerifiedCommit:
    commit: str
    subject: str
    proofs: list[Replay]


def verify(
    project: Project, revisions: str, replay_walks: Callable[[Project, str, list[str]], list[Replay]]
) -> Iterator[VerifiedCommit]:
    """Each of Todori's commits in the range, oldest first. `replay_walks` gets a commit and its walks."""
    git = Git(project.root)
    commits = _commits(project, revisions)
    checks: dict[Project, list[Check]] = {}
    for commit in commits:
        message = git("log", "-1", "--no-show-signature", "--format=%B", commit)
        replays = []
        if proofs := trailers.proofs_in(message):
            owner = _project_of(project, commit, message)
            if owner not in checks:
                checks[owner] = [check for check in detect_checks(owner) if check.kind in ("tests", "custom")]
            replays = _replay_commit(owner, checks[owner], commit, proofs)
        if walks := trailers.walks_in(message):
            replays += replay_walks(_project_of(project, commit, message), commit, walks)
        yield VerifiedCommit(commit, message.partition("\n")[0], replays)


def _project_of(project: Project, commit: str, message: str) -> Project:
    """The project of this repository in which the commit was built."""
    folder = trailers.project_in(message)
    root = (project.top / folder).resolve()
    if not root.is_relative_to(project.top) or not root.is_dir():
        raise TodoriError(
            f"{commit[:7]} was built in {one_line(folder)}, which is no folder of this checkout.",
            "Check out that commit, and verify it there.",
        )
    return replace(project, root=root, prefix=prefix_in_git(root))


def _commits(project: Project, revisions: str) -> list[str]:
    git = Git(project.root)
    if project.git_dir is None or not git.head():
        raise TodoriError("There is no commit here to verify.", "Run this in a clone of the repository.")
    listing = (
        "rev-list",
        "--no-merges",
        "--fixed-strings",
        f"--grep={trailers.TASK}",
        f"--grep={trailers.PROOF}",
        f"--grep={trailers.WALK}",
    )
    here = ["."] if project.prefix else []
    if not revisions:
        own = git.optional(*listing, "refs/remotes/origin/HEAD..HEAD", "--", *here)
        return (own or git(*listing, f"--max-count={NEWEST}", "HEAD", "--", *here)).split()[::-1]
    only_that = [] if ".." in revisions else ["--no-walk"]
    found = git.optional(*listing, *only_that, "--end-of-options", revisions, "--", *here)
    if found is None:
        raise TodoriError(
            f"{revisions} names no commit here.", "Give a commit, or a range such as main..HEAD."
        )
    return found.split()[::-1]


def _replay_commit(
    project: Project, checks: list[Check], commit: str, proofs: list[trailers.Proof]
) -> list[Replay]:
    git = Git(project.root)
    base = git.optional("rev-parse", "--quiet", "--verify", f"{commit}^")
    if not base:
        raise TodoriError(
            f"This clone lacks the parent of {commit[:7]}, on which its tests must fail.",
            "Run: git fetch --unshallow",
        )
    if missing := next((check.missing for check in checks if check.missing), ""):
        raise TodoriError(f"The tests cannot be run: {missing}", "Then verify again.")
    return replay(project, checks, Change(git, base, commit), proofs)


def replay(
    project: Project,
    checks: list[Check],
    change: Change,
    proofs: list[trailers.Proof],
    results: list[CheckResult] | None = None,
) -> list[Replay]:
    """Whether each proof's test passes with the change, and fails without it.

    `results` are the checks' on the change's candidate. They save a run, if the caller has them.
    """
    prover = Prover(project, change, checks, project.settings.check_timeout, may_install=False)
    tests = list(dict.fromkeys(proof.test for proof in proofs))
    written = [test for source in change.after.values() for test in source.tests]
    found: dict[str, TouchedTest] = {}
    failures: dict[str, Failure] = {}
    for index, check in enumerate(checks):
        wanted = [test for test in tests if test not in found]
        if results:
            run = SelectedRun()
            run.add(results[index], wanted)
        else:
            run = prover.run(change.candidate, [(check.name, test) for test in wanted])
        failures |= run.failures
        for test, outcome in run.outcomes.items():
            found[test] = TouchedTest(test, check.name, outcome, None, definition_of(test, written))
    showings = prover.show(list(found.values()))
    replays = []
    for criterion, test in proofs:
        showing = showings.get(test)
        replays.append(Replay(criterion, test, showing in PROVING, _words(showing, failures.get(test))))
    return replays


def _words(showing: Showing | None, failure: Failure | None) -> str:
    """A red test comes with its error, since the clone may just lack a step of the project's set-up."""
    if showing is None:
        return "is not run by any of the project's checks"
    if failure and failure.message:
        return f"{WORDS[showing]}: {one_line(failure.message, 200)}"
    return WORDS[showing]
