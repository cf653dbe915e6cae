"""Small real applications, each with a database of the user's that must keep its bytes."""

import json
import sqlite3
from contextlib import closing

from tests.checks.helpers import make_environment
from tests.support.tools import pip_tool

SETTINGS = """\
import os
from pathlib import Path

BASE = Path(__file__).resolve().parent.parent
SECRET_KEY, DEBUG, ALLOWED_HOSTS, ROOT_URLCONF = "for-tests", True, ["127.0.0.1"], "shop.urls"
INSTALLED_APPS, MIDDLEWARE = ["shop"], ["django.middleware.common.CommonMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": BASE / "db.sqlite3"}}
"""
URLS = """\
from django.db import connection
from django.http import Http404
from django.shortcuts import render
from django.urls import path


def teas(request):
    names = [row[0] for row in connection.cursor().execute("SELECT name FROM tea")]
    return render(request, "teas.html", {"names": names})


def tea(request, number):
    if not connection.cursor().execute("SELECT name FROM tea WHERE id = %s", [number]).fetchone():
        raise Http404
    return render(request, "home.html")


urlpatterns = [
    path("", lambda request: render(request, "home.html")),
    path("menu/", teas),
    path("tea/<int:number>", tea),
]
"""
MIGRATION = """\
from django.db import migrations


class Migration(migrations.Migration):
    operations = [migrations.RunSQL("CREATE TABLE tea (id INTEGER PRIMARY KEY, name TEXT)")]
"""
DJANGO = {
    "manage.py": (
        "import os, sys\n"
        "from django.core.management import execute_from_command_line\n"
        'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n'
        "execute_from_command_line(sys.argv)\n"
    ),
    "shop/__init__.py": "",
    "shop/settings.py": SETTINGS,
    "shop/urls.py": URLS,
    "shop/migrations/__init__.py": "",
    "shop/templates/base.html": '<nav><a href="/menu/">Menu</a></nav>\n{% block main %}{% endblock %}\n',
    "shop/templates/home.html": '{% extends "base.html" %}{% block main %}<h1>Welcome</h1>{% endblock %}\n',
}
TEAS = {
    "shop/migrations/0001_tea.py": MIGRATION,
    "shop/templates/teas.html": (
        '{% extends "base.html" %}{% block main %}<h1>All our teas</h1>\n'
        '<script>console.error("teas: {{ names|join:"," }}")</script>{% endblock %}\n'
    ),
}
SEED = """python manage.py shell -c 'from django.db import connection as c; c.cursor().execute("INSERT INTO tea VALUES (1, %s)", ["Sencha"])'"""  # noqa: E501


def install(repo, files, *packages):
    """Commit the application, and give it an environment with these packages."""
    repo.commit({**files, ".gitignore": "__pycache__/\n.env\n.venv/\nnode_modules/\n*.sqlite3\n"})
    site_packages = make_environment(repo.root / ".venv", with_tools=False)
    (site_packages / "framework.pth").write_text("".join(f"{pip_tool(name)}\n" for name in packages))


def install_django(repo, files=None):
    install(repo, {**DJANGO, **(files or {})}, "django==5.2.7")


def make_database(path):
    """Returns its bytes."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE note (text TEXT)")
        database.execute("INSERT INTO note VALUES ('Mine')")
    return path.read_bytes()


def configure(repo, **settings):
    """With one check, which is quick. A table's entry is given as `dev_variables__NAME`."""
    lines = [f"{name.replace('__', '.')} = {json.dumps(value)}\n" for name, value in settings.items()]
    checks = '[checks]\npytest = false\nmigrations = false\nsum = "true"\n'
    repo.write({".todori/config.toml": "".join(lines) + checks})
