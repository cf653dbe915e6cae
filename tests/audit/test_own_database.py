"""An application that Todori serves never opens the user's database, however its settings name that."""

import socket

import pytest

from tests.audit.web_apps import SEED, SETTINGS, TEAS, configure, install, install_django, make_database
from tests.checks.helpers import package
from todori_core.app.fetching import fetch
from todori_core.app.finding import apps_of
from todori_core.app.running import running_app
from todori_core.app.trouble import SetUpError, exception_in
from todori_core.languages.databases import DatabaseFile, DatabaseServer, database_at

FROM_ENV_FILE = """
for line in (BASE / ".env").read_text().splitlines():
    os.environ.update([line.split("=", 1)])
DATABASES["default"]["NAME"] = os.environ["DATABASE_URL"].removeprefix("sqlite:///")
"""
WRITES = """
def visit():
    with sqlite3.connect({path!r}) as database:
        database.execute("INSERT INTO note VALUES ('Visited')")
        return str(database.execute("SELECT text FROM note").fetchall())
"""
FLASK = "import sqlite3\nfrom flask import Flask\n\napp = Flask(__name__)\n{}\napp.get('/notes')(visit)\n"
FASTAPI = "import sqlite3\nfrom fastapi import FastAPI\n\napp = FastAPI()\n{}\napp.get('/notes')(visit)\n"
SERVER = 'exec python3 -m http.server --bind "$HOST" "$PORT"'


def serve(repo):
    [app] = apps_of(repo.project)
    return running_app(repo.project, "HEAD", app)


def trouble_of(repo):
    with pytest.raises(SetUpError) as caught, serve(repo):
        pass
    return str(caught.value)


@pytest.fixture
def database_server():
    """The address of a port of the test's own, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgres://me:p@ss/w?d@db:5432/shop?ssl=1", DatabaseServer("postgres", "shop", "db:5432", "URL")),
        ("mysql+pymysql://db/shop", DatabaseServer("mysql", "shop", "db", "URL")),
        ("postgresql:///shop", DatabaseServer("postgresql", "shop", "", "URL")),
        ("sqlite:///my%20shop.db", DatabaseFile("my shop.db")),
        ("sqlite+aiosqlite:////srv/shop.db?mode=rw", DatabaseFile("/srv/shop.db")),
        ("file:./dev.db", DatabaseFile("./dev.db")),
        ("sqlite:///:memory:", None),
        ("sqlite://", None),
        ("file:///srv/logo.png", None),
        ("https://example.com/shop.db", None),
    ],
)
def test_what_a_url_names(url, expected):
    assert database_at(url, "URL") == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ('Traceback (most recent call last):\n  File "a.py"\n    go()\nNoMatch: x\nGET / 500', "NoMatch: x"),
        ("  + Traceback (most recent call last):\n    |   File a\n    | KeyError: 'x'\n", "KeyError: 'x'"),
        ("a.js:1\n  throw new Error('x');\n  ^\nError: x\n    at go (a.js:1)", "Error: x"),
        ("[error] ** (KeyError) key :x not found", "[error] ** (KeyError) key :x not found"),
        ("Listening on 8000", ""),
    ],
)
def test_the_exception_in_a_servers_output(output, expected):
    assert exception_in(output) == expected


def test_a_database_on_a_server_keeps_the_app_from_starting_until_a_spare_one_is_given(quick, tmp_path):
    repo, log = quick.repo, tmp_path / "given"
    repo.write({".env": "\ufeffexport DATABASE_URL='postgres://me:s3cret@localhost/shop' # mine\r\n"})
    commands = {"migrate": f'echo "$DATABASE_URL" >> {log}', "dev_command": SERVER}
    configure(repo, **commands)
    said = trouble_of(repo)
    assert "postgres database shop on localhost cannot be copied" in said and "s3cret" not in said
    assert "dev_variables.DATABASE_URL" in said and not log.exists()

    configure(repo, **commands, dev_variables__DATABASE_URL="postgres://localhost/spare")
    with serve(repo) as running:
        assert running.origin.startswith("http://127.0.0.1:")
    assert log.read_text() == "postgres://localhost/spare\n"


@pytest.mark.thorough
@pytest.mark.parametrize("folder", ["calc", "elsewhere"])
def test_an_absolute_path_in_the_env_file_leads_to_a_copy(quick, folder):
    repo = quick.repo
    install_django(repo, {**TEAS, "shop/settings.py": SETTINGS + FROM_ENV_FILE})
    theirs = repo.root.parent / folder / "mine.sqlite3"
    theirs.parent.mkdir(exist_ok=True)
    before = make_database(theirs)
    repo.write({".env": f"DATABASE_URL=sqlite:///{theirs}\n"})
    configure(repo, seed=SEED)
    for _ in range(2):  # the seed would fail on its own row
        with serve(repo) as running:
            assert "Sencha" in fetch(running, "/menu/").text
    assert theirs.read_bytes() == before and repo.read(".env") == f"DATABASE_URL=sqlite:///{theirs}\n"


@pytest.mark.thorough
def test_settings_that_fix_a_database_are_refused(quick, database_server):
    repo, (host, port) = quick.repo, database_server
    before = make_database(repo.root / "db.sqlite3")
    fixed = f'DATABASES["default"]["NAME"] = "{repo.root}/db.sqlite3"\n'
    install_django(repo, {**TEAS, "shop/settings.py": SETTINGS + fixed})
    configure(repo)
    assert "settings fix its database" in trouble_of(repo)
    assert (repo.root / "db.sqlite3").read_bytes() == before

    second = {"ENGINE": "django.db.backends.postgresql", "NAME": "shop", "HOST": host, "PORT": port}
    repo.commit({"shop/settings.py": SETTINGS + f'DATABASES["other"] = {second}\n'})
    configure(repo, dev_variables__DATABASE_URL="postgres://localhost/spare")  # which it does not read
    assert "postgresql database shop on 127.0.0.1 cannot be copied" in trouble_of(repo)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("module", "packages"),
    [(FLASK, ["flask==3.1.2"]), (FASTAPI, ["fastapi==0.121.0", "uvicorn==0.38.0"])],
    ids=["flask", "fastapi"],
)
def test_a_file_that_the_code_opens_is_copied(quick, module, packages):
    repo, theirs = quick.repo, quick.repo.root / "mine.sqlite3"
    before = make_database(theirs)
    install(repo, {"notes.py": module.format(WRITES.format(path=str(theirs)))}, *packages)
    configure(repo, seed="python -c 'import notes; assert len(eval(notes.visit())) == 2'")
    with serve(repo) as running:
        assert running.listed_routes() == ["/notes"]
        assert fetch(running, "/notes").status == 200
    assert theirs.read_bytes() == before


@pytest.mark.thorough
def test_a_server_that_the_code_calls_in_a_request_is_not_reached(quick, database_server):
    host, port = database_server
    visit = f"import pymysql\ndef visit():\n    pymysql.connect(host={host!r}, port={port}, database='shop')"
    install(quick.repo, {"app.py": FLASK.format(visit)}, "flask==3.1.2", "pymysql==1.1.2")
    configure(quick.repo)
    with pytest.raises(SetUpError, match="pymysql database cannot be copied"), serve(quick.repo) as running:
        fetch(running, "/notes")


@pytest.mark.thorough
def test_an_app_that_answers_only_to_localhost(quick):
    install_django(quick.repo, {"shop/settings.py": SETTINGS + 'ALLOWED_HOSTS = ["localhost"]\n'})
    configure(quick.repo)
    with serve(quick.repo) as running:
        assert running.origin.startswith("http://localhost:") and fetch(running, "/").status == 200


@pytest.mark.parametrize(
    "files",
    [
        {"server.js": 'connect("mongodb://localhost/shop");'},
        {"prisma/schema.prisma": 'datasource db {\n  url = "postgresql://localhost/shop"\n}'},
        {".env.local": "DB_HOST=localhost\nDB_NAME=shop\n"},
    ],
)
def test_a_node_server_with_a_database_on_a_server_is_not_started(quick, files):
    quick.repo.commit({"package.json": package({"dev": "node server.js"}), **files})
    assert "database shop on localhost cannot be copied" in trouble_of(quick.repo)
