"""A project with five small stories, and the turns in which any model builds one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.support.model import ToolCall, bash, call
from tests.support.repository import Repository

TOPICS = ("postage", "storage", "wrapping", "insurance", "customs")
CHECK = "python -m pytest -q"
ZONES_IN_SMALLEST_MODULE = 16  # which makes its two files about 3 KB, and the largest module's about 7

SOURCE_HEAD = '"""What {topic} costs, in cents."""\n'
SOURCE_PART = '''

def {topic}_in_zone_{zone}(grams):
    """The fee for a parcel of this weight."""
    if grams <= 0:
        raise ValueError("A parcel must weigh something")
    return {zone}00 + grams // 10
'''
TEST_HEAD = "import pytest\n\nimport {topic}\n"
TEST_PART = """

def test_zone_{zone}_charges_by_weight():
    assert {topic}.{topic}_in_zone_{zone}(50) == {zone}05
    with pytest.raises(ValueError, match="must weigh"):
        {topic}.{topic}_in_zone_{zone}(0)
"""
NEW_SOURCE = '''

def {topic}_for_members(fee):
    """Members pay a tenth less."""
    if fee < 0:
        raise ValueError("A fee cannot be negative")
    return {formula}
'''
NEW_TEST = """

def test_members_pay_a_tenth_less():
    assert {topic}.{topic}_for_members(200) == 180
    with pytest.raises(ValueError, match="negative"):
        {topic}.{topic}_for_members(-1)
"""
RIGHT_FORMULA, WRONG_FORMULA, BUGGY_FORMULA = "fee - fee // 10", "fee - fee // 100", "fee - 10"


@dataclass(frozen=True)
class Story:
    topic: str
    needs_fix: bool  # its first attempt fails its own test
    is_bug: bool = False  # the discount is there already, and is wrong

    @property
    def title(self) -> str:
        return f"Give members a discount on {self.topic}"

    @property
    def criteria(self) -> list[str]:
        return [f"A member pays 180 cents for {self.topic} of 200", "A negative fee is refused"]

    @property
    def wish(self) -> str:
        return ". ".join([self.title, *self.criteria]) + "."

    @property
    def source(self) -> str:
        return f"{self.topic}.py"

    @property
    def test(self) -> str:
        return f"tests/test_{self.topic}.py"

    def search(self, tools: list[str]) -> ToolCall:
        pattern = f"def {self.topic}_"
        if "Grep" in tools:
            return call("Grep", pattern=pattern, output_mode="content")
        return bash(f"git grep -n '{pattern}'")

    def read_source(self, root: Path) -> ToolCall:
        return call("Read", file_path=str(root / self.source))

    def read_test(self, root: Path) -> ToolCall:
        return call("Read", file_path=str(root / self.test))

    def edit_source(self, root: Path) -> ToolCall:
        formula = WRONG_FORMULA if self.needs_fix else RIGHT_FORMULA
        if self.is_bug:
            return _edit(root / self.source, BUGGY_FORMULA, formula)
        head = SOURCE_HEAD.format(topic=self.topic)
        return _edit(root / self.source, head, head + NEW_SOURCE.format(topic=self.topic, formula=formula))

    def edit_test(self, root: Path) -> ToolCall:
        head = f"import {self.topic}\n"
        return _edit(root / self.test, head, head + NEW_TEST.format(topic=self.topic))

    def fix_source(self, root: Path) -> ToolCall:
        return _edit(root / self.source, WRONG_FORMULA, RIGHT_FORMULA)

    def run_tests(self) -> ToolCall:
        return bash(f"{CHECK} {self.test}")


def create_project(root: Path, stories: Sequence[Story]) -> Repository:
    buggy_topics = [story.topic for story in stories if story.is_bug]
    files = {
        "pytest.ini": "[pytest]\npythonpath = .\n",
        ".gitignore": "__pycache__/\n.pytest_cache/\n",
        "CLAUDE.md": "# Parcels\n\nEach kind of fee has a module and a test file. Money is in whole cents.\n",
    }
    for number, topic in enumerate(TOPICS):
        source, test = SOURCE_HEAD.format(topic=topic), TEST_HEAD.format(topic=topic)
        if topic in buggy_topics:
            source += NEW_SOURCE.format(topic=topic, formula=BUGGY_FORMULA)
        for zone in range(1, ZONES_IN_SMALLEST_MODULE + 4 * number + 1):
            source += SOURCE_PART.format(topic=topic, zone=zone)
            test += TEST_PART.format(topic=topic, zone=zone)
        files[f"{topic}.py"], files[f"tests/test_{topic}.py"] = source, test
    repo = Repository.create(root, files)
    repo.git("switch", "-q", "-c", "discounts")  # on the default branch, the skill would ask a question first
    return repo


def spec_for(stories: Sequence[Story]) -> str:
    return "".join(f"{number}. {story.wish}\n" for number, story in enumerate(stories, 1))


def plan_for(stories: Sequence[Story]) -> str:
    lines = ["title: Discounts for members", "spec: spec.md", "stories:"]
    for number, story in enumerate(stories, 1):
        lines += [
            f"  - key: {story.topic}",
            f"    title: {story.title}",
            "    role: member",
            f"    goal: to pay less for {story.topic}",
            "    benefit: my membership pays",
            f"    covers: ['{number}']",
            f"    files: [{story.source}, {story.test}]",
            "    criteria:",
            *(f"      - {criterion}" for criterion in story.criteria),
            "    subtasks:",
            "      - {layer: api, title: Work out the discount}",
            "      - {layer: tests, title: Cover the discount}",
        ]
    return "\n".join(lines) + "\n"


def _edit(path: Path, old: str, new: str) -> ToolCall:
    return call("Edit", file_path=str(path), old_string=old, new_string=new)
