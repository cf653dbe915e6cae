"""Web applications in JavaScript, and the command that serves each on $HOST and $PORT."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from todori_core.languages.app import App, no_databases
from todori_core.languages.javascript.databases import find_databases, migrate_command
from todori_core.languages.javascript.package import Package
from todori_core.languages.output import in_folder
from todori_core.languages.survey import Survey
from todori_core.languages.toolbox import links


@dataclass(frozen=True)
class Framework:
    name: str
    packages: tuple[str, ...]  # all of these call for it
    start: str
    arguments: str
    marks: tuple[str, ...] = ()  # if given, one of these files must be there too


_LOOPBACK = '--host "$HOST" --port "$PORT"'
FRAMEWORKS = (
    Framework("next", ("next",), "next dev", '--hostname "$HOST" --port "$PORT"'),
    Framework("nuxt", ("nuxt",), "nuxt dev", _LOOPBACK),
    Framework("astro", ("astro",), "astro dev", _LOOPBACK),
    Framework("sveltekit", ("@sveltejs/kit",), "vite", f"{_LOOPBACK} --strictPort"),
    Framework("expo", ("expo", "react-native-web"), "expo start", '--localhost --port "$PORT"'),
    Framework("react-scripts", ("react-scripts",), "react-scripts start", ""),
    Framework("vite", ("vite",), "vite", f"{_LOOPBACK} --strictPort", ("index.html",)),
)
_ONLY_IN_THE_BROWSER = ("vite", "react-scripts", "expo")
_VITE_SERVERS = (
    "@remix-run/dev",
    "@react-router/dev",
    "@tanstack/react-start",
    "vike",
    "@hono/vite-dev-server",
)
_TEMPLATES = (".ejs", ".pug", ".hbs", ".handlebars", ".njk", ".html")
# With one of these, Vite serves no page, but the scripts and styles of another language's application.
_ONLY_ASSETS = ("laravel-vite-plugin", "vite-plugin-ruby", "vite-plugin-rails", "vite-plugin-symfony")
_SCRIPTS = ("dev", "start", "serve")
# Where it listens is ours to say, and it opens no window.
_OURS = re.compile(
    r" (--(host|hostname|port|open)|-[Hpo])([= ](?!-)\S+)?(?= |$)"
    r"| --(strictPort|experimental-https|https|tunnel|lan|localhost|android|ios|web)(?= |$)"
)
_NOT_FOR_AN_AUDIT = re.compile(r"\b(install|ci|deploy|publish|migrate|push|seed|reset|docker|kill-port)\b")
_SERVES = re.compile(r"\b(node|nodemon|tsx|ts-node|bun|serve|http-server|webpack-dev-server|parcel)\b(?!:)")


def find_apps(survey: Survey) -> list[App]:
    found = (_app(Package(survey, folder)) for folder in survey.packages("package.json"))
    return [app for app in found if app]


def start_commands(survey: Survey) -> Iterator[str]:
    """A workspace's root script starts what its packages' own would."""
    for folder in survey.packages("package.json"):
        package = Package(survey, folder)
        names = [name for name in _SCRIPTS if name in package.scripts]
        if names and (_app(package) or names[0] != "dev" or folder == "."):
            yield in_folder(folder, f"{package.manager} run {names[0]}")
            if folder == ".":
                return


def _app(package: Package) -> App | None:
    if not package.dependencies.isdisjoint(_ONLY_ASSETS):
        return None
    for framework in FRAMEWORKS:
        if command := _command(package, framework):
            program = framework.start.split()[0]
            installed = package.survey.which(program, package.folder)  # it then needs no package manager
            missing = "" if installed else package.missing(program)
            if framework.name in _ONLY_IN_THE_BROWSER and package.dependencies.isdisjoint(_VITE_SERVERS):
                return App(package.folder, framework.name, command, missing, find_databases=no_databases)
            return _with_a_server(package, framework.name, command, missing)
    script = package.scripts.get("dev", "")
    if _SERVES.search(script) and not _NOT_FOR_AN_AUDIT.search(script):
        absent = package.survey.absent_program(script, package.folder)
        return _with_a_server(package, "", f"{package.manager} run dev", package.missing(absent))
    return None


def _with_a_server(package: Package, framework: str, command: str, missing: str) -> App:
    return App(
        package.folder,
        framework,
        command,
        missing,
        migrate=migrate_command(package),
        find_databases=find_databases,
        templates=() if framework else _TEMPLATES,
    )


def _command(package: Package, framework: Framework) -> str:
    """The project's own script where it starts the framework, for the sake of its variables and flags."""
    launcher = "yarn exec " if package.plug_and_play else ""
    depends = package.dependencies.issuperset(framework.packages)
    for name in _SCRIPTS if depends or len(framework.packages) == 1 else ():
        chain = [
            link for part in (f"pre{name}", name) for link in links(package.scripts.get(part, "")) if link
        ]
        if chain and _starts(package, chain[-1], framework) and (depends or framework.name != "sveltekit"):
            before = [link for link in chain[:-1] if not _NOT_FOR_AN_AUDIT.search(link)]
            last = re.sub(r"\b(HOST|PORT|BROWSER)=\S+ ", "", _OURS.sub("", chain[-1]))
            return " && ".join([*before, f"{launcher}{last} {framework.arguments}".strip()])
    if depends and (not framework.marks or package.survey.named(package.folder, *framework.marks)):
        return f"{launcher}{framework.start} {framework.arguments}".strip()
    return ""


def _starts(package: Package, link: str, framework: Framework) -> bool:
    command = package.survey.toolbox.simple_command(link)
    words = command.words[command.start :] if command else []
    if framework.start == "vite":
        return words[:1] == ["vite"] and not {"build", "preview", "optimize"}.intersection(words)
    return words[:2] == framework.start.split()
