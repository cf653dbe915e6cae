"""The commit is on the branch. The user's environment catches up, and the whole slice moves to QA."""

from todori_core.board import changes, moves, queries, records, standing
from todori_core.board.store import Board
from todori_core.board.task import Proof, task_id
from todori_core.errors import TodoriError
from todori_core.languages import remaking
from todori_core.memory import builds, evidence, memos
from todori_core.sprint import approvals, attempts, git_hooks, summary
from todori_core.sprint.stages import closing
from todori_core.sprint.stages.context import Context
from todori_core.workers.news import News
from todori_core.workers.ticket import AUTHOR, Ticket
from todori_core.workspace.checkouts import equipping
from todori_core.workspace.dependencies import manifests_changed


def run(context: Context) -> None:
    project, board, unit = context.project, context.board, context.unit
    files = context.git.changed_paths(unit.attempt.base, unit.commit)
    follow_ups = [*_install_for_user(context), *_commands_for_user(context, files)]
    if context.git.head() == unit.commit:
        git_hooks.post_commit(project)
    memos.add_contracts(project, task_id(unit.task), unit.account.contracts, files)
    if not context.has_landed():
        unit.gate.unchecked.append("the commit was replaced after it was made, perhaps by a post-commit hook")
    proof: Proof = "built-unchecked" if unit.gate.unchecked else "built"
    criteria = Ticket.of(board, unit.task).criteria if queries.lookup(board, unit.task) else []
    _keep_earlier_proofs(context, criteria)
    closing.put_away_workbench(context)
    attempts.release(context.git, unit.task, parked_too=True)
    with closing.closed(context, "built", summary.built_line(unit, len(files), follow_ups)) as build:
        build.commits.append(unit.commit)
        build.files, build.follow_ups = sorted({*build.files, *files}), follow_ups
        build.evidence, build.accepted = unit.review.evidence, unit.review.accepted
        build.criteria, build.passed_wording = criteria, unit.review.passed_wording
        if unit.attempt.walks and criteria:  # the audit replays them as they were passed
            changes.edit(board, unit.task, details=context.ticket.task.details | {"walks": context.walks})
        build.pictures = [digest for result in unit.gate.walks for digest in result["digests"].values()]
        approvals.forget(board, unit.task)
        move_to_qa(board, unit.task, summary.built_comment(unit), proof)


def _keep_earlier_proofs(context: Context, criteria: list[str]) -> None:
    """What the story's last commit proved stays proved, while its test is unchanged and passes."""
    unit, build = context.unit, builds.load(context.board, context.unit.task)
    if not build or not build.commits:
        return
    earlier = evidence.by_wording(build.criteria, build.evidence)
    for wording, entry in evidence.by_wording(criteria, unit.review.evidence).items():
        before = earlier.get(wording)
        is_same_test = before and before["test"] == entry["test"] and entry["test"] not in unit.gate.tests
        if before and is_same_test and (before["grade"], entry["grade"]) == ("proved", "tested"):
            entry["grade"] = "proved"


def move_to_qa(board: Board, number: int, comment: str, proof: Proof) -> None:
    records.remove(board, standing.GIVEN_UP, str(number))
    task = queries.lookup(board, number)
    if task and not task.closed and task.parent is None:
        for member in (task, *queries.descendants(board, task)):
            if not member.closed:
                changes.edit(board, member.number, status="in-progress", assignee=None)
        moves.move(board, number, board.roles["qa"], proof=proof)
        changes.comment(board, number, comment, author=AUTHOR)


def _install_for_user(context: Context) -> list[str]:
    """Install the unit's dependencies in the user's checkout. If that fails, returns the commands."""
    project, unit = context.project, context.unit
    changed = manifests_changed(context.git, unit.attempt.base, unit.commit)
    manifests = [path for path in changed if equipping.is_installed_into_project(path)]
    if not manifests or not context.destination.is_local:
        return []
    try:
        equipping.install(
            project, project.root, equipping.Install(manifests, unit.commit, unit.attempt.base), {}
        )
    except equipping.EquipError:
        return equipping.install_commands(project, manifests)
    except TodoriError as error:  # the commit has landed, so nothing may stop the unit now
        News.tell(project, context.board, f"{task_id(unit.task)}'s dependencies were not installed. {error}")
    else:
        News.tell(
            project, context.board, f"{task_id(unit.task)}'s dependencies are installed in your checkout too."
        )
    return []


def _commands_for_user(context: Context, files: list[str]) -> list[str]:
    """What Todori never runs on the user's own data, such as a migration."""
    if not remaking.may_need_follow_up(files):
        return []
    from todori_core.workspace.survey import ProjectSurvey

    return remaking.follow_ups(ProjectSurvey(context.project), files)
