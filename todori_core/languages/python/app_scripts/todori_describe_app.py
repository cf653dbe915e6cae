"""Asks Django, Flask or FastAPI for an application's databases and routes, and prints them as JSON.

It runs in the application's folder, and in the project's Python, which may be old.
"""

import gc
import json
import os
import re
import runpy
import sys
from importlib import import_module
from typing import Any

MARK = "todori-app: "


def describe_django(question: str) -> None:
    """manage.py knows where the settings are. So it is run, with its last call turned to the question."""
    management: Any = import_module("django.core.management")
    management.execute_from_command_line = lambda *arguments: answer(
        django_databases() if question == "databases" else django_routes()
    )
    sys.argv = ["manage.py", "check"]
    runpy.run_path("manage.py", run_name="__main__")


def django_databases() -> Any:
    found = []
    for database in import_module("django.conf").settings.DATABASES.values():
        engine, name = database.get("ENGINE", ""), str(database.get("NAME") or "")
        if "sqlite" in engine or "spatialite" in engine:
            found.append({"file": name})
        elif engine and not engine.endswith(".dummy"):
            found.append({"kind": engine.split(".")[-1], "name": name, "host": database.get("HOST") or ""})
    return found


def django_routes() -> Any:
    import_module("django").setup()
    return django_routes_below(import_module("django.urls").get_resolver().url_patterns, "/")


def django_routes_below(entries: Any, start: str) -> Any:
    normalize, routes = import_module("django.utils.regex_helper").normalize, []
    for entry in entries:
        try:
            route = start + re.sub(r"%\(\w+\)s", "*", normalize(entry.pattern.regex.pattern)[0][0])
        except (NotImplementedError, ValueError):  # a pattern that Django cannot reverse either
            continue
        if not hasattr(entry, "url_patterns"):
            routes.append(route)
        elif entry.app_name != "admin":
            routes += django_routes_below(entry.url_patterns, route)
    return routes


def describe_flask(question: str, target: str) -> None:
    cli = import_module("flask.cli")
    cli.load_dotenv()
    app = cli.ScriptInfo(app_import_path=target).load_app()
    if question == "databases":
        answer(sqlalchemy_databases())
    else:
        rules = [rule for rule in app.url_map.iter_rules() if "GET" in rule.methods]
        answer([re.sub(r"<[^>]+>", "*", rule.rule) for rule in rules if not rule.endpoint.endswith("static")])


def describe_fastapi(question: str, target: str) -> None:
    sys.path.append(os.path.abspath("src"))
    app = import_module("uvicorn.importer").import_from_string(target)
    if not hasattr(app, "routes"):  # a factory
        app = app()
    if question == "databases":
        answer(sqlalchemy_databases())
        return
    paths = [route.path for route in app.routes if "GET" in (getattr(route, "methods", None) or ())]
    paths += [path for path, methods in app.openapi()["paths"].items() if "get" in methods]
    own = (app.openapi_url, app.docs_url, app.redoc_url, app.swagger_ui_oauth2_redirect_url)
    answer([re.sub(r"\{[^}]+\}", "*", path) for path in dict.fromkeys(paths) if path not in own])


def sqlalchemy_databases() -> Any:
    """Those on a server, of the engines that loading has made. A SQLite file is copied when it is opened."""
    if "sqlalchemy.engine" not in sys.modules:
        return []
    engine_class = sys.modules["sqlalchemy.engine"].Engine
    urls = [found.url for found in gc.get_objects() if issubclass(type(found), engine_class)]
    return [
        {"kind": url.get_backend_name(), "name": url.database or "", "host": url.host or ""}
        for url in urls
        if url.get_backend_name() != "sqlite"
    ]


def answer(value: Any) -> None:
    print("\n" + MARK + json.dumps(value), flush=True)
    os._exit(0)  # the application may have started threads that never end


if __name__ == "__main__":
    framework, *arguments = sys.argv[1:]
    sys.path[0] = os.getcwd()
    describers: Any = {"django": describe_django, "flask": describe_flask, "fastapi": describe_fastapi}
    describers[framework](*arguments)
