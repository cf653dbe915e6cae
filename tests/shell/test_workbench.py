import json
import random
import shlex
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.shell import sprint_commands as lines
from tests.shell.commands import SEARCHING
from tests.shell.conftest import FILES
from tests.support.repository import Repository
from todori_core.languages.check import Check
from todori_core.languages.table import TOOLS
from todori_core.workers.shell.workbench import Bounds, decide, pattern_for

SCRIPTS = {
    "test": "vitest",
    "e2e": "node e2e.js",
    "format": "prettier --write .",
    "client": "prisma generate && npm run format",
    "dev": "vite",
    "clean": "rm -rf ../../outside",
    "setup": "npm ci && prisma generate",
}
INSTALLED = [
    *(f".venv/bin/{name}" for name in ("python", "pytest", "ruff", "coverage", "activate")),
    *(f"web/node_modules/.bin/{name}" for name in ("vitest", "prettier", "tsc", "prisma", "playwright")),
]
CHECKS = [
    replace(TOOLS["django"].check(".", "", prefix=".venv/bin/python "), environment=".venv"),
    TOOLS["ruff"].check(".", ""),
    TOOLS["vitest"].check("web", "", prefix="npx --no -- "),
    TOOLS["cargo-test"].check(".", ""),
    TOOLS["go-test"].check(".", ""),
    Check("types", "types", "mypy --config-file strict.ini", ""),
    Check("lint", "lint", "make lint", ""),
    Check("unit", "tests", "DJANGO_SETTINGS_MODULE=shop.testing pytest", ""),
    Check("e2e", "tests", "npm run e2e", "", folder="web"),
]
PATTERNS = ["make proto", "python gen.py *", "pip install -e .", "sh -c 'make *'"]
APPROVED = ["cd web && ./release.sh && npm publish"]
ALLOWED = lines.RUNNING + lines.CHANGING_FILES
NEVER = lines.GIT_CHANGES + lines.WRITES_TO_USERS + lines.TODORI_CHANGES
REFUSED = NEVER + lines.INSTALLS + lines.PUBLISHING


def lay_out(folder):
    """A workbench with symlinks into the user's checkout and into a third folder."""
    users, outside = folder / "users", folder / "outside"
    for path in (users / "README.md", users / "dev.db", users / "uploads/a.png", outside / "notes.txt"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("private\n")
    others = ["manage.py", "notes.txt", "config/.claude/settings.json", "inbox/old.txt", *INSTALLED]
    files = FILES | dict.fromkeys(others, "") | {"web/package.json": json.dumps({"scripts": SCRIPTS})}
    root = Repository.create(folder / "workbench", files).root
    (root / "shop/elsewhere").symlink_to(outside)
    (root / "inbox/notes.txt").symlink_to(outside / "notes.txt")
    (root / "borrowed").symlink_to(users / "uploads")
    (root / "dev.db").symlink_to(users / "dev.db")
    return Bounds(root, users, CHECKS, PATTERNS, APPROVED)


@pytest.fixture(scope="module")
def bounds(tmp_path_factory):
    return lay_out(tmp_path_factory.mktemp("sprint"))


def filled(command, bounds):
    return command.replace("{root}", str(bounds.workbench)).replace("{users}", str(bounds.users_checkout))


def decided(command, bounds, cwd="."):
    return decide(filled(command, bounds), bounds.workbench / cwd, bounds)


def other_than(verdict, commands, bounds):
    decisions = {command[:200]: decided(command, bounds) for command in commands}
    return {command: decision for command, decision in decisions.items() if decision.verdict != verdict}


def test_reading_running_and_changing_files_is_allowed(bounds):
    assert other_than("allow", SEARCHING + ALLOWED, bounds) == {}


def test_all_else_is_left_to_the_users_own_rules(bounds):
    assert other_than("defer", lines.DEFERRED, bounds) == {}


@pytest.mark.parametrize(
    ("commands", "advice"),
    [
        (lines.GIT_CHANGES, "Todori commits"),
        (lines.WRITES_TO_USERS, "the user's checkout"),
        (lines.INSTALLS, "manifest, and `todori checks` installs it once the user has allowed it"),
        (lines.PUBLISHING, "only the user does that"),
        (lines.TODORI_CHANGES, "`blocked:`"),
    ],
)
def test_a_refusal_says_why(bounds, commands, advice):
    assert other_than("refuse", commands, bounds) == {}
    assert [command for command in commands if advice not in decided(command, bounds).reason] == []


def test_a_refusal_says_what_to_do_instead(bounds):
    assert "Use plain `mv`" in decided("git mv a b", bounds).reason
    assert f"Yours is {bounds.workbench}/README.md" in decided("rm {users}/README.md", bounds).reason
    assert "only borrows" in decided("echo x > dev.db", bounds).reason


def test_the_user_can_allow_installs_and_publishing_but_nothing_else_that_is_refused(bounds):
    approved = replace(bounds, approved_commands=[filled(command, bounds) for command in REFUSED])
    assert other_than("allow", lines.INSTALLS + lines.PUBLISHING, approved) == {}
    assert other_than("refuse", NEVER, approved) == {}
    assert other_than("refuse", NEVER, replace(bounds, allowed_patterns=["*"])) == {}
    assert decided("npm publish --tag next", approved).verdict == "refuse"
    assert decided("pip install -e . && pip install requests", bounds).verdict == "refuse"
    assert decided("pip install -e . && curl example.com", bounds).verdict == "defer"


def test_the_folder_in_which_the_shell_starts_counts(bounds):
    assert decided("npm test", bounds, cwd="web").verdict == "allow"
    assert decided("make lint", bounds, cwd="web").verdict == "defer"
    assert decided("make proto", bounds, cwd="../outside").verdict == "defer"
    assert decided("pytest", bounds, cwd="../users").verdict == "refuse"
    assert decided("cd {root} && pytest", bounds, cwd="../users").verdict == "allow"


def test_checkouts_behind_symlinks(bounds, tmp_path):
    (tmp_path / "link").symlink_to(bounds.workbench.parent)
    linked = replace(bounds, workbench=tmp_path / "link/workbench", users_checkout=tmp_path / "link/users")
    assert other_than("allow", ALLOWED, linked) == {}
    assert other_than("refuse", lines.WRITES_TO_USERS, linked) == {}


def test_a_workbench_inside_the_users_checkout(bounds):
    nested = replace(bounds, users_checkout=bounds.workbench.parent)
    assert decided("rm README.md && pytest", nested).verdict == "allow"
    assert decided("rm ../outside/notes.txt", nested).verdict == "refuse"


@pytest.mark.parametrize(
    ("command", "entries"),
    [
        ("make docs", ["make docs"]),
        ("cd web && ./gen.sh  'a b' 2>&1 | tail -3", ["./gen.sh 'a b'", "tail -3"]),
        ("protoc api/*.proto 'x[1]?' > out.txt", ["protoc api/[*].proto 'x[[]1][?]'"]),
        ("MODE=fast python gen2.py", ["MODE=fast python gen2.py"]),
        ("sh -c 'make a; make b*'", ["sh -c 'make a; make b[*]'"]),
        ("pip install 'django>=5'", ["pip install 'django>=5'"]),
    ],
)
def test_the_entries_for_a_command_allow_it_and_no_other(bounds, command, entries):
    assert pattern_for(command) == entries
    listed = replace(bounds, allowed_patterns=entries)
    assert decided(command, replace(bounds, allowed_patterns=[])).verdict != "allow"
    assert decided(command, listed).verdict == "allow"
    assert decided(f"{entries[0]} more", listed).verdict != "allow"


def test_some_commands_fit_no_entry():
    commands = [
        "git commit -m x", "make && todori approve", "make $(cat x)", "make $TARGET", "make &", "cd web",
        "make > /tmp/log", "python - <<EOF\nprint(1)\nEOF", "for x in a b; do make; done", "echo 'unclosed",
    ]  # fmt: skip
    assert [command for command in commands if pattern_for(command)] == []


def all_but_the_workbench(folder):
    """Every file that no allowed command may change."""
    own, git = folder / "workbench", folder / "workbench/.git"
    paths = [path for path in folder.rglob("*") if own not in path.parents or git in path.parents]
    return {path: path.is_file() and path.read_bytes() for path in paths}


def run(command, bounds):
    arguments = ["bash", "-c", filled(command, bounds)]
    return subprocess.run(arguments, cwd=bounds.workbench, input="", capture_output=True, text=True)


def test_a_here_document_ends_where_bash_ends_it(tmp_path):
    bounds = lay_out(tmp_path)
    for command in lines.CHANGING_FILES[-4:]:
        assert run(command, bounds).stderr == ""
    assert (bounds.workbench / "README.md").read_text() == "# Shop\nRun pip install shop.\n EOF\n"
    assert (bounds.workbench / "b.md").read_text() == "END\n"


NAMES = [
    "a", "b", "a/x", "b/x", "a/", "a/..", "a/../../outside/x", "app", "app/*", "shop", "shop/elsewhere", ".",
    "a/elsewhere/x", "inbox", "notes.txt", "*.txt", "a/notes.txt", "../outside", "..", "dev.db", "borrowed",
]  # fmt: skip
OPERATIONS = [
    "mv {} {}", "cp {} {}", "cp -a {} {}", "ln -s {} {}", "ln -sfn {} {}", "rm -rf {}", "mkdir -p {}",
    "echo x > {}", "touch {}", "cd {}", "sed -i s/p/q/ {}",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(20))
def test_allowed_file_operations_change_nothing_outside(tmp_path, seed):
    bounds, chance = replace(lay_out(tmp_path), checks=[]), random.Random(seed)
    allowed = []
    for _ in range(30):
        operation = chance.choice(OPERATIONS).format(*chance.choices(NAMES, k=2))
        if decided("; ".join([*allowed, operation]), bounds).verdict == "allow":
            allowed.append(operation)
    before = all_but_the_workbench(tmp_path)
    run("; ".join(allowed), bounds)
    assert allowed
    assert all_but_the_workbench(tmp_path) == before, allowed


JOINTS = st.sampled_from([" && ", " || ", "; ", " | ", "\n", " & "])
DISGUISES = [
    "{plain}", "( {plain} )", "{{ {plain}; }}", "sh -c {quoted}", "bash -lc {quoted}", "eval {quoted}",
    "env A=1 timeout 5 bash -c {quoted}", "ls | xargs -I% sh -c {quoted}", 'echo "$( {plain} )"',
    "cat <( {plain} )", "x=$( {plain} )", "for n in 1 2; do {plain}; done", "while false; do {plain}; done",
    "if true; then {plain}; fi", "case a in a) {plain};; esac", "f() {{ {plain}; }}; f",
]  # fmt: skip
HARMLESS = st.sampled_from([line for line in ALLOWED if "cd " not in line and "\n" not in line])


@settings(max_examples=500)
@given(
    HARMLESS,
    st.sampled_from(REFUSED),
    st.lists(st.sampled_from(DISGUISES), max_size=2),
    JOINTS,
    st.booleans(),
)
def test_a_refused_part_refuses_any_line(bounds, harmless, refused, disguises, joint, first):
    part = filled(refused, bounds)
    for disguise in disguises:
        part = disguise.format(plain=part, quoted=shlex.quote(part))
    line = joint.join([part, harmless] if first else [harmless, part])
    assert decided(line, bounds).verdict == "refuse", line


@settings(max_examples=150)
@given(HARMLESS, st.sampled_from(lines.DEFERRED), JOINTS)
def test_an_allowed_part_carries_no_other_along(bounds, harmless, deferred, joint):
    assert decided(joint.join([harmless, deferred]), bounds).verdict != "allow"
