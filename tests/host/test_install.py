import json
import os
import re
import subprocess
import sys

import pytest

from tests.support.host import Host, copy_tracked, on_oldest_and_newest
from tests.support.installing import install_from_git, publish
from tests.support.model import bash, in_turn
from tests.support.repository import PLUGIN_ROOT
from tests.support.waiting import eventually

FEW = ["click", "portalocker", "platformdirs", "tomlkit"]


@pytest.fixture(scope="module")  # so that it sees the developer's own way to the package index
def package_index(tmp_path_factory):
    """Settings for pip that give it a few of the locked packages, with no network."""
    folder = tmp_path_factory.mktemp("index")
    (folder / "wanted.txt").write_text(locked(*FEW))
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    download = ["download", "--quiet", "--no-deps", "-r", folder / "wanted.txt", "--dest", folder]
    subprocess.run([folder / "venv/bin/pip", *download], check=True)
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder), "UV_OFFLINE": "1"}


def locked(*packages):
    lock = (PLUGIN_ROOT / "requirements.lock").read_text()
    return "".join(re.search(rf"^{name}==.*?[^\\]\n", lock, re.M | re.S)[0] for name in packages)


def run_in_bash_tool(host, command, *flags, cwd=None):
    host.model.reply = in_turn(bash(command))
    host.run("Go", *flags, cwd=cwd)
    result = host.model.requests[-1].result
    assert not result.is_error, result.text
    return result.text


@on_oldest_and_newest
@pytest.mark.parametrize("manifest", ["plugin.json", "marketplace.json"])
def test_the_manifests_are_valid(host, manifest):
    report = host.cli("plugin", "validate", host.plugin / ".claude-plugin" / manifest).stdout
    assert "Validation passed" in report


def test_the_bash_tool_runs_the_installed_plugin(host, shop):
    output = run_in_bash_tool(host, "command -v todori && todori add 'Sell tea'", cwd=shop.root)
    assert output.splitlines()[0] == str(host.plugin / "bin" / "todori")
    assert shop.tasks()["T1"]["title"] == "Sell tea"


@on_oldest_and_newest
def test_a_command_can_tell_which_release_runs_it(host):
    script = "from todori_core.claude.version import running_version; print(running_version())"
    assert run_in_bash_tool(host, f"python -c '{script}'", cwd=host.plugin) == host.version


def test_it_is_fit_for_the_plugin_directory(host):
    manifest = host.plugin / ".claude-plugin" / "plugin.json"
    report = host.cli("plugin", "validate", "--profile", "directory", manifest).stdout
    assert "Validation passed" in report and "api.todoist.com (declared)" in report
    assert "warning" not in report


@pytest.mark.thorough
def test_an_update_rebuilds_the_environment_keeps_the_data_and_clears_the_old(package_index):
    with Host(prebuilt=False) as host:
        host.env |= package_index
        shop, cache = host.example(), host.home / ".cache" / "todori"
        source = copy_tracked(PLUGIN_ROOT, host.root / "source")
        (source / "requirements.lock").write_text(locked(*FEW[:-1]))  # all that `add` and `list` need
        install_from_git(host, source)
        run_in_bash_tool(host, "todori add 'Sell tea'", cwd=shop.root)
        (old,) = cache.glob("env-*")
        os.utime(old / "ready", (0, 0))

        (source / "requirements.lock").write_text(locked(*FEW))
        manifest = source / ".claude-plugin" / "plugin.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": "99.0.0"}))
        publish(host, source)
        host.cli("plugin", "update", "todori@todori")

        assert "Sell tea" in run_in_bash_tool(host, "todori list", cwd=shop.root)
        (new,) = set(cache.glob("env-*")) - {old}
        assert any(new.glob("*/lib/*/site-packages/tomlkit"))
        eventually(lambda: not old.exists())  # the build clears up in the background


def test_the_example_passes_its_own_checks(bare_host):
    shop = bare_host.example()
    assert " passed" in bare_host.execute("pytest", cwd=shop.root).stdout
    for command in (["ruff", "check"], ["mypy"], ["python", "-m", "shop", "add", "TEA"]):
        bare_host.execute(*command, cwd=shop.root)
    assert shop.git("status", "--porcelain") == ""


def test_a_fault_in_a_script_fails_its_test(bare_host):
    bare_host.model.reply = lambda request: 1 / 0
    with pytest.raises(ZeroDivisionError):
        bare_host.run("Go")
