"""Serving a Rails application."""

import json
import re
import shlex
from collections.abc import Iterator

from todori_core.languages.app import App, AppCopy
from todori_core.languages.databases import Database, DatabaseFile, DatabaseServer
from todori_core.languages.ruby.checks import Package
from todori_core.languages.survey import Survey

_MARK = "todori: "
# It runs no initializer, since one might open a database. Loading the application reads its .env files.
_PRINT_DATABASES = f"""
require "./config/application"
require "json"
found = []
if defined?(ActiveRecord::Railtie)
  ActiveRecord::Base.configurations = Rails.application.config.database_configuration
  found = ActiveRecord::Base.configurations.configs_for(env_name: "development").map do |one|
    one.configuration_hash.slice(:adapter, :database, :host).merge(name: one.name)
  end
end
puts "", "{_MARK}" + JSON.generate(found)
"""
_PRINT_ROUTES = f"""
require "./config/environment"
Rails.application.try(:reload_routes_unless_loaded)
pages = Rails.application.routes.routes.select {{ |route| route.verb.include?("GET") && !route.internal }}
puts "", "{_MARK}" + JSON.generate(pages.map {{ |route| route.path.spec.to_s }})
"""
# `db:prepare` would also make, or load the schema into, the database of the test environment.
_VARIABLES = {"RAILS_ENV": "development", "DISABLE_SPRING": "1", "SKIP_TEST_DATABASE": "true"}


def rails_folders(survey: Survey) -> list[str]:
    folders = survey.packages("config.ru")
    return [folder for folder in folders if {"bin/rails", "config/application.rb"} <= {*survey.below(folder)}]


def find_apps(survey: Survey) -> Iterator[App]:
    for folder in rails_folders(survey):
        # The copy of a running server's pid file would keep this one from starting.
        command = 'rm -f tmp/pids/server.pid && bin/rails server --binding "$HOST" --port "$PORT"'
        yield App(
            folder,
            "rails",
            _asset_builds(survey, folder) + command,
            Package(survey, folder).missing_gems,
            migrate="bin/rails db:prepare" if "config/database.yml" in survey.below(folder) else "",
            find_databases=_find_databases,
            variables=_VARIABLES,
            templates=(".erb", ".haml", ".slim"),
            find_routes=_find_routes,
        )


def _asset_builds(survey: Survey, folder: str) -> str:
    """What `bin/dev` would keep building beside the server."""
    tasks = {"tailwindcss-rails": "tailwindcss:build", "dartsass-rails": "dartsass:build"}
    gemfile = survey.text(folder, "Gemfile")
    builds = [f"bin/rails {task}" for gem, task in tasks.items() if gem in gemfile]
    # The tasks of these two would install packages first.
    scripts = {"jsbundling-rails": "build", "cssbundling-rails": "build:css"}
    builds += [f"npm run --if-present {script}" for gem, script in scripts.items() if gem in gemfile]
    return "".join(f"{build} && " for build in builds)


def _find_databases(copy: AppCopy) -> list[Database]:
    found: list[Database] = []
    for settings in json.loads(_answer(copy, _PRINT_DATABASES)):
        name = str(settings.get("database") or "")
        if settings["adapter"] != "sqlite3":
            prefix = "" if settings["name"] == "primary" else f"{settings['name'].upper()}_"
            host = settings.get("host") or ""
            found.append(DatabaseServer(settings["adapter"], name, host, f"{prefix}DATABASE_URL"))
        elif name != ":memory:":
            found.append(DatabaseFile(name))
    return found


def _find_routes(copy: AppCopy) -> list[str]:
    paths = [path.partition("(")[0] or "/" for path in json.loads(_answer(copy, _PRINT_ROUTES))]
    return [re.sub(r"[:*]\w+", "*", path) for path in paths if not path.startswith("/rails/")]


def _answer(copy: AppCopy, program: str) -> str:
    printed = copy.ask(f"ruby -e {shlex.quote(program)}")
    return printed.rpartition(f"\n{_MARK}")[2].partition("\n")[0]
