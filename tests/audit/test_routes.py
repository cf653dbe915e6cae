from urllib.parse import urljoin, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.helpers import package
from todori_core.audit.ui import routes
from todori_core.audit.ui.imports import Imports
from todori_core.board import changes
from todori_core.languages.app import App
from todori_core.languages.table import find_apps
from todori_core.workers.ticket import Ticket
from todori_core.workspace.git import Git
from todori_core.workspace.survey import ProjectSurvey

NEXT = {
    "web/src/app/layout.tsx": "import './site.css'",
    "web/src/app/site.css": "",
    "web/src/app/page.tsx": "",
    "web/src/app/(shop)/cart/page.tsx": "import { Total } from '@/ui'",
    "web/src/app/blog/[slug]/page.tsx": "",
    "web/src/ui/index.ts": 'export * from "./Total.js"',
    "web/src/ui/Total.tsx": "",
    "web/pages/about/index.jsx": "",
}
ROUTER = """import { createRouter, createWebHashHistory } from 'vue-router'
[{ path: '/', component: Home }, { path: '/login',
  component: () => import('./Login.vue') }]"""


def chosen(repo, board, app, path, description=""):
    changes.add(board, title="A ticket", description=description)
    found = routes.choose(Ticket.of(board, 1), app, Imports(Git(repo.root), "HEAD"), [path])
    return [route.path for route in found]


@pytest.mark.parametrize(
    ("path", "description", "expected"),
    [
        ("src/ui/Total.tsx", "", ["/cart"]),
        ("src/app/site.css", "", ["/", "/cart"]),
        ("pages/about/index.jsx", "Uses /api/team and/or src/x.ts", ["/about"]),
        ("src/app/blog/[slug]/page.tsx", "", ["/blog/*"]),
        ("src/app/blog/[slug]/page.tsx", "See `/blog/first`.", ["/blog/first"]),
    ],
)
def test_routes_from_nexts_layout(repo, board, path, description, expected):
    repo.commit(NEXT)
    assert chosen(repo, board, App("web", "next", ""), f"web/{path}", description) == expected


def test_a_loader_is_part_of_its_page(repo, board):
    loader = "src/routes/cart/+page.server.ts"
    repo.commit({loader: "", "src/routes/cart/+page.svelte": ""})
    assert routes.visible(Imports(Git(repo.root), "HEAD"), [loader], []) == [loader]
    assert chosen(repo, board, App(".", "sveltekit", ""), loader) == ["/cart"]


def test_routes_from_a_router(repo, board):
    repo.commit({"src/router.ts": ROUTER, "src/Login.vue": "", "src/Home.vue": "import r from './router'"})
    assert chosen(repo, board, App(".", "vite", ""), "src/Login.vue") == ["/#/login"]


def test_logic_and_tests_are_no_ui(repo):
    files = {
        "sum.ts": "a < b",
        "main.ts": "document.body.append(x)",
        "a.test.tsx": "",
        "app/docs/page.tsx": "",
    }
    repo.commit(files)
    shown = routes.visible(Imports(Git(repo.root), "HEAD"), list(files), [])
    assert shown == [
        "main.ts",
        "app/docs/page.tsx",
    ]


@pytest.mark.parametrize(
    "route",
    [
        "https://a.test/",
        "//a.test",
        "/\\a.test",
        "@a.test",
        "/%40fs/x",
        "/__open-in-editor",
        "/.env",
        "/a/../b",
    ],
)
def test_a_route_that_is_no_page_is_refused(route):
    assert not routes.stays_on_the_server(route)


@given(st.text("/\\@:.a%2F?#\t ", max_size=8))
def test_an_accepted_route_keeps_the_host(route):
    if routes.stays_on_the_server(route):
        assert urlsplit(urljoin("http://localhost:1", route)).netloc == "localhost:1"


@pytest.mark.parametrize(
    ("script", "command"),
    [
        (
            "vite --host --port 3000 --open --mode x",
            'vite --mode x --host "$HOST" --port "$PORT" --strictPort',
        ),
        ("npm install && gen && A=1 next dev -p 80", 'gen && A=1 next dev --hostname "$HOST" --port "$PORT"'),
        ("node server.js", "npm run dev"),
        ("vite build --watch", None),
        ("tsc --watch", None),
    ],
)
def test_the_dev_command(repo, script, command):
    repo.commit({"package.json": package({"dev": script})})
    assert [app.command for app in find_apps(ProjectSurvey(repo.project))] == ([command] if command else [])
