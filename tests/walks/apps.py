"""Two small real applications, and stories about them."""

import json
import shlex
import sys

from tests.audit.web_apps import configure
from tests.support.team import approves
from todori_core.board import changes

EMPTY_PAGE = "<h1>Reading list</h1>\n"
DEAD_BUTTON = EMPTY_PAGE + "<label>Name <input></label><button>Add</button><ul></ul>\n"
LIVE_BUTTON = (
    DEAD_BUTTON
    + """<script>document.querySelector("button").onclick = () => document.querySelector("ul").append(
  Object.assign(document.createElement("li"), { textContent: document.querySelector("input").value }))
</script>
"""
)
ADDING = {
    "criterion": 1,
    "steps": [{"visit": "/"}, {"fill": "Name", "with": "Read"}, {"click": "Add"}, {"see": "Read"}],
}

NOTES_SERVER = """\
import os, sqlite3
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

LOGIN = '<form method=post action=/login><label>Password <input type=password name=word></label><button>Log in</button></form>'
FORM = '<form method=post action=/notes><label>Note <input name=text></label><button>Save</button></form>'


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"Content_Type": "text/html", **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self):
        if self.path != "/notes":
            return self.answer(200, LOGIN)
        if self.headers["Cookie"] != "user=1":
            return self.answer(302, Location="/login")
        notes = [row[0] for row in sqlite3.connect("db.sqlite3").execute("SELECT text FROM note")]
        self.answer(200, f"<h1>{len(notes)} notes</h1><p>{', '.join(notes)}</p>{FORM}")

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if self.path == "/login" and form["word"] == ["sesame"]:
            return self.answer(302, Location="/notes", Set_Cookie="user=1")
        with sqlite3.connect("db.sqlite3") as database:
            pass  # save
        self.answer(302, Location="/notes")


ThreadingHTTPServer((os.environ["HOST"], int(os.environ["PORT"])), Handler).serve_forever()
"""  # noqa: E501
SAVING_SERVER = NOTES_SERVER.replace(
    "pass  # save", 'database.execute("INSERT INTO note VALUES (?)", form["text"])'
)


def saving(criterion, text):
    login = [{"visit": "/notes"}, {"fill": "Password", "with": "sesame"}, {"click": "Log in"}]
    form = [{"fill": "Note", "with": text}, {"click": "Save"}, "reload", {"see": text}, {"see": "2 notes"}]
    return {"criterion": criterion, "steps": [*login, *form]}


def give_walks(repo, walks, task=1):
    with repo.project.open_board() as board:
        changes.edit(board, task, details=json.loads(json.dumps({"walks": walks})))


def with_page(conversation, page=EMPTY_PAGE, walks=(ADDING,)):
    conversation.repo.commit({"index.html": page})
    give_walks(conversation.repo, walks)
    conversation.team.reviewer = approves("index.html")
    return conversation.repo


def with_server(conversation, walks, server=NOTES_SERVER, **settings):
    repo = conversation.repo
    configure(repo, dev_command=f"{shlex.quote(sys.executable)} server.py", **settings)
    repo.commit({"server.py": server, ".gitignore": "__pycache__/\n.env\n*.sqlite3\n"})
    give_walks(repo, walks)
    conversation.team.reviewer = approves("server.py")
    return repo


def grades(repo, task="T1"):
    return [entry["grade"] for entry in repo.json("show", task)["evidence"]]
