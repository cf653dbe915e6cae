import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.shell.commands import CHECK_COMMANDS, CHECKS, REACHING_FURTHER, REFUSED, SEARCHING
from todori_core.workers.shell.judge import FileOperation, judge
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.syntax import parse
from todori_core.workers.shell.words import expand


def rule(repo, command, architect=False, cwd=""):
    command = command.replace("{root}", str(repo.root))
    return judge(command, repo.root / cwd, repo.root, architect=architect, check_commands=CHECK_COMMANDS)


def bash(command, cwd):
    return subprocess.run(
        ["bash", "-c", command], cwd=cwd, input="", capture_output=True, text=True, timeout=20
    )


def state(repo):
    """Every byte in and beside the repository. Git may refresh the index's cache of file times."""
    paths = [path for path in repo.root.parent.rglob("*") if path != repo.root / ".git" / "index"]
    return {path: path.is_file() and path.read_bytes() for path in paths}, repo.git("ls-files", "--stage")


def test_searching_needs_no_prompt(shop):
    rulings = {command: rule(shop, command) for command in SEARCHING}
    assert {command: ruling for command, ruling in rulings.items() if not ruling.contained} == {}


def test_reading_further_is_allowed_but_not_contained(shop):
    rulings = {command: rule(shop, command) for command in REACHING_FURTHER}
    assert {
        command: ruling for command, ruling in rulings.items() if ruling.refusal or ruling.contained
    } == {}


@pytest.mark.parametrize("architect", [False, True])
def test_all_else_is_refused(shop, architect):
    assert [command for command in REFUSED if not rule(shop, command, architect).refusal] == []


def test_allowed_commands_change_nothing(shop):
    before = state(shop)
    for command in SEARCHING + REACHING_FURTHER:
        result = bash(command.replace("{root}", str(shop.root)), shop.root)
        assert "syntax error" not in result.stderr, command
        assert command in REACHING_FURTHER or "private" not in result.stdout, command
    assert state(shop) == before


def test_only_the_architect_runs_checks(shop):
    rulings = {command: rule(shop, command, architect=True) for command in CHECKS}
    assert {command: ruling for command, ruling in rulings.items() if ruling.refusal} == {}
    assert [command for command in CHECKS if not rule(shop, command).refusal] == []


def test_a_named_check_needs_no_prompt_beside_readers_but_any_other_form_does(shop):
    def unasked(command):
        return rule(shop, command, architect=True).contained

    assert unasked("cd {root} && mypy 2>&1 | tail -20")
    assert unasked("npm run lint 2>&1 | head -40; tsc --noEmit")
    others = [
        "mypy --strict shop/cart.py", ".venv/bin/mypy", "cd shop && mypy", "mypy; ls ..", "mypy > out.txt",
        "MYPYPATH=shop mypy", "PATH=.; mypy", "mypy | sh", "mypy $(cat README.md)", "mypy &",
    ]  # fmt: skip
    assert list(filter(unasked, others)) == []


def test_a_refusal_names_the_checks(shop):
    assert "`ruff check --no-fix .`" in rule(shop, "pytest", architect=True).refusal
    assert "add to the manifest" in rule(shop, "pip install left-pad", architect=True).refusal


def test_ruff_that_is_set_to_fix_must_be_told_not_to(shop):
    shop.write({"ruff.toml": "fix = true\n"})
    assert "Add --no-fix" in rule(shop, "ruff check shop", architect=True).refusal
    assert not rule(shop, "ruff check --no-fix shop", architect=True).refusal


def test_npx_runs_only_what_is_installed(shop):
    shop.write({"node_modules/.bin/eslint": "", "node_modules/.bin/prettier": ""})
    assert not rule(shop, "npx eslint app", architect=True).refusal
    assert "Add --check" in rule(shop, "npx prettier app", architect=True).refusal
    assert rule(shop, "npx prettier --check --write app", architect=True).refusal


def test_a_glob_may_not_become_an_option(shop):
    assert not rule(shop, "sort *.md").refusal
    shop.write({"-ox.md": ""})
    assert "named like an option" in rule(shop, "sort *.md").refusal
    assert not rule(shop, "sort ./*.md").refusal


def test_git_stays_out_of_a_folder_that_poses_as_a_repository(shop):
    shop.write({"app/HEAD": "ref: refs/heads/main\n"})
    assert rule(shop, "cd app && git status").refusal
    assert rule(shop, "git -C app log").refusal


def test_a_shell_that_starts_outside_is_not_contained(shop):
    assert not rule(shop, "ls", cwd="../outside").contained
    assert rule(shop, "cd {root} && ls", cwd="../outside").contained


def test_a_root_behind_a_symlink(shop, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(shop.root)
    assert judge(f"cd {link} && git status", link, link, architect=False, check_commands=[]).contained


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "rm shop/api.py 'shop/two words.py'",
            [("shop/api.py", None, False), ("shop/two words.py", None, False)],
        ),
        ("rm -f -- {root}/shop/api.py", [("shop/api.py", None, False)]),
        ("rm shop/elsewhere", [("shop/elsewhere", None, False)]),
        ("rm 'app/[id]/page.tsx'", [("app/[id]/page.tsx", None, False)]),
        ("cd shop && git rm -q api.py", [("shop/api.py", None, True)]),
        ("git -C shop mv api.py web.py", [("shop/api.py", "shop/web.py", True)]),
        ("mv shop/{api,web}.py", [("shop/api.py", "shop/web.py", False)]),
        (
            "mv README.md shop/api.py tests",
            [("README.md", "tests/README.md", False), ("shop/api.py", "tests/api.py", False)],
        ),
        ("mkdir -p a/b && git mv README.md a/b/", [("README.md", "a/b/README.md", True)]),
        ("mkdir -p a/b && mv README.md a/b/c.md", [("README.md", "a/b/c.md", False)]),
    ],
)
def test_the_architects_operations_are_what_really_happens(shop, command, expected):
    def files():
        return {
            path
            for path in shop.root.rglob("*")
            if ".git" not in path.parts and (path.is_symlink() or path.is_file())
        }

    operations = rule(shop, command, architect=True).operations
    assert operations == [
        FileOperation(shop.root / a, b and shop.root / b, staged) for a, b, staged in expected
    ]
    assert "you only read" in rule(shop, command).refusal
    before = files()
    assert bash(command.replace("{root}", str(shop.root)), shop.root).returncode == 0
    assert before - files() == {operation.source for operation in operations}
    assert files() - before == {operation.target for operation in operations} - {None}


PIECES = [*"ab-  ''\"\"\\{},#$*[]=!~\n;()", "\\\n", " \\\n", "é", "..", "{a,b}", "'a b'", '"$"', "2>&1"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_the_judge_sees_the_arguments_that_bash_passes(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp() / "empty"
    folder.mkdir(exist_ok=True)
    try:
        steps = parse(f"show x {text}")
        seen = [name for word in steps[0].words[1:] for name in expand(word, folder)]
    except Refusal:
        return
    if len(steps) == 1 and not steps[0].inner and "=~" not in text:
        result = bash(f"show() {{ printf '%s\\0' \"$@\"; }}\nshow x {text}", folder)
        assert result.returncode == 2 or (result.stdout.split("\0")[:-1], result.stderr) == (seen, "")
