"""`todori ticket`: check a plan, store all of it or none, and compare it with its spec."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from todori_core.board import columns
from todori_core.board.store import Board
from todori_core.errors import TodoriError
from todori_core.planning import coverage, drafts, lint, plan_names, stored_plans, stories, storing
from todori_core.planning.calibration import calibrated_sizer
from todori_core.planning.plan import Plan
from todori_core.planning.plan_file import read_plan
from todori_core.planning.planned_spec import PlannedSpec
from todori_core.planning.spec.files import SpecFile, read_spec, refuse_url
from todori_core.planning.spec.passage import Outline, Passage
from todori_core.planning.stored_plans import StoredPlan
from todori_core.planning.stories import inside_project
from todori_core.text import folded
from todori_core.workspace.files import from_root


@dataclass
class Report:
    plan: Plan
    column: str
    dry_run: bool
    outcomes: list[storing.Outcome]
    warnings: list[tuple[str, str]] = field(default_factory=list)
    outline: Outline | None = None  # of the spec, if there is one
    traces: list[coverage.Trace] = field(default_factory=list)

    def passages_in(self, state: str) -> list[Passage]:
        return [found.passage for found in self.traces if found.state == state]


class _Rehearsed(Exception):
    """Ends a dry run, so that its transaction is rolled back."""


def ticket(
    board: Board,
    root: Path,
    path: Path,
    *,
    spec: Path | None = None,
    column: str | None = None,
    dry_run: bool = False,
) -> Report:
    with suppress(_Rehearsed), board.transaction():
        plan, doubts = read_plan(path, board, root)
        earlier = stored_plans.load(board, plan.title) or StoredPlan(plan.title)
        spec = spec or _named_spec(plan, root, path, earlier)
        home = board.roles["backlog"] if column is None else columns.resolve(board, column, create=True)
        report = Report(plan, home, dry_run, storing.store(board, plan, home), doubts)
        new_keys = {outcome.key for outcome in report.outcomes if outcome.action == "added"}
        report.warnings += lint.warnings(board, plan, calibrated_sizer(board, root), new_keys)
        if spec:
            stored = _check_coverage(board, report, read_spec(spec), earlier)
            stored.spec = from_root(spec, root)
        else:
            excuses = plan_names.excuses(plan, PlannedSpec(earlier, None))
            stored = replace(earlier, title=plan.title, out_of_scope=excuses)
        stored_plans.save(board, stored)
        drafts.note_stored(board, path, plan.title)
        if dry_run:
            raise _Rehearsed
    return report


def _named_spec(plan: Plan, root: Path, path: Path, earlier: StoredPlan) -> Path | None:
    """The plan's own spec, else the one that it was last stored with."""
    if not plan.spec:
        last = root / earlier.spec
        return last if last.is_file() else None
    refuse_url(plan.spec)
    places = [folder / plan.spec for folder in (root, Path.cwd(), path.parent)]
    spec = next((place for place in places if os.path.isfile(place)), None)
    if spec is None:
        raise TodoriError(
            f"The plan's spec, {plan.spec}, is not a file.", "Give its path from the project's root."
        )
    # A plan may come from anyone, so only the command line can open a file elsewhere.
    if not inside_project(from_root(spec, root)) and from_root(spec, root) != earlier.spec:
        raise TodoriError(f"The plan's spec, {plan.spec}, is outside the project.", "Name it with --spec.")
    return spec


def _check_coverage(board: Board, report: Report, file: SpecFile, earlier: StoredPlan) -> StoredPlan:
    """Add the spec's gaps to the report. What comes back is the record of the plan with this spec."""
    plan = report.plan
    names = [name for story in plan.stories for name in story.covers]
    spec = PlannedSpec(earlier, file, [*names, *plan.out_of_scope])
    excuses = plan_names.excuses(plan, spec)
    report.warnings += plan_names.warnings(plan, report.outcomes, excuses, spec)
    tasks = stories.by_plan(board).get(folded(plan.title), {})
    stored = StoredPlan(
        plan.title,
        spec_mark=stored_plans.file_mark(file.path),
        passages=[list(passage._replace(written="")) for passage in spec.now.passages],
        out_of_scope={name: why for name, why in excuses.items() if why or name in earlier.out_of_scope},
        gone=plan_names.gone_by_story(plan, tasks, spec),
        kept=list(spec.kept),
    )
    in_plan = [tasks[folded(story.key)] for story in plan.stories if folded(story.key) in tasks]
    as_stored = PlannedSpec(stored, None)
    report.outline = as_stored.now
    if as_stored.now.passages:
        report.traces = [found for found in coverage.trace(as_stored, in_plan) if found.state != "gone"]
    return stored
