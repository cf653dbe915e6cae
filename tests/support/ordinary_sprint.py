"""Three ordinary stories in a project with a .venv: a generator, a new dependency, and a question."""

import re
import subprocess
import sys
import sysconfig
import zipfile

from tests.support import calculator
from tests.support.model import bash, call
from tests.support.repository import Repository
from tests.support.team import Team, approves, relay

TITLES = ["List the squares", "Pad the numbers", "Round the results"]
QUESTION, ANSWER = "Should halves go up or down?", "Upwards"
GENERATOR = """import sys

with open("squares.py", "w") as file:
    print("SQUARES =", [int(number) ** 2 for number in sys.argv[1:]], file=file)
"""
FILES = calculator.FILES | {
    "gen.py": GENERATOR,
    "requirements.txt": "",
    ".gitignore": "__pycache__/\n.venv/\n",
    ".todori/config.toml": 'allow_commands = ["python gen.py *"]\n',
}
SQUARES_TEST = "from squares import SQUARES\n\n\ndef test_squares():\n    assert SQUARES == [1, 4]\n"
PADDING_TEST = "import padding\n\n\ndef test_padding():\n    assert padding.WIDTH == 8\n"
ROUNDING_TEST = "import rounding\n\n\ndef test_halves():\n    assert rounding.HALVES == 'up'\n"


def create(host):
    """The package `padding` is a wheel in a folder, which pip is told to take in place of an index."""
    repo = Repository.create(host.root / "calc", FILES)
    subprocess.run([sys.executable, "-m", "venv", repo.root / ".venv"], check=True)
    packages = next(repo.root.glob(".venv/lib/*/site-packages"))
    (packages / "pytest.pth").write_text(sysconfig.get_path("purelib"))
    host.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(build_wheel(host.root / "wheels"))}
    for title in TITLES:
        repo.run("add", title, "--column", "Sprint")
    return repo


def build(job):
    if job.task == "T1":
        yield from _generate(job)
    elif job.task == "T2":
        files = {"requirements.txt": "padding==1.0\n", "tests/test_padding.py": PADDING_TEST}
        yield from job.write(files)
        yield job.receipt(files)
    elif ANSWER in job.brief:
        assert (job.root / "rounding.py").exists()
        files = {"rounding.py": "HALVES = 'up'\n", "tests/test_rounding.py": ROUNDING_TEST}
        yield from job.write(files)
        yield job.receipt(files)
    else:
        yield from job.write({"rounding.py": "HALVES = None\n"})
        yield f"blocked: {QUESTION}"


def _generate(job):
    assert (yield bash("pwd")).text == str(job.root)
    assert not (yield call("Write", file_path="tests/test_squares.py", content=SQUARES_TEST)).is_error
    assert not (yield bash("python gen.py 1 3")).is_error
    assert "test_squares" in (yield bash("todori checks")).text
    assert not (yield bash("python gen.py 1 2")).is_error
    assert "1 passed" in (yield bash("pytest tests/test_squares.py")).text
    assert not (yield bash("todori checks")).is_error
    yield job.receipt(["squares.py", "tests/test_squares.py"], "note: the squares are generated")


class OrdinaryTeam(Team):
    def __init__(self, root):
        super().__init__(root, investigator="No match.", builder=build, reviewer=approves("calc.py"))

    def reply(self, request):
        """The main thread settles what the closing lines ask of the user, as the skill says."""
        result = request.result
        if request.agent != "main" or not result:
            return super().reply(request)
        if result.tool == "AskUserQuestion":
            return bash(f"todori retry T3 --hint '{ANSWER}'")
        if result.input.get("command", "").startswith("todori approve"):
            options = [{"label": label, "description": label} for label in (ANSWER, "Downwards")]
            question = {"question": QUESTION, "header": "T3", "multiSelect": False, "options": options}
            return call("AskUserQuestion", questions=[question])
        if "NEXT stop" in request.latest and (asked := re.search(r"todori approve T\d+", request.latest)):
            return bash(asked[0])
        return relay(request)


def build_wheel(folder):
    folder.mkdir()
    with zipfile.ZipFile(folder / "padding-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("padding.py", "WIDTH = 8\n")
        wheel.writestr(
            "padding-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: padding\nVersion: 1.0\n"
        )
        wheel.writestr("padding-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("padding-1.0.dist-info/RECORD", "")
    return folder
