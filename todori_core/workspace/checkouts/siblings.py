"""Neighbours of the project that depend on it in turn.

Node follows a link to its real folder. Through a linked neighbour it would load the user's checkout, so such
a neighbour is copied instead.
"""

from pathlib import Path

from todori_core.workspace.toolchains.survey import read_json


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
