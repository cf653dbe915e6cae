from dataclasses import asdict

import click

from todori_core.checks.results import CheckResult
from todori_core.cli.output import emit, json_option
from todori_core.languages.check import Check
from todori_core.text import counted, listed, one_line
from todori_core.workspace.project import Project, find_project


@click.command("checks")
@click.option("--list", "only_list", is_flag=True, help="Show what was found and why, and run nothing.")
@click.option("--fresh", is_flag=True, help="Also run the checks that have passed on these very files.")
@json_option
def command(only_list: bool, fresh: bool) -> None:
    """Run the project's checks on the working tree."""
    from todori_core.checks.cache import forget_results
    from todori_core.checks.comparison import NO_CHECKS, unchecked
    from todori_core.checks.detection import detect_checks
    from todori_core.checks.running import run_checks
    from todori_core.workspace.checkouts.snapshots import snapshot

    project = find_project()
    if project.workbench and not only_list:
        _try_gate(project)
        return
    checks = detect_checks(project)
    if not checks:
        emit([], "No checks were found.")
        click.echo(NO_CHECKS.partition(". ")[2], err=True)
        raise click.exceptions.Exit(0 if only_list else 1)
    if only_list:
        states = [(check, "missing" if check.missing else "found") for check in checks]
        lines = [*(_heading(check, state) for check, state in states), *unchecked(checks, [])]
        emit([{**_about(check), "status": state} for check, state in states], "\n".join(lines))
        return
    # Someone who asks again after a failure may have mended what no file shows, such as a database.
    # The audit must learn of that too, though it may judge another tree.
    forget_results(project, only_failures=not fresh)
    too_large: list[str] = []
    commit = snapshot(project, too_large)
    if too_large:
        advice = "If they need one, let git track or ignore it."
        click.echo(
            f"Untracked and too large, so the checks do without: {listed(too_large)}. {advice}", err=True
        )
    results = run_checks(project, checks, commit)
    pairs, doubts = list(zip(checks, results, strict=True)), unchecked(checks, results)
    lines = [*(_outcome(check, result) for check, result in pairs), "", *doubts, _summary(results, doubts)]
    emit([{**_about(check), **asdict(result)} for check, result in pairs], "\n".join(lines))
    if len(doubts) == len(checks) or not all(result.ok for result in results):
        raise click.exceptions.Exit(1)


def _try_gate(project: Project) -> None:
    """On a workbench, the answer is the gate's own."""
    from todori_core.sprint.trial import try_gate

    trial = try_gate(project)
    emit(trial._asdict(), trial.text)
    if not trial.passed:
        raise click.exceptions.Exit(1)


def _about(check: Check) -> dict[str, str]:
    return {name: getattr(check, name) for name in ("name", "kind", "command", "folder", "why", "missing")}


def _heading(check: Check, state: str, note: str = "") -> str:
    where = "" if check.folder == "." else f" in {check.folder}"
    return f"{state:<8} {check.name}{note}\n         {one_line(check.command)}{where}  ({check.why})"


def _outcome(check: Check, result: CheckResult) -> str:
    notes = [] if result.tests is None else [counted(len(result.tests), "test")]
    notes += [] if result.status == "missing" else ["cached" if result.cached else f"{result.seconds:.1f} s"]
    lines = [_heading(check, result.status, "".join(f", {note}" for note in notes))]
    lines += [f"    flaky: {name}" for name, outcome in (result.tests or {}).items() if outcome == "flaky"]
    if result.status in ("failed", "timeout"):
        lines += [f"    {line}".rstrip() for line in result.output.splitlines()]
    return "\n".join(lines)


def _summary(results: list[CheckResult], doubts: list[str]) -> str:
    if red := [result.name for result in results if result.status in ("failed", "timeout")]:
        return f"{len(red)} of {counted(len(results), 'check')} failed: {', '.join(red)}."
    return "Not fully checked." if doubts else f"{counted(len(results), 'check')} passed."
