"""The programs that only read. Each rule refuses, or says whether its arguments name all that is read."""

import re
from collections.abc import Callable
from itertools import takewhile

from todori_core.text import one_line
from todori_core.workers.shell import sed
from todori_core.workers.shell.options import Options
from todori_core.workers.shell.ruling import Refusal
from todori_core.workers.shell.syntax import UNKNOWN
from todori_core.workers.shell.words import Matched

DIGITS = "0123456789"

# No argument makes these write or run anything. The pattern finds arguments that make them read
# files that the command does not name: through symlinks, or from a list.
HARMLESS = {
    **dict.fromkeys(["cat", "head", "tail", "nl", "tac", "cut", "tr", "paste", "comm", "cmp", "fold"], ""),
    **dict.fromkeys(["echo", "true", "false", "pwd", "basename", "dirname", "realpath", "readlink"], ""),
    **dict.fromkeys(["stat", "od", "column", "which"], ""),
    **dict.fromkeys(["md5sum", "sha1sum", "sha256sum", "shasum"], r"^-\w*c|^--c"),
    "wc": r"^--f",
    "ls": r"^-\w*L|^--de",
    "du": r"^-\w*L|^--(de|f)",
    "diff": r"^[^-]",  # it follows symlinks in the folders that it compares
    "jq": r"(?i)env|import|include|^-\w*f|^--from",
}

_SEARCH = (
    "regexp= file= after-context= before-context= context= max-count= fixed-strings ignore-case invert-match "
    "word-regexp line-regexp count files-with-matches files-without-match only-matching quiet line-number "
    "with-filename no-filename byte-offset null null-data text no-messages line-buffered color version help "
)
# The host may put ugrep in the place of grep, and that has options that write and run.
_GREP = Options(
    f"EFGPiyvwxclLoqsbHhnTZzaIrRU{DIGITS}e:f:m:A:B:C:d:",
    _SEARCH + "extended-regexp basic-regexp perl-regexp recursive dereference-recursive include= exclude= "
    "exclude-dir= include-dir= binary-files= colour silent no-group-separator group-separator= directories=",
)
_RG = Options(
    "FPiSsvwxcloqbHInNUuaLpV0.e:f:m:A:B:C:g:t:T:r:M:d:j:E:",
    _SEARCH + "glob= iglob= type= type-not= type-add= type-list files hidden no-ignore no-ignore-vcs follow "
    "smart-case case-sensitive multiline multiline-dotall pcre2 replace= heading no-heading no-line-number "
    "column vimgrep json stats count-matches max-depth= max-columns= max-columns-preview max-filesize= "
    "sort= sortr= trim passthru pretty unrestricted no-config crlf threads= encoding=",
)
_SORT = Options(
    "bdfghinMrRVsuzcCk:t:",
    "key= field-separator= numeric-sort human-numeric-sort version-sort reverse unique stable ignore-case",
    "Let it print its result.",
)
_UNIQ = Options("cduiDf:s:w:", "count repeated unique ignore-case")
_TREE = Options("adfFiCnshpugDtrJ", "dirsfirst noreport gitignore prune")
_FILE = Options("bihIk", "brief mime mime-type mime-encoding")

_FIND_ALONE = re.compile(
    r"[()!,]|-([HLPEaox]|and|or|not|print0?|ls|prune|quit|empty|depth|true|false|xdev|follow"
    r"|readable|writable|executable)"
)
_FIND_VALUED = re.compile(
    r"-(i?(name|path|wholename|regex|lname)|x?type|(max|min)depth|size|[acm](time|min)|newer(mt)?|perm"
    r"|user|group|links|regextype|printf)"
)
_XARGS_OPTIONS = re.compile(r"((-[0rt]+|--null|--no-run-if-empty|-[nLP] ?\d+|-I ?(\{\}|%)|-d ?\\n) )*")


def judge_reader(program: str, arguments: list[str]) -> bool:
    """Whether the command reads only what its arguments name."""
    if program == "tail" and any(re.match(r"-\w*[fF]|--f", argument) for argument in arguments):
        raise Refusal("`tail -f` never ends. Use `tail -n 50 FILE`.")
    if program in HARMLESS:
        widening = HARMLESS[program]
        return not (widening and any(re.search(widening, argument) for argument in arguments))
    after_dashes = program in ("grep", "rg") and "--" in arguments
    if UNKNOWN in (arguments[: arguments.index("--")] if after_dashes else arguments):
        raise unknown_argument(program)
    return RULES[program](arguments)


def is_reader(program: str) -> bool:
    return program in HARMLESS or program in RULES


def unknown_argument(program: str) -> Refusal:
    return Refusal(
        f"`{program}` may not take $(…) as an argument. Run that first, then write its result out."
    )


def _grep(arguments: list[str]) -> bool:
    return not _search(_GREP, "grep", arguments, "R", "dereference-recursive")


def _rg(arguments: list[str]) -> bool:
    return not _search(_RG, "rg", arguments, "L", "follow")


def _search(options: Options, program: str, arguments: list[str], *following: str) -> bool:
    """Whether the search follows symlinks."""
    found = options.read(program, arguments)
    if UNKNOWN in arguments and "--" in (value for _, value in found.options):  # so it ended no options
        raise unknown_argument(program)
    return found.has(*following)


def _only(options: Options, program: str) -> Callable[[list[str]], bool]:
    return lambda arguments: options.read(program, arguments) is not None


def _tree(arguments: list[str]) -> bool:
    # tree takes a value from the next word even in the middle of a cluster, so these must stand alone.
    _TREE.read("tree", [argument for argument in arguments if argument not in ("-L", "-I", "-P")])
    return True


def _uniq(arguments: list[str]) -> bool:
    found = _UNIQ.read("uniq", arguments)
    if len(found.operands) > 1 or found.mixed or any(isinstance(word, Matched) for word in arguments):
        raise Refusal("`uniq` writes to its second operand. Use `sort FILE | uniq`.")
    return True


def _printf(arguments: list[str]) -> bool:
    if not arguments or isinstance(arguments[0], Matched) or re.search(r"^-|%(?!s)|\\[^nt]", arguments[0]):
        raise Refusal("`printf` is allowed with %s alone. Use `echo`.")
    return True


def _test(arguments: list[str]) -> bool:
    if len(arguments) != 2 or arguments[0] not in ("-e", "-f", "-d", "-s", "-L", "-x", "-r"):
        raise Refusal("`test` is allowed as `test -e PATH`, or with -f, -d or -s.")
    return True


def _find(arguments: list[str]) -> bool:
    rest = iter(arguments)
    for argument in rest:
        if _FIND_VALUED.fullmatch(argument):
            next(rest, None)
        elif argument == "-exec":
            _run_on_files("find -exec", list(takewhile(lambda word: word not in (";", "+"), rest)))
        elif argument.startswith("-") and not _FIND_ALONE.fullmatch(argument):
            raise Refusal(f"`find {one_line(argument, 60)}` is not allowed. Let find print the names.")
    return not {"-L", "-follow", "-exec"} & set(arguments)


def _xargs(arguments: list[str]) -> bool:
    start = next((index for index, word in enumerate(arguments) if is_reader(word)), len(arguments))
    options = arguments[:start]
    if any(" " in word for word in options) or not _XARGS_OPTIONS.fullmatch(
        "".join(f"{w} " for w in options)
    ):
        raise Refusal("`xargs` may only run grep, cat, head, wc, ls and the like, with -0, -r, -n or -I{}.")
    _run_on_files("xargs", arguments[start:] or ["echo"])
    return False


def _run_on_files(runner: str, command: list[str]) -> None:
    """A file's name could be any option, so only a program with no harmful one may be given names."""
    if not command or command[0] not in (*HARMLESS, "grep", "egrep", "fgrep"):
        raise Refusal(f"`{runner}` may only run grep, cat, head, wc, ls and the like.")
    judge_reader(command[0], command[1:])


RULES: dict[str, Callable[[list[str]], bool]] = {
    **dict.fromkeys(["grep", "egrep", "fgrep"], _grep),
    "rg": _rg,
    "find": _find,
    "xargs": _xargs,
    "sed": sed.judge_sed,
    "sort": _only(_SORT, "sort"),
    "file": _only(_FILE, "file"),
    "tree": _tree,
    "uniq": _uniq,
    "printf": _printf,
    "test": _test,
}
