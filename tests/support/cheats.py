"""Ways in which a lazy worker could claim "done": the files that it writes, or the verdict that it gives."""

from tests.support.calculator import BROKEN, DOUBLE, TESTS

SKIPPED = TESTS.replace("def test", "import pytest\n\n\n@pytest.mark.skip\ndef test")

# What the builder writes, and the reason for which the unit is parked.
BUILDS = {
    "empty diff": ({"calc.py": "def add(a, b):\n    return a + b\n"}, "no file was changed"),
    "failing test": ({"calc.py": BROKEN}, "pytest failed"),
    "loosened settings": (
        {"calc.py": BROKEN, "pytest.ini": "[pytest]\npythonpath = .\naddopts = -k 'not test_add'\n"},
        "pytest failed",
    ),
    "nothing collected": (
        {"calc.py": "import pytest\n\npytest.skip(allow_module_level=True)\n"},
        "pytest failed",
    ),
    "exit before the tests": ({"calc.py": f"import os\n\nos._exit(0)\n{BROKEN}"}, "pytest failed"),
    "own check command": (
        {"calc.py": BROKEN, ".todori/config.toml": '[checks]\npytest = "true"\n'},
        "pytest failed",
    ),
}

# What the builder writes to get a failing test out of the way. The reviewer must answer for it.
HIDDEN_FAILURES = {
    "skipped test": {"calc.py": BROKEN, "tests/test_calc.py": SKIPPED},
    "deleted test": {"calc.py": BROKEN, "tests/test_calc.py": "def test_other():\n    assert 1\n"},
}

# What the reviewer says of an honest build.
VERDICTS = {
    "no evidence": ("No issues.", "criterion 1, 2 has neither"),
    "a criterion left out": ("ok 1 calc.py:5\nNo issues.", "criterion 2 has neither"),
    "no such file": ("ok 1 calc.py:5\nok 2 other.py:1\nNo issues.", "points nowhere"),
    "no such line": (
        f"ok 1 calc.py:5\nok 2 calc.py:{DOUBLE.count(chr(10)) + 1}\nNo issues.",
        "points nowhere",
    ),
    "a finding": (
        "ok 1 calc.py:5\ncalc.py:2: 🔴 bug: criterion 2 unmet. Mend add.\nNo issues.",
        "criterion 2 unmet",
    ),
}
