"""A best guess at the paths that a command writes. Good for refusing, never for allowing."""

import os
import re
from itertools import takewhile
from pathlib import Path

from todori_core.languages.commands import ALWAYS
from todori_core.languages.toolbox import program_of
from todori_core.workers.shell import sed
from todori_core.workers.shell.bounds import entry_of, target_of
from todori_core.workers.shell.options import operands_of, values_of
from todori_core.workers.shell.skimming import UNSEEN
from todori_core.workers.shell.usages import arguments_for, usage_of

_REMOVING = ("rm", "rmdir", "unlink")
_CHANGING_EACH = ("touch", "mkdir", "tee", "truncate", "shred", "chmod", "chown", "chgrp", "mkfifo", "patch")
_COPYING = ("cp", "mv", "ln", "install", "rsync", "scp")
_OUTPUT_OPTIONS = {
    "sort": ("-o", "--output"),
    "tree": ("-o",),
    "git": ("--output",),
    "curl": ("-o", "--output", "--output-dir"),
    "wget": ("-O", "-P", "--output-document", "--directory-prefix"),
    "unzip": ("-d",),
    "dd": ("of",),
    "find": ("-fprint", "-fprint0", "-fprintf", "-fls"),
    "patch": ("-d", "--directory"),
    "msgfmt": ("-o", "--output-file"),
}


def removed_paths(words: list[str], folder: Path) -> list[Path]:
    """What goes away, with all that is in it."""
    program, operands = program_of(words[0]), operands_of(words[1:], ["-t", "--target-directory"])
    if program == "mv":
        names = operands if _target_folders(words) else operands[:-1]
    else:
        names = operands if program in _REMOVING else []
    return [entry_of(folder, name) for name in names if is_known(name)]


def written_paths(words: list[str], folder: Path) -> list[Path]:
    program, arguments = program_of(words[0]), words[1:]
    names = values_of(arguments, *_OUTPUT_OPTIONS.get(program, ())) + _rewritten(program, arguments)
    if program in _COPYING:
        return _copies(words, folder)
    if found := usage_of(words):
        _, usage = found
        arguments = arguments_for(usage, words)
        tries = {"--check", "--diff", "--dry-run"}.intersection(arguments)
        if (usage.writes == ALWAYS and not tries) or set(usage.writes.split()) & set(arguments):
            names += operands_of(arguments) + ([words[0]] if program == "manage.py" else [])
    return [target_of(folder, name) for name in names if is_known(name)]


def is_known(name: str) -> bool:
    """Whether enough of a path is known to say where it lies."""
    return bool(name) and not name.startswith(UNSEEN)


def searched_by_find(arguments: list[str]) -> list[str]:
    rest = [argument for argument in arguments if argument not in ("-H", "-L", "-P")]
    return list(takewhile(lambda word: not word.startswith(("-", "(", "!")), rest)) or ["."]


def _rewritten(program: str, arguments: list[str]) -> list[str]:
    if program in _CHANGING_EACH:
        return operands_of(arguments, ["-r", "--reference", "-i"] if program in ("touch", "patch") else [])
    if program == "sed" and sed.edits_in_place(arguments):
        scripts = ("-e", "--expression", "-f", "--file")
        operands = [operand for operand in operands_of(arguments, scripts) if operand]
        return operands if values_of(arguments, *scripts) else operands[1:]
    if program == "perl" and any(re.match(r"-[0-9lnpw]*i", argument) for argument in arguments):
        return operands_of(arguments, [word for word in arguments if re.fullmatch(r"-\w*[eE]", word)])
    if program == "find" and "-delete" in arguments:
        return searched_by_find(arguments)
    if program == "tar" and arguments and re.match(r"-?[a-zA-Z]*x|--extract", arguments[0]):
        return values_of(arguments, "-C", "--directory")
    return operands_of(arguments, ["-f", "-s", "-w"])[1:] if program == "uniq" else []


def _copies(words: list[str], folder: Path) -> list[Path]:
    program, operands = program_of(words[0]), operands_of(words[1:])
    targets = _target_folders(words) or operands[1:][-1:]
    paths = []
    for target in filter(is_known, targets):
        # mv and ln replace a symlink to a file, where cp writes through it.
        reached = entry_of if program in ("mv", "ln") else target_of
        if os.path.isdir(folder / target):
            paths += [reached(folder / target, os.path.basename(name)) for name in operands if name != target]
        else:
            paths.append(reached(folder, target))
    return paths


def _target_folders(words: list[str]) -> list[str]:
    return [] if program_of(words[0]) == "rsync" else values_of(words, "-t", "--target-directory")
