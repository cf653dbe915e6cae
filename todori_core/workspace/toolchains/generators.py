"""The files from which a project's tools generate others that belong in the same commit."""

from pathlib import PurePosixPath

_SOURCES = (
    *("models.py", "models/*.py", "migrations/*", "migrate/*", "versions/*.py"),  # migrations
    *("*.po", "*.pot"),  # translations
    *("*.prisma", "*.proto"),
)


def feeds_generator(path: str) -> bool:
    return any(PurePosixPath(path).match(pattern) for pattern in _SOURCES)
