"""What a check's result depends on besides the tree: ignored code, variables and installed tools."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from todori_core.languages.check import Check
from todori_core.languages.survey import up_to_git_root
from todori_core.languages.table import LANGUAGES
from todori_core.workspace.checkouts.borrowing import holds_packages
from todori_core.workspace.checkouts.reading import ignored_by_user, is_build_folder, is_cache, is_own
from todori_core.workspace.files import content_of
from todori_core.workspace.git import Git
from todori_core.workspace.processes import run_process
from todori_core.workspace.survey import CHECK_VARIABLES, search_path

FILES_PER_FOLDER = 2000
_LOCAL_INPUTS = (
    *(".pyi", ".toml", ".ini", ".cfg", ".yaml", ".yml"),
    *(extension for language in LANGUAGES for extension in language.extensions),
)
_NO_INPUT = re.compile(r"\..*|coverage|.*-report")
_VARIABLES = ["DATABASE_URL", "TZ", *(name for language in LANGUAGES for name in language.input_variables)]
_INSTALL_RECORDS = (".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml")
_VERSION_QUESTIONS = {
    program: question for language in LANGUAGES for program, question in language.version_questions.items()
}
_WHERE_PYTHON_IS = "import sys; print(sys.executable)"


def local(git: Git) -> list[object]:
    """What any check may read on this machine alone, such as `.env` and generated code."""
    top = git.at_top.root
    paths = ignored_by_user(git.at_top, git.prefix)
    files = (file for path in paths for file in islice(_files(top / path), FILES_PER_FOLDER))
    inputs = (file for file in files if _is_input(file.name) and os.access(file, os.R_OK))
    return [
        [(file.relative_to(top), hashlib.sha256(file.read_bytes()).digest()) for file in inputs],
        sorted(item for item in os.environ.items() if any(fnmatchcase(item[0], name) for name in _VARIABLES)),
    ]


def _is_input(name: str) -> bool:
    return name.startswith(".env") or name.endswith(_LOCAL_INPUTS)


def _files(path: Path) -> Iterator[Path]:
    if os.path.isfile(path):
        yield path
    elif not (
        os.path.islink(path)
        or _NO_INPUT.fullmatch(path.name)
        or is_cache(path.name)
        or is_build_folder(path)
        or holds_packages(path)
    ):
        with suppress(OSError):
            for inner in sorted(path.iterdir()):
                yield from _files(inner)


def installed(root: Path, check: Check) -> list[object]:
    """Whatever changes when a tool or a package that the check may use does."""
    path, here = search_path(root, check.folder, check.environment), root / check.folder
    words = set(re.findall(r"[\w./@+-]+", " ".join([check.command, *check.scripts.values()])))
    words |= {"node"} if (here / "package.json").exists() else set()
    found: list[object] = [_packages(root / check.environment)] if check.environment else []
    for word in sorted(words):
        if is_own(word.removeprefix("./")) and (here / word).is_file():
            found.append(content_of(here / word))  # no tree holds the edits to such a script
        program = shutil.which(here / word if "/" in word else word, path=path)
        if not program or ("/" in word and not word.startswith("/") and "bin/" not in word):
            continue  # a script of the project's is part of the tree
        program = str(program)
        if "/shims/" in program and word.startswith("py"):
            asked = [os.path.join(os.path.dirname(program), "python3"), "-c", _WHERE_PYTHON_IS]
            program = run_process(asked, here, 30).output.strip()
        elif word in _VERSION_QUESTIONS or ("/shims/" in program and word == "node"):
            question = _VERSION_QUESTIONS.get(word, ["node", "--version"])
            found.append(run_process(question, here, 30, {**CHECK_VARIABLES, "PATH": path}).output)
        found += [_stamp(Path(program)), _packages(Path(program).parent.parent)]
    for modules in (root / folder / "node_modules" for folder in up_to_git_root(root, check.folder)):
        found += [_stamp(modules / name) for name in _INSTALL_RECORDS]
        manifests = [*modules.glob("[!.]*/package.json"), *modules.glob("@*/*/package.json")]
        found += map(_stamp, sorted(manifests))
    for language in LANGUAGES:
        for name in language.package_folders:
            found.append(sorted((path.name, _stamp(path)) for path in here.glob(f"{name}/*")))
    return found


def _packages(prefix: Path) -> list[str]:
    names = (name for folder in prefix.glob("lib/python*/site-packages/") for name in os.listdir(folder))
    return sorted(name for name in names if not name.startswith("_"))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
