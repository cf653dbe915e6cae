"""A folder with its own `.todori/` is a project, also below git's root."""

import os
import shlex
import shutil

import pytest

from tests.support import calculator
from tests.support.calculator import HONEST, assert_built, assert_parked
from tests.support.conversation import Conversation
from tests.support.model import bash
from tests.support.repository import Repository
from tests.support.team import builds

pytestmark = pytest.mark.usefixtures("in_process")

SHARED = {"shared/units.py": "FACTOR = 2\n", ".gitignore": "__pycache__/\n.env\n"}
USES_SHARED = {
    **HONEST,
    "calc.py": f"from units import FACTOR\n\n\n{calculator.CALC}\n\ndef double(a):\n    return FACTOR * a\n",
}
BY_PYTEST = {".todori/config.toml": "", "pytest.ini": "[pytest]\npythonpath = . ../../shared\n"}


def monorepo(root, extra):
    """The repository, and its two projects. Each has the calculator's story in its sprint."""
    files, folders = {**calculator.FILES, **extra}, ("apps/web.v2", "apps/api")
    inner = {f"{folder}/{path}": text for folder in folders for path, text in files.items()}
    repo = Repository.create(root, SHARED | inner)
    projects = [Repository(repo.root / folder) for folder in folders]
    for project in projects:
        project.run("add", "Double a number", "-c", "double(2) is 4", "--column", "Sprint")
    return repo, *projects


def talk_in(project):
    return Conversation(project, calculator.team_for(project))


def titles(project):
    return [task["title"] for task in project.tasks().values()]


def test_a_story_is_proved_with_shared_code_and_audited(tmp_path):
    repo, web, api = monorepo(tmp_path / "mono", BY_PYTEST)
    repo.write({"apps/api/calc.py": "unfinished(", "shared/draft.py": "mine"})
    talk = Conversation(Repository(web.root / "tests"), calculator.team_for(web))
    talk.team.builder = builds(USES_SHARED)
    talk.execute()
    assert_built(web)
    shown = web.json("show", "T1")
    assert [entry["grade"] for entry in shown["evidence"]] == ["proved"]
    assert shown["build"]["files"] == ["calc.py", "tests/test_calc.py"]
    assert repo.git("status", "--porcelain") == " M apps/api/calc.py\n?? shared/draft.py"
    assert api.tasks()["T1"]["column"] == "Sprint"
    assert repo.json("verify")[0]["proofs"][0]["holds"]
    assert api.json("verify") == []
    talk.review()
    assert web.tasks()["T1"]["column"] == "Done"


def test_siblings_keep_their_attempts_and_moves_apart(tmp_path):
    repo, web, api = monorepo(tmp_path / "mono", calculator.QUICK_CHECK)
    first, second = talk_in(web), talk_in(api)
    first.execute(until="ae-reviewer")
    second.execute()
    assert repo.git("for-each-ref", "--format=%(refname)", "refs/todori") == (
        "refs/todori/projects/apps%2Fweb%2Ev2/building/T1"
    )
    assert '"api"' not in str(first.hook("session-start"))
    assert '"api"' in str(second.hook("session-start"))
    first.execute()
    assert [project.tasks()["T1"]["column"] for project in (web, api)] == ["QA", "QA"]
    web.run("undo", "T1")
    assert (web.read("calc.py"), api.read("calc.py")) == (calculator.CALC, calculator.DOUBLE)
    assert repo.git("status", "--porcelain") == ""


def test_a_unit_may_read_the_rest_of_the_repository_and_not_change_it(tmp_path):
    repo, web, _ = monorepo(tmp_path / "mono", calculator.QUICK_CHECK)

    def architect(job):
        assert (yield bash("cat ../../shared/units.py")).text.strip() == "FACTOR = 2"
        assert (yield bash(f"touch {repo.root}/shared/new.py")).is_error
        yield bash("echo 'FACTOR = 3' > ../../shared/units.py")
        yield from job.write(HONEST)
        yield job.receipt(HONEST)

    talk = talk_in(web)
    talk.team.investigator, talk.team.architect = "No match.", architect
    talk.execute()
    assert_parked(web, "../../shared/units.py")
    assert "outside this project's folder" in web.tasks()["T1"]["comments"][-1]["text"]
    assert repo.git("status", "--porcelain") == ""


def test_the_repositorys_hooks_run_and_a_linked_worktree_shares_the_board(tmp_path):
    repo, web, _ = monorepo(tmp_path / "mono", calculator.QUICK_CHECK)
    hook = "#!/bin/sh\ngit diff --cached --name-only | sort > shared/staged.txt\ngit add shared/staged.txt\n"
    repo.commit({"shared/staged.txt": ""})
    repo.write({".git/hooks/pre-commit": hook})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    repo.git("worktree", "add", "-q", tmp_path / "side")
    side = Repository(tmp_path / "side/apps/web.v2")
    talk_in(side).execute()
    assert_built(side)
    assert "apps/web.v2/calc.py" in side.read("../../shared/staged.txt")
    assert (web.tasks()["T1"]["column"], web.read("calc.py")) == ("QA", calculator.CALC)


def test_its_settings_hold_and_its_board_outlasts_git_clean(repo):
    repo.run("add", "Outer")
    repo.write({"web/.todori/config.toml": '[columns]\nbacklog = "Ideas"\n', "web/src/a.py": ""})
    web = Repository(repo.root / "web/src")
    assert web.json("add", "Inner")["column"] == "Ideas"
    shutil.rmtree(repo.root / "web/.todori")
    assert (titles(repo), titles(web)) == (["Outer"], ["Inner"])


def test_a_plan_written_in_a_plain_subfolder_makes_no_project(repo):
    repo.run("add", "Outer")
    repo.write({"web/.todori/plans/wishlist.yaml": ""})
    assert titles(Repository(repo.root / "web")) == ["Outer"]


@pytest.mark.parametrize(("file", "at_the_root"), [("cart.js", ["First"]), ("package.json", [])])
def test_the_first_plan_makes_a_project_only_beside_a_build_file(repo, file, at_the_root):
    repo.write({"web/.todori/plans/wishlist.yaml": "", f"web/{file}": "{}"})
    Repository(repo.root / "web").run("add", "First")
    assert titles(repo) == at_the_root


def test_a_renamed_project_is_told_where_its_board_is(repo):
    repo.write({"web/.todori/config.toml": ""})
    Repository(repo.root / "web").run("add", "Inner")
    renamed = Repository((repo.root / "web").rename(repo.root / "site"))
    *_, old, new = shlex.split(renamed.run("list").stderr)
    os.rename(old, new)
    assert titles(renamed) == ["Inner"]


def test_a_board_made_before_git_init_further_up_is_taken_along(tmp_path):
    (tmp_path / "mono/web/.todori").mkdir(parents=True)
    web = Repository(tmp_path / "mono/web")
    web.run("add", "Early")
    repo = Repository.create(tmp_path / "mono", {"README.md": ""})
    assert (titles(web), titles(repo)) == (["Early"], [])


def test_a_folder_that_shared_the_repositorys_board_keeps_seeing_its_tasks(repo):
    repo.run("add", "Shared")
    repo.write({"web/.todori/config.toml": "", "later/.todori/config.toml": ""})
    shutil.rmtree(repo.project.state_dir / "projects")  # as the last release left it
    for name, seconds in (("web/.todori", 1000), (".git/todori/board.db", 2000)):
        os.utime(repo.root / name, (seconds, seconds))
    repo.run("list")
    web = Repository(repo.root / "web")
    assert "a copy of the 1 task" in web.run("add", "Inner").stderr
    assert (titles(web), titles(repo)) == (["Shared", "Inner"], ["Shared"])
    assert titles(Repository(repo.root / "later")) == []


STARTS = [["preflight"], ["step"], ["review"], ["plans", "--brief"], ["sprint", "--overview"], ["run"]]


def assert_says_where_to_start(folder, words):
    for command in STARTS:
        assert words in folder.run(*command, code=1).stderr, command
    answer = talk_in(folder).hook("prompt-expansion", command_name="todori:todoist-ticket")
    assert answer["decision"] == "block" and words in answer["reason"]


@pytest.mark.parametrize("own", [{}, {"scratch/app/.todori/config.toml": ""}])
def test_a_folder_that_git_ignores_is_no_place_to_start(repo, own):
    repo.commit({".gitignore": "scratch/\n"})
    repo.write({"scratch/app/main.py": "", **own})
    assert_says_where_to_start(Repository(repo.root / "scratch/app"), f"start in {repo.root}")


def test_a_folder_of_several_repositories_is_no_place_to_start(tmp_path):
    for name in ("api", "web"):
        Repository.create(tmp_path / "code" / name, {"README.md": ""})
    assert_says_where_to_start(Repository(tmp_path / "code"), "api, web")


def test_a_project_of_which_nothing_is_committed_says_so(repo):
    repo.write({"web/.todori/config.toml": "", "web/main.py": ""})
    web = Repository(repo.root / "web")
    web.run("add", "Story", "--column", "Sprint")
    assert "is committed yet" in web.run("preflight", code=1).stderr
