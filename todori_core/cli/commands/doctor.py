from dataclasses import asdict

import click

from todori_core.cli.output import emit, json_option
from todori_core.doctor.finding import Finding
from todori_core.text import counted
from todori_core.workspace.project import find_project

_INDENT = "\n" + " " * 21


@click.command("doctor")
@json_option
def command() -> None:
    """Check the machine and the project, and say how to mend what is wrong.

    It looks at Python, git, Claude Code, its hooks and permissions, the board, the checks, the browser, the
    Todoist link and the log. It changes nothing. It exits 1 on a problem, and 0 if there are only warnings.
    """
    from todori_core.doctor.examination import examine

    findings = list(examine(find_project()))
    statuses = [finding.status for _, finding in findings]
    counts = [counted(statuses.count(kind), kind) for kind in ("problem", "warning") if kind in statuses]
    lines = [*(_line(*pair) for pair in findings), "", f"{', '.join(counts) or 'All is well'}."]
    emit([{"name": name, **asdict(finding)} for name, finding in findings], "\n".join(lines))
    if "problem" in statuses:
        raise click.exceptions.Exit(1)


def _line(name: str, finding: Finding) -> str:
    lines = [*finding.detail.splitlines(), *([f"Fix: {finding.fix}"] if finding.fix else [])]
    return f"{finding.status:<8} {name:<11} {_INDENT.join(lines)}"
