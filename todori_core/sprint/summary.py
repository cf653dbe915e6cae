"""What the user is told about units and sprints."""

from todori_core.board import queries
from todori_core.board.store import Board
from todori_core.board.task import Task, task_id, task_ids
from todori_core.memory import builds, evidence, off_branch
from todori_core.sprint import needs, shelf, waiting
from todori_core.sprint.state import OLD_FAILURES, PARKED_IN_A_ROW, SingleTicket, Sprint, Unit
from todori_core.text import abridged, counted, listed, one_line
from todori_core.workspace.git import Git
from todori_core.workspace.project import Project

LISTED = 10
_MOST_APPS = 3
_WAITS = {
    "question": "waits for your answer",
    "approval": "waits for your yes",
    "unproved": "waits for you",
    "files": "has passed, and its commit waits",
}


def built_line(unit: Unit, files: int, follow_ups: list[str]) -> str:
    gate = unit.gate
    checks = "no new failures" if OLD_FAILURES in gate.statuses.values() else "checks ok"
    facts = [unit.commit[:7], counted(files, "file"), "NOT CHECKED in full" if gate.unchecked else checks]
    if unit.review.evidence:  # a verdict in version 1 of the records has none
        facts.append(evidence.label(unit.review.evidence))
    if unit.review.accepted:
        named = listed([one_line(concern, 200) for concern in unit.review.accepted], 2)
        facts.append(f"{counted(len(unit.review.accepted), 'concern')} accepted: {named}")
    facts += [f"{name} flaky" for name, status in gate.statuses.items() if status == "flaky"]
    if unit.round:
        facts.append(counted(unit.round, "fix round"))
    if unit.review.overruled:
        facts.append(f"{counted(len(unit.review.overruled), 'finding')} overruled")
    line = f"{task_id(unit.task)} built: {one_line(unit.title, 60)} ({', '.join(facts)})"
    return f"{line}. {_to_run(follow_ups)}" if follow_ups else line


def built_comment(unit: Unit) -> str:
    checks = ", ".join(f"{name} {status}" for name, status in unit.gate.statuses.items())
    lines = [f"Built in {unit.commit[:7]}.{f' Checks: {checks}.' if checks else ''}"]
    if unit.review.evidence:
        lines.append(f"{evidence.label(unit.review.evidence)}.")
    lines += builds.accepted_lines(unit.review.accepted)
    lines += [f"Not checked: {reason}" for reason in unit.gate.unchecked]
    lines += unit.account.changes
    lines += [
        f"Overruled by a second reviewer, with no change: {finding}" for finding in unit.review.overruled
    ]
    return "\n".join([*lines, *_reviewers_lines(unit)])


def parked_line(unit: Unit) -> str:
    if unit.parking.kind in ("shelved", "suspended"):
        return f"{task_id(unit.task)} is put aside, with its work so far: {unit.parking.reason}."
    return f"{task_id(unit.task)} {_parked_text(unit, 400 if unit.parking.waits_for_user else 240)}"


def parked_comment(unit: Unit) -> str:
    text = _parked_text(unit, 1000)
    return "\n".join([text[0].upper() + text[1:], *_reviewers_lines(unit)])


def _reviewers_lines(unit: Unit) -> list[str]:
    from todori_core.workers.receipts import prose_lines  # slow to load, and every step imports this module

    return [*unit.review.remarks, *prose_lines(unit.review.prose)]


def waiting_for_user(board: Board) -> list[int]:
    """The sprint's units that go on once the user has answered, approved, or freed a file."""
    in_sprint = queries.units_in(board, board.roles["sprint"])
    return [task.number for task in in_sprint if needs.of_task(board, task)]


def sprint_lines(project: Project, board: Board, sprint: Sprint, audit_follows: bool) -> list[str]:
    spent = _finished_builds(board, sprint)
    left, lines = _left_in_sprint(project, board), []
    if sprint.parked_in_a_row >= PARKED_IN_A_ROW:
        lines.append(
            f"Stopped: {PARKED_IN_A_ROW} stories in a row were blocked. /todoist-execute goes on anyway."
        )
    if spent:
        lines.append(f"Sprint: {_tally(board, spent)}. {builds.cost_text(spent)}.")
        lines += builds.bill_lines(spent)
    elif not left:
        lines.append(f"Nothing is in {board.roles['sprint']}. Fill it with /todoist-sprint.")
    lines += _details([build for build in spent if build.task not in sprint.summed_up])
    lines += left
    if not audit_follows and (in_qa := queries.unit_numbers_in(board, board.roles["qa"])):
        stories = counted(len(in_qa), "story", "stories")
        lines.append(f"{stories} in {board.roles['qa']}: audit with /todoist-review.")
    if any(build.outcome == "built" for build in spent):
        lines += _how_to_use(project, board)
    return lines


def _how_to_use(project: Project, board: Board) -> list[str]:
    """How to start what was built, and how to merge it."""
    from todori_core.languages.table import LANGUAGES
    from todori_core.workspace.survey import ProjectSurvey

    survey = ProjectSurvey(project)
    commands = [command for language in LANGUAGES for command in language.start_commands(survey)]
    lines = [f"To start the app: {one_line(command)}" for command in commands[:_MOST_APPS]]
    return lines + [str(need) for need in waiting.branches_to_merge(project, board)]


def single_ticket_lines(project: Project, board: Board, single: SingleTicket) -> list[str]:
    """The end of `todori do`: what changed, what was proved and how to undo it, or else what is needed."""
    task = queries.lookup(board, single.task)
    build = next((build for build in _finished_builds(board, single) if build.task == single.task), None)
    if not task:
        return [f"{task_id(single.task)} was removed."]
    if not (task.built and build and build.outcome == "built"):
        return _unbuilt_lines(project, board, task, single.command)
    commit = build.commits[-1]
    changed = Git(project.root)("diff-tree", "--no-commit-id", "-r", "--stat=90", "--stat-count=20", commit)
    lines = ["Changed:", *(f"  {line.strip()}" for line in changed.splitlines())]
    criteria = [one_line(criterion, 200) for criterion in build.criteria]
    lines += ["Criteria:", *(f"  {line}" for line in evidence.criteria_lines(criteria, build.evidence))]
    lines += evidence.legend(build.evidence)
    lines += [one_line(line, 300) for line in abridged(build.said, LISTED)]
    undoing = "undo the story with its revisions" if len(build.commits) > 1 else "undo it"
    return [
        *lines,
        f"{builds.cost_text([build])}.",
        f"To change it: {single.command} {task.id} 'LIKE THIS'",
        f"To {undoing}: todori undo {task.id}",
    ]


def _unbuilt_lines(project: Project, board: Board, task: Task, command: str) -> list[str]:
    """Why the ticket of `todori do` has no commit, and how to go on with it alone."""
    requests = needs.of_task(board, task)
    if not requests and task.status == "blocked":
        return [f"See why: todori show {task.id}", f"To go on from there: {command} {task.id} 'ADVICE'"]
    if not requests:
        return [_standing(project, board, task)]
    lines = [need.what if need.command == "/todoist-execute" else str(need) for need in requests]
    return [*lines, f"To go on afterwards: {command} {task.id}"]


def _details(finished: list[builds.Build]) -> list[str]:
    """What the grades mean, what the workers had to say, and what the user must run."""
    built = [build for build in finished if build.outcome == "built"]
    lines = evidence.legend([entry for build in built for entry in build.evidence])
    for build in finished:
        lines += [f"{task_id(build.task)} {one_line(line, 300)}" for line in abridged(build.said, LISTED)]
    if follow_ups := [command for build in built for command in build.follow_ups]:
        lines.append(_to_run(follow_ups))
    return lines


def _finished_builds(board: Board, sprint: Sprint) -> list[builds.Build]:
    """Each without the workers that earlier sprints paid for."""
    finished = [build for task in sprint.finished if (build := builds.load(board, task))]
    for build in finished:
        del build.workers[: sprint.earlier_workers.get(task_id(build.task), 0)]
        build.audit_workers.clear()  # those audits came before this sprint
    return finished


def _parked_text(unit: Unit, limit: int) -> str:
    parking = unit.parking
    reason = one_line(parking.reason, limit)
    text = f"{_WAITS.get(parking.kind, 'blocked')}: {reason}{'' if reason.endswith(('.', '?', '!')) else '.'}"
    return f"{text} Its attempt is kept at {parking.ref}." if parking.ref else text


def _to_run(commands: list[str]) -> str:
    return (
        f"Run in your checkout: {', '.join(f'`{one_line(command)}`' for command in dict.fromkeys(commands))}"
    )


def _tally(board: Board, spent: list[builds.Build]) -> str:
    built = sum(build.outcome == "built" for build in spent)
    shelved = (shelf.look(board, build.task) for build in spent)
    held = sum(unit.parking.waits_for_user for unit in shelved if unit)
    tally = f"{built} built, {len(spent) - built - held} blocked"
    return f"{tally}, {held} waiting for you" if held else tally


def _left_in_sprint(project: Project, board: Board) -> list[str]:
    """All that waits for the user comes first, and is never cut short."""
    requests, others = [], []
    for task in queries.units_in(board, board.roles["sprint"]):
        if asked := needs.of_task(board, task):
            requests += [str(need) for need in asked]
        else:
            others.append(_standing(project, board, task))
    return requests + abridged(others, LISTED, "And {} more: todori list")


def _standing(project: Project, board: Board, task: Task) -> str:
    if task.status == "blocked":
        return str(needs.after_failure(board, task))
    if lacking := off_branch.lacking(project, board, task.number):
        return (
            f"{task.id} was skipped: it waits on {task_ids(lacking[:LISTED])}, whose commit is not on this "
            f"branch. Merge that, or build it again: todori move {task_id(lacking[0])} sprint"
        )
    if task.waits_on:
        return f"{task.id} was skipped: it waits on {task_ids(task.waits_on[:LISTED])}."
    if holders := [
        member.assignee for member in (task, *queries.descendants(board, task)) if member.assignee
    ]:
        return f"{task.id} is held by {one_line(holders[0])}."
    return f"{task.id} is {task.status}."
