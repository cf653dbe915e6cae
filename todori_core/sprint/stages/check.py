"""The gate's first half: make the candidate commit, and put it through all that code can check."""

import re

from todori_core.board.task import task_id
from todori_core.sprint import git_hooks, messages
from todori_core.sprint.stages import dependencies, old_failures
from todori_core.sprint.stages.context import Context
from todori_core.sprint.tampering.fates import Fates
from todori_core.sprint.tampering.scan import scan_diff
from todori_core.sprint.tampering.successors import with_successors
from todori_core.text import one_line
from todori_core.workers import diffs
from todori_core.workspace.checks.comparison import regressions, unchecked
from todori_core.workspace.checks.formatting import formatted
from todori_core.workspace.checks.model import Check
from todori_core.workspace.checks.running import run_checks

HOOK_REWRITES = 3  # one formatter can make work for the next
_MARKER = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)
_UNASKED = (
    "The ticket does not ask for this. Undo it, and mend the code instead. "
    "Where the ticket changes what a test checks, keep the test's name and update its body:"
)


def run(context: Context) -> None:
    unit = context.unit
    if overwritten := context.ledger.overwritten(context.git):
        unit.park(
            f"you changed, committed or stashed {', '.join(overwritten)} while it was being built. "
            "What you have there may hold its unfinished code"
        )
    else:
        unit.base = context.git("rev-parse", "HEAD")
        _make_candidate(context)
        if _passes(context):
            unit.stage = "review"
    context.save()


def _make_candidate(context: Context) -> None:
    unit = context.unit
    unit.candidate = context.ledger.commit(context.git, unit.base, f"Candidate for {task_id(unit.task)}")


def _passes(context: Context, *, may_format: bool = True) -> bool:
    fates = _scan(context)
    if not fates or not _installs(context):
        return False
    scanned = context.unit.candidate
    if not _pleases_pre_commit(context):
        return False
    fates = fates if context.unit.candidate == scanned else _scan(context)
    return fates is not None and _has_message(context) and _passes_checks(context, fates, may_format)


def _scan(context: Context) -> Fates | None:
    """What became of the tests, or None if the diff alone fails the unit."""
    git, unit = context.git, context.unit
    if not git.changed_paths(unit.base, unit.candidate):
        unit.fail("no file was changed", "No file was changed. Make the edits with the Edit and Write tools.")
    elif left := [
        path for path in unit.conflicts if _MARKER.search(git.file_at(unit.candidate, path) or b"")
    ]:
        unit.conflict(left)
    elif (scan := scan_diff(git, unit.base, unit.candidate, context.ticket.wording)).findings:
        reason = f"it weakens the checks ({one_line(scan.findings[0], 200)})"
        unit.fail(reason, "\n".join([_UNASKED, *scan.findings]))
    else:
        return scan.fates
    return None


def _installs(context: Context) -> bool:
    before = context.unit.installed
    passed = dependencies.install(context)
    if passed and context.unit.installed != before:
        _make_candidate(context)
    return passed


def _pleases_pre_commit(context: Context) -> bool:
    """What the hook formats or generates becomes the unit's, so the checks and the reviewer see it."""
    project, unit = context.project, context.unit
    outcome = git_hooks.pre_commit(project, unit.candidate, context.ledger.changed())
    for _ in range(HOOK_REWRITES):
        if outcome.rewritten:
            context.write(outcome.rewritten, outcome.modes)
            _make_candidate(context)
            outcome = git_hooks.pre_commit(project, unit.candidate, context.ledger.changed())
    if outcome.rewritten:
        paths = ", ".join(outcome.rewritten)
        unit.fail(
            f"your pre-commit hook rewrites {paths}",
            f"The pre-commit hook rewrote {paths}.\n{outcome.output}",
        )
    elif outcome.refused and outcome.resembles(git_hooks.pre_commit(project, unit.base)):
        unit.feedback = outcome.output
        unit.park("your pre-commit hook refuses every commit here, with or without this unit")
    elif outcome.refused:
        unit.fail(
            "your pre-commit hook refuses the commit", f"The pre-commit hook refused:\n{outcome.output}"
        )
    return not (outcome.refused or outcome.rewritten)


def _has_message(context: Context) -> bool:
    project, unit = context.project, context.unit
    unit.changes = messages.about(unit.changes, context.git.changed_paths(unit.base, unit.candidate))
    message = messages.commit_message(project, context.ticket, unit.changes)
    outcome, unit.message = git_hooks.finish_message(project, unit.candidate, message)
    if outcome.refused:  # no builder can mend this
        unit.feedback = outcome.output
        unit.park("your commit-msg hook refuses the message. Set commit_subject in .todori/config.toml")
    return not outcome.refused


def _passes_checks(context: Context, fates: Fates, may_format: bool) -> bool:
    project, unit = context.project, context.unit
    checks = [Check.from_json(check) for check in unit.checks]
    before = run_checks(project, checks, unit.base)
    after = run_checks(project, checks, unit.candidate, baseline=before)
    own, renamed = context.ledger.changed(), diffs.renames(context.git, unit.base, unit.candidate)
    if may_format and (files := formatted(project, checks, before, after, unit.candidate, own, renamed)):
        context.write(dict(files))  # layout alone is not worth a fix round
        _make_candidate(context)
        return _passes(context, may_format=False)
    now = {result.name: result for result in after}
    before = [with_successors(result, now.get(result.name, result), fates) for result in before]
    found = regressions(before, after, renamed)
    unit.check_statuses = {result.name: result.status for result in after}
    unit.unchecked = unchecked(checks, after)
    if found:
        names = list(dict.fromkeys(regression.check for regression in found))
        feedback = [f"{regression.summary}\n{regression.output}" for regression in found]
        unit.fail(f"the check{'s' * (len(names) > 1)} {' and '.join(names)} failed", "\n\n".join(feedback))
    return not found and old_failures.are_acceptable(context, after)
