"""The git commands that only read."""

import re
from pathlib import Path

from todori_core.text import one_line
from todori_core.workers.shell.options import Options
from todori_core.workers.shell.ruling import Refusal, is_inside

READING = {
    "annotate", "blame", "cat-file", "check-attr", "check-ignore", "cherry", "count-objects", "describe",
    "diff", "diff-files", "diff-index", "diff-tree", "for-each-ref", "grep", "log", "ls-files", "ls-tree",
    "merge-base", "name-rev", "rev-list", "rev-parse", "shortlog", "show", "show-branch", "show-ref",
    "status", "version", "--version", "whatchanged",
}  # fmt: skip

_GLOBAL_FLAGS = ("--no-pager", "-P", "--no-optional-locks", "--literal-pathspecs")
# These write a file or start another program. Git also takes any start of such a name.
_HARMFUL = ("output", "ext-diff", "textconv", "filters", "open-files-in-pager", "show-signature", "help")
_HARMLESS_STARTS = ("text", "filter")
_FILTERS = "list contains no-contains merged no-merged points-at sort= format= color no-color column"
_LISTS = {
    "branch": Options("arvl", f"{_FILTERS} all remotes verbose show-current", "It may only list."),
    "tag": Options("ln0123456789", _FILTERS, "It may only list."),
}
_CONFIG = Options("lz", "get get-all get-regexp list local show-origin name-only", "It may only read.")
_ADVICE = "Git may only read here: log, show, diff, status, blame, grep, ls-files. Todori makes the commit."


def split_git(arguments: list[str], folder: Path, root: Path) -> tuple[Path, str, list[str]]:
    """The folder in which git will work, its subcommand and that one's arguments."""
    rest = list(arguments)
    while rest and rest[0] in (*_GLOBAL_FLAGS, "-C"):
        if rest.pop(0) == "-C" and rest:
            folder = folder / rest.pop(0)
    if not is_inside(folder, root):
        raise Refusal(f"Git may only be run in this repository. Start with `cd {root} &&`.")
    # Git would take a folder that holds HEAD for a repository, and obey the config file in it.
    real = folder.resolve()
    if any((place / "HEAD").is_file() for place in [real, *real.parents] if root in place.parents):
        raise Refusal("That folder looks like another repository. Run git from the project's root.")
    return folder, rest[0] if rest else "", rest[1:]


def judge_git(subcommand: str, arguments: list[str]) -> bool:
    """Whether the command reads only the repository and what its arguments name."""
    if subcommand not in READING and not _only_lists(subcommand, arguments):
        raise Refusal(f"`git {one_line(' '.join([subcommand, *arguments]), 60)}` is not allowed. {_ADVICE}")
    for argument in arguments:  # also after `--`, which may be an option's value
        name = argument[2:].partition("=")[0] if argument.startswith("--") else ""
        harmful = name and name not in _HARMLESS_STARTS and any(full.startswith(name) for full in _HARMFUL)
        if harmful or (subcommand == "grep" and re.match(r"-[^-efABCm]*O", argument)):
            raise Refusal(f"`{one_line(argument, 60)}` lets git write or run a program. Leave it out.")
    return subcommand not in ("config", "remote")  # both can show credentials


def _only_lists(subcommand: str, arguments: list[str]) -> bool:
    first = arguments[0] if arguments else ""
    match subcommand:
        case "branch" | "tag":
            found = _LISTS[subcommand].read(f"git {subcommand}", arguments)
            listing = found.has("l", "list", "contains", "no-contains", "merged", "no-merged", "points-at")
            return listing or not found.operands
        case "config":
            found = _CONFIG.read("git config", arguments)
            one_key = len(found.operands) == 1 and "." in found.operands[0]
            reading = found.has("l", "list", "get", "get-all", "get-regexp")
            return not found.mixed and (reading or one_key)
        case "stash":
            return first in ("list", "show")
        case "worktree":
            return first == "list"
        case "reflog":
            return first in ("", "show", "HEAD") or bool(re.fullmatch(r"-n?\d*", first))
        case "remote":
            return arguments in ([], ["-v"], ["--verbose"]) or first == "get-url"
    return False
