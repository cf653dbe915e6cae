"""How many processes Todori starts for a story. Their times are in benchmarks/."""

import subprocess

import pytest

from tests.support.calculator import assert_built


@pytest.fixture
def started(monkeypatch):
    """The commands of the processes that have been started."""
    commands, start = [], subprocess.Popen.__init__

    def noting(process, command, *arguments, **options):
        commands.append(command)
        start(process, command, *arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", noting)
    return commands


@pytest.mark.parametrize(("project", "most_git", "most_others"), [("quick", 76, 4), ("tested", 88, 5)])
def test_a_story_starts_few_processes(request, started, project, most_git, most_others):
    talk = request.getfixturevalue(project)
    started.clear()
    talk.execute()
    git = [command for command in started if command[0] == "git"]
    others = [command for command in started if command[0] != "git"]
    assert_built(talk.repo)
    assert len(git) <= most_git
    assert len(others) <= most_others
