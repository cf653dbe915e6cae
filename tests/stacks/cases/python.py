from tests.proofs.corpus.cases import add, swap
from tests.stacks.stack import Stack, Story

SOURCE, TESTS = "calc.py", "tests/test_calc.py"
TEST_HALF = "\n\ndef test_half():\n    assert calc.half(4) == 2\n"
PYTEST = Stack(
    "pytest",
    files={
        "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n[tool.ruff.lint]\nselect = ["F"]\n',
        SOURCE: "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a // 2\n",
        TESTS: "import calc\n\n\ndef test_add():\n    assert calc.add(1, 2) == 3\n" + TEST_HALF,
    },
    checks=["ruff", "pytest"],
    bug_fix=Story(
        {SOURCE: swap("//", "/"), TESTS: add("\n\ndef test_odd():\n    assert calc.half(3) == 1.5\n")},
        f"{TESTS}::test_odd",
    ),
    feature=Story(
        {
            SOURCE: add("\n\ndef double(a):\n    return 2 * a\n"),
            TESTS: add("\n\ndef test_double():\n    assert calc.double(2) == 4\n"),
        },
        f"{TESTS}::test_double",
    ),
    failing=Story({SOURCE: swap("a + b", "a - b")}, f"{TESTS}::test_add", place=(TESTS, 5)),
    removed_test=Story({TESTS: swap(TEST_HALF, "")}, f"{TESTS}::test_half"),
    broken={"report.py": "def (\n"},
)
STACKS = [PYTEST]
