"""Running one check in one folder."""

import re
import shlex
import tempfile
import threading
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from todori_core.checks.reading import OUR_DOING, Reading, described, shortened
from todori_core.checks.results import CheckResult, Status
from todori_core.checks.variables import check_variables
from todori_core.languages.check import Check, Step
from todori_core.languages.reports import Report, tidy_text
from todori_core.languages.survey import read_json
from todori_core.languages.table import LANGUAGES, TOOLS
from todori_core.languages.targets import MAKE_LACKS_A_TOOL
from todori_core.text import one_line
from todori_core.workspace.checkouts.checkout import Checkout
from todori_core.workspace.processes import NOT_FOUND, Finished, run_process

_STEP_END = re.compile(r"\n::todori-step-ended((?: \d+)+)\n")
_MISSING_TOOL = "|".join(
    [MAKE_LACKS_A_TOOL, *(form for language in LANGUAGES for form in language.missing_tool_forms)]
)
_REPORT_VARIABLES = {
    name: value for language in LANGUAGES for name, value in language.report_variables.items()
}


def may_be_chance(check: Check, result: CheckResult, old: CheckResult | None) -> bool:
    """Whether the result has failures that are not in the `old` one, and that a second run might not have."""
    known = Counter(failure.key for failure in old.failures) if old else Counter()
    steady = check.steps and all(step.tool and TOOLS[step.tool].kind != "tests" for step in check.steps)
    return (
        result.status == "failed"
        and not steady
        and bool(Counter(item.key for item in result.failures) - known)
    )


def combined(first: CheckResult, second: CheckResult) -> CheckResult:
    """Two runs as one result, in which what failed in only one of them is flaky."""
    if second.status not in ("passed", "failed") or (first.tests and not second.tests):
        return first
    if not first.tests or not second.tests:
        return replace(second, status="flaky", output=first.output) if second.ok else second
    both = (first.tests, second.tests)
    flaky = {name for name in first.tests if {tests.get(name) for tests in both} == {"passed", "failed"}}
    failures = [failure for failure in second.failures if failure.key not in flaky]
    again = {failure.key for failure in failures}
    failures += [item for item in first.failures if item.key in first.tests and item.key not in flaky | again]
    tests = {**first.tests, **second.tests}
    tests.update({item.key: "failed" for item in failures if item.key in tests})
    tests.update(dict.fromkeys(flaky, "flaky"))
    if failures:
        return replace(
            second, status="failed", failures=failures, tests=tests, output=second.output or first.output
        )
    return replace(second, status="flaky", failures=[], tests=tests, output=first.output)


def run_once(
    checkout: Checkout,
    check: Check,
    cancel: threading.Event | None = None,
    *,
    limit: int = 0,
    keep_output: bool = False,
) -> CheckResult:
    """`limit` stands in for the setting's timeout. With `keep_output`, a pass has its output too."""
    project, root = checkout.project, checkout.root
    steps, limit, began = _steps(check, root), limit or project.settings.check_timeout, time.monotonic()
    with tempfile.TemporaryDirectory(prefix="todori-", ignore_cleanup_errors=True) as folder:
        spare, reading = Path(folder), Reading()
        variables = check_variables(checkout, check, spare)
        script = checkout.relocation.apply(_script(check.prelude, steps, spare))
        started = _file_system_time(spare)
        finished = run_process(script, root / check.folder, limit, variables, cancel)
        plain = OUR_DOING.sub("", tidy_text(finished.output, root, check.folder))
        ran = _by_step(finished, plain, len(steps))
        for number, (code, output) in enumerate(ran):
            report = Report(
                steps[number].tool, code, output, root, check.folder, spare / str(number), started
            )
            reading.add(report, check.junit if number == len(ran) - 1 else "")
    if "mypy" in check.command and int(time.time()) == int(time.time() - (time.monotonic() - began)):
        time.sleep(1 - time.time() % 1)  # its cache would miss an edit of the same size in the same second
    status = _status(finished, ran, reading)
    printed = shortened("\n".join(output for code, output in ran if code or status == "passed"))
    detailed = reading.failures and all(failure.detail for failure in reading.failures)
    return CheckResult(
        check.name,
        check.command,
        status,
        reading.failures if status in ("failed", "timeout") else [],
        ""
        if status == "passed" and not keep_output
        else described(reading.failures)
        if detailed
        else printed,
        reading.tests,
        _doubt(check, status, reading, steps[len(ran) - 1 :], printed, limit),
        round(time.monotonic() - began, 2),
    )


def _file_system_time(folder: Path) -> float:
    """Files are stamped by a coarser clock than the system's."""
    mark = folder / "started"
    mark.touch()
    return mark.stat().st_mtime


def _steps(check: Check, root: Path) -> tuple[Step, ...]:
    if check.scripts:
        now = read_json(root / check.folder / "package.json").get("scripts")
        if not isinstance(now, dict) or any(
            now.get(name, "") != body for name, body in check.scripts.items()
        ):
            return check.pinned
    return check.steps or (Step(check.command),)


def _script(prelude: str, steps: tuple[Step, ...], spare: Path) -> str:
    """One shell runs them all, so that `cd` and `export` hold."""
    lines = ["todori_codes=", *(f"todori_{name}=${name}" for name in _REPORT_VARIABLES)]
    if prelude:  # if it fails, the steps tell what is then amiss
        lines.append(f"{prelude} >/dev/null 2>&1")
    for number, step in enumerate(steps):
        lines.append(f"export TODORI_REPORT={shlex.quote(str(spare / str(number)))}")
        for name, options in _REPORT_VARIABLES.items():
            # An unknown command, such as `make test`, may well start a runner that reads this.
            added = "" if step.tool else options.replace('"', '\\"')
            if not any(name in earlier.text for earlier in steps[:number]):
                lines.append(f'export {name}="$todori_{name} {added}"')
        command = f"eval {shlex.quote(step.text)}"
        if step.tool and TOOLS[step.tool].reports_on_stdout and TOOLS[step.tool].report in step.text:
            command += ' >"$TODORI_REPORT.out"'
        lines += [command, "todori_code=$?"]
        # Each mark repeats the earlier codes, since the middle of a long output is cut.
        lines.append('todori_codes="$todori_codes $todori_code"')
        lines.append(r"""printf '\n::todori-step-ended%s\n' "$todori_codes" """)
        if not step.independent:
            lines.append("[ $todori_code = 0 ] || exit $todori_code")
    return "\n".join(lines)


def _by_step(finished: Finished, output: str, total: int) -> list[tuple[int, str]]:
    """The exit code and output of each step that began."""
    *ended, rest = _STEP_END.split(output)
    texts = {len(codes.split()): text for text, codes in zip(ended[::2], ended[1::2], strict=True)}
    codes = ended[-1].split()[:total] if ended else []
    ran = [(int(code), texts.get(count, "")) for count, code in enumerate(codes, 1)]
    stopped_by_us = bool(ran) and ran[-1][0] == finished.code != 0 and not finished.timed_out
    if len(ran) < total and not stopped_by_us:
        ran.append((finished.code, rest))
    return ran


def _status(finished: Finished, ran: list[tuple[int, str]], reading: Reading) -> Status:
    if finished.timed_out:
        return "timeout"
    for code, text in ran:
        if code == NOT_FOUND or (code and len(text) < 500 and re.search(_MISSING_TOOL, text, re.MULTILINE)):
            return "missing"
    return "failed" if finished.code or reading.failures else "passed"


def _doubt(
    check: Check, status: Status, reading: Reading, last: tuple[Step, ...], output: str, limit: int
) -> str:
    if status == "missing":
        said = re.search(r"(?m)^.*(not found|No module|no such|No such|not installed).*$", output)
        cause = one_line(said[0] if said else output, 200)
        return f"A tool is missing ({cause}). Install it, or name another command under [checks]."
    if status == "timeout":
        return f"It did not end within {limit} seconds. Raise check_timeout, or name a quicker command."
    if status == "failed" and len(last) > 1:
        return f"It stopped at `{one_line(last[0].text, 60)}`, so the rest never ran. Mend that first."
    outcomes = set((reading.tests or {}).values())
    expected = reading.tests is not None or any(
        step.tool and TOOLS[step.tool].kind == "tests" for step in last
    )
    if check.junit and reading.tests is None:
        return f"It wrote no readable JUnit report to {check.junit}. Mend that, or [junit] in the settings."
    # Such a tool finds tests with no configuration, so where it finds none there are none.
    if reading.tests == {} and status == "passed" and last[0].tool and TOOLS[last[0].tool].compiles:
        return ""
    if expected and reading.tests is None and status == "passed":
        return "No test could be read from its output, so nothing shows that any ran."
    if expected and outcomes <= {"skipped"}:
        return f"It ran no test. If there are any, mend what keeps `{check.command}` from running them."
    if expected and "passed" not in outcomes:
        return "No test passed."
    return "It gave up before the end. Mend what it reports." if reading.gave_up else ""
