"""Keeping Python on the code that is being checked."""

from pathlib import Path

from todori_core.workspace.files import content_of, write_atomically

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
    """On PYTHONPATH, it turns imports from the user's checkout to Todori's."""
    module = _SITECUSTOMIZE.format(theirs=str(theirs), ours=str(ours)).encode()
    if content_of(folder / "sitecustomize.py") != module:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / "sitecustomize.py", module)
    return folder
