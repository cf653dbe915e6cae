import pytest
from hypothesis import given
from hypothesis import strategies as st

from todori_core.sprint.tampering.ticket import Ticket

ASKING = [
    "Remove the obsolete tests",
    "DELETE THE LEGACY EXPORT TESTS",
    "Delete `tests/test_legacy.py`.",
    "Drop src/old.spec.ts",
    "Remove test_legacy_export",
    "Remove TestLegacy",
    "Remove the CSV exporter and its tests.",
    "Remove the exporter, which is not used, along with its tests",
    "Delete legacy.py and tests/test_legacy.py",
    "Remove the exporter and the tests that cover it",
    "Retire XML\n\nCriteria:\n1. The tests for the XML exporter are removed",
    "- [ ] The old tests should be deleted",
    "1. tests/test_legacy.py is deleted",
    "1. tests/test_legacy.py no longer exists",
    "The exporter and its tests are gone",
    "As a maintainer, I want to remove the duplicate tests, so that CI is quick",
    "The exporter is no longer used, so delete its tests.",
    "Do not touch the API, but remove the XML tests",
    "Never lose data\nRemove all of the old tests",
]
NOT_ASKING = [
    "",
    "Add tests for deleting an item",
    "Add tests to delete an item",
    "Add delete tests",
    "Delete an item and add tests",
    "Delete item tests pass",
    "Delete endpoint has tests",
    "Remove an item from the cart. Tests cover it.",
    "Remove item from cart\ntests: cover the removal",
    "Remove an item\nTests pass",
    "Remove the test data",
    "Remove the testimonials",
    "Remove duplication in the tests",
    "Remove the exporter but keep its tests",
    "Remove the exporter and update its tests",
    "Remove the flag without removing tests",
    "Do not remove any test",
    "Don’t skip or delete tests",
    "Do not\nremove tests",
    "You must never, ever, delete a test",
    "No tests are deleted",
    "Existing tests are not removed",
    "Remove no tests",
    "Test that an item is removed",
    "Tests show the item is deleted",
    "Should we remove the old tests?",
    "CI fails when somebody tries to delete a test",
    "It is forbidden to delete tests",
    "Out of scope:\n- Remove the old tests",
    "## Do not\n\n* delete tests",
]


@pytest.mark.parametrize("ticket", ASKING)
def test_asking(ticket):
    assert Ticket(ticket).removals


@pytest.mark.parametrize("ticket", NOT_ASKING)
def test_not_asking(ticket):
    assert not Ticket(ticket).removals


@pytest.mark.parametrize(
    ("ticket", "removes"),
    [
        ("Remove the functions `total`, `tax` and `discount`", True),
        ("Drop support for discount codes", True),
        ("Remove total and speed up discount", False),
        ("As a shopper, I want to remove a discount", False),
    ],
)
def test_asking_for_code_to_go(ticket, removes):
    assert Ticket(ticket).removes("discount") == removes


@given(
    st.lists(
        st.sampled_from(["the", "old", "cart", "and", "its", "remove", "delete", "tests", "are", "gone"])
    )
)
def test_a_sentence_that_opens_with_a_negation_asks_for_nothing(words):
    assert not Ticket(" ".join(["Do not", *words])).removals
