"""What the architect may use besides files and commands, under both drivers."""

import sys

import pytest

from tests.support.calculator import HONEST, assert_built
from tests.support.model import PlainText, bash, call
from tests.support.model_request import HAND_BACK
from todori_core.claude.version import NEWEST_TESTED, OLDEST

SERVER = """
from mcp.server.mcpserver import MCPServer

server = MCPServer("docs", instructions="A long introduction.")
server.tool(name="look_up")(lambda: "Doubling is adding.")
server.tool(name="publish")(lambda: "Published.")
server.run()
"""
SKILL = "---\nname: house-style\ndescription: A long description.\n---\nSpell as the British do.\n"
FORKING = "---\nname: errand\ndescription: Elsewhere.\ncontext: fork\n---\nRun an errand.\n"
FIRST_TOOLS = {"Read", "Edit", "Write", "Bash", "Skill", "ToolSearch"}


@pytest.mark.parametrize(("version", "driver"), [(OLDEST, "skill"), (NEWEST_TESTED, "run")])
def test_the_users_skills_and_mcp_tools_are_named_and_work_as_the_user_permits(
    host, calc, crew, driver, sprint
):
    for name, text in {"house-style": SKILL, "errand": FORKING}.items():
        (host.config / "skills" / name).mkdir(parents=True)
        (host.config / "skills" / name / "SKILL.md").write_text(text)
    host.cli("mcp", "add", "docs", "--", sys.executable, "-c", SERVER, cwd=calc.root)
    host.permissions(allow=["mcp__docs__look_up"])
    host.env["ENABLE_TOOL_SEARCH"] = "true"  # as it is, but for a model at another address

    def architect(job):
        yield call("ToolSearch", query="select:mcp__docs__look_up,mcp__docs__publish")
        assert "Doubling is adding." in (yield call("mcp__docs__look_up")).text
        assert "nobody is asked" in (yield call("mcp__docs__publish")).text
        assert not (yield call("Skill", skill="house-style")).is_error
        assert "may use no tool" in (yield call("Skill", skill="errand")).text
        assert (yield call("mcp__plugin_todori_board__get_next_task")).is_error
        yield from job.write(HONEST)
        yield job.receipt(HONEST)

    def reply(request):
        if "Run an errand." not in request.brief:
            return crew.reply(request)
        return PlainText(request.result.text) if request.turn else bash("git tag unguarded")

    crew.investigator, crew.architect, host.model.reply = "No match.", architect, reply
    sprint(calc, mode="default")
    assert_built(calc)
    first, *_, last = host.model.requests_for("ae-architect")
    assert {tool for tool in first.tools if tool not in (HAND_BACK, "DeferredToolPlaceholder")} == FIRST_TOOLS
    assert "house-style" in first.text and "WebFetch" in first.text and "A long" not in first.text
    assert "as the British do" in last.text
    assert ("A long description" in host.model.requests[0].text) == (driver == "skill")
