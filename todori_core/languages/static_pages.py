"""A site that is only files, which Todori's own Python can serve."""

import shlex
import sys

from todori_core.languages.app import App, no_databases
from todori_core.languages.survey import Survey, read_json

FRAMEWORK = "static"
_USUAL_FOLDERS = (".", "public", "site", "www", "web", "html", "static", "src", "docs")
# Such a page is made into another before anyone sees it.
_SIGNS_OF_A_TEMPLATE = ("{%", "{{", "<%", "<?php", "%PUBLIC_URL%", "<app-root", "data-trunk")
# With one of these at the root, the pages may need that program's server or its build.
_SIGNS_OF_A_PROGRAM = (
    *("go.mod", "Cargo.toml", "Gemfile", "composer.json", "mix.exs", "pom.xml", "build.gradle*", "*.csproj"),
    *("_config.yml", "angular.json", "webpack.config.*", "server.*"),
)


def find_static_pages(survey: Survey) -> list[App]:
    """For a project in which no language has found an application."""
    if survey.named(".", *_SIGNS_OF_A_PROGRAM):
        return []
    # Beside a package, pages in a folder are as a rule its manual, or the files of its own server.
    is_python = survey.named(".", "pyproject.toml", "setup.py", "requirements.txt")
    is_node = read_json(survey.root / "package.json").keys() & {"main", "exports", "dependencies"}
    for folder in ["."] if is_python or is_node else _USUAL_FOLDERS:
        page = survey.named(folder, "index.html")
        if not page and folder == ".":
            page = survey.named(folder, "*.html")
        if page and not _is_template(survey.text(folder, page)):
            command = f'{shlex.quote(sys.executable)} -I -m http.server --bind "$HOST" "$PORT"'
            return [App(folder, FRAMEWORK, command, find_databases=no_databases)]
    return []


def _is_template(page: str) -> bool:
    return page.startswith("---") or any(sign in page for sign in _SIGNS_OF_A_TEMPLATE)
