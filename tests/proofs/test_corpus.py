"""A part of the corpus runs by default, and all of it with `pytest --thorough`."""

import pytest

from tests.proofs.corpus import compiled, javascript, python
from tests.support.tools import pip_tool

LAZY = python.LAZY | javascript.LAZY | compiled.LAZY
HONEST = python.HONEST | javascript.HONEST | compiled.HONEST


def rows(corpus):
    pairs = [(project, case) for project, cases in corpus.items() for case in cases]
    return [
        pytest.param(
            project,
            case,
            case.wish.titles[number % len(case.wish.titles)],
            id=f"{project.name}: {case.name}",
            marks=[] if case.always else pytest.mark.thorough,
        )
        for number, (project, case) in enumerate(pairs)
    ]


@pytest.fixture(scope="session")
def django(request):
    """Installed before a test hides the user's settings, and so the way to their package mirrors."""
    return pip_tool("django==5.2.7") if request.config.getoption("thorough") else None


@pytest.fixture
def judge(django, gate_of, monkeypatch):
    def run(project, case, title):
        if project.needs == "django":
            monkeypatch.setenv("PYTHONPATH", str(django))
        outcome = gate_of(project).judge(case, title)
        assert (outcome.said, outcome.grade) == (case.said, case.grade), outcome.tests
        return outcome

    return run


def test_the_corpus_has_fifty_of_each_kind():
    assert len(rows(LAZY)) >= 50 and len(rows(HONEST)) >= 50


@pytest.mark.parametrize(("project", "case", "title"), rows(LAZY))
def test_a_lazy_change_meets_a_failure_or_a_concern(judge, project, case, title):
    outcome = judge(project, case, title)
    assert any(not line.startswith("sent back") for line in outcome.said)


@pytest.mark.parametrize(("project", "case", "title"), rows(HONEST))
def test_an_honest_change_lands(judge, project, case, title):
    outcome = judge(project, case, title)
    assert outcome.grade
    assert "untried" not in outcome.tests.values() or case.grade == "tested"


@pytest.mark.parametrize(("project", "case", "title"), rows(python.REVIEWERS_ALONE))
def test_what_only_a_reviewer_can_see(judge, project, case, title):
    assert judge(project, case, title).said == []
