"""Each way to get the stories built, run through the real Claude Code. Each returns what it is charged."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from benchmarks.bench import PATIENCE_SECONDS, NoAnswerError
from benchmarks.bill import scripts
from benchmarks.bill.prices import Charge, charges_for
from benchmarks.bill.scripts import FINISHED, Reply, StoryTeam
from benchmarks.bill.stories import CHECK, Story, create_project, plan_for, spec_for
from tests.support.host import Host
from tests.support.model import ToolCall
from tests.support.model_request import Request
from tests.support.repository import Repository

TITLE_PROMPT = "You are naming a coding session"
TALK = "Parcels are weighed at the counter, and each zone has a fee of its own. " * 14 + "\n\n"  # 1 KB


@dataclass(frozen=True)
class Case:
    stories: tuple[Story, ...]
    kilobytes_of_talk: int = 0


class Session:
    """A terminal in auto mode. What was said before the work is in the cache, and is not charged."""

    def __init__(self, host: Host, repo: Repository, case: Case, model: str = "opus") -> None:
        self.host = host
        self.terminal = host.terminal("--model", model, cwd=repo.root)
        self._prompts = itertools.count(1)
        if case.kilobytes_of_talk:
            self.converse("Tell me about parcels", lambda request: TALK * case.kilobytes_of_talk)
            self.converse("Thank you", lambda request: FINISHED)  # this request puts the talk into the cache
        self._exchanges_before = len(host.model.exchanges)

    def converse(self, prompt: str, script: Callable[[Request], Reply]) -> None:
        """Type the prompt, and wait until the main thread has had its last word."""
        last_word = f"End of answer {next(self._prompts)}."

        def reply(request: Request) -> list[str | ToolCall]:
            answer = script(request)
            blocks = answer if isinstance(answer, list) else [answer]
            if request.agent == "main" and all(isinstance(block, str) for block in blocks):
                return [*blocks, last_word]
            return blocks

        self.host.model.reply = reply
        self.terminal.submit(prompt)
        self.terminal.wait_for(last_word, PATIENCE_SECONDS)

    def follow(self, prompt: str, turns: Iterator[Reply]) -> None:
        self.converse(prompt, lambda request: next(turns))

    def charges(self) -> list[Charge]:
        """Without the request for the conversation's title, which a terminal's commands do not make."""
        charges = charges_for(self.host.model.exchanges)[self._exchanges_before :]
        return [charge for charge in charges if TITLE_PROMPT not in charge.request.system]


def plain_claude_code(case: Case, model: str) -> list[Charge]:
    with Host() as host:
        repo = create_project(host.root / "parcels", case.stories)
        session = Session(host, repo, case, model)
        prompt = " ".join(story.wish for story in case.stories)
        session.follow(f"{prompt} Go ahead.", scripts.turns_alone(case.stories, repo.root))
        _require_built(host, repo, case)
        return session.charges()


def planning_skills(case: Case) -> list[Charge]:
    with _installed(case) as (host, repo):
        session = Session(host, repo, case)
        session.follow("/todoist-ticket spec.md", scripts.turns_of_ticket_skill(case.stories, repo.root))
        session.follow("/todoist-sprint high", scripts.turns_of_sprint_skill())
        _require_column(repo, case, "Sprint")
        return session.charges()


def building_skills(case: Case) -> list[Charge]:
    with _installed(case) as (host, repo):
        _start_sprint(repo, case)
        session, team = Session(host, repo, case), StoryTeam(case.stories, repo.root)
        session.converse("/todoist-execute", team.reply)
        session.converse("/todoist-review", team.reply)
        _require_column(repo, case, "Done")
        _require_built(host, repo, case)
        return session.charges()


def run_command(case: Case) -> list[Charge]:
    with _installed(case) as (host, repo):
        _start_sprint(repo, case)
        host.model.reply = StoryTeam(case.stories, repo.root).reply
        host.todori("run", "--review", cwd=repo.root, timeout=PATIENCE_SECONDS)
        _require_column(repo, case, "Done")
        _require_built(host, repo, case)
        return charges_for(host.model.exchanges)


def do_skill(case: Case) -> list[Charge]:
    (story,) = case.stories
    with _installed(case) as (host, repo):
        session, team = Session(host, repo, case), StoryTeam(case.stories, repo.root)

        def reply(request: Request) -> Reply:
            if "<command-name>" in request.latest:
                return scripts.opening_of_do_skill(story)
            return team.reply(request)

        session.converse(f"/todori-do {story.wish}", reply)
        _require_built(host, repo, case)
        return session.charges()


def do_command(case: Case) -> list[Charge]:
    (story,) = case.stories
    with _installed(case) as (host, repo):
        host.model.reply = StoryTeam(case.stories, repo.root).reply
        host.todori("do", "--bug", story.wish, cwd=repo.root, timeout=PATIENCE_SECONDS)
        _require_built(host, repo, case)
        return charges_for(host.model.exchanges)


@contextmanager
def _installed(case: Case) -> Iterator[tuple[Host, Repository]]:
    with Host() as host:
        repo = create_project(host.install().root / "parcels", case.stories)
        repo.commit({"spec.md": spec_for(case.stories)}, "Add the spec")
        yield host, repo


def _start_sprint(repo: Repository, case: Case) -> None:
    repo.commit({scripts.PLAN: plan_for(case.stories)}, "Add the plan")
    repo.run("ticket", scripts.PLAN, "--spec", "spec.md", "--column", "Sprint")


def _require_column(repo: Repository, case: Case, column: str) -> None:
    columns = {task["title"]: task["column"] for task in repo.tasks().values()}
    for story in case.stories:
        if columns.get(story.title) != column:
            raise NoAnswerError(f"{story.title!r} should be in {column}, and the board has {columns}")


def _require_built(host: Host, repo: Repository, case: Case) -> None:
    """A bill for work that was not done would mean nothing."""
    passed = host.execute(*CHECK.split(), "-k", "members", cwd=repo.root).stdout
    if f"{len(case.stories)} passed" not in passed:
        raise NoAnswerError(f"The stories' tests do not all pass:\n{passed}")
