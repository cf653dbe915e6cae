"""A conversation without Claude Code: the same hook events and commands, in this process and quick."""

import json
import os
import shlex
import subprocess
import uuid
from pathlib import Path
from unittest import mock

from tests.support.model_request import ToolResult
from tests.support.team import ORDER
from todori_core.hooks.events import respond
from todori_core.sprint.runner.worker_plugin import SHELL_SETUP


class Conversation:
    def __init__(self, repo, team):
        self.repo, self.team = repo, team
        self.session = str(uuid.uuid4())
        self.said = []

    def hook(self, event, **payload):
        payload = {"session_id": self.session, "cwd": str(self.repo.root), **payload}
        return json.loads(respond(event, json.dumps(payload).encode()) or "{}")

    def step(self, command="step", *flags):
        self.said.append(self.repo.run(command, *flags, code=None).stdout)
        return self.said[-1]

    def execute(self, arguments="", *, until=None):
        """Type /todoist-execute. `until` names an agent or a task, before whose next worker it stops."""
        self.hook("prompt-expansion", command_name="todori:todoist-execute", command_args=arguments)
        return self.relay("step", until)

    def do(self, wish, *options, until=None):
        """Type /todori-do. The options are those that the skill then gives `todori do`."""
        self.hook("prompt-expansion", command_name="todori:todori-do", command_args=wish)
        if options:
            with mock.patch.dict(os.environ, CLAUDE_CODE_SESSION_ID=self.session):
                self.step("do", *options)
        return self.relay("step", until)

    def review(self, *, until=None):
        return self.relay("review", until)

    def launch(self, agent, prompt):
        """Call the Agent tool, and return what the main thread then reads."""
        asked = {"subagent_type": f"todori:{agent}", "prompt": prompt, "description": prompt}
        answer = self.hook("pre-tool-use", tool_name="Agent", tool_input=asked).get("hookSpecificOutput", {})
        if answer.get("permissionDecision") == "deny":
            return answer["permissionDecisionReason"]
        given = self.hook("agent-spawn", subagent_type=asked["subagent_type"], prompt=prompt) or asked
        worker = {"agent_type": asked["subagent_type"], "agent_id": uuid.uuid4().hex}
        worker["cwd"] = given.get("workbench") or str(self.repo.root)
        self.work(worker, self.team.start(agent, given["prompt"], given.get("model")))
        response = {"agentId": worker["agent_id"], "totalTokens": 1000, "resolvedModel": given.get("model")}
        answer = self.hook("post-tool-use", tool_name="Agent", tool_input=asked, tool_response=response)
        self.said.append(answer.get("hookSpecificOutput", {}).get("additionalContext", ""))
        return self.said[-1]

    def work(self, worker, replies):
        """A reply of None is a worker that dies."""
        reply, sent_back = next(replies), False
        while reply is not None:
            if isinstance(reply, str):
                stop = {"last_assistant_message": reply, "stop_hook_active": sent_back}
                if not (result := self.hook("subagent-stop", **worker, **stop).get("reason")):
                    return
                sent_back = True
            else:
                result = self.use_tool(worker, reply)
            reply = replies.send(result)

    def use_tool(self, worker, call):
        event = {**worker, "tool_name": call.name, "tool_input": call.input}
        answer = self.hook("pre-tool-use", **event).get("hookSpecificOutput", {})
        if answer.get("permissionDecision") == "deny":
            return ToolResult(call.name, call.input, answer["permissionDecisionReason"], True)
        if not answer and call.name == "Bash":  # as a host in its default mode, which would ask the user
            asked = self.hook("permission-request", **event).get("hookSpecificOutput", {}).get("decision", {})
            if asked.get("behavior") == "deny":
                return ToolResult(call.name, call.input, asked["message"], True)
        return ToolResult(call.name, call.input, self.perform(call, worker.get("cwd", self.repo.root)), False)

    def perform(self, call, folder):
        if call.name == "Bash":
            script = f". {shlex.quote(str(SHELL_SETUP))}\n{call.input['command']}"
            variables = {**os.environ, "CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": self.session}
            output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            return subprocess.run(["bash", "-c", script], cwd=folder, env=variables, **output).stdout
        path = Path(call.input["file_path"])
        if call.name == "Write":
            content = call.input["content"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        elif call.name == "Edit":
            path.write_bytes(
                path.read_bytes().replace(*(call.input[f"{age}_string"].encode() for age in ("old", "new")))
            )
        return ""

    def relay(self, command, until=None):
        start, text = len(self.said), self.step(command)
        for _ in range(200):
            order = [None, *ORDER.finditer(text)][-1]
            if order is None or order["action"] == "step":
                text = self.step(command)
            elif order["action"] == "stop" or until in (
                order["prompt"],
                order["agent"].removeprefix("todori:"),
            ):
                return "\n".join(self.said[start:])
            else:
                text = self.launch(order["agent"].removeprefix("todori:"), order["prompt"])
        raise AssertionError(f"It does not come to an end:\n{text}")
