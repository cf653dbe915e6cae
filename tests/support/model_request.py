"""What Claude Code sent to the model, in a form that a script can decide on."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

MAIN = "main"
HAND_BACK = "SubagentHandback"  # in auto mode, the tool through which a subagent reports
HOST_NOTES = ("<system-reminder>", "<local-command-", "<command-name>/clear<")


def byte_size(value):
    return len(json.dumps(value, ensure_ascii=False).encode())


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _texts(content):
    for block in _blocks(content):
        if block["type"] == "text":
            yield block["text"]
        elif block["type"] == "tool_result":
            yield from _texts(block.get("content", ""))


@dataclass(frozen=True)
class ToolResult:
    tool: str
    input: dict
    text: str
    is_error: bool


@dataclass(frozen=True, repr=False)
class Request:
    body: dict  # as the Messages API received it

    def __repr__(self):
        return f"<request for {self.agent}, turn {self.turn}: {self.latest[-200:]!r}>"

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def model(self):
        return self.body["model"]

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def system(self):
        return "\n".join(_texts(self.body.get("system", "")))

    @property
    def agent(self):
        """`ae-builder` and so on, or `main`."""
        openings = (re.match(r"\s*You are (ae-\w+)", text) for text in _texts(self.body.get("system", "")))
        return next((opening[1] for opening in openings if opening), MAIN)

    @property
    def brief(self):
        """The opening prompt, without the host's reminders."""
        opening = next(message for message in self.messages if message["role"] == "user")
        texts = _texts(opening["content"])
        return "\n".join(text for text in texts if not text.startswith(HOST_NOTES))

    @property
    def cwd(self):
        """The working directory in which the host says that it started this agent."""
        named = re.search(r"^(?: - Primary w|W)orking directory: (.+)", f"{self.system}\n{self.text}", re.M)
        return Path(named[1])

    @property
    def in_auto_mode(self):
        """Whether the host wants the reply's calls judged."""
        return bool(self.body.get("safeguards"))

    @property
    def is_compacting(self):
        return "a <summary> block" in self.latest

    @property
    def asks_to_retype(self):
        """Auto mode's way to have a call judged that a hook rewrote and did not allow."""
        return bool(re.search(r"Reply with one \S+ call\b.*character for character", self.latest, re.DOTALL))

    @property
    def turn(self):
        """How many replies the model has given in this conversation: 0 in its first request."""
        return len(self._replies)

    @property
    def texts(self):
        """Every message, injected context and tool result, in order; not the system prompt."""
        return [text for message in self.messages for text in _texts(message["content"])]

    @property
    def text(self):
        return "\n".join(self.texts)

    @property
    def latest(self):
        """All the text that has come since the model last replied."""
        return "\n".join(text for message in self._unanswered for text in _texts(message["content"]))

    @property
    def results(self):
        """What the tools of the model's last reply returned, in the order of its calls."""
        if not self._replies:
            return []
        blocks = (block for message in self._unanswered for block in _blocks(message["content"]))
        found = {block["tool_use_id"]: block for block in blocks if block["type"] == "tool_result"}
        calls = _blocks(self.messages[self._replies[-1]]["content"])
        return [
            ToolResult(call["name"], call["input"], "\n".join(_texts([block])), block.get("is_error", False))
            for call in calls
            if (block := found.get(call.get("id")))
        ]

    @property
    def result(self):
        """The last of `results`, or None."""
        return self.results[-1] if self.results else None

    @property
    def size(self):
        """Without `safeguards`, which the host adds beside the prompt for auto mode's safety check."""
        return byte_size({key: value for key, value in self.body.items() if key != "safeguards"})

    @property
    def _replies(self):
        return [index for index, message in enumerate(self.messages) if message["role"] == "assistant"]

    @property
    def _unanswered(self):
        return self.messages[max(self._replies, default=-1) + 1 :]
