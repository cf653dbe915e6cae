"""Keeping Python on the code that is being checked."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from todori_core.workspace.files import write_atomically

# For an editable install in an environment outside the project, such as Poetry's or conda's.
# It runs in the project's Python, which may be old.
_SITECUSTOMIZE = """\
import os, sys

def moved(path, theirs={theirs!a}, ours={ours!a}):
    real = os.path.realpath(path)
    inside = os.path.isabs(path) and (real + os.sep).startswith(theirs + os.sep)
    return ours + real[len(theirs):] if inside else path

here = os.path.dirname(__file__)
sys.path[:] = [moved(path) for path in sys.path if path != here]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        for package, path in getattr(module, "MAPPING", {{}}).items():
            module.MAPPING[package] = moved(path)
        for paths in getattr(module, "NAMESPACES", {{}}).values():
            paths[:] = map(moved, paths)

this = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = this
"""


def redirecting_folder(folder: Path, theirs: Path, ours: Path) -> Path:
    """On PYTHONPATH, it turns imports from the user's checkout to the scratch one."""
    folder.mkdir(exist_ok=True)
    write_atomically(folder / "sitecustomize.py", _SITECUSTOMIZE.format(theirs=str(theirs), ours=str(ours)))
    return folder


def drop_stale_bytecode(root: Path, paths: Iterable[str]) -> None:
    """Python trusts bytecode while its source keeps the same size and the same second."""
    tracked = set(paths)
    for folder in {os.path.dirname(path) for path in tracked if path.endswith(".py")}:
        for compiled in (root / folder / "__pycache__").glob("*.pyc"):
            source = root / folder / f"{compiled.name.partition('.')[0]}.py"
            with suppress(OSError):
                outdated = compiled.stat().st_mtime_ns <= source.stat().st_ctime_ns
                if outdated and compiled.relative_to(root).as_posix() not in tracked:
                    compiled.unlink()
