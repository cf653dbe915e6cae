"""A front end never reaches the server that the user has running, and no seed reaches their database."""

import socket

import pytest

from tests.audit.web_apps import DJANGO, SEED, TEAS, configure, install, make_database
from tests.checks.helpers import install_node_tools, package
from todori_core.app.fetching import fetch
from todori_core.app.finding import apps_of
from todori_core.app.running import running_app
from todori_core.app.trouble import SetUpError


@pytest.fixture
def users_port():
    """A port of the test's own that stands for the user's running server. Nothing may connect to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def serve_front_end(repo):
    [app] = [app for app in apps_of(repo.project) if not app.may_have_data]
    return running_app(repo.project, "HEAD", app)


def test_pages_that_call_a_running_server_are_not_started(quick, users_port):
    quick.repo.commit({"index.html": f'<script>fetch("http://localhost:{users_port}/orders")</script>'})
    with pytest.raises(SetUpError, match=f"calls localhost:{users_port}"), serve_front_end(quick.repo):
        pass


def test_a_seed_is_not_run_beside_plain_pages_while_the_database_is_on_a_server(quick, tmp_path):
    quick.repo.commit({"index.html": "<h1>Tea</h1>"})
    quick.repo.write({".env": "DATABASE_URL=postgres://localhost/shop\n"})
    configure(quick.repo, seed=f"touch {tmp_path}/seeded")
    with pytest.raises(SetUpError, match="cannot be copied"), serve_front_end(quick.repo):
        pass
    assert not (tmp_path / "seeded").exists()


@pytest.mark.thorough
def test_vites_proxy_leads_to_a_copy_of_the_back_end(quick, users_port):
    repo = quick.repo
    proxy = f'export default {{ server: {{ proxy: {{ "/menu": "http://localhost:{users_port}" }} }} }};\n'
    front_end = {"package.json": package({"dev": "vite"}, devDependencies={"vite": "6"}), "index.html": "Tea"}
    back_end = {f"api/{path}": text for path, text in {**DJANGO, **TEAS}.items()}
    install(repo, {**front_end, "vite.config.js": proxy, **back_end}, "django==5.2.7")
    install_node_tools(repo)
    before = make_database(repo.root / "api/db.sqlite3")
    configure(repo, seed=f"cd api && {SEED}")
    with serve_front_end(repo) as running:
        assert "Sencha" in fetch(running, "/menu/").text
    assert (repo.root / "api/db.sqlite3").read_bytes() == before and repo.read("vite.config.js") == proxy
