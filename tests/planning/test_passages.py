"""Splitting specs of many styles into passages."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from todori_core.errors import TodoriError
from todori_core.planning import spec_text
from todori_core.planning.spec.changes import Change
from todori_core.planning.spec.files import SpecFile
from todori_core.planning.spec.labels import is_made_from_words, normal_id

# Each passage is shown under its section, with R for an id that is made from its words.
SPECS = {
    "ids and stories": (
        """\
        ### User Story 1 - Browse albums
        **Scenarios**:

        1. **Given** an album, it shows photos
        ### Requirements
        - **FR-001**: Albums are sorted,
          newest first. See FR-002.
        - 🔴 FR-002 — `--help` works
        - ~~**FR-003**: Withdrawn~~
        - Photos open (FR-004)
        """,
        """\
        US1 Browse albums
         R Scenarios:
          US1.1 Given an album, it shows photos
        R Requirements
         FR-001 Albums are sorted, newest first. See FR-002.
         FR-002 --help works
         R ~~**FR-003**: Withdrawn~~
         FR-004 Photos open
        """,
    ),
    "prose": (
        "# Loans\nReaders renew\nonline.\n\nWe send a mail.\n",
        "R Loans\n R Readers renew online.\n R We send a mail.\n",
    ),
    "one numbered list": ("1. Add\n   - up to 99\n1. Remove\n", "1 Add\n R up to 99\n2 Remove\n"),
    "two numbered lists": ("## A\n1. Add\n## B\n1. Pay\n", "R A\n R Add\nR B\n R Pay\n"),
    "contents": (
        "1. [FR-1 Cart](#cart)\n## FR-1 Cart\n- [x] Add\n",
        "R FR-1 Cart\nFR-1 Cart\n R Add\n",
    ),
    "contents without links": ("1. Cart\n## 1. Cart\n- Add\n", "R Cart\n1 Cart\n R Add\n"),
    "a table in HTML": (
        "<table><tr><td>FR-1</td><td>Add</td></tr>\n<tr><td>FR-2</td><td>Pay</td></tr></table>\n",
        "FR-1 Add\nFR-2 Pay\n",
    ),
    "a label that is cited again": (
        "1. AC1: Renew\n\n| AC | Result |\n|---|---|\n| AC1 | met |\n",
        "AC1 Renew\nR AC | Result\n R AC1 met\n",
    ),
    "the same label under every story": (
        "## Story 1\n- AC1: Add\n## Story 2\n- AC1: Pay\n",
        "US1\n US1.AC1 Add\nUS2\n US2.AC1 Pay\n",
    ),
    "other languages": (
        "## História de Usuário 1 - Entrar\nComo leitor, entro.\n"
        "## 要件2：検索\n・題名で探せる\n- ФТ-3 Поиск\n",
        "História-de-Usuário-1 Entrar\n R Como leitor, entro.\n要件2 検索\n R 題名で探せる\n ФТ-3 Поиск\n",
    ),
    "plain text": (
        "CART SPEC\n\nFiles are UTF-8 and we\nuse S3 storage.\n\nNEEDS\n    FR1: Add an item\n      to it\n"
        "    fr2: Remove it\n\nLater:\n•\tPaying\n\nThat is all.\n",
        "R CART SPEC\n R Files are UTF-8 and we use S3 storage.\nR NEEDS\n FR1 Add an item to it\n"
        " fr2 Remove it\n R Later:\n  R Paying\n R That is all.\n",
    ),
    "one wish to a line": (
        "Readers renew a loan\nReaders pay a fee\n",
        "R Readers renew a loan\nR Readers pay a fee\n",
    ),
    "numbered sections in plain text": (
        "1. Overview\nWe sell hats.\n\n2. Needs\n\n2.1 Cart\n- Add\n",
        "1 Overview\n R We sell hats.\n2 Needs\n 2.1 Cart\n  R Add\n",
    ),
    "a table with no header": (
        "| Need | A reader can renew a loan. |\n|---|---|\n| Limit | 3 times |\n",
        "R Need A reader can renew a loan.\nR Limit 3 times\n",
    ),
    "other markup": (
        "== Cart\n* Add\n\nPaying\n~~~~~~\nBy card.\n",
        "R Cart\n R Add\nR Paying\n R By card.\n",
    ),
    "all in a fence": ("```markdown\n# Cart\n- Add\n```\n", "R Cart\n R Add\n"),
    "tags and code": (
        "---\nowner: shop\n---\n<PRD>\n<!-- a remark -->\n```\nFR-1: code\n```\n</PRD>\n",
        "R owner: shop\nR <!-- a remark -->\nR FR-1: code\n",
    ),
}
PIECES = [
    *[
        "# ",
        "## ",
        "- ",
        "1. ",
        "2.1 ",
        "[ ] ",
        "FR-1",
        "Story 1",
        "Word",
        "AB",
        "|",
        "|---|",
        "---",
        "\n",
        "\n\n",
    ],
    *["  ", ":", "> ", "```", "`", "~~", "<b>", "<!--", "[a]: b", "²", ",", '"', "\u2028", "\x0c", "@"],
]


def split(text, name="spec.md"):
    return SpecFile(Path(name), text).passages()


def outlined(passages):
    lines = [f"{' ' * x.depth}{'R' if is_made_from_words(x.id) else x.id} {x.text}" for x in passages]
    return "".join(f"{line.rstrip()}\n" for line in lines)


@pytest.mark.parametrize("style", SPECS)
def test_a_spec_is_split_by_its_structure(style):
    text, expected = map(textwrap.dedent, SPECS[style])

    assert outlined(split(text)) == expected


def test_gherkin_is_split_in_any_language():
    text = "Funktionalität: Korb\n  @smoke\n  Szenario: Kauf\n    Angenommen es gibt:\n      | Hut |\n"

    assert outlined(split(text, "korb.feature")) == (
        "R Funktionalität: Korb\n R Szenario: Kauf\n  R Angenommen es gibt: | Hut |\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        'ID,Need,Status\nFR-1,"Add, then pay",Open\n',
        "id;need;STATUS\n;;\nFR-1;Add, then pay;Open\n",
        'Cart\n\nStatus\tNeed\tID\nOpen\t"Add,\nthen pay"\tFR-1\n',
        "FR-1\tAdd, then pay\n",
        "sep=;\nExported;May\nID;Need;Status\nFR-1;\x1b[32mAdd, then pay\x1b[0m;Open\n",
    ],
)
def test_a_spreadsheet_gives_the_same_however_it_is_saved(text):
    assert split(text, "spec.CSV")[-1][:2] == ("FR-1", "Add, then pay")


def test_a_quotation_left_open_swallows_no_rows():
    with pytest.raises(TodoriError, match="line 2 is never closed"):
        split('ID,Need\nFR-1,"Renew a loan\nFR-2,Pay a fee\n', "spec.csv")


def test_a_bar_in_a_cell_loses_no_text():
    row = split("| ID | Need | Status |\n|-|-|-|\n| FR-1 | Export as csv | json | Open |\n")[-1]

    assert (row.id, row.text, row.status) == ("FR-1", "Export as csv json Open", "")


def test_a_first_row_that_is_no_header_needs_a_story_too():
    assert [row.kind for row in split("Renew a loan,High\nPay a fee,High\n", "spec.csv")] == ["row", "row"]


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["md", "csv", "feature"]))
def test_every_line_with_words_is_in_a_passage_with_an_id_of_its_own(text, suffix):
    if suffix == "csv":
        text += '\n"Last"'  # closes a quotation that is open
    passages = split(text, f"spec.{suffix}")

    held = {line for passage in passages for line in range(passage.line, passage.end_line + 1)}
    assert {number for number, line in enumerate(text.split("\n"), 1) if line.strip()} <= held
    assert len({normal_id(passage.id) for passage in passages}) == len(passages)


def test_no_passage_is_lost_to_another_with_the_same_short_id():
    ids = {passage.id for passage in split("".join(f"Need {number},\n" for number in range(3_000)), "a.csv")}

    assert len(ids) == 3_000
    assert max(map(len, ids)) > min(map(len, ids))


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.text("abc", min_size=1, max_size=8), min_size=2, max_size=8, unique=True))
def test_an_unnumbered_item_keeps_its_id_when_others_come_and_go(items):
    def ids(listed):
        return {entry.text: entry.id for entry in split("".join(f"- [ ] {item}\n" for item in listed))}

    assert ids(items[:0:-1]).items() <= ids(items).items()


@pytest.mark.parametrize(
    "spellings", [("FR-001", "fr1", "FR 01", "FR_1"), ("US1", "User Story 1", "US-01"), ("1", "#1", "1.")]
)
def test_an_id_has_many_spellings(spellings):
    assert len(set(map(normal_id, spellings))) == 1


def test_different_ids_stay_apart():
    ids = ["FR-1", "FR-10", "FR-100", "FR-1.1", "FR-11", "FR-1.10", "NFR-1", "FR-1-2", "R-00219", "R-02190"]

    assert len(set(map(normal_id, ids))) == len(ids)


def test_an_entry_says_where_it_lies(repo):
    repo.write({"spec.md": "\ufeff# Later\r\n\r\n- FR-1: Share\r\n  a list\r\n".encode()})

    heading, item = repo.json("spec", "spec.md")

    assert (item["line"], item["end_line"], item["heading"], item["parent"]) == (3, 4, "Later", heading["id"])
    assert repo.run("spec", "spec.md", "--full").stdout == (
        f"[{heading['id']}] # Later\n[FR-1] - FR-1: Share\n  a list\n"
    )


def test_a_long_spec_is_read_whole_in_pages():
    text = "".join(f"- FR-{number}: {'word ' * 200}\n" for number in range(60)) + "\n" + "long " * 9_000

    pages = spec_text.pages([Change(passage) for passage in split(text)], text)

    assert max(map(len, pages)) < 29_000
    assert ("".join(pages).count("word"), "".join(pages).count("long")) == (12_000, 9_000)


def test_a_url_is_told_how_to_get_its_text(repo):
    message = repo.run("spec", "https://example.com/prd?v=2", code=1).stderr

    assert "https://example.com/prd?v=2 is a URL" in message
    assert "export the page" in message
