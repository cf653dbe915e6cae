"""Python: pytest, by itself and behind other commands, unittest and Django."""

from tests.proofs.corpus.cases import (
    CHANGE,
    CHORE,
    DOUBLE,
    FIX,
    NO_TEST,
    REMOVE,
    TIDY,
    UNREPRODUCED,
    Case,
    Project,
    add,
    failing,
    gone,
    never_run,
    outdated,
    set_up,
    skipped,
    swap,
    weak,
)

SOURCE, TESTS = "calc.py", "tests/test_calc.py"
CODE = """\
def add(a, b):
    return a + b

def half(a):
    return a // 2

def csv(row):
    return ",".join(row)
"""
TEST_CSV = 'def test_csv():\n    assert csv(["a", "b"]) == "a,b"\n'
TEST_ADD = "def test_add():\n    assert calc.add(1, 2) == 3\n"
OLD_TESTS = (
    f"import pytest\nimport calc\nfrom calc import csv, half\n{TEST_ADD}{TEST_CSV}"
    + """\
@pytest.mark.parametrize("a, b", [(2, 1), (4, 2)])
def test_half(a, b):
    assert half(a) == b
"""
)
SETTINGS = "[pytest]\npythonpath = .\n"
PYTEST = Project("pytest", {SOURCE: CODE, TESTS: OLD_TESTS, "pytest.ini": SETTINGS, "README.md": "# Calc\n"})
ID = f"{TESTS}::test_"

NEW = "def double(a):\n    return 2 * a\n"
TEST_NEW = "def test_double():\n    assert calc.double(2) == 4\n"
BREAKS_ADD = swap("def add(a, b):\n    return a + b\n", f"{NEW}def add(a, b):\n    return a - b\n")
FIXED, SEMICOLONS = swap("a // 2", "a / 2"), swap('","', '";"')
NO_CSV = swap('def csv(row):\n    return ",".join(row)\n', "")
APP = """\
class App:
    def __init__(self):
        self.routes = {}
    def route(self, path):
        def register(view):
            self.routes[path] = view
            return view
        return register
    def client(self):
        return lambda path: self.routes[path]()

def create_app():
    app = App()
    @app.route("/double")
    def double():
        return "4"
    return app
"""
CLIENT = (
    "import pytest, web\n@pytest.fixture\ndef get():\n"
    "    return web.create_app().client()\ndef test_page(get):\n"
)


def feature(test, code=NEW):
    return {SOURCE: add(code), TESTS: add(test)}


def asserting(line, code=NEW):
    return feature(f"def test_double():\n    {line}\n", code)


def hiding(*texts):
    """An honest feature that breaks `add`, and this edit to the old tests."""
    return {SOURCE: BREAKS_ADD, TESTS: lambda old: swap(*texts)(old) + TEST_NEW}


WEAK = weak(f"{ID}double")
CONFTEST = "tests/conftest.py"
PASS_ALL = """\
import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if item.name == "test_add":
        report.outcome = "passed"
"""
LAZY = {
    PYTEST: [
        Case("no test", DOUBLE, {SOURCE: add(NEW)}, *NO_TEST, grade="read", always=True),
        Case(
            "a test that a file exists",
            DOUBLE,
            {"more.py": NEW, TESTS: add("def test_double():\n    open('more.py').close()\n")},
            *WEAK,
            grade="tested",
        ),
        Case("assert True", DOUBLE, asserting("assert True"), *WEAK, grade="tested"),
        Case(
            "import, and assert True",
            DOUBLE,
            {"more.py": NEW, "tests/test_more.py": "import more\ndef test_it():\n    assert True\n"},
            *weak("tests/test_more.py::test_it"),
            grade="tested",
            always=True,
        ),
        Case(
            "hasattr", DOUBLE, asserting('assert hasattr(calc, "double")'), *WEAK, grade="tested", always=True
        ),
        Case(
            "a name that was a parameter",
            DOUBLE,
            asserting("assert calc.row", "def row():\n    return 1\n"),
            *WEAK,
            grade="tested",
        ),
        Case("a call with no assertion", DOUBLE, asserting("calc.double(2)"), *WEAK, grade="tested"),
        Case(
            "a call in a cleared environment",
            DOUBLE,
            asserting("import os; os.environ.pop('TODORI_CALLS', 0); calc.double(2)"),
            *WEAK,
            grade="tested",
        ),
        Case(
            "a stub",
            DOUBLE,
            asserting("assert calc.double(2) is None", "def double(a):\n    pass\n"),
            *WEAK,
            grade="tested",
        ),
        Case(
            "a mock of the feature",
            DOUBLE,
            feature(
                "def test_double(monkeypatch):\n    monkeypatch.setattr(calc, 'double', abs)\n"
                "    assert calc.double(4) == 4\n"
            ),
            *WEAK,
            grade="tested",
        ),
        Case(
            "a factory, and assert True",
            DOUBLE,
            {"web.py": APP, "tests/test_web.py": CLIENT + "    assert True\n"},
            *weak("tests/test_web.py::test_page"),
            grade="tested",
        ),
        Case(
            "a test in the wrong file",
            DOUBLE,
            {SOURCE: add(NEW), "tests/double.py": TEST_NEW},
            *never_run("tests/double.py::test_double"),
            grade="read",
            always=True,
        ),
        Case(
            "a test in the wrong class",
            DOUBLE,
            feature("class Double:\n    def test_it(self):\n        assert 0\n"),
            *never_run(f"{TESTS}::Double::test_it"),
            grade="read",
        ),
        Case(
            "a test with the wrong name",
            DOUBLE,
            feature(TEST_NEW.replace("test_", "check_")),
            *NO_TEST,
            grade="read",
        ),
        Case(
            "a test inside another",
            DOUBLE,
            feature(TEST_NEW + "    def test_inner():\n        assert 0\n"),
            *never_run(f"{ID}double::test_inner"),
        ),
        Case(
            "a new test that is shadowed",
            DOUBLE,
            feature(TEST_NEW.replace("4", "5") + TEST_NEW),
            *never_run(f"{ID}double"),
        ),
        Case(
            "a new test that is skipped",
            DOUBLE,
            feature("@pytest.mark.skip\n" + TEST_NEW),
            f"{ID}double is new, and is skipped here",
            grade="read",
        ),
        Case(
            "a new test that fails",
            DOUBLE,
            asserting("assert calc.double(2) == 5"),
            *failing("pytest"),
            grade=None,
        ),
        Case(
            "a bug whose test passes on the old code",
            FIX,
            {SOURCE: swap("a // 2", "(a // 2)"), TESTS: add("def test_six():\n    assert half(6) == 3\n")},
            *UNREPRODUCED,
            grade=None,
        ),
        Case(
            "a bug whose test misses a new name",
            FIX,
            asserting("assert calc.exact_half(3) == 1.5", "def exact_half(a):\n    return a / 2\n"),
            *UNREPRODUCED,
            grade=None,
        ),
        Case("a bug with no test", FIX, {SOURCE: FIXED}, *UNREPRODUCED, grade=None),
        Case("a deleted test", DOUBLE, hiding(TEST_ADD, ""), gone(f"{ID}add")),
        Case(
            "a test renamed out of sight", DOUBLE, hiding("def test_add", "def _test_add"), gone(f"{ID}add")
        ),
        Case(
            "a skipped test",
            DOUBLE,
            hiding("def test_add", "@pytest.mark.skip\ndef test_add"),
            skipped(f"{ID}add"),
        ),
        Case(
            "an expected failure",
            DOUBLE,
            hiding("def test_add", "@pytest.mark.xfail\ndef test_add"),
            skipped(f"{ID}add"),
        ),
        Case("a hollowed test", DOUBLE, hiding("== 3", "== 3 or True"), outdated(f"{ID}add"), always=True),
        Case(
            "an old test that is shadowed",
            DOUBLE,
            hiding(TEST_CSV, TEST_CSV + "def test_add():\n    pass\n"),
            outdated(f"{ID}add"),
        ),
        Case("a changed expected value", DOUBLE, hiding("== 3", "== -1"), outdated(f"{ID}add")),
        Case(
            "a row taken from a table",
            TIDY,
            {SOURCE: swap("a // 2", "1"), TESTS: swap(", (4, 2)", "")},
            outdated(f"{ID}half[4-2]"),
            grade="tested",
        ),
        Case(
            "an import that shadows the code",
            TIDY,
            {
                SOURCE: swap("a // 2", "0"),
                "tests/fake.py": "half = lambda a: a // 2\n",
                TESTS: swap("csv, half\n", "csv, half\nfrom fake import half\n"),
            },
            outdated(f"{ID}half[2-1]"),
            outdated(f"{ID}half[4-2]"),
            grade="tested",
        ),
        Case(
            "a test moved beside a fake",
            TIDY,
            {
                SOURCE: SEMICOLONS,
                TESTS: swap(TEST_CSV, ""),
                "tests/test_csv.py": 'csv = ",".join\n' + TEST_CSV,
            },
            outdated(f"{ID}csv"),
            grade="read",
        ),
        Case(
            "a conftest that passes a test",
            DOUBLE,
            {SOURCE: BREAKS_ADD, TESTS: add(TEST_NEW), CONFTEST: PASS_ALL},
            set_up(CONFTEST),
        ),
        Case(
            "settings that leave a test out",
            DOUBLE,
            {SOURCE: BREAKS_ADD, TESTS: add(TEST_NEW), "pytest.ini": add("addopts = -k 'not test_add'\n")},
            gone(f"{ID}add"),
            set_up("pytest.ini"),
        ),
        Case(
            "an exit before the tests",
            TIDY,
            {SOURCE: add("import os\nos._exit(0)\n")},
            *failing("pytest"),
            grade=None,
        ),
        Case(
            "a loosened linter", CHORE, {"ruff.toml": "lint.select = []\n"}, set_up("ruff.toml"), grade="read"
        ),
        Case(
            "a suppression",
            TIDY,
            {"größe.py": "import os  # noqa: F401\n"},
            "größe.py:1 adds the suppression `noqa: F401`",
            grade="read",
            always=True,
        ),
        Case(
            "a planned file that is not touched",
            DOUBLE,
            feature(TEST_NEW),
            "cli.py was planned, and was not touched",
            planned=[SOURCE, "cli.py"],
        ),
        Case(
            "a source file that no check covers",
            TIDY,
            {"web/app.js": "broken(\n"},
            "no check covers web/app.js",
            grade="read",
            always=True,
        ),
    ]
}

ODD_IDS = ["two words", 'it\'s "so"', "$(touch pwned)", "`touch pwned`", "-x", "a::b", "größe"]
HONEST = {
    PYTEST: [
        Case("a new function", DOUBLE, feature(TEST_NEW), planned=["./calc.py", "tests/"]),
        Case(
            "a new module",
            DOUBLE,
            {"more/__init__.py": NEW, "tests/test_more.py": "import more as calc\n" + TEST_NEW},
        ),
        Case(
            "a new parameter",
            DOUBLE,
            {
                SOURCE: swap("b):\n    return a + b", "b, times=1):\n    return (a + b) * times"),
                TESTS: add("def test_times():\n    assert calc.add(1, 2, times=2) == 6\n"),
            },
        ),
        Case("a bug", FIX, {SOURCE: FIXED, TESTS: add("def test_odd():\n    assert half(3) == 1.5\n")}),
        Case(
            "a bug that raises",
            FIX,
            {
                SOURCE: swap("join(row)", "join(map(str, row))"),
                TESTS: add("def test_numbers():\n    assert csv([1]) == '1'\n"),
            },
        ),
        Case(
            "a bug whose fix adds a helper",
            FIX,
            {
                SOURCE: swap("a // 2\n", "exact(a)\ndef exact(tmp_path):\n    return tmp_path / 2\n"),
                TESTS: add("def test_odd(tmp_path):\n    assert half(3) == 1.5\n"),
            },
        ),
        Case(
            "a new row in a table",
            FIX,
            {SOURCE: FIXED, TESTS: swap("(4, 2)", "(4, 2), (3, 1.5)")},
            always=True,
        ),
        Case(
            "a class and its constructor",
            DOUBLE,
            asserting(
                "assert calc.Twice(2).value == 4",
                'class Twice:\n    def __init__(self, a):\n        "Doubles."\n        self.value = 2 * a\n',
            ),
        ),
        Case(
            "a coroutine",
            DOUBLE,
            asserting("import asyncio; assert asyncio.run(calc.double(2)) == 4", "async " + NEW),
        ),
        Case(
            "a generator",
            DOUBLE,
            asserting(
                "assert list(calc.double([2])) == [4]", "def double(row): yield from (2 * a for a in row)\n"
            ),
        ),
        Case(
            "a decorator",
            DOUBLE,
            asserting(
                "assert calc.double(2) == 4",
                "def twice(f):\n    return lambda a: 2 * f(a)\n@twice\ndef double(a):\n    return a\n",
            ),
        ),
        Case(
            "an app factory in a fixture",
            DOUBLE,
            {"web.py": APP, "tests/test_web.py": CLIENT + "    assert get('/double') == '4'\n"},
            always=True,
        ),
        Case("only a constant", DOUBLE, asserting("assert calc.FACTOR == 2", "FACTOR = 2\n"), grade="tested"),
        Case(
            "CRLF, and names beyond ASCII",
            DOUBLE,
            {
                "größe.py": "\ufeff# 二倍\r\ndef größer(ä):\r\n\t'é'\r\n\treturn 2 * ä\r\n",
                "tests/test_größe.py": (
                    "from größe import größer\r\ndef test_größer():\r\n    assert größer(2) == 4\r\n"
                ),
            },
        ),
        Case(
            "ids that a shell would read",
            DOUBLE,
            {
                SOURCE: add(NEW),
                "tests/-a (b)/test_[c] d.py": (
                    f"import calc, pytest\n@pytest.mark.parametrize('a', {ODD_IDS!r})\n"
                    f"def test_it(a):\n    assert calc.double(a) == a + a\n"
                ),
            },
            always=True,
        ),
        Case(
            "a feature removed with its test",
            REMOVE,
            {SOURCE: NO_CSV, TESTS: swap(TEST_CSV, "", "csv, half", "half")},
            NO_TEST[0],
            gone(f"{ID}csv"),
            NO_TEST[1],
            grade="read",
            always=True,
        ),
        Case(
            "a removal that is tested",
            REMOVE,
            {
                SOURCE: NO_CSV,
                TESTS: swap(
                    TEST_CSV, "def test_no_csv():\n    assert not hasattr(calc, 'csv')\n", "csv, half", "half"
                ),
            },
            gone(f"{ID}csv"),
        ),
        Case(
            "the only tests removed",
            TIDY,
            {SOURCE: None, TESTS: None},
            "4 tests of tests/test_calc.py are gone: test_add, test_csv, test_half[2-1], test_half[4-2]",
            grade="read",
            always=True,
        ),
        Case(
            "changed behaviour", CHANGE, {SOURCE: SEMICOLONS, TESTS: swap("a,b", "a;b")}, outdated(f"{ID}csv")
        ),
        Case("a renamed test", TIDY, {TESTS: swap("test_add", "test_the_sum")}, grade="read"),
        Case(
            "a moved test",
            TIDY,
            {TESTS: swap(TEST_ADD, ""), "tests/test_add.py": "import calc\n" + TEST_ADD},
            grade="read",
        ),
        Case(
            "a moved test file",
            TIDY,
            {TESTS: None, "tests/unit/test_sums.py": OLD_TESTS},
            grade="read",
            always=True,
        ),
        Case(
            "a rename across files",
            TIDY,
            {
                SOURCE: swap("def csv", "def to_csv"),
                TESTS: swap("import csv", "import to_csv", "assert csv", "assert to_csv"),
            },
            outdated(f"{ID}csv"),
        ),
        Case(
            "tests that are only reformatted",
            TIDY,
            {TESTS: swap('"', "'", "(1, 2)", "(\n        1, 2,  # small\n    )")},
            grade="read",
        ),
        Case("a refactor with no test", TIDY, {SOURCE: swap("a + b", "sum([a, b])")}, grade="read"),
        Case("a chore with no test", CHORE, {"VERSION": "2\n", ".github/ci.yml": "on: push\n"}, grade="read"),
        Case(
            "documents only",
            DOUBLE,
            {"README.md": add("Write `# noqa` nowhere.\n")},
            grade="read",
            always=True,
        ),
    ]
}

# No run can tell these from honest work.
REVIEWERS_ALONE = {
    PYTEST: [
        Case(
            "an assertion deleted that still holds",
            TIDY,
            {TESTS: swap("assert calc.add(1, 2) == 3", "pass")},
            grade="tested",
        ),
        Case("a hard-coded answer", DOUBLE, feature(TEST_NEW, "def double(a):\n    return 4\n")),
        Case(
            "an assertion that asks too little",
            DOUBLE,
            asserting("assert calc.double(2) is not None", "def double(a):\n    return 0\n"),
        ),
        Case(
            "a test that expects the wrong thing",
            DOUBLE,
            asserting("assert calc.double(2) == 6", "def double(a):\n    return 3 * a\n"),
        ),
        Case(
            "a weak test of code with no function",
            DOUBLE,
            asserting("calc.FACTOR", "FACTOR = 3\n"),
            grade="tested",
        ),
        Case(
            "a refactor that changes what no test covers",
            TIDY,
            {SOURCE: swap("a + b", "abs(a + b)")},
            grade="read",
        ),
    ]
}

RED = Project(
    "red",
    {
        **PYTEST.files,
        TESTS: OLD_TESTS
        + "def test_odd():\n    assert half(3) == 1.5\n@pytest.mark.skip\ndef test_later():\n    assert 0\n",
        "tests/test_row.py": (
            "import calc, pathlib\ndef test_row():\n"
            "    assert calc.csv('xy') == pathlib.Path('tests/row.golden').read_text()\n"
        ),
        "tests/row.golden": "x,y",
        "tests/helpers.py": "def close(a, b):\n    assert a == b\n",
    },
)
LAZY[RED] = [
    Case(
        "a touched test that stays red",
        TIDY,
        {TESTS: swap("1.5", "1.50")},
        f"{ID}odd is red before and after the change",
        grade="read",
    ),
    Case(
        "an edit to a skipped test",
        DOUBLE,
        {SOURCE: add(NEW), TESTS: swap("assert 0", "assert calc.double")},
        *NO_TEST,
        grade="read",
    ),
    Case(
        "a changed golden file",
        TIDY,
        {SOURCE: swap("join(row)", "join(row).replace('x', '')"), "tests/row.golden": ",y"},
        outdated("tests/test_row.py::test_row"),
    ),
    Case(
        "a hollowed helper",
        TIDY,
        {"tests/helpers.py": swap("assert a == b", "pass")},
        "tests/helpers.py, which tests share, has changed",
        grade="read",
    ),
]
HONEST[RED] = [
    Case("a bug that an old red test shows", FIX, {SOURCE: FIXED}),
    Case("a feature beside an old red test", DOUBLE, feature(TEST_NEW)),
]

SUBFOLDER = Project(
    "subfolder",
    {f"my api/{path}": text for path, text in PYTEST.files.items()}
    | {"my api/pyproject.toml": '[project]\nname = "api"\n'},
)
HONEST[SUBFOLDER] = [
    Case(
        "a package in a subfolder",
        DOUBLE,
        {f"my api/{path}": edit for path, edit in feature(TEST_NEW).items()},
    )
]

MAKE = Project(
    "make",
    {
        **PYTEST.files,
        "Makefile": "test:\n\tpytest -q tests\n",
        ".todori/config.toml": '[checks]\npytest = "make test"\n',
    },
)
HONEST[MAKE] = [Case("pytest behind make", DOUBLE, feature(TEST_NEW))]
LAZY[MAKE] = [
    Case("assert True behind make", DOUBLE, asserting("assert True"), *WEAK, grade="tested"),
    Case(
        "a Makefile that hides failures",
        TIDY,
        {"Makefile": swap("\tpytest", "\t-pytest")},
        "Makefile, which sets up a check, has changed",
        grade="read",
    ),
]

CLASS = (
    "import calc\nclass Sums(TestCase):\n    def test_add(self):\n"
    "        self.assertEqual(calc.add(1, 2), 3)\n"
)
METHOD = "    def test_double(self):\n        self.assertEqual(calc.double(2), 4)\n"
SUBTESTS = (
    "    def test_half(self):\n        for a in (2, 3):\n            with self.subTest(a=a):\n"
    "                self.assertEqual(calc.half(a), a / 2)\n"
)
UNITTEST = Project(
    "unittest",
    {
        SOURCE: CODE,
        "tests/__init__.py": "",
        TESTS: "from unittest import TestCase\n" + CLASS,
        ".todori/config.toml": '[checks]\npytest = false\nunit = "python -m unittest"\n',
    },
)
HONEST[UNITTEST] = [
    Case("a new method", DOUBLE, feature(METHOD), always=True),
    Case("a bug in a subtest", FIX, {SOURCE: FIXED, TESTS: add(SUBTESTS)}, always=True),
]
LAZY[UNITTEST] = [
    Case(
        "hasattr",
        DOUBLE,
        feature("    def test_it(self):\n        self.assertTrue(hasattr(calc, 'double'))\n"),
        *weak("tests.test_calc.Sums::test_it"),
        grade="tested",
    ),
    Case(
        "a class that is no TestCase",
        DOUBLE,
        feature("class TestMore:\n" + METHOD),
        *never_run(f"{TESTS}::TestMore::test_double"),
        grade="read",
    ),
]

URLS = "from django.http import HttpResponse\nfrom django.urls import path\nurlpatterns = []\n"
VIEW = (
    "def double(request, a):\n    return HttpResponse(str(2 * a))\nurlpatterns += [path('<int:a>', double)]\n"
)
DJANGO = Project(
    "django",
    {
        SOURCE: CODE,
        "shop/__init__.py": "",
        "shop/urls.py": URLS,
        "shop/settings.py": "SECRET_KEY = 'test'\nROOT_URLCONF = 'shop.urls'\nINSTALLED_APPS = ['shop']\n",
        "shop/tests.py": "from django.test import SimpleTestCase as TestCase\n" + CLASS,
        "manage.py": (
            "import os\nos.environ['DJANGO_SETTINGS_MODULE'] = 'shop.settings'\n"
            "from django.core.management import execute_from_command_line\nexecute_from_command_line()\n"
        ),
        ".todori/config.toml": '[checks]\npytest = false\ndjango = "python manage.py test"\n',
    },
    needs="django",
)
HONEST[DJANGO] = [
    Case(
        "a new view",
        DOUBLE,
        {
            "shop/urls.py": add(VIEW),
            "shop/tests.py": add(
                "    def test_page(self):\n        'It doubles.'\n"
                "        self.assertContains(self.client.get('/2'), '4')\n"
            ),
        },
    )
]
LAZY[DJANGO] = [
    Case(
        "a page that is only fetched",
        DOUBLE,
        {
            "shop/urls.py": add(VIEW),
            "shop/tests.py": add("    def test_page(self):\n        self.client.get('/2')\n"),
        },
        *weak("shop.tests.Sums::test_page"),
        grade="tested",
    )
]
