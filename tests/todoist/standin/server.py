"""Todoist's API v1 on a loopback port, with faults that a test can order."""

import json
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.todoist.standin.account import COLLEAGUE, ME, Account, Refused

TOKEN = "0123456789abcdef0123456789abcdef01234567"
RESOURCES = {"projects": "projects", "sections": "sections", "tasks": "items", "comments": "notes"}


@dataclass
class Fault:
    """What happens to one request."""

    status: int | None = None  # answered with this, and nothing is applied
    headers: dict = field(default_factory=dict)
    body: str | None = None
    refuse: set = field(default_factory=set)  # the places in the batch of commands that fail
    stop_after: int | None = None  # the server dies after so many commands
    lose_reply: bool = False
    hang: bool = False  # applied, and then no answer until `Server.release` is set
    retry_after: float = 0.01  # in the body of the error
    meanwhile: Callable | None = None  # what a person does just before the request arrives
    writes_only: bool = False  # waits for a request that holds commands


class Server:
    def __init__(self):
        self.lock, self.release, self.hanging = threading.Lock(), threading.Event(), threading.Event()
        self.reset()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (Handler,), {"todoist": self}))
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def reset(self):
        self.account, self.requests, self.faults = Account(), [], []
        self.commands_in_time = 100  # a larger batch takes too long
        self.forgotten_before = 0  # an older sync token gets a full sync
        self.stale = None  # (revision, resources) that the next full sync serves

    def close(self):
        self.release.set()
        self._http.shutdown()
        self._http.server_close()

    def commands(self):
        return [command for _, _, values in self.requests for command in values.get("commands", [])]

    def next_fault(self, values):
        due = self.faults and (values.get("commands") or not self.faults[0].writes_only)
        return self.faults.pop(0) if due else Fault()

    def answer(self, method, path, values, fault):
        if (method, path) == ("POST", "sync"):
            return self._sync(values, fault)
        if path == "tasks/completed/by_completion_date":
            return self._completed(values)
        match = re.fullmatch(r"(projects|sections|tasks|comments)(?:/(\w+))?(?:/(close|reopen|move))?", path)
        if not match:
            raise Refused(404, "NOT_FOUND", 478)
        return self._rest(method, RESOURCES[match[1]], match[2], match[3], values)

    def _rest(self, method, kind, id, action, values):
        account = self.account
        values = {name.replace("task_id", "item_id"): x for name, x in values.items() if x is not None}
        if method == "GET" and id is None:
            wanted = {name: value for name, value in values.items() if name.endswith("_id")}
            found = [account.shown(x) for x in account.live(kind, **wanted) if not x.get("checked")]
            return _page(found, values, "results")
        if method == "GET":
            return account.shown(account.get(kind, id))
        verb = {"reopen": "uncomplete"}.get(action, action) or ("update" if id else "add")
        command = getattr(account, f"{kind[:-1]}_{'delete' if method == 'DELETE' else verb}")
        made = command(**values, **({"id": id} if id else {}))
        return None if method == "DELETE" or action in ("close", "reopen") else account.get(kind, id or made)

    def _completed(self, values):
        since, until = (datetime.fromisoformat(values[name]) for name in ("since", "until"))
        if until - since > timedelta(days=92):
            raise Refused(400, "INVALID_ARGUMENT_VALUE")
        wanted = {"project_id": values["project_id"]} if "project_id" in values else {}
        items = self.account.live("items", checked=True, **wanted)
        return _page(
            [x for x in items if since <= datetime.fromisoformat(x["completed_at"]) <= until], values
        )

    def _sync(self, values, fault):
        account, commands = self.account, values.get("commands", [])
        if len(commands) > 100:
            raise Refused(400, "TOO_MANY_COMMANDS", 36)
        if len(commands) > self.commands_in_time:
            raise Refused(504, "GATEWAY_TIMEOUT", retry_after=0)
        reply = {"sync_status": {}, "temp_id_mapping": {}}
        for place, command in enumerate(commands[: fault.stop_after]):
            if place in fault.refuse and command["uuid"] not in account.executed:
                status = Refused(500, "INTERNAL_ERROR", 1, fault.retry_after).body
            else:
                status = account.execute(command, reply["temp_id_mapping"])
            reply["sync_status"][command["uuid"]] = status
        if commands and account.terse:  # as in the reference's example of a batch
            return reply | {"sync_token": f"r{account.revision}", "full_sync": True}
        token = values.get("sync_token", "*")
        full = token == "*" or int(token[1:]) < self.forgotten_before
        revision, found = account.revision, account.since(None if full else int(token[1:]))
        if full and self.stale:
            (revision, found), self.stale = self.stale, None
        if full:
            found["user"] = {"id": ME, "full_name": "Owner", "token": TOKEN}
            found["collaborators"] = [{"id": COLLEAGUE, "full_name": "Colleague", "email": "c@example.com"}]
        wanted = [kind for kind in values.get("resource_types", []) if kind in found]
        reply |= {kind: found[kind] for kind in wanted if found[kind] or not account.terse}
        return reply | {"sync_token": f"r{revision}", "full_sync": full}


def _page(found, values, key="items"):
    start, limit = int(values.get("cursor", 0)), int(values.get("limit", 50))
    if limit > 200:
        raise Refused(400, "INVALID_ARGUMENT_VALUE")
    return {
        key: found[start : start + limit],
        "next_cursor": str(start + limit) if found[start + limit :] else None,
    }


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle_any(self):
        todoist, url = self.todoist, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = "json" in self.headers.get("Content-Type", "")
        values = dict(parse_qsl(url.query)) | (json.loads(body or "{}") if is_json else dict(parse_qsl(body)))
        for name in values.keys() & {"commands", "resource_types"}:
            values[name] = json.loads(values[name]) if isinstance(values[name], str) else values[name]
        path = url.path.removeprefix("/api/v1/")
        with todoist.lock:
            todoist.requests.append((self.command, path, values))
            fault = todoist.next_fault(values)
            if fault.meanwhile:
                fault.meanwhile()
            try:
                if self.headers.get("Authorization") != f"Bearer {TOKEN}":
                    raise Refused(401, "UNAUTHORIZED", 477)
                if fault.status or len(body) > 2**20:
                    raise Refused(fault.status or 413, "ORDERED_FAULT", retry_after=fault.retry_after)
                answer = todoist.answer(self.command, path, values, fault)
                status, text = (204, "") if answer is None else (200, json.dumps(answer))
            except Refused as refusal:
                status, text = refusal.body["http_code"], json.dumps(refusal.body)
        if fault.hang:
            todoist.hanging.set()
            todoist.release.wait(60)
        if fault.hang or fault.lose_reply or fault.stop_after is not None:
            self.close_connection = True
        else:
            self._send(status, fault.headers, (text if fault.body is None else fault.body).encode())

    do_GET = do_POST = do_DELETE = handle_any

    def _send(self, status, headers, body):
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
