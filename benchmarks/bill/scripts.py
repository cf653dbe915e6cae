"""What the scripted model does: alone, as Todori's workers, and as a planner."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.bill.stories import Story, plan_for
from tests.support.model import ToolCall, bash, call
from tests.support.model_request import Request
from tests.support.team import Job, Team, approves

Reply = str | ToolCall | list[ToolCall]
FINISHED = "That is all of it."
PLAN = ".todori/plans/discounts.yaml"


def turns_alone(stories: Sequence[Story], root: Path) -> Iterator[Reply]:
    """Plain Claude Code. It neither reviews nor commits."""
    for story in stories:
        yield story.search(tools=[])
        yield [story.read_source(root), story.read_test(root)]
        yield story.edit_source(root)
        yield story.edit_test(root)
        yield story.run_tests()
        if story.needs_fix:
            yield story.fix_source(root)
            yield story.run_tests()
    yield FINISHED


def turns_of_ticket_skill(stories: Sequence[Story], root: Path) -> Iterator[Reply]:
    """It looks at each module that the spec touches, and asks nothing."""
    store = f"todori ticket {PLAN} --spec 'spec.md' --column 'Backlog'"
    yield [call("Read", file_path=str(root / "spec.md")), bash("todori spec 'spec.md'"), bash("git ls-files")]
    yield [story.read_source(root) for story in stories]
    yield call("Write", file_path=str(root / PLAN), content=plan_for(stories))
    yield bash(f"{store} --dry-run")
    yield bash(store)
    yield FINISHED


def turns_of_sprint_skill() -> Iterator[Reply]:
    yield bash("todori sprint --budget high")
    yield bash("todori sprint --budget high --apply")
    yield FINISHED


def opening_of_do_skill(story: Story) -> Reply:
    criteria = " ".join(f"-c '{criterion}'" for criterion in story.criteria)
    return [bash(f"todori do --kind bug --title '{story.title}' {criteria}"), bash("todori step")]


class StoryTeam(Team):
    """Workers that take plain Claude Code's turns between them, and a reviewer that reads the module anew."""

    def __init__(self, stories: Sequence[Story], root: Path) -> None:
        super().__init__(root, investigator=self._locate, builder=self._build, reviewer=self._review)
        self.stories = stories
        self._tools: list[str] = []

    def reply(self, request: Request) -> Reply:
        self._tools = request.tools
        return super().reply(request)

    def _story_of(self, job: Job) -> Story:
        return next(story for story in self.stories if story.title in job.brief)

    def _locate(self, job: Job) -> Iterator[Reply]:
        story = self._story_of(job)
        yield story.search(self._tools)
        yield f"Defs:\n{story.source}:4 — the fees\nTests:\n{story.test}:6 — their tests\n1 defs, 0 refs."

    def _build(self, job: Job) -> Iterator[Reply]:
        story = self._story_of(job)
        can_run_tests = "Bash" in self._tools
        if job.attempt:
            yield story.read_source(job.root)
            yield story.fix_source(job.root)
        else:
            if not self.jobs_of("ae-investigator", job.task):
                yield story.search(self._tools)
            yield [story.read_source(job.root), story.read_test(job.root)]
            yield story.edit_source(job.root)
            yield story.edit_test(job.root)
            if can_run_tests:
                yield story.run_tests()
            if can_run_tests and story.needs_fix:
                yield story.fix_source(job.root)
                yield story.run_tests()
        yield job.receipt([story.source, story.test])

    def _review(self, job: Job) -> Iterator[Reply]:
        story = self._story_of(job)
        yield story.read_source(job.root)
        yield approves(story.source)(job)
