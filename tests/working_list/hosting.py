"""A scripted model that uses the working list as its prompt says."""

import json
import re

from tests.support.model import bash, call

TOOL = "mcp__plugin_todori_board__todo"
SUMMARY = "<summary>Nothing of note.</summary>"


def todo(action, **arguments):
    return call(TOOL, action=action, **arguments)


def obedient(request):
    """`do init A B`, `do complete` and `do list` call the tool; `sh ACTION …` runs the command."""
    if request.is_compacting:
        return SUMMARY
    orders = re.findall(r"^(do|sh) (\w+) ?(.*)$", request.latest, re.MULTILINE)
    if request.result or not orders:
        return f"Answer {request.turn}."
    how, action, words = orders[-1]
    if how == "sh":
        return bash(f"todori todo {action} {words}")
    return todo(action, **({"items": words.split()} if words else {}))


def say(host, terminal, prompt):
    """Send a prompt, wait for the end of the turn, and return the last tool result."""
    count = len(host.model.requests)
    terminal.submit(prompt)
    answered = terminal.wait_until(lambda: [each for each in host.model.requests[count:] if each.result])
    terminal.wait_for(re.compile(rf"Answer {answered[0].turn}\.\s+✻ \w+ for[^●]*$"))
    return answered[0].result.text


def converse(host, prompt, *flags, **options):
    """Under `claude -p`. Returns the conversation's id and the last tool result."""
    session = json.loads(host.run(prompt, "--output-format", "json", *flags, **options).stdout)["session_id"]
    result = host.model.requests[-1].result
    return session, result and result.text
