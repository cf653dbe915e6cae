import json
import os
import re
import shlex
import signal
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.audit.helpers import brief, by_hand, columns, last_comment, type_skill
from tests.checks.helpers import install_node_tools, package
from tests.support.calculator import QUICK_CHECK
from tests.support.team import approves, builds
from tests.support.waiting import eventually, is_gone
from todori_core.app.browser import installing, program

HOSTILE = "<img src=x onerror=\"document.title='owned'\"></style><script>document.title='owned'</script>"
PAGE = '<!doctype html><meta name="viewport" content="width=device-width"><div id="app"></div>'
MAIN = 'document.querySelector("#app")!.innerHTML = "<h1>Shop</h1>";\nconsole.error("%s");\nfetch("/gone.json?key=k3y", { method: "POST" });\n'  # noqa: E501
VITE = {
    "package.json": package({"dev": "vite --open --host"}, devDependencies={"vite": "6"}),
    ".gitignore": "node_modules/\n__pycache__/\n",
    "index.html": f'{PAGE}<script type="module" src="/src/main.ts"></script>',
    "empty.html": f'{PAGE}<script type="module" src="/src/empty.ts"></script>',
    "src/main.ts": "",
    "src/empty.ts": 'document.querySelector("#nothing")!.innerHTML = "Never";\n',
}


def configure(repo, **settings):
    lines = "".join(f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    repo.write({".todori/config.toml": lines + QUICK_CHECK[".todori/config.toml"] + "vite = false\n"})


@pytest.fixture
def outside():
    """Another server of the test's own, which no page may reach."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", requests
        server.shutdown()


def test_a_vite_application_is_photographed_and_its_report_opens(quick):
    repo = quick.repo
    repo.commit(VITE)
    install_node_tools(repo)
    configure(repo)
    quick.team.builder, quick.team.reviewer = (
        builds({"src/main.ts": MAIN % "committed"}),
        approves("index.html"),
    )
    quick.execute()
    repo.write({"src/main.ts": MAIN % "uncommitted"})
    assert "T1 passed" in quick.review()
    told = brief(quick, "T1")
    assert (
        "console error: committed" in told and "failed request: /gone.json (404" in told and "k3y" not in told
    )
    images = [Path(path).read_bytes() for path in re.findall(r"- (\S+\.png)", told)]
    assert [struct.unpack(">II", image[16:24]) for image in images] == [(640, 120), (390, 120)]  # cropped

    blank = by_hand(repo, HOSTILE, files=["src/empty.ts"])
    assert "The page /empty.html is blank (uncaught error: Cannot set" in quick.review()
    assert columns(repo)[blank] == "QA"
    assert repo.git("status", "--porcelain", "--", "src", "index.html") == " M src/main.ts"
    assert not (repo.root / "node_modules/.vite").exists()

    report = (repo.root / ".review-artifacts/report.html").rename(repo.root.parent / "moved.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program.installed()).new_page(bypass_csp=True)
        page.goto(report.as_uri())
        assert page.title() == "Review of calc" and HOSTILE in page.inner_text("article h2")
        assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [1280, 390]
        light = page.evaluate("getComputedStyle(document.body).backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_routes_stay_on_the_server_and_a_login_stays_secret(quick, tmp_path, outside):
    repo, log, (address, requests) = quick.repo, tmp_path / "starts", outside
    command = shlex.join([sys.executable, str(Path(__file__).with_name("site_server.py")), str(log), address])
    configure(repo, dev_command=command)
    names = ("/hop", "/script", address, "/private", "/item/:id", "/gone", "/crash")
    tasks = {route: by_hand(repo, "A page", files=["calc.py"], routes=[route]) for route in names}
    quick.review()
    said = {route: last_comment(repo, task) for route, task in tasks.items()}
    assert all(
        "UI not verified" in said[route] and "leaves the dev server" in said[route] for route in names[:2]
    )
    assert "is no page of the dev server" in said[address] and requests == []
    assert "is behind a login" in said["/private"]
    assert said["/item/:id"].startswith("Passed the audit.\n0 of 1 criterion proved, 1 read; passed checks")
    assert said["/gone"] == "Failed the audit.\nThe page /gone answers with status 404."
    assert said["/crash"] == "Failed the audit.\nThe page /crash shows a crash."
    assert is_gone(int(log.read_text())) and "rewritten" not in repo.read("calc.py")

    cookie = {"name": "session", "value": "s3cret-cookie", "domain": "127.0.0.1", "path": "/"}
    stored = {"origin": "http://localhost:5173", "localStorage": [{"name": "token", "value": "s3cret-token"}]}
    (tmp_path / "state.json").write_text(json.dumps({"cookies": [cookie], "origins": [stored]}))
    configure(repo, dev_command=command, browser_state=str(tmp_path / "state.json"))
    quick.step("review", tasks["/private"])
    assert "1 moved to Done" in quick.review()
    assert "console error: session=[hidden] [hidden]" in brief(quick, tasks["/private"])
    assert "s3cret" not in repo.read(".review-artifacts/report.html")


@pytest.mark.thorough
def test_in_next_each_page_answers_for_its_own_error(quick, tmp_path):
    repo, server = quick.repo, Path(__file__).with_name("site_server.py")
    repo.commit({"package.json": package(dependencies={"next": "16"})})
    configure(repo, dev_command=shlex.join([sys.executable, str(server), str(tmp_path / "starts"), ""]))
    repo.write({".todori/config.toml": repo.read(".todori/config.toml") + "next = false\n"})
    tasks = [by_hand(repo, "A page", files=["calc.py"], routes=[at]) for at in ("/uncompiled", "/next-crash")]
    quick.review()
    assert [last_comment(repo, task).splitlines()[1] for task in tasks] == [
        "The page /uncompiled answers with status 500.",
        "The page /next-crash shows a crash.",
    ]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"dev_command": "true", "browser": "no-such-browser"}, "there is no browser"),
        ({"dev_command": "exit 3"}, "the dev server ended with exit code 3"),
        ({"dev_command": "sleep 60", "dev_timeout": 1}, "the dev server did not answer"),
        ({"dev_command": "true", "browser_state": "calc.py"}, "browser_state, calc.py, is not"),
        ({}, "no dev server was found"),
    ],
)
def test_without_screenshots_a_ticket_stays_in_qa(quick, settings, reason):
    configure(quick.repo, **settings)
    task = by_hand(quick.repo, "A page", files=["calc.py"], routes=["/"])
    assert f"{task} NOT VERIFIED: A page\n  UI not verified: {reason}" in quick.review()
    assert "No story has failed" in quick.step("review", "--send-back")
    assert columns(quick.repo)[task] == "QA"


def test_ctrl_c_ends_all_that_the_server_started(quick, tmp_path):
    log = tmp_path / "pid"
    configure(quick.repo, dev_command=f"sleep 120 & echo $! > {log}; wait")
    by_hand(quick.repo, "A page", files=["calc.py"], routes=["/"])
    variables = {name: value for name, value in os.environ.items() if name != "SANDBOX_RUNTIME"}
    command = [sys.executable, "-m", "todori_core", "review"]
    options = {"env": variables, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=quick.repo.root, **options) as process:
        eventually(lambda: log.exists() and log.read_text())
        process.send_signal(signal.SIGINT)
    eventually(lambda: is_gone(int(log.read_text())))


def test_where_playwright_cannot_be_installed_it_says_how_to(quick, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setattr(installing, "find_spec", lambda name: None)
    configure(quick.repo, dev_command="true")
    by_hand(quick.repo, "A page", files=["calc.py"], routes=["/"])
    assert "review --install-playwright" in quick.review()


def test_screenshots_taken_in_a_terminal_serve_a_conversation_that_can_take_none(quick, monkeypatch):
    quick.repo.commit({"index.html": "<h1>Shop</h1>\n"})
    configure(quick.repo, dev_command=f"{shlex.quote(sys.executable)} -m http.server --bind $HOST $PORT")
    task = by_hand(quick.repo, "A page", files=["index.html"])
    quick.repo.run("review")
    monkeypatch.setattr(program, "installed", lambda configured: None)
    type_skill(quick)
    assert f"{task} passed" in quick.review()
    assert "-phone.png" in brief(quick, task)
