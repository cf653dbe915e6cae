"""One story built, audited and undone, with each hook and step a process as under Claude Code."""

import json
import re
from dataclasses import replace

from benchmarks.scale.tour import STORY, Tour
from tests.support import calculator
from tests.support.conversation import Conversation
from tests.support.model import bash
from tests.support.team import ORDER, approves, builds

EVENTS = {
    "prompt-expansion": "UserPromptExpansion",
    "prompt-submit": "UserPromptSubmit",
    "agent-spawn": "Starting a worker",
}


class TimedConversation(Conversation):
    def __init__(self, tour: Tour) -> None:
        super().__init__(tour.repo, calculator.team_for(tour.repo))
        self.tour, self.team.reviewer = tour, _reviewer

    def hook(self, event, **payload):
        if payload.get("tool_name") == "Read":  # the plugin has no hook on it
            return {}
        folder = payload.pop("cwd", self.repo.root)
        sample = self.tour.bench.hook(folder, event, session_id=self.session, **payload)
        whose = "a worker's " if "agent_type" in payload else ""
        about = f", {whose}{payload['tool_name']}" if "tool_name" in payload else ""
        name = EVENTS.get(event) or event.title().replace("-", "")
        return json.loads(self.tour.note(name + about, sample).output or "{}")

    def step(self, command="step", *flags, note=", its longest"):
        sample = self.tour.bench.todori(self.repo.root, command, *flags)
        self.said.append(self.tour.note(f"`{command}`{note}", sample).output)
        return sample.output


def building(tour: Tour) -> None:
    talk = TimedConversation(tour)
    tour.run("preflight")
    tour.run("relay", says="NEXT")
    tour.run("checks", says="sum")
    talk.hook("pre-tool-use", tool_name="Bash", tool_input={"command": "todori step"})
    talk.execute(until="ae-investigator")
    text = talk.step(note=", repeated")
    assert STORY in str(talk.hook("session-start", source="clear"))
    talk.hook("prompt-submit", prompt="<task-notification><task-id>a1</task-id>")
    talk.hook("stop-failure", agent_type="todori:ae-builder", agent_id="a1")
    while f"{STORY} built" not in text:
        order = [*ORDER.finditer(text)][-1]
        assert order["action"] == "step" or order["prompt"] == STORY, text
        text = talk.launch(order["agent"].removeprefix("todori:"), STORY) if order["agent"] else talk.step()
    tour.run("verify COMMIT", "HEAD", says=STORY)
    talk.hook("session-start", source="clear")
    talk.hook("post-tool-use", tool_name="Bash", tool_input={"command": "todori step"}, tool_response={})
    if "NEXT stop" in text:  # else the next story is under way, and these two would refuse
        assert f"{STORY} passed" in (audit := talk.review()), audit
        tour.run("undo ID", STORY, says="reverted")


def running(tour: Tour) -> None:
    """Through the real Claude Code. That is the largest process, so the memory would not be Todori's."""
    bench, root, team = tour.bench, tour.repo.root, calculator.team_for(tour.repo)
    bench.host.model.reply = team.reply
    sample = bench.todori(root, "run", "--max-units", 1).saying(f"{STORY} built")
    tour.note("`run`, one story", replace(sample, megabytes=0))
    tour.repo.run("undo", STORY)
    team.builder = builds({"package.json": '{"dependencies": {"padding": "1"}}'})
    bench.host.todori("run", "--max-units", 1, cwd=root)
    tour.run("approve ID", STORY, says="padding")
    team.builder, team.reviewer = builds({"notes.txt": "two\n"}), approves("notes.txt")
    wish = bench.todori(root, "do", "Add a note").saying(" built")
    tour.note("`do WISH`", replace(wish, megabytes=0))
    built = re.search(r"(T\d+) built", wish.output)[1]
    tour.run("revise ID TEXT", built, "Make it longer", says=built)


def _reviewer(job):
    assert not (looked := (yield bash("grep -n double calc.py"))).is_error, looked
    yield approves("calc.py")(job)
