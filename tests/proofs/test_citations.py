import pytest

from todori_core.workers.citations import KnownTests
from todori_core.workers.receipts import ReceiptError, parse_verdict

TAX, ROW = "tests/test_cart.py::TestCart::test_tax", "tests/test_cart.py::test_rows"
ADDS, GO, ODD = "src/a.test.ts::cart::adds", "example.com/shop::TestTax", "a.test.js::it's `$(x)`  **so**"
KNOWN = KnownTests(
    proving=[TAX, f"{ROW}[a b]", ADDS, f"{GO}/zero", "works", ODD, "a/test_a.py::test_twin"],
    passing=[f"{ROW}[c]", f"{ADDS} two", GO, "b/test_b.py::test_twin", "t.py::test_mixed[1]"],
    red=[f"{TAX}es", f"{ADDS} three", "t.py::test_mixed[2]"],
    skipped=["t.py::test_later", f"{ROW}[d]"],
    red_lines={f"{TAX}es": ["tests/test_cart.py", 10, 12], "t.py::test_mixed[2]": ["t.py", 1, 3]},
)


def graded(*lines, known=KNOWN):
    [evidence] = known.grade(parse_verdict("\n".join(lines), "/project", 1).citations)
    return evidence["grade"], evidence["test"]


@pytest.mark.parametrize(
    "remark",
    [TAX, f"`{TAX}`", f"— {TAX}.", f"({TAX})", f"{TAX} — passes, and fails without the change", f"./{TAX}",
     f"/project/{TAX}", f"proved by **{TAX}** which checks it", "test_cart.py::TestCart::test_tax",
     "TestCart.test_tax", "test_tax", f"{ROW}[c], {TAX}", f"{TAX}. It checks the sum"],
)  # fmt: skip
def test_an_id_as_models_write_it(remark):
    assert graded(f"ok 1 cart.py:3 {remark}") == ("proved", TAX)


@pytest.mark.parametrize(
    ("remark", "grade", "test"),
    [
        (ROW, "proved", f"{ROW}[a b]"),
        (f"{ROW}[c] covers it", "tested", f"{ROW}[c]"),
        ("src/a.test.ts > cart > adds", "proved", ADDS),
        ('"adds"', "proved", ADDS),
        (f"{ADDS} two (passes)", "tested", f"{ADDS} two"),
        ("TestTax/zero", "proved", f"{GO}/zero"),
        ("TestTax", "tested", GO),
        (ODD, "proved", ODD),
        ("works", "proved", "works"),
        ("works as asked, and adds", "read", None),
        ("test_twin", "read", None),
        ("", "read", None),
    ],
)
def test_a_remark_stands_for_one_test_or_none(remark, grade, test):
    assert graded(f"ok 1 cart.py:3 {remark}") == (grade, test)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (f"ok 1 cart.py:3 {TAX}es", "is red"),
        ("ok 1 cart.py:3 see test_taxes", "is red"),
        (f"ok 1 cart.py:3 {TAX}, {ADDS} three", "is red"),
        ("ok 1 cart.py:3 t.py::test_mixed", "is red"),
        ("ok 1 tests/test_cart.py:10", "test_taxes, which is cited for criterion 1, is red"),
        (f"ok 1 tests/../tests/test_cart.py:12 {TAX}", "is red"),
        ("ok 1 cart.py:3 t.py::test_later", "is skipped"),
        ("ok 1 cart.py:3 (see tests/test_cart.py::test_made_up)", "no test"),
        (f"ok 1 cart.py:3 other/{TAX}", "no test"),
        (f"ok 1 cart.py:3 {ADDS} four", "no test"),
    ],
)
def test_what_cannot_be_cited(line, reason):
    with pytest.raises(ReceiptError, match=reason):
        graded(line)


def test_a_line_beside_a_red_test_or_in_a_green_case_of_it_can():
    assert graded("ok 1 tests/test_cart.py:13") == ("read", None)
    assert graded("ok 1 t.py:2 t.py::test_mixed[1]") == ("tested", "t.py::test_mixed[1]")


def test_the_strongest_citation_counts():
    assert graded("ok 1 a.py:1", f"ok 1 a.py:1 {TAX}", f"ok 1 a.py:1 {GO}") == ("proved", TAX)


def test_where_no_test_ran_a_cited_one_is_only_read():
    assert graded(f"ok 1 a.py:1 {TAX}", known=KnownTests()) == ("read", None)
