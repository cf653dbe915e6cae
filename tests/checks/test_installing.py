"""An install changes only the checkout in which it runs, and only for trees with those manifests."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.checks.helpers import open_workbench, run_in, shell, state
from todori_core.workspace.checkouts.equipping import Install


def candidate(repo, files):
    workbench = open_workbench(repo)
    workbench.write({path: text.encode() for path, text in files.items()})
    commit = workbench.snapshot(repo.git("rev-parse", "HEAD")).commit
    workbench.close()
    return commit


def make_wheel(folder):
    path, about = folder / "tiny-1.0-py3-none-any.whl", "tiny-1.0.dist-info"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr("tiny.py", "print('tiny')")
        wheel.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")
    return path


def test_pip(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    subprocess.run([sys.executable, "-m", "venv", repo.root / ".venv"], check=True)
    repo.commit({"requirements.txt": ""})
    before, commit = state(repo), candidate(repo, {"requirements.txt": f"{make_wheel(tmp_path)}\n"})
    use = "python -c 'import tiny' 2>/dev/null || echo absent"
    damage = "cd .venv/lib/*/site-packages && echo 'raise OSError' >> tiny.py"
    assert shell(repo, f"{use}; {damage}", commit, ".venv", may_install=True) == "tiny\n"
    assert shell(repo, use, "HEAD", ".venv", may_install=True) == "absent\n"
    next(tmp_path.glob("*.whl")).unlink()  # so a second install would fail
    assert shell(repo, use, commit, ".venv", may_install=True) == "tiny\n"
    assert shell(repo, use, commit, ".venv") == "absent\n"
    assert state(repo) == before


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_npm_on_a_workbench_and_in_the_gate(repo, monkeypatch):
    monkeypatch.setenv("npm_config_offline", "true")
    library = {
        "lib/package.json": '{"name": "lib", "version": "1.0.0"}',
        "lib/index.js": "console.log('lib')",
    }
    base = repo.commit({".gitignore": "node_modules\n", "package.json": "{}", **library})
    workbench, use = open_workbench(repo), "node -e \"require('lib')\" 2>/dev/null || echo absent"
    workbench.write({"package.json": json.dumps({"dependencies": {"lib": "file:lib"}}).encode()})
    workbench.install(Install(["package.json"], "key"))
    assert run_in(workbench, use) == "lib\n"
    commit = workbench.snapshot(base).commit
    assert repo.git("diff", "--name-only", base, commit).split() == ["package-lock.json", "package.json"]
    workbench.close()
    assert run_in(open_workbench(repo), use) == "absent\n"
    assert shell(repo, use, commit, may_install=True) == "lib\n"
    assert shell(repo, use, base, may_install=True) == "absent\n"
    assert not (repo.root / "node_modules").exists()


def test_the_users_own_install_follows_the_manifests(repo, tmp_path):
    install = f"echo >> {tmp_path}/runs; mkdir vendor; cp composer.lock vendor/; touch litter"
    config = f'install = "{install}"\nworktree_files = []\n'
    repo.commit({".gitignore": "vendor/\n", "composer.lock": "1", ".todori/config.toml": config})
    assert shell(repo, "cat vendor/*; git status -s; rm vendor/*") == "1"
    repo.commit({"other": ""})
    assert shell(repo, "cat vendor/*") == "1"
    repo.commit({"composer.lock": "2"})
    assert shell(repo, "cat vendor/*") == "2"
    assert (tmp_path / "runs").read_text() == "\n\n"


def test_an_installers_hard_link_to_a_shared_store_is_undone(repo, tmp_path):
    repo.write({"../store": "mine", "node_modules/old": ""})
    (repo.root / "node_modules/shared").hardlink_to(tmp_path / "store")
    repo.commit({".todori/config.toml": f'install = "ln -f {tmp_path}/store node_modules/shared"'})
    workbench = open_workbench(repo)
    workbench.install(Install([], "key"))
    assert run_in(workbench, "cat node_modules/shared; echo lost > node_modules/shared") == "mine"
    assert repo.read("node_modules/shared") == "mine"
