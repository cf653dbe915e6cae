"""The lines at the end of a unit's commit message that programs read: its task, and its proofs.

    Todori-Proof: 1 tests/test_cart.py::test_negative
    Todori-Task: 0b6a…

A long one goes on in the next line, after one space, since commit linters refuse long lines.
"""

import re
from typing import NamedTuple

TASK = "Todori-Task: "  # before the task's UUID
PROOF = "Todori-Proof: "
PROJECT = "Todori-Project: "  # before the folder of a project below git's root
_WIDTH = 100


class Proof(NamedTuple):
    criterion: int
    test: str


def proof_line(proof: Proof) -> str:
    rest, lines = f"{PROOF}{proof.criterion} {proof.test}", []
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
