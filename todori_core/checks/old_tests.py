"""What a change does to the tests that were there before it."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from todori_core.checks import variants
from todori_core.checks.change import Change, Source
from todori_core.checks.proofs import Prover
from todori_core.checks.touched_tests import TouchedTests, definition_of
from todori_core.languages.language import TestDefinition
from todori_core.languages.syntax import field_text, tokens_of
from todori_core.languages.table import belongs_to_tests, language_of
from todori_core.workspace.checks.model import CheckResult, Outcome


class Fates(NamedTuple):
    gone: list[str]
    skipped: list[str]  # they ran before


def find_fates(
    change: Change, touched: TouchedTests, before: list[CheckResult], after: list[CheckResult]
) -> Fates:
    """A test that only moved, was renamed, or has other parameters is not gone."""
    fates, now = Fates([], []), {result.name: result for result in after}
    old_tests = [test for source in change.before.values() for test in source.tests]
    for result in before:
        tests = now[result.name].tests if result.name in now else None
        if result.tests is None or now.get(result.name, result).status in ("timeout", "missing"):
            continue
        arrived = {name: outcome for name, outcome in (tests or {}).items() if name not in result.tests}
        unclaimed = Counter(map(_family, arrived))
        for test_id, outcome in result.tests.items():
            if test_id in (tests or {}):
                successors = [(tests or {})[test_id]]
            elif definition := definition_of(test_id, old_tests):
                successors = _outcomes_of(touched.moved.get(definition, definition), tests or {})
            else:  # its cases are made from data, or its language is not one that Todori reads
                unclaimed[_family(test_id)] -= 1
                successors = [arrived[name] for name in arrived if _family(name) == _family(test_id)]
                successors = successors if unclaimed[_family(test_id)] >= 0 else []
            if not successors:
                fates.gone.append(test_id)
            elif outcome != "skipped" and set(successors) == {"skipped"}:
                fates.skipped.append(test_id)
    return fates


def find_failing_old_versions(
    prover: Prover, touched: TouchedTests, before: list[CheckResult], fates: Fates
) -> list[str]:
    """The tests whose version on the base fails on the candidate. Only those affected are run."""
    change = prover.change
    affected = [*touched.rewritten, *_tests_with_changed_surroundings(change)]
    affected = [test for test in affected if test not in touched.moved]
    settled = {*fates.gone, *fates.skipped}
    tests = [
        (result.name, test_id)
        for result in before
        for test_id, outcome in (result.tests or {}).items()
        if outcome == "passed" and test_id not in settled and definition_of(test_id, affected)
    ]
    if not tests:
        return []
    run = prover.run(variants.candidate_with_old_tests(change), tests)
    rewritten = [test_id for _, test_id in tests if definition_of(test_id, touched.rewritten)]
    # Where a runner cannot single a test out, any rewriting of it may hide a failure.
    return [
        test_id
        for _, test_id in tests
        if run.outcomes.get(test_id) != "passed" and (test_id not in run.unrunnable or test_id in rewritten)
    ]


def users_of_data(change: Change, path: str) -> list[str]:
    """The base's test files that a snapshot is named after, or that name a file of test data."""
    name = posixpath.basename(path)
    folder = posixpath.dirname(path)
    listed = change.git.fields(
        "ls-tree",
        "-z",
        "--name-only",
        change.base,
        "--",
        posixpath.join(posixpath.dirname(folder), "") or ".",
    )
    owners = [
        other for other in listed if posixpath.basename(other).partition(".")[0] == name.partition(".")[0]
    ]
    found = change.git.raw(
        "grep", "-z", "-l", "-F", "-e", name.partition(".")[0] or name, change.base, codes=(0, 1)
    )
    naming = [row.partition(":")[2] for row in found.decode(errors="surrogateescape").split("\0")]
    return sorted({other for other in [*owners, *naming] if language_of(other) and belongs_to_tests(other)})


def _outcomes_of(test: TestDefinition, outcomes: dict[str, Outcome]) -> list[Outcome]:
    return [outcome for test_id, outcome in outcomes.items() if definition_of(test_id, [test])]


def _family(test_id: str) -> str:
    """A test's own name, without its file, groups or parameters."""
    return test_id.partition("[")[0].rpartition("::")[2]


def _tests_with_changed_surroundings(change: Change) -> Iterator[TestDefinition]:
    """Old tests whose own code is as it was, but whose file's set-up, snapshot or data is not."""
    for path, old in change.before.items():
        if old.tests and path in change.after and _has_changed_set_up(old, change.after[path]):
            yield from old.tests
    for path in change.test_paths:
        if not language_of(path) and change.git.mode_at(change.base, path):
            for user in users_of_data(change, path):
                if source := change.source_at(change.base, user):
                    yield from source.tests


def _has_changed_set_up(old: Source, new: Source) -> bool:
    """Whether the file differs in more than its tests, further imports, and new helpers and groups."""
    old_imports, old_parts = _set_up(old)
    new_imports, new_parts = _set_up(new)
    if not old_imports <= new_imports or Counter(old_parts.values()) - Counter(new_parts.values()):
        return True
    old_labels, old_words = {test.label for test in old.tests}, set(tokens_of(old.root))
    for node, tokens in new_parts.items():
        if tokens and tokens not in old_parts.values():
            inside = [
                test for test in new.tests if node.start_byte <= test.nodes[0].start_byte < node.end_byte
            ]
            is_new_group = inside and old_labels.isdisjoint(test.label for test in inside)
            is_new_helper = field_text(node, "name") and field_text(node, "name") not in old_words
            if not (is_new_group or is_new_helper):
                return True
    return False


def _set_up(source: Source) -> tuple[set[tuple[str, str]], dict[Node, tuple[str, ...]]]:
    """What the file imports, as pairs of a module and a word, and its other parts without their tests."""
    tests = {node for test in source.tests for node in test.nodes}
    imports, parts = set(), {}
    for node in source.inline_tests or source.root.named_children:
        if "import" in node.type or node.type == "use_declaration":
            module = field_text(node, "module_name") or field_text(node, "source")
            imports |= {(module, token) for token in tokens_of(node) if token not in "()"}
        elif tokens := tokens_of(node, skip=tests):
            parts[node] = tokens
    return imports, parts
