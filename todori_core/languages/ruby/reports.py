"""What the preload reports of RSpec and Minitest."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

from todori_core.languages.reports import Case, Report

_PRELOAD = Path(__file__).with_name("preload") / "todori_tests.rb"
_ASSERTIONS = ("RSpec::Expectations::", "RSpec::Mocks::", "Minitest::Assertion")
_MOST_FRAMES = 8


def preload_variables() -> dict[str, str]:
    """With these, every Ruby that a command starts loads the preload."""
    options, libraries = os.environ.get("RUBYOPT", ""), os.environ.get("RUBYLIB", "")
    if shlex.quote(str(_PRELOAD)) == str(_PRELOAD):
        return {"RUBYOPT": f"{options} -r{_PRELOAD}".strip()}
    # RUBYOPT is split at each space, and knows no quotes.
    search_path = os.pathsep.join(filter(None, [libraries, str(_PRELOAD.parent)]))
    return {"RUBYOPT": f"{options} -r{_PRELOAD.stem}".strip(), "RUBYLIB": search_path}


def read_tests(report: Report) -> list[Case] | None:
    content = report.content(".ruby.jsonl")
    if content is None:
        return None
    records = [json.loads(line) for line in content.split(b"\n") if line]
    # Tests run in a random order, and those of one name are numbered in this one.
    records.sort(key=lambda record: (record.get("file", ""), record.get("position", [])))
    return [_case(record, report) for record in records]


def _case(record: dict[str, Any], report: Report) -> Case:
    error, message = record.get("error", ""), report.tidy(record.get("message", "")).strip()
    if error and not error.startswith(_ASSERTIONS):
        message = f"{error}: {message}"
    frames = [report.tidy(frame).removeprefix("./") for frame in record.get("frames", [])]
    own = [frame for frame in frames if not frame.startswith(("/", "<", "vendor/", "bin/"))]
    detail = "\n".join([message, *own[:_MOST_FRAMES]]).strip()
    if "context" in record:  # such as "An error occurred while loading ./spec/a_spec.rb."
        context = report.tidy(record["context"]).partition("\n")[0].partition(" - Did you mean")[0]
        return Case(context, "failed", "", message, detail, is_test=False)
    path, file = report.locate(record["file"]), report.tidy(record["file"])
    test_id = "::".join([path, *record["names"]])
    lines = [
        frame.removeprefix(f"{file}:").partition(":")[0] for frame in own if frame.startswith(f"{file}:")
    ]
    line = int(lines[0]) if lines else None
    # An error that no line of a test led to came from its surroundings, such as its fixtures.
    is_in_test = any(frame.partition(":")[0].endswith(("_spec.rb", "_test.rb")) for frame in own)
    in_set_up = bool(error) and not error.startswith(_ASSERTIONS) and not (line or is_in_test)
    return Case(test_id, record["outcome"], path, message, detail, in_set_up=in_set_up, line=line)
