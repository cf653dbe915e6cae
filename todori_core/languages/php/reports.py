"""What PHPUnit and Pest report, and what PHP's linters print."""

import re
from pathlib import Path

from todori_core.languages.junit import JUnitCase, read_junit
from todori_core.languages.php.composer import file_of_class
from todori_core.languages.php.source import PhpSource
from todori_core.languages.reports import Case, Report
from todori_core.languages.survey import read_manifest

DIAGNOSTIC_FORMS = (
    r"^(?:PHP )?(?P<message>(?:Parse|Fatal) error: .+) in (?P<path>.+?) on line (?P<line>\d+)$",
    r"^(?P<path>[^\s:][^:\n]*?\.php)(?: \(in context of [^)]*\))?:(?P<line>\d+):(?:\d+:)? ?(?P<message>.+)",
    r'<file name="(?P<path>[^"]+)">',  # a formatter's, in Checkstyle's form
)


def read_tests(report: Report) -> list[Case] | None:
    """After a fatal error the report is empty, which raises ValueError."""
    content = report.content(".xml") if report.tool else None
    if content is None:
        return None
    return [_case(found, report) for found in read_junit(content)]


def _case(found: JUnitCase, report: Report) -> Case:
    # PHPUnit starts a failure's text with the test's class and name, and Pest with its name alone.
    php_class = found.classname.replace(".", "\\")
    detail = found.detail.removeprefix(f"{php_class}::").removeprefix(found.name)
    if detail.startswith(" ("):  # PHPUnit 9 adds the values of a data set
        detail = detail.partition("\n")[2]
    # Laravel quotes a page's exception with a hundred frames of its own.
    detail = re.sub(r"(?m)^(#\d+ |at )?vendor/.*\n", "", report.tidy(detail)).strip()
    message = " ".join(re.split(r"\n\n|\nat ", detail)[0].split())
    if not found.file or php_class.startswith("PHPUnit\\Framework\\"):  # it stands in for a broken provider
        return Case("::".join(found.suites[-1:]), found.outcome, "", message, detail, is_test=False)
    name, _, data_set = found.name.partition(" with data set ")
    path, names = _path_and_names(found, name, report)
    parameters = "[" + data_set.strip('"') + "]" if data_set else ""
    test_id = "::".join([path, *names]) + parameters
    if found.error_type.endswith("RiskyTestError"):  # no failure, and since PHPUnit 10 not reported as one
        return Case(test_id, "passed", path)
    return Case(test_id, found.outcome, path, message, detail)


def _path_and_names(found: JUnitCase, name: str, report: Report) -> tuple[str, list[str]]:
    place, separator, _ = found.file.partition("::")
    short_class = found.classname.rpartition(".")[2]
    if found.classname.startswith("P.") and not separator:  # before 2.32, Pest gave only what it generated
        return found.classname.removeprefix("P."), [name]
    if not separator:
        return report.locate(place), list(filter(None, [short_class, name]))
    if place.endswith(".php"):
        *groups, title = name.split("` → ")
        return report.locate(place), [*(group.removeprefix("`") for group in groups), title]
    # Of a class that is written for PHPUnit, Pest gives no file, and a method's name only in prose.
    file = file_of_class(report.root / report.folder, found.classname.replace(".", "\\"))
    if file is None:
        return found.classname, [name]
    return report.locate(str(file)), [short_class, _method_called(name, file)]


def _method_called(title: str, file: Path) -> str:
    php, letters = PhpSource(), _letters(title)
    for test in php.find_tests(file.name, php.parse(file.name, read_manifest(file).encode())):
        if _letters(test.names[-1]) in (letters, f"test{letters}"):
            return test.names[-1]
    return title


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
