"""The slow half of an audit: the checks, walks and screenshots of each tree, and the replay of proofs."""

from todori_core.app.walking import picture_digest
from todori_core.audit.charging import Pass
from todori_core.audit.judging import can_pass, reasons_to_judge
from todori_core.audit.replaying import replay_proofs
from todori_core.audit.scope import GATED, Scopes
from todori_core.audit.state import Audit, Case, Scope, TestOutcomes
from todori_core.audit.subjects import wording
from todori_core.audit.ui.inspection import inspect
from todori_core.audit.ui.walks import replay_finished_walks, replay_own_walks
from todori_core.checks.detection import detect_checks
from todori_core.memory import builds
from todori_core.text import one_line
from todori_core.workers.ticket import Ticket
from todori_core.workspace.project import Project

_ELSEWHERE = "Its commit is not on this branch, or was reverted. Switch to its branch, or merge that."


def prepare(scopes: Scopes, audit: Audit, pending: list[tuple[Ticket, Scope]]) -> None:
    """Each tree's work is saved as it ends."""
    checks = detect_checks(scopes.project)
    for tree in dict.fromkeys(scope["tree"] for _, scope in pending):
        cases = [(ticket, _case(ticket, scope)) for ticket, scope in pending if scope["tree"] == tree]
        present = [(ticket, case) for ticket, case in cases if not case["doubts"]]
        earlier = audit.smoke[tree]["charged"] if tree in audit.smoke else []
        smoke = Pass(scopes, checks, cases[0][1]["scope"], set(earlier))
        for ticket, case in present:
            case["faults"] += smoke.charge(ticket.task.number, case["scope"])
        for _, case in present:
            case["faults"] += smoke.charge_by_import(case["scope"])
        audit.smoke[tree] = smoke.as_smoke()
        with TestOutcomes.changing(scopes.project, scopes.board) as outcomes:
            outcomes.by_tree = {
                known: tests for known, tests in outcomes.by_tree.items() if known in audit.smoke
            }
            outcomes.by_tree[tree] = smoke.test_outcomes()
        for ticket, case in present:
            replay_own_walks(scopes, ticket, case)
        inspect(scopes.project, present)
        replay_finished_walks(scopes, present)
        _name_each_picture_once(scopes.project, [case for _, case in present])
        for ticket, case in present:
            case["doubts"] += smoke.untested(case["scope"])
            _note_red_tests(smoke, case)
            _replay(smoke, ticket, case)
            case["to_judge"] = reasons_to_judge(scopes, ticket, case)
        audit.cases.update({ticket.task.id: case for ticket, case in cases})
        audit.save(scopes.project, scopes.board)


def _name_each_picture_once(project: Project, cases: list[Case]) -> None:
    """Shots that look the same get one file, so that no brief or report has it twice."""
    by_digest: dict[str, str] = {}
    for case in cases:
        for shot in case["shots"]:
            if shot["image"] and (project.root / shot["image"]).is_file():
                shot["image"] = by_digest.setdefault(
                    picture_digest(project.root / shot["image"]), shot["image"]
                )


def _case(ticket: Ticket, scope: Scope) -> Case:
    doubts = [_ELSEWHERE] if scope["source"] == "elsewhere" else []
    return Case(
        ticket=wording(ticket),
        scope=scope,
        faults=[],
        doubts=doubts,
        unchecked=[],
        red_tests=[],
        shots=[],
        replayed=[],
        to_judge=[],
    )


def _replay(smoke: Pass, ticket: Ticket, case: Case) -> None:
    """A proof whose test is red fails its ticket, also where that test was red before the ticket."""
    build = builds.load(smoke.scopes.board, ticket.task.number)
    if not build or case["scope"]["source"] != "built" or not can_pass(case):
        return
    case["replayed"] = replay_proofs(smoke, case["scope"], build)
    if build.passed_wording != ticket.fingerprint:
        return  # it may no longer ask for what the test shows
    outcomes = smoke.test_outcomes()
    for proof in case["replayed"]:
        if outcomes.get(proof["test"]) == "failed":
            case["faults"].append(one_line(f"{proof['test']} proved a criterion, and now fails", 300))


def _note_red_tests(smoke: Pass, case: Case) -> None:
    """The gate has shown that what it built broke nothing. For other work, only the files can."""
    if case["scope"]["source"] in GATED:
        return
    case["red_tests"] = smoke.red_tests()
    if unplaced := smoke.red_tests(naming_no_file=True):
        case["doubts"].append(
            f"{', '.join(unplaced)} fails and names no file, so this work may be why. See: todori checks"
        )
