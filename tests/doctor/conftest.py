import json
import os
import sys

import keyring
import pytest

from tests.support import calculator, tools
from tests.todoist.helpers import Machine, MemoryKeyring
from todori_core.claude import settings as host_settings


class Patient(Machine):
    def findings(self, name, code=0):
        return [finding for finding in self.json("doctor", code=code) if finding["name"] == name]

    def finding(self, name, status, code=None):
        """The one finding of that check and status, as text."""
        found = self.findings(name, int(status == "problem") if code is None else code)
        (finding,) = [each for each in found if each["status"] == status]
        assert bool(finding["fix"]) == (status != "ok")
        return f"{finding['detail']} {finding['fix']}"

    def configure(self, scope, **values):
        path = self.settings_files[scope]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))
        return str(path)


@pytest.fixture
def patient(tmp_path, isolated_user, monkeypatch):
    """A healthy project, on a machine with a throwaway home and the tests' own Claude Code."""
    patient = Patient.create(tmp_path / "calc", calculator.FILES | calculator.QUICK_CHECK)
    patient.programs = tmp_path / "programs"
    patient.programs.mkdir()
    for program in (tools.claude(), *map(tools.program, ("git", "sh", "grep"))):
        (patient.programs / program.name).symlink_to(program)
    (patient.programs / "python3").symlink_to(os.path.realpath(sys.executable))
    for name in os.environ.keys() - {"TMPDIR", "CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"}:
        if not name.startswith(("GIT_CONFIG", "PYTEST")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(patient.programs))
    monkeypatch.setenv("HOME", str(isolated_user))
    monkeypatch.setattr(host_settings, "MANAGED", tmp_path / "managed")
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())
    patient.settings_files = {
        "managed": tmp_path / "managed/managed-settings.json",
        "local": patient.root / ".claude/settings.local.json",
        "project": patient.root / ".claude/settings.json",
        "user": isolated_user / "claude/settings.json",
    }
    patient.configure("user", enabledPlugins={"todori@todori": True})
    return patient
