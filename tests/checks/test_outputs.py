import shutil

import pytest

from tests.support.repository import Repository
from todori_core.languages.remaking import follow_ups, may_need_follow_up, usual_prepare
from todori_core.workspace.survey import ProjectSurvey

CATALOG = "catalog/locale/de/LC_MESSAGES/django.po"
IGNORED = {".gitignore": "*.mo\n.venv/\nnode_modules/\n/generated/\n"}
DJANGO = {"manage.py": "from django.core.management import execute_from_command_line\n", CATALOG: ""}
COMPILE = "manage.py compilemessages --ignore '.*' --ignore node_modules --ignore site-packages"
SCHEMA = 'generator client {{\n  provider = "prisma-client-js"\n  {}\n}}\n'


@pytest.fixture
def survey_of(tmp_path, monkeypatch):
    """A project with a virtual environment, on a machine with git and only the programs named."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    def make(files, *programs):
        repo = Repository.create(tmp_path / "project", IGNORED | files)
        repo.write({".venv/pyvenv.cfg": ""})
        for name in programs:
            path = repo.root / name if "/" in name else tmp_path / "bin" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o755)
        return ProjectSurvey(repo.project)

    return make


def test_ignored_translations_are_compiled_with_the_projects_python(survey_of):
    survey = survey_of(DJANGO, "msgfmt")
    assert usual_prepare(survey) == follow_ups(survey, [CATALOG]) == [f".venv/bin/python {COMPILE}"]


def test_a_django_project_in_a_folder(survey_of):
    survey = survey_of({f"my site/{name}": text for name, text in DJANGO.items()}, "msgfmt")
    assert usual_prepare(survey) == [f"cd 'my site' && ../.venv/bin/python {COMPILE}"]


def test_translations_that_are_committed_need_nothing(survey_of):
    survey = survey_of(DJANGO | {".gitignore": ".venv/\n"}, "msgfmt")
    assert usual_prepare(survey) == follow_ups(survey, [CATALOG]) == []


def test_without_gettext_nothing_is_prepared_but_the_user_is_told(survey_of):
    survey = survey_of(DJANGO)
    assert usual_prepare(survey) == []
    assert follow_ups(survey, [CATALOG]) == [f".venv/bin/python {COMPILE}"]


def test_babel_compiles_each_domain_of_the_application(survey_of):
    catalogs = ["app/i18n/de/LC_MESSAGES/shop.po", "app/i18n/fr/LC_MESSAGES/shop.po"]
    others = ["docs/locale/de/LC_MESSAGES/index.po", "tests/fixtures/de/LC_MESSAGES/broken.po"]
    survey = survey_of(dict.fromkeys(catalogs + others, ""), ".venv/bin/pybabel")
    assert usual_prepare(survey) == [".venv/bin/pybabel compile -d app/i18n -D shop"]


@pytest.mark.parametrize(
    ("path", "output", "installed", "arguments"),
    [
        ("prisma/schema.prisma", "", True, "generate"),
        ("db/main.prisma", 'output = "../generated/client"', True, "generate --schema db/main.prisma"),
        ("prisma/schema.prisma", 'output = "../src/committed"', True, ""),
        ("prisma/schema.prisma", "", False, ""),
    ],
)
def test_prismas_client_is_made_where_it_is_ignored(survey_of, path, output, installed, arguments):
    programs = ["node_modules/.bin/prisma"] if installed else []
    survey = survey_of({"package.json": "{}", path: SCHEMA.format(output)}, *programs)
    expected = [f"npx --no -- prisma {arguments}"] if arguments else []
    assert usual_prepare(survey) == follow_ups(survey, [path]) == expected


@pytest.mark.parametrize(
    ("files", "changed", "command"),
    [
        (DJANGO, "catalog/migrations/0002_language.py", ".venv/bin/python manage.py migrate"),
        (
            {"api/alembic.ini": "", "api/db/env.py": "from alembic import context"},
            "api/db/versions/3f2a_language.py",
            "cd api && ../.venv/bin/alembic upgrade head",
        ),
        (
            {"migrations/env.py": "from flask import current_app\nfrom alembic import context"},
            "migrations/versions/3f2a_language.py",
            "flask db upgrade",
        ),
        ({"package.json": "{}"}, "prisma/migrations/1_a/migration.sql", "npx --no -- prisma migrate deploy"),
        ({"config.ru": ""}, "db/migrate/1_add_language.rb", "bin/rails db:migrate"),
        ({"artisan": ""}, "database/migrations/1_add_language.php", "php artisan migrate"),
    ],
)
def test_a_migration_is_left_for_the_user_to_run(survey_of, files, changed, command):
    survey = survey_of(files | {changed: ""}, ".venv/bin/alembic", "node_modules/.bin/prisma")
    assert may_need_follow_up(["README.md", changed])
    assert follow_ups(survey, ["README.md", changed, changed]) == [command]
    assert usual_prepare(survey) == []


def test_other_changes_need_nothing(survey_of):
    assert not may_need_follow_up(["catalog/models.py", "catalog/migrations/__init__.py", "messages.pot"])
    survey = survey_of({"api/versions/v2.py": "", "board/migrations/0001_first.py": ""})
    assert follow_ups(survey, survey.files) == []
