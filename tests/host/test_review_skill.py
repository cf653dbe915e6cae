"""/todoist-review in the real Claude Code."""

import re

from tests.audit.helpers import FINDING, by_hand, columns
from tests.support import calculator
from tests.support.model import bash, call
from tests.support.team import ORDER, approves, relay

CHOICES = ("Move all back and rerun execute", "Leave in QA")
QUESTION = {
    "question": "What about the failures?",
    "header": "Failures",
    "multiSelect": False,
    "options": [{"label": label, "description": label} for label in CHOICES],
}


def test_a_named_ticket_is_photographed_by_the_installed_plugin(host):
    settings = "dev_command = 'python3 -m http.server --bind $HOST $PORT'\n"
    files = {"index.html": "<h1>Shop</h1>\n", ".todori/config.toml": settings}
    repo = calculator.create(host.root / "calc", files)
    by_hand(repo, "Not asked for")
    task = by_hand(repo, "The front page", "Backlog", files=["index.html"])
    team = calculator.team_for(repo)

    def reviewer(job):
        for image in re.findall(r"- (\S+\.png)", job.brief):
            assert not (yield call("Read", file_path=image)).is_error
        yield approves("index.html")(job)

    team.reviewer, host.model.reply = reviewer, team.reply
    assert "1 moved to Done" in host.run(f"/todoist-review {task}", cwd=repo.root).stdout
    assert columns(repo) == {"T1": "Sprint", "T2": "QA", task: "Done"}
    assert str(host.model.requests_for("ae-reviewer")[-1].messages).count("'type': 'image'") == 2


def test_failures_are_rebuilt_on_one_answer_with_no_permission_prompt(host):
    repo = calculator.create(host.root / "calc", calculator.QUICK_CHECK)
    repo.run("move", "T1", "QA")
    team = calculator.team_for(repo)
    team.reviewer = lambda job: approves("calc.py")(job) if job.attempt else FINDING

    def reply(request):
        if request.agent != "main":
            return team.reply(request)
        if request.result and request.result.tool == "AskUserQuestion":
            return bash("todori review --rerun")
        if "T1 FAILED" in request.latest:
            return call("AskUserQuestion", questions=[QUESTION])
        orders = [order["action"] for order in ORDER.finditer(request.latest)]
        rebuilding = "Back in Sprint" in request.text and orders[-1:] in ([], ["step"])
        return bash("todori step") if rebuilding else relay(request)

    host.model.reply = reply
    terminal = host.terminal(cwd=repo.root)
    terminal.submit("/todoist-review")
    terminal.wait_for(CHOICES[1], 120)
    terminal.wait_until(lambda: CHOICES[1] not in terminal.screen() or terminal.press("Enter"))
    terminal.wait_for("1 built, 0 blocked", 120)
    calculator.assert_built(repo)
    assert "it overflows. Cap it." in team.jobs_of("ae-builder")[0].brief
