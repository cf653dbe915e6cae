"""Scripted workers. The same scripts run in the real Claude Code and in a simulated conversation.

A script takes a Job. It returns its receipt, or is a generator: it yields a tool call and is sent the
result, or yields a receipt and is sent the reason if that comes back.
"""

import inspect
import re
from dataclasses import dataclass
from pathlib import Path

from tests.support.model import bash, call
from tests.support.model_request import HAND_BACK

WRITERS = ("ae-builder", "ae-architect")
ORDER = re.compile(r"NEXT (?:agent=(?P<agent>\S+) prompt=(?P<prompt>\S+)|(?P<action>step|stop))")


@dataclass
class Job:
    agent: str
    brief: str
    model: str
    attempt: int = 0  # how many jobs this agent, or the other builder, has had on this task before

    @property
    def root(self):
        return Path(re.search(r" in (/.*?)\.(?: |$)", self.brief, re.MULTILINE)[1])

    @property
    def task(self):
        return re.search(r"^(T\d+): ", self.brief, re.MULTILINE)[1]

    @property
    def title(self):
        return re.search(r"^T\d+: (.*)", self.brief, re.MULTILINE)[1]

    @property
    def criteria(self):
        return int(re.search(r"(\d+)\.\s*$", self.brief)[1])

    @property
    def tests(self):
        """The passing tests that a reviewer's brief lists."""
        return re.findall(r"^- (.*) — passes", self.brief, re.MULTILINE)

    @property
    def concerns(self):
        return re.findall(r"^C\d+: (.*)", self.brief, re.MULTILINE)

    def write(self, files):
        """Writes each file as a worker must, after reading it. Returns the results of the writes."""
        results = []
        for name, content in files.items():
            if (self.root / name).is_file():
                yield call("Read", file_path=str(self.root / name))
            results.append((yield call("Write", file_path=str(self.root / name), content=content)))
        return results

    def receipt(self, files, *extra):
        lines = [*(f"{name}:1 — change {Path(name).stem}" for name in files), *extra]
        if self.agent == "ae-builder":
            return "\n".join([*lines, "verified: ok"])
        head = f"files: {len(files)} | new: 0 | edit: {len(files)} | delete: 0"
        return "\n".join([head, *lines, "summary: as the ticket asks"])


def builds(files, *extra):
    """A builder that writes these files, or those that `files(job)` gives."""

    def script(job):
        chosen = files(job) if callable(files) else files
        yield from job.write(chosen)
        yield job.receipt(chosen, *extra)

    return script


def approves(path):
    """A reviewer that passes anything. It cites the first test in its brief, and accepts every concern."""

    def script(job):
        test = f" {job.tests[0]}" if job.tests else ""
        lines = [f"ok {number} {path}:1{test}" for number in range(1, job.criteria + 1)]
        lines += [f"ok C{number} it is meant" for number, _ in enumerate(job.concerns, 1)]
        return "\n".join([*lines, "No issues."])

    return script


class Team:
    def __init__(self, root, *, investigator, builder, reviewer, architect=None):
        self.root = root
        self.jobs = []
        self.investigator, self.builder, self.reviewer, self.architect = (
            investigator,
            builder,
            reviewer,
            architect,
        )
        self._running = {}

    def start(self, agent, brief, model):
        """A generator of the worker's replies. Asked again, a worker repeats its receipt."""
        job = Job(agent, brief, model)
        peers = WRITERS if agent in WRITERS else [agent]
        job.attempt = sum(len(self.jobs_of(peer, job.task)) for peer in peers)
        self.jobs.append(job)
        script = getattr(self, agent.removeprefix("ae-")) or self.builder
        reply = script(job) if callable(script) else script
        if inspect.isgenerator(reply):
            steps, result = reply, None
            while True:
                try:
                    reply = steps.send(result)
                except StopIteration:
                    break
                result = yield reply
        while True:
            yield reply

    def jobs_of(self, agent, task=None):
        return [job for job in self.jobs if job.agent == agent and task in (None, job.task)]

    def reply(self, request):
        """The model's side, for the real Claude Code."""
        if request.agent == "main":
            return relay(request)
        worker = (request.agent, request.brief)
        if request.turn == 0:
            self._running[worker] = self.start(request.agent, request.brief, request.model)
            return next(self._running[worker])
        result = request.result
        if result and result.tool == HAND_BACK:  # the receipt came back: refused, or stopped by a later hook
            return self._running[worker].send(result.text if result.is_error else request.latest)
        return self._running[worker].send(result or request.latest)


def wait_for_closing(host, terminal, summary, timeout=120):
    """Wait until the main thread's model has been given a step's last lines, and they are on the screen."""
    terminal.wait_until(
        lambda: any(summary in request.latest for request in host.model.requests_for("main")), timeout
    )
    terminal.wait_for(summary)


def relay(request):
    """A main thread that does what the execute, do and review skills say."""
    skill = re.findall(r"<command-name>/todori:(?:todoist|todori)-(\w+)", request.text)[-1]
    orders = [] if "<command-name>" in request.latest else list(ORDER.finditer(request.latest))
    if not orders or orders[-1]["action"] == "step":
        return bash("todori review" if skill == "review" else "todori step")
    if orders[-1]["agent"]:
        task = orders[-1]["prompt"]
        return call("Agent", subagent_type=orders[-1]["agent"], prompt=task, description=task)
    return request.latest[: orders[-1].start()].rpartition("additional context:")[2].strip() or "Stopped."
