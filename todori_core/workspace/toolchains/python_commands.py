"""What Python's commands do."""

from todori_core.workspace.toolchains.usage import ALWAYS, Commands, Launcher, Usage, each

_WARNINGS = r"(error|ignore|default|always|once|all|a|d)(::\w+Warning)?"
_LOCALE = r"[\w@-]+"

_PYTEST = (
    r"-x -q -v -s -l -k= -m= -r=\w+ -n=\d+|auto|logical -p=no:[\w.-]+ --exitfirst --quiet --verbose --tb= "
    rf"-W={_WARNINGS} --maxfail= --lf --last-failed --ff --failed-first --nf --new-first --sw --stepwise "
    "--co --collect-only --no-header --no-summary --showlocals --full-trace --capture= --show-capture= "
    "--color= --durations= --durations-min= --disable-warnings --disable-pytest-warnings --strict-markers "
    "--runxfail --fixtures --markers --setup-show --cache-clear --continue-on-collection-errors "
    "--doctest-modules --import-mode= --ignore=PATH --ignore-glob=PATH --deselect=PATH --log-level= "
    "--log-cli-level= --timeout= --cov[=PATH] --no-cov --cov-branch --cov-fail-under= "
    "--cov-report=(term(-missing)?(:skip-covered)?)? --reuse-db --create-db --nomigrations --no-migrations"
)
_RUFF = "-q -n -v --quiet --no-cache --diff --force-exclude --preview --exclude= --line-length= --no-preview"
_TOOLS = (
    Usage("pytest", _PYTEST),
    Usage("py.test", _PYTEST),
    Usage(
        "unittest",
        "-v -q -f -b -k= -s=PATH -t=PATH -p= --verbose --quiet --failfast --buffer --locals --durations= "
        "--start-directory=PATH --top-level-directory=PATH --pattern=",
    ),
    Usage(
        "ruff check",
        f"{_RUFF} --fix --no-fix --fix-only --no-fix-only --unsafe-fixes --show-fixes --statistics --select= "
        "--extend-select= --ignore= --output-format= --exit-zero",
        writes="--fix --fix-only",
    ),
    Usage("ruff format", f"{_RUFF} --check", writes=ALWAYS),
    Usage("black", "-q -v -S -l= --check --diff --quiet --line-length= --exclude=", writes=ALWAYS),
    Usage("isort", "-q -c --check --check-only --diff --quiet --profile=", writes=ALWAYS),
    Usage("flake8", "-q --select= --ignore= --extend-ignore= --max-line-length= --count --statistics"),
    Usage("pylint", "-E -d= -e= --errors-only --disable= --enable= --score="),
    Usage(
        "mypy",
        "-p= -m= --strict --pretty --no-pretty --no-error-summary --show-error-codes --show-column-numbers "
        "--no-color-output --ignore-missing-imports --check-untyped-defs --no-incremental --follow-imports= "
        "--python-version= --exclude=",
    ),
    Usage("pyright", "-p=PATH --project=PATH --outputjson --warnings --level="),
    Usage(
        "coverage report", "-m --show-missing --skip-covered --skip-empty --include= --omit= --fail-under="
    ),
)

_DJANGO = {
    "test": r"-b -r -k= -p= --noinput --no-input --failfast --keepdb --parallel[=\d+|auto] --reverse "
    r"--shuffle[=\d+] --buffer --tag= --exclude-tag= --pattern= --debug-mode --debug-sql --timing "
    "--durations=",
    "makemigrations": r"-n=\w+ --name=\w+ --check --dry-run --empty --merge --noinput --no-input --no-header "
    "--update",
    "makemessages": rf"-a -l={_LOCALE} -x={_LOCALE} -d=\w+ -e= -i= --all --locale={_LOCALE} "
    rf"--exclude={_LOCALE} --domain=\w+ --extension= --ignore= --no-wrap --no-location --no-obsolete "
    "--add-location[=full|file|never]",
    "compilemessages": f"-f -l={_LOCALE} -x={_LOCALE} -i= --use-fuzzy --locale={_LOCALE} --exclude={_LOCALE} "
    "--ignore=",
    "startapp": "",
    "check": "-t= --tag= --deploy --fail-level= --list-tags",
    "sqlmigrate": "--backwards",
    "findstatic": "--first",
}
_READING = ("check", "sqlmigrate", "findstatic", "test")
_MANAGEMENT = tuple(
    Usage(
        f"{program} {name}",
        rf"{flags} -v=\d --verbosity=\d --no-color --traceback",
        writes="" if name in _READING else ALWAYS,
    )
    for program in ("manage.py", "django-admin", "django")
    for name, flags in _DJANGO.items()
)

_CATALOGS = rf"-d=PATH -i=PATH -o=PATH -l={_LOCALE} -D=[\w-]+ --locale={_LOCALE} --domain=[\w-]+ "
_CATALOGS += "--input-file=PATH --output-file=PATH"
_BABEL = {
    "extract": "-F=PATH -o=PATH -k= -c= -w= --mapping-file=PATH --output-file=PATH --keyword= "
    "--add-comments= --project= --version= --no-location --no-wrap --omit-header --sort-output "
    "--sort-by-file --ignore-dirs=",
    "init": f"{_CATALOGS} --output-dir=PATH --no-wrap",
    "update": f"{_CATALOGS} -N --output-dir=PATH --no-wrap --no-fuzzy-matching --ignore-obsolete --previous",
    "compile": f"{_CATALOGS} -f --directory=PATH --use-fuzzy --statistics",
}

COMMANDS = Commands(
    tools=_TOOLS,
    generators=(
        *_MANAGEMENT,
        *(Usage(f"pybabel {name}", flags, writes=ALWAYS) for name, flags in _BABEL.items()),
        *(Usage(start) for start in ("python --version", "python -V", "django --version", "py_compile")),
        *(Usage(start) for start in each("pip, uv pip", "list, show, freeze")),
    ),
    launchers=(
        Launcher("python", f"-m -u -B -W={_WARNINGS} -X=dev|utf8|faulthandler"),
        Launcher("coverage run", "-m --branch --source=PATH", "--rcfile --include --omit --data-file"),
        Launcher(
            "uv run",
            "-q --quiet --no-sync --frozen --locked --offline --active",
            "-p --python --extra --group --package --env-file --with --with-requirements --with-editable -w",
            installing="--with --with-requirements --with-editable -w",
        ),
        *(Launcher(start, "") for start in each("poetry, pdm, pipenv", "run")),
        Launcher("hatch run"),
        *(
            Launcher(start, valued="-n --name -p --prefix")
            for start in each("conda, mamba, micromamba", "run")
        ),
        *(
            Launcher(start, valued="--from --with --spec -p --python", fetches=True)
            for start in ("uvx", "uv tool run", "pipx run")
        ),
    ),
    installers=(
        *each("pip, uv pip, uv tool, uv python, pipx", "install, uninstall"),
        *each("uv", "add, remove, sync, pip sync, tool upgrade"),
        *each("pipx", "inject, upgrade"),
        *each("poetry, pdm", "add, remove, install, update, sync, self add, self update"),
        *each("pipenv", "install, uninstall, update, sync"),
        *each(
            "conda, mamba, micromamba", "install, create, update, remove, uninstall, env create, env update"
        ),
        *each("setup.py", "install, develop"),
        "pip-sync",
        "ensurepip",
        "easy_install",
    ),
    publishers=(*each("uv, poetry, pdm, hatch, flit", "publish"), *each("twine, setup.py", "upload")),
    valued="--python --cache-dir --proxy --log --timeout --project -P",
    variables=(
        r"PYTHON(DONTWRITEBYTECODE|UNBUFFERED|HASHSEED|UTF8|IOENCODING|DEVMODE|FAULTHANDLER)=[\w-]*",
        rf"PYTHONWARNINGS={_WARNINGS}",
        r"PYTHONPATH=(\.|(\./)?\w[\w/-]*)(:(\.|(\./)?\w[\w/-]*))*",
    ),
)
