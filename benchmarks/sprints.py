"""A sprint of small stories, through the real Claude Code and a scripted model."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from tests.support import calculator
from tests.support.host import Host
from tests.support.repository import Repository
from tests.support.running import add_stories
from tests.support.team import builds


@contextmanager
def sprint_of(stories: int, seconds_a_reply: float = 0) -> Iterator[tuple[Host, Repository]]:
    """Independent stories, each of which adds a module and its test. The check is pytest."""

    def files(job):
        name = job.task.lower()
        test = f"import {name}\n\n\ndef test_{name}():\n    assert {name}.VALUE == 1\n"
        return {f"{name}.py": "VALUE = 1\n", f"tests/test_{name}.py": test}

    with Host() as host:
        repo = calculator.create(host.install().root / "calc")
        add_stories(repo, stories - 1)
        team = calculator.team_for(repo)
        team.builder = builds(files)
        host.model.reply = lambda request: time.sleep(seconds_a_reply) or team.reply(request)
        yield host, repo
        assert [task["proof"] for task in repo.tasks().values()] == ["built"] * stories


def growth_per_story(host: Host, stories: int) -> float:
    """From the request that opens the sprint to the one that closes it."""
    requests = host.model.requests_for("main")
    return (requests[-1].size - requests[0].size) / stories
