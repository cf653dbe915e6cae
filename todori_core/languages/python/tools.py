"""Python's tools and commands."""

from todori_core.languages.commands import ALWAYS, Commands, Launcher, Usage, each
from todori_core.languages.tool import ReadOnlyMode, Tool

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
_ANY_MANAGEMENT = r"-v=\d --verbosity=\d --no-color --traceback"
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
        f"{flags} {_ANY_MANAGEMENT}",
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

PYTEST = Tool(
    "pytest",
    "tests",
    "pytest",
    configs=("pytest.ini", ".pytest.ini", "pytest.toml", "conftest.py"),
    package="pytest",
    unsafe=("--snapshot-update", "--looponfail", "--pdb"),
    report="--maxfail=0 --continue-on-collection-errors "
    '-o junit_family=xunit1 --junitxml="$TODORI_REPORT.xml"',
    flags=_PYTEST,
)
UNITTEST = Tool(
    "unittest",
    "tests",
    "unittest",
    "discover",
    report="-v",
    flags="-v -q -f -b -k= -s=PATH -t=PATH -p= --verbose --quiet --failfast --buffer --locals --durations= "
    "--start-directory=PATH --top-level-directory=PATH --pattern=",
)
DJANGO = Tool("django", "tests", "manage.py test", check_mode="--noinput", report="-v 2")
MIGRATIONS = Tool(
    "migrations",
    "custom",
    "manage.py makemigrations",
    check_mode="--check --dry-run",
    report="--noinput --name=missing",  # the name that Django would choose may hold the time
)
RUFF = Tool(
    "ruff",
    "lint",
    "ruff check",
    ".",
    configs=("ruff.toml", ".ruff.toml"),
    package="ruff",
    check_mode="--no-fix --no-fix-only",
    unsafe=("--add-noqa", "--watch", "-w"),
    flags=f"{_RUFF} --fix --no-fix --fix-only --no-fix-only --unsafe-fixes --show-fixes --statistics "
    "--select= --extend-select= --ignore= --output-format= --exit-zero",
    writes="--fix --fix-only",
    read_only=ReadOnlyMode(
        "qn",
        "no-fix no-fix-only diff quiet no-cache statistics select= extend-select= ignore= output-format= "
        "force-exclude",
    ),
)
RUFF_FORMAT = Tool(
    "ruff-format",
    "format",
    "ruff format",
    ".",
    check_mode="--check",
    printer='ruff format --stdin-filename "$TODORI_FILE" -',
    flags=f"{_RUFF} --check",
    writes=ALWAYS,
    read_only=ReadOnlyMode("qn", "check diff quiet no-cache force-exclude", ("check", "diff")),
)
BLACK = Tool(
    "black",
    "format",
    "black",
    ".",
    package="black",
    check_mode="--check",
    printer='black --stdin-filename "$TODORI_FILE" -',
    flags="-q -v -S -l= --check --diff --quiet --line-length= --exclude=",
    writes=ALWAYS,
    read_only=ReadOnlyMode("q", "check diff quiet", ("check", "diff")),
)
MYPY = Tool(
    "mypy",
    "types",
    "mypy",
    ".",
    configs=("mypy.ini", ".mypy.ini"),
    package="mypy",
    unsafe=("--install-types",),
    report="--no-pretty",
    flags="-p= -m= --strict --pretty --no-pretty --no-error-summary --show-error-codes --show-column-numbers "
    "--no-color-output --ignore-missing-imports --check-untyped-defs --no-incremental --follow-imports= "
    "--python-version= --exclude=",
    read_only=ReadOnlyMode(
        "p:m:",
        "strict pretty no-pretty no-error-summary show-error-codes show-column-numbers no-color-output "
        "ignore-missing-imports check-untyped-defs no-incremental follow-imports= python-version=",
    ),
)
FLAKE8 = Tool(
    "flake8",
    "lint",
    "flake8",
    flags="-q --select= --ignore= --extend-ignore= --max-line-length= --count --statistics",
    read_only=ReadOnlyMode("q", "select= ignore= max-line-length= count statistics"),
)
PYRIGHT = Tool(
    "pyright",
    "types",
    "pyright",
    flags="-p=PATH --project=PATH --outputjson --warnings --level=",
    read_only=ReadOnlyMode("p:", "project= outputjson warnings level="),
)
TOOLS = (PYTEST, UNITTEST, DJANGO, MIGRATIONS, RUFF, RUFF_FORMAT, BLACK, MYPY, FLAKE8, PYRIGHT)

COMMANDS = Commands(
    other_tools=(
        Usage("py.test", _PYTEST),
        Usage("isort", "-q -c --check --check-only --diff --quiet --profile=", writes=ALWAYS),
        Usage("pylint", "-E -d= -e= --errors-only --disable= --enable= --score="),
        Usage(
            "coverage report",
            "-m --show-missing --skip-covered --skip-empty --include= --omit= --fail-under=",
        ),
    ),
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
    folder_options={"uv": ("--directory",), "poetry": ("-C", "--directory")},
)
