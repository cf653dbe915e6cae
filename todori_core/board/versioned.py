"""Records whose shape has a version, so that what an earlier Todori stored still opens."""

from collections.abc import Callable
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
        values = dict(document)
        version = values.pop("version", 1)
        if version > len(cls.upgrades) + 1:
            raise TodoriError(
                f"A newer Todori wrote this board's {cls.__name__} record, so it was left as it is.",
                "Update the plugin: claude plugin update todori@todori",
            )
        try:
            for upgrade in cls.upgrades[version - 1 :]:
                values = upgrade(values)
            record: Self = _built(cls, values)
        except (KeyError, TypeError) as error:
            raise TodoriError(
                f"The board's {cls.__name__} record cannot be read ({error}), so it was left as it is.",
                "Update the plugin, or go back to a backup with: todori recover",
            ) from error
        return record


def dropping(*names: str) -> Callable[[Document], Document]:
    """The upgrade for fields that are gone."""
    return lambda old: {name: value for name, value in old.items() if name not in names}


def _built(kind: Any, values: Document) -> Any:
    parts = {field.name: field.type for field in fields(kind) if is_dataclass(field.type)}
    return kind(
        **{name: _built(parts[name], value) if name in parts else value for name, value in values.items()}
    )
