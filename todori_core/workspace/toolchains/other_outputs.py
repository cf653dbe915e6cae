"""The databases of frameworks whose checks Todori does not detect: Rails, Laravel and Ecto."""

from todori_core.workspace.toolchains.output import Output, folder_with, in_folder
from todori_core.workspace.toolchains.survey import Survey


def _database(migrations: str, sign: str, command: str) -> Output:
    """One that a command migrates, in the folder that holds the file `sign`."""

    def migrate(survey: Survey, paths: list[str]) -> list[str]:
        folders = {folder_with(survey, path, sign) for path in paths}
        return [in_folder(folder, command) for folder in sorted(filter(None, folders))]

    return Output(migrations, migrate)


OUTPUTS = (
    _database(r"db/migrate/[^/]+\.rb", "config.ru", "bin/rails db:migrate"),
    _database(r"database/migrations/[^/]+\.php", "artisan", "php artisan migrate"),
    _database(r"priv/repo/migrations/[^/]+\.exs", "mix.exs", "mix ecto.migrate"),
)
