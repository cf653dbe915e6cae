"""Laravel: keeping its tests away from the user's database, and serving it."""

import io
import json
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from todori_core.languages.app import App, AppCopy
from todori_core.languages.databases import Database, DatabaseFile, DatabaseServer
from todori_core.languages.php.checks import VITE_SERVER_FILE, Package
from todori_core.languages.php.tools import PHPUNIT
from todori_core.languages.survey import Survey, read_manifest

_STOCK_CONNECTIONS = ("sqlite", "mysql", "mariadb", "pgsql", "sqlsrv")
_DATABASE_VARIABLES = ("DB_CONNECTION", "DB_DATABASE", "DB_URL", "DATABASE_URL")
_IN_MEMORY = {"DB_CONNECTION": "sqlite", "DB_DATABASE": ":memory:"}
# What `artisan optimize` has cached holds the user's database and paths, and yesterday's routes.
_WITHOUT_CACHES = {
    f"APP_{kind}_CACHE": f"bootstrap/cache/todori-no-{kind.lower()}.php"
    for kind in ("CONFIG", "ROUTES", "EVENTS")
}
# An audit sends no mail, and leaves nothing in the user's Redis or S3.
_SELF_CONTAINED = {
    "MAIL_MAILER": "log", "QUEUE_CONNECTION": "sync", "SESSION_DRIVER": "file", "CACHE_STORE": "file",
    "CACHE_DRIVER": "file", "FILESYSTEM_DISK": "local",
}  # fmt: skip
# It reads the configuration and boots no provider, since one might open a database.
_PRINT_CONNECTIONS = r"""
require "vendor/autoload.php";
$app = require "bootstrap/app.php";
$app->bootstrapWith([
    Illuminate\Foundation\Bootstrap\LoadEnvironmentVariables::class,
    Illuminate\Foundation\Bootstrap\LoadConfiguration::class,
]);
$parser = new Illuminate\Support\ConfigurationUrlParser;
$connections = [];
foreach (config("database.connections") as $name => $settings) {
    $parsed = $parser->parseConfiguration($settings);
    $connections[$name] = Illuminate\Support\Arr::only($parsed, ["driver", "database", "host"]);
}
echo "\n", json_encode(["default" => config("database.default"), "connections" => $connections]), "\n";
"""


def variables_for_tests(folder: Path) -> dict[str, str]:
    """Tests that refresh their database would empty the one in .env, unless the project names another."""
    if not (folder / "artisan").is_file():
        return {}
    development = _database_variables_in(folder / ".env")
    testing = _database_variables_in(folder / ".env.testing") | _database_variables_of_phpunit(folder)
    names_another = any(
        testing.get(name) and testing[name] != development.get(name)
        for name in ("DB_DATABASE", "DB_URL", "DATABASE_URL")
    )
    has_own_connection = testing.get("DB_CONNECTION") not in (
        None,
        development.get("DB_CONNECTION"),
        *_STOCK_CONNECTIONS,
    )
    database = testing if names_another or has_own_connection else _IN_MEMORY
    # A URL wins over the other variables, and the user's shell over the project's files.
    return {"APP_ENV": "testing", **_WITHOUT_CACHES, "DB_URL": "", "DATABASE_URL": "", **database}


def _database_variables_in(file: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    values = dotenv_values(stream=io.StringIO(read_manifest(file)))
    return {name: values[name] or "" for name in _DATABASE_VARIABLES if name in values}


def _database_variables_of_phpunit(folder: Path) -> dict[str, str]:
    from xml.etree import ElementTree  # slow to load, and every language is loaded with the table

    texts = (read_manifest(folder / name) for name in PHPUNIT.configs)
    try:
        settings = ElementTree.fromstring(next(filter(None, texts), "").strip())
    except ElementTree.ParseError:
        return {}
    values = {entry.get("name"): entry.get("value", "") for entry in settings.iterfind("php/*")}
    return {name: values[name] for name in _DATABASE_VARIABLES if name in values}


def find_apps(survey: Survey) -> Iterator[App]:
    for folder in survey.packages("artisan"):
        package = Package(survey, folder)
        # Without --no-reload, the server would get none of Todori's variables.
        command = 'php artisan serve --host="$HOST" --port="$PORT" --tries=1 --no-reload'
        if package.uses_laravels_vite():
            command = f"rm -f {VITE_SERVER_FILE} && vite build && {command}"
        yield App(
            folder,
            "laravel",
            command,
            package.missing_php or package.missing_packages(),
            migrate="php artisan migrate --force --no-interaction",
            find_databases=_find_databases,
            variables=_WITHOUT_CACHES | _SELF_CONTAINED,
            templates=(".blade.php",),
            find_routes=_find_routes,
        )


def _find_databases(copy: AppCopy) -> list[Database]:
    """Every application has the stock connections, and uses only the one that is its default."""
    answer = json.loads(_last_json_line(copy.ask(f"php -r {shlex.quote(_PRINT_CONNECTIONS)}")))
    found: list[Database] = []
    for name, settings in answer["connections"].items():
        is_default, database = name == answer["default"], str(settings.get("database") or "")
        if name in _STOCK_CONNECTIONS and not is_default:
            continue
        if settings.get("driver") != "sqlite":
            variable = "DB_DATABASE" if is_default else ""
            host = str(settings.get("host") or "")
            found.append(DatabaseServer(settings.get("driver", ""), database, host, variable))
        elif database != ":memory:":
            found.append(DatabaseFile(database))
    return found


def _find_routes(copy: AppCopy) -> list[str]:
    routes = json.loads(_last_json_line(copy.ask("php artisan route:list --json")) or "[]")
    paths = [route["uri"].lstrip("/") for route in routes if "GET" in route["method"]]
    return ["/" + re.sub(r"\{[^}]*\}", "*", path) for path in paths]


def _last_json_line(output: str) -> str:
    """PHP may print warnings around it."""
    return next((line for line in reversed(output.splitlines()) if line.startswith(('{"', "[{"))), "")
