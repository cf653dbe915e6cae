"""Records whose shape has a version, so that what an earlier Todori stored still opens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, is_dataclass
from typing import Any, ClassVar, Self

from todori_core.errors import TodoriError

Document = dict[str, Any]


@dataclass
class Versioned:
    """A dataclass that is stored as JSON. Its fields have JSON's own types, or are such dataclasses.

    A new field with a default needs nothing more. To rename, move or drop one, add a function to
    `upgrades`. The first turns version 1 into version 2, and so on. A released one is never edited.
    """

    upgrades: ClassVar[tuple[Callable[[Document], Document], ...]] = ()

    def to_document(self) -> Document:
        return {"version": len(self.upgrades) + 1, **asdict(self)}

    @classmethod
    def from_document(cls, document: Document) -> Self:
        with reading_record(cls.__name__):
            values = {**document}
            version = values.pop("version", 1)
            if version > len(cls.upgrades) + 1:
                raise TodoriError(
                    f"A newer Todori wrote this board's {cls.__name__} record, so it was left as it is.",
                    "Update the plugin: claude plugin update todori@todori",
                )
            for upgrade in cls.upgrades[version - 1 :]:
                values = upgrade(values)
            record: Self = _built(cls, values)
        return record


@contextmanager
def reading_record(name: str) -> Iterator[None]:
    """Turn a document of the wrong shape into an error for the user."""
    try:
        yield
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise TodoriError(
            f"The board's {name} record cannot be read ({problem}), so it was left as it is.",
            "Update the plugin, or go back to a backup with: todori recover",
        ) from error


def dropping(*names: str) -> Callable[[Document], Document]:
    """The upgrade for fields that are gone."""
    return lambda old: {name: value for name, value in old.items() if name not in names}


def _built(kind: Any, values: Document) -> Any:
    types = {field.name: field.type for field in fields(kind)}
    arguments = {}
    for name, value in values.items():
        if name not in types:
            raise ValueError(f"{name!r} is unknown")
        arguments[name] = _built(types[name], value) if is_dataclass(types[name]) else value
    return kind(**arguments)
