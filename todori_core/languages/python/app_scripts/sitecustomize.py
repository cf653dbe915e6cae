"""Keeps a Python application from the user's databases, also from one that its code names in mid-request.

Python loads this at its start, from PYTHONPATH. It runs in the project's Python, which may be old.
"""

import functools
import hashlib
import importlib.util
import os
import re
import shutil
import sys
import traceback
from typing import Any
from urllib.parse import unquote

# By a driver's module, what opens a connection.
OPENERS = {
    "psycopg2": "connect",
    "psycopg.connection": "Connection.connect",
    "psycopg.connection_async": "AsyncConnection.connect",
    "asyncpg.connect_utils": "_connect",
    "pg8000.core": "CoreConnection.__init__",
    "MySQLdb.connections": "Connection.__init__",
    "pymysql.connections": "Connection.__init__",
    "aiomysql.connection": "Connection.__init__",
    "mysql.connector": "connect",
    "pymongo": "MongoClient.__init__",
    "pyodbc": "connect",
    "oracledb": "connect",
}
SPARE = os.environ.get("TODORI_APP_SPARE", "")
CHECKOUT = os.environ.get("TODORI_APP_CHECKOUT", "")
GIVEN_NAMES = os.environ.get("TODORI_APP_DATABASES", "").splitlines()


def own_copy(path: str) -> str:
    """The SQLite file itself if it is Todori's, else a copy that all of the application's processes share."""
    real = os.path.realpath(path)
    if not path or path == ":memory:" or real.startswith((SPARE + os.sep, CHECKOUT + os.sep)):
        return path
    copy = os.path.join(SPARE, "opened-" + hashlib.sha256(os.fsencode(real)).hexdigest()[:12])
    if not os.path.exists(copy):
        for ending in ("-wal", "-journal", ""):
            if os.path.isfile(real + ending):
                shutil.copyfile(real + ending, copy + ending)
    return copy


def open_copies(sqlite: Any) -> None:
    connect = sqlite.connect

    def connect_to_copy(database: Any, *arguments: Any, **options: Any) -> Any:
        name = os.fsdecode(database)
        if name.startswith("file:"):
            path, mark, query = name[len("file:") :].partition("?")
            if "mode=memory" not in query:
                path = "/" + path.lstrip("/") if path.startswith("/") else path
                if own_copy(unquote(path)) != unquote(path):
                    name = "file:" + own_copy(unquote(path)) + mark + query
        else:
            name = own_copy(name)
        return connect(name, *arguments, **options)

    sqlite.connect = connect_to_copy


def refuse_servers(module: Any) -> None:
    """Unless the arguments name a database that the user has set aside."""
    class_name, _, name = OPENERS[module.__name__].rpartition(".")
    owner = getattr(module, class_name, None) if class_name else module
    if not hasattr(owner, name):  # another version of the driver
        return
    is_class_method = isinstance(vars(owner).get(name), classmethod)
    opener = getattr(owner, name).__func__ if is_class_method else getattr(owner, name)

    @functools.wraps(opener)
    def open_if_given(*arguments: Any, **options: Any) -> Any:
        texts = [value for value in (*arguments, *options.values()) if isinstance(value, str)]
        if set(GIVEN_NAMES).isdisjoint(re.split(r"[\s/=?;']", " ".join(texts))):
            driver = module.__name__.partition(".")[0]
            with open(os.path.join(SPARE, "refused"), "w") as note:
                note.write(driver)
            raise ConnectionRefusedError("Todori lets " + driver + " open only a spare database")
        return opener(*arguments, **options)

    setattr(owner, name, classmethod(open_if_given) if is_class_method else open_if_given)


def print_exceptions(signals: Any) -> None:
    """Without DEBUG, Django mails a request's exception, and prints nothing."""
    signals.got_request_exception.connect(lambda **details: traceback.print_exc(), weak=False)


class ChangeOnImport:
    """Makes each of these changes once its module has been loaded."""

    def __init__(self) -> None:
        self.changes: dict[str, Any] = dict.fromkeys(OPENERS, refuse_servers)
        self.changes.update({"sqlite3.dbapi2": open_copies, "django.core.signals": print_exceptions})
        self.looking: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self.changes or name in self.looking:
            return None
        self.looking.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.looking.remove(name)
        if spec and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module

            def load_and_change(module: Any) -> None:
                load(module)
                if module.__name__ == name:  # one loader may serve many modules
                    self.changes[name](module)

            spec.loader.exec_module = load_and_change
        return spec


def hand_over() -> None:
    """Python loads only the first module of this name."""
    here = os.path.dirname(__file__)
    sys.path[:] = [path for path in sys.path if path != here]
    this = sys.modules.pop("sitecustomize")
    try:
        importlib.import_module("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = this


if SPARE:
    sys.meta_path.insert(0, ChangeOnImport())
hand_over()
