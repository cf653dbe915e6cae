"""What a diff does to tests and checks that its ticket does not ask for."""

from typing import NamedTuple

from todori_core.sprint.tampering.change import Change
from todori_core.sprint.tampering.configuration import loosened_configuration
from todori_core.sprint.tampering.fates import Fates
from todori_core.sprint.tampering.scripts import weakened_scripts
from todori_core.sprint.tampering.suppressions import new_suppressions
from todori_core.sprint.tampering.ticket import Ticket
from todori_core.sprint.tampering.weakened_tests import weakened_tests
from todori_core.text import one_line
from todori_core.workspace.git import Git


class Scan(NamedTuple):
    findings: list[str]  # each as "path: what"
    fates: Fates


def scan_diff(git: Git, before: str, after: str, ticket: str) -> Scan:
    """`before` and `after` are commits or trees."""
    change, asked = Change(git, before, after), Ticket(ticket)
    fates = Fates(change, asked)
    findings = [
        *weakened_tests(fates),
        *loosened_configuration(change),
        *weakened_scripts(change),
        *new_suppressions(change),
    ]
    lines = (one_line(f"{found.path}: {found.what}", 300) for found in findings if not asked.asks_for(found))
    return Scan(list(dict.fromkeys(lines)), fates)
