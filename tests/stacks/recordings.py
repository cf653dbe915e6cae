"""What the real tools reported of each stack's failing story, kept so that it can be read without them."""

import json
import re
import socket
import sys
from pathlib import Path

from tests.support.repository import PLUGIN_ROOT
from tests.support.tools import TOOLS
from todori_core.checks.reading import Reading
from todori_core.languages.reports import Report

FOLDER = Path(__file__).with_name("recorded")


class Recorder:
    """Notes each step of a check that tells of single tests."""

    def __init__(self, monkeypatch):
        self.steps, self._files = [], []
        add, written_files = Reading.add, Report.written_files

        def noting_files(report, pattern):
            found = written_files(report, pattern)
            self._files += found
            return found

        def noting_step(reading, report, junit=""):
            self._files = []
            add(reading, report, junit)
            if reading.tests:
                self.steps.append(self._step(report, junit))

        monkeypatch.setattr(Report, "written_files", noting_files)
        monkeypatch.setattr(Reading, "add", noting_step)

    def save(self, name):
        text = json.dumps(self.steps[-1], indent=1, ensure_ascii=False)
        (FOLDER / f"{name}.json").write_text(f"{text}\n")

    def _step(self, report, junit):
        spare = report.prefix.parent
        files = {f"<report>/{path.relative_to(spare)}": path for path in spare.glob(f"{report.prefix.name}*")}
        for path in self._files:
            is_report = path.is_relative_to(spare)
            base, name = (spare, "<report>") if is_report else (report.root, "<root>")
            files[f"{name}/{path.relative_to(base)}"] = path
        return {
            "tool": report.tool,
            "exit_code": report.exit_code,
            "folder": report.folder,
            "number": report.prefix.name,
            "junit": junit,
            "output": _anywhere(report.output, report),
            "files": {
                _anywhere(name, report): _anywhere(path.read_text(errors="replace"), report)
                for name, path in files.items()
                if path.is_file()
            },
        }


def _anywhere(text, report):
    """Without what tells of the machine."""
    places = {
        report.prefix.parent: "<report>",
        report.root: "<root>",
        report.root.parent: "/checkouts",
        TOOLS.resolve(): "/tools",
        TOOLS: "/tools",
        Path(sys.prefix).resolve(): "/python",
        PLUGIN_ROOT: "/todori",
        Path.home(): "/home",
    }
    for place, name in places.items():
        text = text.replace(str(place), name)
    return re.sub(r"(?s)<properties>.*?</properties>", "", text).replace(socket.gethostname(), "host")


def replay(name, root, spare):
    """What Todori reads from the recording, in a tree at `root`."""
    text = (FOLDER / f"{name}.json").read_text()
    step = json.loads(text.replace("<root>", str(root)).replace("<report>", str(spare)))
    for path, content in step["files"].items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(content)
    report = Report(
        step["tool"], step["exit_code"], step["output"], root, step["folder"], spare / step["number"], 0
    )
    reading = Reading()
    reading.add(report, step["junit"])
    return reading
