"""Each kind of step, in a real browser."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.walks.apps import with_page

pytestmark = pytest.mark.thorough

PAGE = """<meta charset=utf-8><h1>Reading list</h1><a href="/other.html" target=_blank>More</a>
<input placeholder="Search…" onkeydown="if (event.key == 'Enter') say(`Found ${this.value}`)">
<label for=size>Size:</label><select id=size onchange="say(`Size ${this.value}`)"><option>S<option>XL</select>
<label><input type=checkbox onchange="say(this.checked ? 'Gift on' : 'Gift off')"> Gift</label>
<label><input type=checkbox hidden onchange="say('Dark on')"><span>Dark</span></label>
<ul><li><span>Dune</span><button onclick="remove_item(this)">Delete</button>
<li><span>Emma</span><button onclick="remove_item(this)">Delete</button></ul>
<div><div><h3>Tea</h3><button onclick="say('Tea bought')">Buy</button></div>
<div><h3>Jam</h3><button onclick="say('Jam bought')">Buy</button></div></div>
<button disabled>Pay</button><button onclick="setTimeout(say, 100, 'Late')">Slow</button>
<p>Total: <b>$</b><span>10</span> (net)</p><p hidden>Secret</p><p id=said></p>
<script>const say = (text) => (said.textContent = text);
const remove_item = (button) => confirm("Sure?") && button.parentNode.remove();</script>
"""


def outcomes(quick, page, all_steps):
    repo = with_page(quick, page, [{"criterion": 1, "steps": steps} for steps in all_steps])
    repo.commit({"other.html": "<p>The other page</p>"})
    return repo.json("walk", "T1", code=None)


def test_steps_find_things_as_a_person_does(quick):
    all_steps = [
        [
            {"fill": "Search", "with": "Öl"},
            {"press": "enter"},
            {"see": "Found Öl"},
            {"see": "Öl", "in": "Search"},
        ],
        [{"choose": "XL", "from": "Size"}, {"see": "Size XL"}, {"choose": "S"}, {"see": "Size S"}],
        [{"check": "Gift"}, {"see": "Gift on"}, {"uncheck": "Gift"}, {"hover": "Dune"}, {"see": "Gift off"}],
        [{"click": "Delete", "in": "Emma"}, {"not_see": "Emma"}, {"see": "Dune"}, "reload", {"see": "Emma"}],
        [
            {"click": "buy", "in": "Jam"},
            {"see": "Jam bought"},
            {"see": "Total: $10 (net)"},
            {"not_see": "Secret"},
        ],
        [{"check": "Dark"}, {"see": "Dark on"}],
        [{"click": "More"}, {"at": "/other.html"}, "back", {"at": "/"}],
    ]
    assert [result["why"] for result in outcomes(quick, PAGE, all_steps)] == [""] * len(all_steps)


def test_what_a_person_would_not_accept_fails(quick):
    cases = {
        "the page does not show it": [{"fill": "Search", "with": "Read"}, {"see": "Read"}],
        "element is not enabled": [{"click": "Pay"}, {"see": "Dune"}],
        "the page shows it": [{"click": "Slow"}, {"not_see": "Late"}],
        "the page answers with status 404": [{"visit": "/gone"}, {"not_see": "Dune"}],
    }
    results = outcomes(quick, PAGE, cases.values())
    assert [result["why"].rpartition(": ")[2] for result in results] == list(cases)


def test_a_walk_sends_nothing_to_another_server(quick):
    asked = []

    class Other(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Other) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        other = f"http://127.0.0.1:{server.server_port}/"
        page = f"""<a href="{other}">Away</a><button onclick="window.open('{other}')">Open</button>
            <button onclick="fetch('{other}', {{method: 'POST'}})">Send</button>"""
        results = outcomes(
            quick, page, [[{"click": name}, {"see": "Done"}] for name in ("Away", "Open", "Send")]
        )
        server.shutdown()
    assert [result["status"] for result in results] == ["not-taken"] * 3 and not asked
