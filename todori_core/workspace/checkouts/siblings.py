"""The folders beside the project, which a checkout needs beside itself for paths such as `../shared`.

Node follows a link to its real folder. Through a linked sibling that depends on the project it would load the
user's checkout, so such a sibling is copied instead.
"""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from todori_core.languages.survey import read_json
from todori_core.workspace.checkouts.borrowing import link
from todori_core.workspace.checkouts.relocation import Relocation

_MOST_LINKS = 300


def link_others(theirs: Path, ours: Path, relocation: Relocation) -> None:
    """Link the siblings that are not copied, and a node_modules further up."""
    with suppress(OSError):
        beside = (path for path in theirs.parent.iterdir() if path.name[0] != "." and path.is_dir())
        above = [path / "node_modules" for path in theirs.parents if (path / "node_modules").is_dir()]
        for folder in [*islice(beside, _MOST_LINKS), *above[:1]]:
            if str(folder) not in relocation.folders and not ours.is_relative_to(folder):
                link(ours.parent / folder.name, relocation.stand_in(str(folder)) or str(folder))


def leading_back(root: Path) -> list[Path]:
    siblings = [
        folder for folder in _linked_packages(root) if folder.parent == root.parent and folder != root
    ]
    return [folder for folder in siblings if any(to.is_relative_to(root) for to in _linked_packages(folder))]


def _linked_packages(folder: Path) -> list[Path]:
    manifest = read_json(folder / "package.json")
    tables = (manifest.get(name) for name in ("dependencies", "devDependencies", "peerDependencies"))
    places = (folder / "node_modules" / name for table in tables if isinstance(table, dict) for name in table)
    return [place.resolve() for place in places if place.is_symlink()]
