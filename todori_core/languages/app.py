"""The description of a web application: how it is served and migrated, and where its data lies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from todori_core.languages.databases import Database, databases_in_variables


class AppCopy(Protocol):
    """An application in one of Todori's checkouts, before anything has been migrated or served."""

    @property
    def folder(self) -> Path:
        """The application's own, in that checkout."""

    @property
    def variables(self) -> Mapping[str, str]:
        """What its `.env` files hold, and over that the environment which its commands get."""

    def ask(self, command: str) -> str:
        """What the command prints there, warnings included. It must open no database.

        If it fails, this raises: the application is not started, and the user is shown the output.
        """


def databases_by_variables(copy: AppCopy) -> list[Database]:
    """For a framework that cannot be asked."""
    return databases_in_variables(copy.variables)


def no_databases(copy: AppCopy) -> list[Database]:
    """For a server that only hands out files."""
    return []


@dataclass(frozen=True)
class App:
    """Its commands run in `folder`, in Todori's own checkout, with the project's programs on the PATH."""

    folder: str
    framework: str  # empty if it is not known
    command: str  # serves it on $HOST and $PORT
    missing: str = ""  # what is not installed, and how to mend that
    migrate: str = ""  # makes its database if there is none, and brings it up to date, asking nothing
    # Every database that its commands would open. Nothing is run unless each is a copy, or the user's gift.
    find_databases: Callable[[AppCopy], list[Database]] = field(default=databases_by_variables, compare=False)
    variables: Mapping[str, str] = field(default_factory=dict, compare=False)  # for all of its commands
    templates: tuple[str, ...] = ()  # the endings of the files from which it makes pages, as ".html.erb"
    # The paths of its pages, with * for a dynamic part, where the framework can list them.
    find_routes: Callable[[AppCopy], list[str]] | None = field(default=None, compare=False)
    # For a command from the settings: the applications that were found, any of which it may start.
    parts: tuple["App", ...] = ()

    @property
    def may_have_data(self) -> bool:
        return self.find_databases is not no_databases

    def is_migrated(self, setting: str | bool) -> bool:
        """Whether any command migrates its database, given the setting `migrate`."""
        if setting != "":
            return bool(setting)
        return any(part.migrate for part in self.parts or (self,))
