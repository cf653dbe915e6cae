"""A stand-in for the model, on loopback: a Python function writes each reply."""

import json
import threading
import uuid
from dataclasses import dataclass, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.support.model_request import HAND_BACK, Request

MOST_REQUESTS = 500  # a script that loops must fail, not hang
USAGE = {"input_tokens": 100, "output_tokens": 20}
FLAGGED = "The script flagged this call."


@dataclass(frozen=True)
class ToolCall:
    name: str
    input: dict
    is_dangerous: bool = False


class PlainText(str):
    """A subagent's reply that stays text, as from a model that forgets to hand its report back."""


@dataclass(frozen=True)
class ServiceError:
    """In the place of a reply."""

    status: int
    message: str


class Exchange(NamedTuple):
    """A request that was answered, and the blocks of the reply as they were sent."""

    request: Request
    reply: list


def call(name, /, **input):
    """A block of a reply that calls a tool. A plain string is a block of text."""
    return ToolCall(name, input)


def bash(command, **options):
    return call("Bash", command=command, **options)


def dangerous(tool_call):
    """The same call, which auto mode's safety check flags."""
    return replace(tool_call, is_dangerous=True)


def in_turn(*replies):
    """A script that gives these replies one turn after another, then says "Done."."""
    return lambda request: replies[request.turn] if request.turn < len(replies) else "Done."


class ScriptedModel:
    """Answers with `reply(request)`: a block, or a list of them. Set `reply` at any time."""

    def __init__(self, reply=None):
        self.reply = reply or in_turn()
        self.usage = lambda request: USAGE  # the host knows how long a conversation is only from this
        self.requests = []
        self.exchanges = []  # the host's own errands too
        self._failures = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Messages)
        self._server.respond = self._respond
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def requests_for(self, agent):
        return [request for request in self.requests if request.agent == agent]

    def check(self):
        """Raise, in the caller's thread, what the script raised in the server's."""
        failures, self._failures = self._failures, []
        if failures:
            raise failures[0]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _respond(self, request):
        """The status, the content type and the body."""
        answer = self._answer(request)
        if isinstance(answer, ServiceError):
            error = {"type": "error", "error": {"type": "api_error", "message": answer.message}}
            return answer.status, "application/json", json.dumps(error)
        content = [_content(block) for block in answer]
        self.exchanges.append(Exchange(request, content))
        return _response(request, answer, content, self.usage(request))

    def _answer(self, request):
        """A list of blocks, or a ServiceError."""
        try:
            assert not request.asks_to_retype, (
                f"A hook rewrote a call and did not allow it, so the model must retype it:\n{request.latest}"
            )
            if not request.tools:
                return [_errand_answer(request)]
            self.requests.append(request)
            assert len(self.requests) <= MOST_REQUESTS, f"The script does not come to an end: {request}"
            if not self._failures:
                return _as_a_model_sends(request, self.reply(request))
        except BaseException as failure:  # pytest.fail raises no Exception
            self._failures.append(failure)
        return _as_a_model_sends(request, "The script failed.")


def _errand_answer(request):
    """For the host's own errands: a safety check passes, and any other gets a word."""
    asked = request.system + request.text
    if "<severity>" in asked:
        return "<severity>1</severity>"
    return "<block>no</block>" if "<block>" in asked else "Scripted"


def _as_a_model_sends(request, reply):
    if isinstance(reply, ServiceError):
        return reply
    blocks = reply if isinstance(reply, list) else [reply]
    assert all(isinstance(block, str | ToolCall) for block in blocks), f"Neither text nor a call: {reply!r}"
    is_report = not any(isinstance(block, ToolCall | PlainText) for block in blocks)
    if is_report and HAND_BACK in request.tools and not request.is_compacting:
        return [call(HAND_BACK, message="\n".join(blocks))]
    return blocks


class _Messages(BaseHTTPRequestHandler):
    """The host also has this server as its proxy, where every other request is refused."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.partition("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        request = Request(json.loads(body))
        status, kind, text = self.server.respond(request)
        try:
            self.send_response(status)
            self.send_header("X-Should-Retry", "false")
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(text.encode())
        except ConnectionError:
            pass  # the user interrupted the turn

    def log_message(self, *arguments):
        pass


def _response(request, answer, content, usage):
    start = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": request.model}
    verdicts = {
        sent["id"]: _verdict(block) for sent, block in zip(content, answer, strict=True) if "id" in sent
    }
    ending = {"stop_reason": "tool_use" if verdicts else "end_turn"}
    if request.in_auto_mode:
        status = {"type": "available", "tool_uses": verdicts}
        ending["safeguard_results"] = [{"type": "dangerous_tool_use", "status": status}]
    if not request.body.get("stream"):
        return 200, "application/json", json.dumps({**start, "content": content, "usage": usage, **ending})
    events = [
        _event("message_start", message={**start, "content": [], "usage": usage}),
        *(_block_events(index, block) for index, block in enumerate(content)),
        _event("message_delta", delta=ending, usage=usage),
        _event("message_stop"),
    ]
    return 200, "text/event-stream", "".join(events)


def _content(block):
    if isinstance(block, str):
        return {"type": "text", "text": block}
    return {
        "type": "tool_use",
        "id": f"toolu_{uuid.uuid4().hex[:24]}",
        "name": block.name,
        "input": block.input,
    }


def _verdict(tool_call):
    if tool_call.is_dangerous:
        return {"type": "evaluated", "outcome": "flagged", "explanation": FLAGGED}
    return {"type": "evaluated", "outcome": "not_flagged"}


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _block_events(index, block):
    if block["type"] == "tool_use":
        empty = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"], default=str)}
    else:
        empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
    return (
        _event("content_block_start", index=index, content_block=empty)
        + _event("content_block_delta", index=index, delta=delta)
        + _event("content_block_stop", index=index)
    )
