"""Specs that are saved from Word."""

import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.planning.plans import store, story


def add_xml(document, xml):
    document.element.body.sectPr.addprevious(parse_xml(xml.replace(">", f" {nsdecls('w')}>", 1)))


def test_a_word_document_is_a_spec(repo):
    document = docx.Document()
    document.add_heading("Loans", 1)
    document.add_paragraph("Renew a <loan> for 2*7*1 days", style="List Number")
    document.add_paragraph("Return a book", style="List Number")
    withdrawn = document.add_paragraph("Pay by ", style="List Bullet")
    withdrawn.add_run("cheque or ").font.strike = True
    withdrawn.add_run("card")
    table = document.add_table(2, 3)
    for cell, text in zip(
        table._cells, ["ID", "Need", "Status", "FR-1", "Print | mail", "Open"], strict=True
    ):
        cell.text = text
    add_xml(
        document,
        "<w:sdt><w:sdtContent><w:p><w:del><w:r><w:delText>Old.</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>Tracked.</w:t></w:r></w:ins></w:p></w:sdtContent></w:sdt>",
    )
    document.add_heading("Later", 1)
    document.add_paragraph("E-books.")
    document.save(repo.root / "spec.docx")

    entries = [x for x in repo.json("spec", "spec.docx") if x["kind"] not in ("heading", "header")]
    report = store(
        repo, story("a", covers=["1", "2", "FR-1"]), spec="spec.docx", out_of_scope={"Later": "2028"}
    )

    assert [(entry["heading"], entry["text"]) for entry in entries] == [
        ("Loans", "Renew a <loan> for 2*7*1 days"),
        ("Loans", "Return a book"),
        ("Loans", "Pay by card"),
        ("Loans", "Print | mail"),
        ("Loans", "Tracked."),
        ("Later", "E-books."),
    ]
    assert [entry["text"] for entry in report["uncovered"]] == ["Pay by card", "Tracked."]


@pytest.mark.parametrize(
    ("size", "cause"), [(None, "not a Word document"), (1, "not a Word document"), (21_000_000, "too large")]
)
def test_what_only_has_the_name_is_refused(repo, size, cause):
    repo.write({"spec.docx": "Plain text"})
    if size:
        with zipfile.ZipFile(repo.root / "spec.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("word/document.xml", " " * size)

    assert cause in repo.run("spec", "spec.docx", code=1).stderr
