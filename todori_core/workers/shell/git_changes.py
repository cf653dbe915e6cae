"""The git commands that are known to change something."""

from todori_core.workers.shell.options import operands_of

_VALUED = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]
_CHANGING = {
    "add", "am", "apply", "checkout", "checkout-index", "cherry-pick", "clean", "clone", "commit",
    "commit-tree", "fast-import", "fetch", "filter-branch", "filter-repo", "gc", "init", "maintenance",
    "merge", "merge-file", "mergetool", "mktag", "mktree", "mv", "pack-refs", "prune", "pull", "push",
    "read-tree", "rebase", "repack", "replace", "reset", "restore", "revert", "rm", "send-email", "stage",
    "switch", "update-index", "update-ref", "write-tree",
}  # fmt: skip
_ONLY_TRYING = {
    "apply": {"--check", "--stat", "--numstat"},
    "clean": {"-n", "-nd", "-dn", "-ndx", "--dry-run"},
}
# Each changes something unless its own subcommand is one of these.
_READING_FORMS = {
    "stash": ("list", "show"),
    "worktree": ("", "list"),
    "remote": ("", "show", "get-url"),
    "submodule": ("", "status", "summary"),
    "notes": ("", "list", "show"),
    "bisect": ("", "log", "view", "visualize"),
    "sparse-checkout": ("", "list"),
    "lfs": ("", "ls-files", "status", "env", "version"),
}
_LISTING = {"-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at"}
_RENAMING = ("--del", "--mov", "--cop", "--set-", "--unset", "--edit")
_SETTING = ("--unset", "--add", "--replace", "--rename", "--remove", "--edit", "-e")


def changing_subcommand(arguments: list[str]) -> str:
    """The subcommand, if these arguments make git change something. An alias is not known to."""
    subcommand = next(iter(operands_of(arguments, _VALUED)), "")
    rest = arguments[arguments.index(subcommand) + 1 :] if subcommand else []
    return subcommand if rest[:1] not in (["--help"], ["-h"]) and _changes(subcommand, rest) else ""


def _changes(subcommand: str, arguments: list[str]) -> bool:
    operands = operands_of(arguments, ["--sort", "--format", "--file", "--type", "--default"])
    first = operands[0] if operands else ""
    given = {argument.partition("=")[0] for argument in arguments}
    match subcommand:
        case "branch" | "tag":
            naming = bool(operands) and given.isdisjoint(_LISTING)
            return naming or any(argument.startswith(_RENAMING) for argument in arguments)
        case "config":
            reading = first in ("get", "list") or any(argument.startswith("--get") for argument in arguments)
            setting = first == "edit" or any(argument.startswith(_SETTING) for argument in arguments)
            return setting or (len(operands) > 1 and not reading and "-f" not in given)
        case "reflog":
            return first in ("expire", "delete", "drop")
        case "symbolic-ref":
            return len(operands) > 1 or not given.isdisjoint({"-d", "--delete"})
        case "hash-object":
            return "-w" in given
        case _ if subcommand in _READING_FORMS:
            return first not in _READING_FORMS[subcommand]
    return subcommand in _CHANGING and given.isdisjoint(_ONLY_TRYING.get(subcommand, ()))
