"""Before a tool call: guard a worker, brief a new one, or note who drives the pipeline.

The work is in `guarding`, `launching` and `driving`, which are imported only for a call that needs them.
"""

import re
from itertools import pairwise

from todori_core.hooks.answers import Answer, Payload
from todori_core.workers.roles import worker_named


def handle(payload: Payload) -> Answer | None:
    tool, arguments = payload["tool_name"], payload["tool_input"]
    if agent := worker_named(payload.get("agent_type")):
        if tool == "SubagentHandback":
            from todori_core.hooks.subagent_stop import before_hand_back

            return before_hand_back(payload, agent)
        from todori_core.hooks.guarding import before_call

        return before_call(payload, agent)
    if tool == "Agent" and (agent := worker_named(arguments.get("subagent_type"))):
        from todori_core.hooks.launching import before_launch

        return before_launch(payload, agent)
    command = arguments.get("command", "") if tool == "Bash" else ""
    called = _todori_commands(command)
    if "approve" in called:
        from todori_core.hooks.driving import before_approval

        return before_approval(payload)
    if called & {"step", "review"}:
        from todori_core.hooks.driving import before_step

        return before_step(payload)
    if command.startswith("todori retry "):
        from todori_core.hooks.driving import before_retry

        return before_retry(payload)
    if tool.endswith("_todori_board__todo"):
        from todori_core.hooks.list_calls import before_tool

        return before_tool(payload)
    if "_todori_board__" in tool:
        from todori_core.hooks.board_calls import before_board_tool

        before_board_tool(payload)
    if payload.get("agent_id") and re.search(r"\btodori\s+todo\b", command):
        from todori_core.hooks.list_calls import before_subagents_command

        return before_subagents_command(payload)
    return None


def _todori_commands(command: str) -> set[str]:
    """By the shell's words, so that a quoted mention is not a call."""
    if not any(word in command for word in ("step", "review", "approve")):
        return set()
    if re.fullmatch(r"[\w ./-]*", command):  # what the skills run, which needs no parser
        return _after_todori(command.split())

    from todori_core.languages.bash import parse_bash

    called: set[str] = set()
    nodes = [parse_bash(command.encode(errors="replace"))]
    while nodes:
        node = nodes.pop()
        texts = ((child.text or b"").decode(errors="replace") for child in node.named_children)
        called |= _after_todori([re.sub(r"""['"\\]""", "", text) for text in texts])
        nodes += node.named_children
        if node.type == "heredoc_body":  # it may be fed to a shell
            nodes.append(parse_bash(node.text or b""))
    return called


def _after_todori(words: list[str]) -> set[str]:
    return {word for program, word in pairwise(words) if program.rpartition("/")[2] == "todori"}
