"""Rails and Laravel, served on a copy of their database. These run only with `--stacks`."""

import sqlite3
from contextlib import closing
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.checks.helpers import found, run
from tests.stacks.cases.php import LARAVEL
from tests.stacks.cases.ruby import RAILS
from tests.support.repository import Repository
from todori_core.app.finding import apps_of
from todori_core.app.running import running_app
from todori_core.app.trouble import SetUpError

pytestmark = pytest.mark.stacks
SERVER = 'development:\n  adapter: postgresql\n  host: 127.0.0.1\n  database: "<%= %(shop) %>"\n'


@pytest.fixture(scope="session")
def variables():
    return LARAVEL.install() | RAILS.install()


@pytest.fixture
def make_project(variables, in_process, temporary_folder, tmp_path, monkeypatch):
    def make(stack):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        repo = Repository.create(tmp_path / "shop", stack.files)
        stack.set_up(repo)
        return repo

    return make


def query(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(
    ("stack", "file", "page", "routes"),
    [
        (RAILS, "db/development.sqlite3", "/", ["/", "/notes/*"]),
        (LARAVEL, "missing.sqlite", "/count", ["/*"]),
    ],
    ids=["rails", "laravel"],
)
def test_it_is_migrated_and_served_on_a_copy(make_project, stack, file, page, routes):
    repo = make_project(stack)
    query(repo.root / file, "create table mine (id integer)")
    before = (repo.root / file).read_bytes()
    [app] = apps_of(repo.project)
    with running_app(repo.project, "HEAD", app) as served:
        assert b"0 notes" in build_opener(ProxyHandler({})).open(served.origin + page).read()
        assert served.listed_routes() == routes
    assert (repo.root / file).read_bytes() == before


@pytest.mark.parametrize(
    ("stack", "files"),
    [
        (RAILS, {"config/database.yml": SERVER}),
        (LARAVEL, {".env": "DB_CONNECTION=mysql\nDB_DATABASE=shop\n"}),
    ],
    ids=["rails", "laravel"],
)
def test_it_is_not_started_on_the_users_server(make_project, stack, files):
    repo = make_project(stack)
    repo.write(files)
    repo.git("commit", "--all", "--allow-empty", "--message", "Use a server")
    [app] = apps_of(repo.project)
    with pytest.raises(SetUpError, match="database shop on"), running_app(repo.project, "HEAD", app):
        pass


def test_rails_runs_no_test_on_the_development_database(make_project, monkeypatch, tmp_path):
    repo, database = make_project(RAILS), tmp_path / "development.sqlite3"
    query(
        database,
        """create table ar_internal_metadata (key text primary key, value text);
        insert into ar_internal_metadata values ('environment', 'development');
        create table schema_migrations (version text); insert into schema_migrations values ('1');""",
    )
    monkeypatch.setenv("DATABASE_URL", f"sqlite3:{database}")
    result = run(repo, checks=[found(repo)["rails-test"]])["rails-test"]
    assert not result.tests and "not for tests" in result.output
