import re

from tests.support.calculator import BROKEN, HONEST
from tests.support.team import builds
from todori_core.board import changes
from todori_core.workspace.checkouts.places import root_for


def steady(text, repo):
    text = text.replace(str(repo.root), "/project").replace(
        str(root_for(repo.project, "bench")), "/workbench"
    )
    return re.sub(r"\d{4}-\d\d-\d\dT[\d:.+]+Z?", "TIME", re.sub(r"\b[0-9a-f]{12}\b", "COMMIT", text))


def test_briefs(tested, snapshot):
    repo, team = tested.repo, tested.team
    repo.commit({".todori/config.toml": "[checks]\npytest = false\nlint = \"grep -q 'a + b' calc.py\"\n"})
    repo.write({".claude/ae/shared_context_execute.md": "- T0: add(a, b) is pure\n"})
    repo.run("move", "T1", "Backlog")
    repo.run("move", "T1", "Sprint")
    with repo.project.open_board() as board:
        details = {
            "files": ["calc.py", "tests/test_calc.py", "tests/", "new.py"],
            "decisions": ["Floats count too"],
        }
        changes.edit(
            board, 1, description="As a user, I want to double, so that I save time.", details=details
        )
        changes.add(board, title="Write double()", parent=1, details={"layer": "api"})
        changes.comment(board, 1, "Hint: multiply.\nDo not add.")
    team.architect = lambda job: builds(HONEST)(job) if job.attempt else "too-small. use ae-builder"
    team.builder = builds({"calc.py": BROKEN})
    tested.execute()
    tested.review()
    for number, job in enumerate(team.jobs, 1):
        assert steady(job.brief, repo) == snapshot(name=f"{number} {job.agent}")
    assert len(team.jobs) == 6
