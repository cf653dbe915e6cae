import shutil
import subprocess

import pytest

from todori_core.errors import TodoriError
from todori_core.workspace.checkouts.equipping import install_plan

VENV = {".venv/pyvenv.cfg": "", ".venv/bin/pip": ""}
NPM = "npm install --no-audit --no-fund"
PROJECT = '[project]\ndependencies = ["a>1"]\n[project.optional-dependencies]\nb = ["c"]\n'


def plan(repo, files, *manifests):
    repo.write(dict.fromkeys(manifests, "") | files)
    return [
        (" ".join(step.command).replace(f"{repo.root}/", ""), str(step.cwd.relative_to(repo.root)))
        for step in install_plan(repo.root, "", list(manifests))
    ]


@pytest.mark.parametrize(
    ("manifest", "lock", "commands"),
    [
        ("pyproject.toml", "uv.lock", ["uv sync --inexact"]),
        ("pyproject.toml", "poetry.lock", ["poetry lock", "poetry install"]),
        ("package.json", "package-lock.json", [NPM]),
        ("package.json", "pnpm-lock.yaml", ["pnpm install --no-frozen-lockfile"]),
        ("package.json", "yarn.lock", ["yarn install"]),
        ("package.json", "bun.lock", ["bun install"]),
        ("Cargo.toml", "Cargo.lock", ["cargo fetch"]),
        ("go.mod", "go.sum", ["go mod tidy"]),
    ],
)
def test_the_lock_file_chooses_the_tool(repo, manifest, lock, commands):
    assert plan(repo, {f"app/{lock}": ""}, f"app/{manifest}") == [(each, "app") for each in commands]


def test_a_workspace_is_installed_once_from_its_root(repo):
    files = {"package.json": '{"workspaces": ["*"]}', "package-lock.json": ""}
    assert plan(repo, files, "a/package.json", "b/package.json") == [(NPM, ".")]


def test_a_package_outside_any_workspace_gets_its_own_lock_file(repo):
    files = {"package.json": "{}", "yarn.lock": "", "web/package.json": '{"packageManager": "pnpm@9"}'}
    [(command, folder)] = plan(repo, files, "web/package.json")
    assert (command.split()[0], folder) == ("pnpm", "web")


def test_pip_runs_in_the_projects_environment(repo):
    assert plan(repo, VENV | {"pyproject.toml": PROJECT}, "requirements/dev.txt", "pyproject.toml") == [
        (".venv/bin/python -m pip install -r requirements/dev.txt", "."),
        (".venv/bin/python -m pip install -- a>1 c", "."),
    ]


def test_pip_never_runs_outside_one(repo):
    with pytest.raises(TodoriError, match="no virtual environment"):
        plan(repo, {}, "requirements.txt")


def test_the_setting_comes_first(repo):
    repo.write({"pyproject.toml": ""})
    [step] = install_plan(repo.root, "make deps", ["pyproject.toml"])
    assert (step.command, step.cwd) == ("make deps", repo.root)


def test_a_deleted_manifest_needs_nothing(repo):
    assert install_plan(repo.root, "", ["package.json"]) == []


CRATE = '[package]\nname = "%s"\nversion = "1.0.0"\nedition = "2021"\n'
REAL = {
    "npm": {
        "package.json": '{"dependencies": {"lib": "file:lib"}}',
        "lib/package.json": '{"name": "lib", "version": "1.0.0"}',
    },
    "cargo": {
        "Cargo.toml": CRATE % "app" + '[dependencies]\npart = {path = "part"}\n',
        "src/lib.rs": "",
        "part/Cargo.toml": CRATE % "part",
        "part/src/lib.rs": "",
    },
    "uv": {"pyproject.toml": '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\n'},
}


@pytest.mark.parametrize("tool", REAL)
def test_a_real_install_writes_only_its_lock_file(repo, tool, monkeypatch):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    monkeypatch.delenv("UV_PROJECT_ENVIRONMENT", raising=False)
    repo.commit(REAL[tool] | {".gitignore": "node_modules\n"})
    [step] = install_plan(repo.root, "", [next(iter(REAL[tool]))])
    assert step.command[0] == tool
    subprocess.run([*step.command, "--offline"], cwd=step.cwd, check=True, capture_output=True)
    [written] = [line[3:] for line in repo.git("status", "--porcelain").splitlines()]
    assert written == {"npm": "package-lock.json", "cargo": "Cargo.lock", "uv": "uv.lock"}[tool]
