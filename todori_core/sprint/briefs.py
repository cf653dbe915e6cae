"""What each of a unit's workers is told. Code writes all of it, so the main thread carries none."""

import shlex

from todori_core.board.walks import walk_text
from todori_core.checks.showings import WORDS, most_telling_first
from todori_core.languages.check import Check
from todori_core.memory import builds, evidence, memos
from todori_core.rendering import render
from todori_core.sprint import approvals, attempts
from todori_core.sprint.stages.context import Context
from todori_core.sprint.state import FIX_ROUNDS, MEND_WALK
from todori_core.text import cut_bytes
from todori_core.workers import briefs, roles
from todori_core.workers.citations import KnownTests

LISTED_TESTS = 60
_PAGES = (".html", ".jsx", ".tsx", ".vue", ".svelte", ".astro", ".erb", ".heex", ".blade.php", ".twig")


def for_investigator(context: Context) -> str:
    return render("briefs/locate.j2", root=context.unit.workbench, ticket=briefs.quoted(context.ticket))


def for_builder(context: Context) -> str:
    unit, feedback = context.unit, context.unit.attempt.feedback
    approved = approvals.given(context.board, unit.task)
    return render(
        "briefs/build.j2",
        root=unit.workbench,
        # A stack trace names files in the user's checkout, and the builder must open the workbench's.
        ticket=briefs.quoted(context.ticket).replace(f"{context.project.root}/", ""),
        unit=unit,
        scaffolded=bool(context.project.settings.scaffold and unit.attempt.installed),
        architect=unit.route.agent == roles.ARCHITECT,
        checks=[_as_typed(check) for check in context.checks if not check.missing],
        commands=[*unit.rules.allowed_commands, *approved.commands],
        changed=sorted({*attempts.changed_paths(context.git, unit), *unit.attempt.written}),
        feedback=cut_bytes(feedback, briefs.FEEDBACK_BYTES),
        findings=[line for line in unit.review.findings if line not in feedback],
        rounds=FIX_ROUNDS,
        walks=[f"criterion {walk['criterion']}: {walk_text(walk)}" for walk in context.walks],
        has_pages=_has_pages(context),
        memo=memos.read_memo(context.project, "execute"),
    )


def _cited_before(context: Context) -> dict[int, str]:
    """For a story that has come back: by criterion, the test that showed it for its last commit."""
    build = builds.load(context.board, context.unit.task)
    if not build or not build.commits:
        return {}
    earlier = evidence.by_wording(build.criteria, build.evidence)
    known = KnownTests.load(context.project, context.board) or KnownTests()
    cited = {}
    for number, wording in enumerate(context.ticket.criteria, 1):
        if wording in earlier and (test := earlier[wording]["test"]) and test in known.passing:
            cited[number] = test
    return cited


def _has_pages(context: Context) -> bool:
    """Whether the story is expected to show on screen, as far as is known before it is built."""
    if context.project.settings.dev_command is False:
        return False
    files = [*context.unit.route.files, *context.ticket.planned_files]
    return bool(context.ticket.task.details.get("routes")) or any(path.endswith(_PAGES) for path in files)


def _about_walks(context: Context) -> str:
    from todori_core.sprint.stages.walking import pictures_for_reviewer

    results = context.unit.gate.walks
    return render(
        "briefs/walks.j2",
        walks=[f"criterion {result['walk']['criterion']}: {walk_text(result['walk'])}" for result in results],
        pictures=pictures_for_reviewer(context),
        notes=list(dict.fromkeys(note for result in results for note in result["notes"])),
    )


def _as_typed(check: Check) -> str:
    return check.command if check.folder == "." else f"cd {shlex.quote(check.folder)} && {check.command}"


def for_reviewer(context: Context, *, unchanged: bool) -> str:
    """`unchanged` says that an earlier reviewer has rejected this very tree."""
    project, unit, attempt = context.project, context.unit, context.unit.attempt
    earlier = list(unit.review.findings)
    if unchanged:
        earlier.append("No file has changed since. Pass it only if that finding was wrong.")
    is_of_a_walk = attempt.feedback.startswith(MEND_WALK)  # its screenshot shows code that is gone
    if unit.round and not is_of_a_walk and attempt.feedback != "\n".join(unit.review.findings):
        earlier.append(attempt.feedback)
    scope = briefs.diff_scope(
        project, attempt.base, attempt.commit, unit.gate.still_failing, unit.account.notes
    )
    tests = {test: WORDS[unit.gate.tests[test]] for test in most_telling_first(unit.gate.tests, LISTED_TESTS)}
    values = {"tests": tests, "concerns": unit.gate.concerns, "cited_before": _cited_before(context)}
    scope += "\n" + render("briefs/findings.j2", limit=LISTED_TESTS, **values)
    if unit.gate.walks:
        scope += "\n" + _about_walks(context)
    return briefs.for_reviewer(
        project, context.ticket, scope, unit.gate.statuses, "\n".join(earlier).strip(), root=unit.workbench
    )
