"""The lines at the end of a unit's commit message that programs read: its task, proofs and walks.

    Todori-Proof: 1 tests/test_cart.py::test_negative
    Todori-Walk: {"criterion":2,"steps":[{"visit":"/"},{"see":"Cart"}]}
    Todori-Task: 0b6a…

A long one goes on in the next line, after one space, since commit linters refuse long lines.
"""

import json
import re
from typing import NamedTuple

TASK = "Todori-Task: "  # before the task's UUID
PROOF = "Todori-Proof: "
WALK = "Todori-Walk: "
PROJECT = "Todori-Project: "  # before the folder of a project below git's root
_WIDTH = 100


class Proof(NamedTuple):
    criterion: int
    test: str


def proof_line(proof: Proof) -> str:
    return _folded(f"{PROOF}{proof.criterion} {proof.test}")


def walk_line(walk: object) -> str:
    return _folded(WALK + json.dumps(walk, separators=(",", ":")))


def _folded(line: str) -> str:
    rest, lines = line, []
    while len(rest) > _WIDTH:
        # Git and hooks strip a space at a line's end, so no break stands beside one.
        cut = next((at for at in range(_WIDTH, len(PROOF), -1) if " " not in rest[at - 1 : at + 1]), None)
        if cut is None:
            break
        lines.append(rest[:cut])
        rest = f" {rest[cut:]}"
    return "\n".join([*lines, rest])


def project_in(message: str) -> str:
    """The folder of the project whose tests the proofs name. Empty for git's root."""
    found = re.search(rf"^{PROJECT}(.+)", message.replace("\r\n", "\n"), re.MULTILINE)
    return found[1] if found else ""


def proofs_in(message: str) -> list[Proof]:
    """Also in the middle of a message, where a squash leaves them."""
    body = message.replace("\r\n", "\n").partition("\n")[2]
    found = re.findall(rf"^{PROOF}(\d{{1,9}}) (.+(?:\n \S.*)*)", body, re.MULTILINE)
    return [Proof(int(number), test.replace("\n ", "")) for number, test in found]


def walks_in(message: str) -> list[str]:
    """Each as JSON, not yet checked."""
    body = message.replace("\r\n", "\n").partition("\n")[2]
    return [walk.replace("\n ", "") for walk in re.findall(rf"^{WALK}(.+(?:\n \S.*)*)", body, re.MULTILINE)]
