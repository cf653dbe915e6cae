"""Before any model is paid: set up the workbench on the branch's tip, and learn what the checks say there.

A unit that has an attempt already comes here too, when the branch has moved or its workbench is gone.
"""

from dataclasses import asdict

from todori_core.board.task import task_id
from todori_core.checks import trailers
from todori_core.checks.comparison import unchecked
from todori_core.checks.detection import detect_checks
from todori_core.checks.file_kinds import has_code
from todori_core.checks.results import CheckResult
from todori_core.checks.running import run_checks
from todori_core.checks.shell_setup import write_shell_setup
from todori_core.checks.sight.showing import require_sight
from todori_core.sprint import attempts, preflight
from todori_core.sprint.stages import scaffold
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import Attempt, Sprint
from todori_core.sprint.transitions import Event, parked
from todori_core.text import listed
from todori_core.workers.news import News
from todori_core.workspace.checkouts.places import root_for
from todori_core.workspace.checkouts.snapshots import commit_of


def run(context: Context) -> Event:
    project, unit = context.project, context.unit
    had_changes = attempts.exists(context.git, unit.attempt.commit) and attempts.changed_paths(
        context.git, unit
    )
    was_just_claimed = not unit.attempt.base
    _carry_to(context, context.destination.tip())
    if had_changes and unit.attempt.finished and not attempts.changed_paths(context.git, unit):
        closing = f"If nothing, close it with `todori move {task_id(unit.task)} done`."
        return parked(
            f"the branch already holds all of its changes. What is left to do? {closing}", "question"
        )
    # No worker has run, and the user may have mended a check that stopped the unit.
    if not unit.workbench and not was_just_claimed:
        context.checks = detect_checks(project)
        preflight.require_runnable(context.checks)
        unit.rules.checks = [asdict(check) for check in context.checks]
    unit.rules.starts_product = not context.checks and not has_code(context.git.entries(unit.attempt.base))
    results = run_checks(project, context.checks, unit.attempt.base, may_install=True)
    if not unit.workbench:
        require_sight(project, context.checks, unit.attempt.base, results)
    unit.workbench, unit.commit = str(root_for(project, "bench")), ""
    unit.attempt.installed = dict.fromkeys(unit.attempt.installed, "")  # a fresh workbench has none of them
    context.save()
    context.workbench.open(unit.task, unit.attempt.base, unit.attempt.commit)
    write_shell_setup(context.workbench, context.checks)
    if unit.rules.starts_product:
        scaffold.start_product(context)
    else:
        _warn_once(context, results)
    if not unit.route.agent:
        return Event("unlocated")
    if unit.attempt.conflicts:
        failure = conflict(unit.attempt.conflicts)
        # A builder that has work to do anyway settles them at no further cost.
        return failure if unit.attempt.finished else Event("unbuilt", feedback=failure.feedback)
    return Event("built" if unit.attempt.finished else "unbuilt")


def conflict(paths: list[str]) -> Event:
    named = ", ".join(paths)
    return Event(
        "failed",
        f"it conflicts with newer commits in {named}",
        f"Newer commits conflict with this work in {named}. Keep what both sides intend, "
        "and remove the conflict markers.",
    )


def _carry_to(context: Context, tip: str) -> None:
    """Merge the attempt onto the tip. Its conflicts are left in its files."""
    git, unit = context.git, context.unit
    if unit.attempt.commit and not attempts.exists(git, unit.attempt.commit):
        unit.attempt = Attempt(feedback=unit.attempt.feedback)
    attempt, commit = unit.attempt, unit.attempt.commit
    if commit and attempt.base != tip:
        tree, conflicts = git.merge(attempt.base, tip, commit)
        commit = commit_of(git, tree, tip)
        attempt.conflicts = sorted({*attempt.conflicts, *conflicts})
        has_passed = unit.review.passed_commit == attempt.commit
        if has_passed and not conflicts and _are_units(context, attempt.base, tip):
            unit.review.passed_commit = commit
    attempts.keep(git, unit, tip, commit)
    # What was written after the last snapshot went with its workbench.
    attempt.written = sorted(set(attempt.written) & set(attempts.changed_paths(git, unit)))
    context.save()


def _are_units(context: Context, base: str, tip: str) -> bool:
    """Whether all commits since the base are reviewed units. Only then does a verdict carry over."""
    others = context.git(
        "rev-list", "-1", "--invert-grep", f"--grep=^{trailers.TASK}", f"{base}...{tip}", "--"
    )
    return not others


def _warn_once(context: Context, results: list[CheckResult]) -> None:
    warnings = [f"{preflight.NOT_CHECKED} {reason}" for reason in unchecked(context.checks, results)]
    if red := [result.name for result in results if result.status == "failed"]:
        warnings.append(
            f"Failing before any change: {', '.join(red)}. Only new failures count against a story."
        )
    if large := context.workbench.inventory.too_large:
        warnings.append(
            f"Too large to copy, so workers and checks do without: {listed(large)}. "
            "If they need it, name it under `worktree_files` in .todori/config.toml."
        )
    if not Sprint.under_way(context.project, context.board).finished:
        from todori_core.app.trial import warnings_for_sprint  # slow to load

        warnings += warnings_for_sprint(context.project, context.unit.attempt.base)
    with context.board.transaction():
        sprint = Sprint.under_way(context.project, context.board)
        News.tell(context.project, context.board, *(line for line in warnings if line not in sprint.warned))
        sprint.warned = sorted({*sprint.warned, *warnings})
        sprint.save(context.project, context.board)
