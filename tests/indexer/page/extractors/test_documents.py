import csv
import time

import pytest

from genrefacet.api import Index
from genrefacet.indexer.core import media_types, sandbox
from genrefacet.indexer.core.errors import DamagedDocumentError, UnusablePageError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.text.analyzer import Analyzer
from support.cli import run_json
from support.document_files import docx_file, paragraph, pdf_file, pptx_file, xlsx_file
from support.paths import SHARED

ANALYZER = Analyzer()
PROSE = "The council met on Tuesday to discuss the harbour plan."


def parsed(body, kind, url="https://example.org/files/harbour_plan.bin", **more):
    body = body.encode() if isinstance(body, str) else body
    return parse_page(RawPage(url, body, media_type=getattr(media_types, kind), **more), ANALYZER)


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        ("Harbour plan 2030", "Harbour plan 2030"),
        ("港口规划", "港口规划"),
        *(
            (junk, "A new quay for the town")
            for junk in ("", "Microsoft Word - x.doc", "untitled", "Slide 1", "plan_v2.indd", "上")
        ),
    ],
)
def test_a_pdf_without_a_real_title_is_named_by_its_largest_type(stated, title):
    lines = ["Town council", ("A new quay", 20), ("for the town", 20), PROSE, PROSE]
    page = parsed(pdf_file(lines, title=stated), "PDF")
    assert (page.title, page.published, page.media_type) == (title, "2024-05-01", media_types.PDF)


def test_ligatures_hyphens_and_wrapped_lines_of_a_pdf_are_undone():
    lines = ["The \ufb01rst exam-", "ple is a well-", "known one, as well as", "the best known."]
    text = parsed(pdf_file(lines), "PDF").text
    assert text == "The first example is a well-known one, as well as the best known."


def test_chinese_lines_of_a_pdf_are_joined_and_radicals_become_characters():
    lines = [
        "通知",
        "本市各高等学校应当在今年秋季开设机器",
        "学习课程，并向\u2f24众开放\u2ed3期讲座。",
    ]
    page = parsed(pdf_file(lines), "PDF")
    assert page.text == "通知\n本市各高等学校应当在今年秋季开设机器学习课程，并向大众开放长期讲座。"
    assert (page.title, page.lang) == ("通知", "zh")


def test_each_page_of_a_pdf_has_its_start():
    page = parsed(pdf_file(["One."], [], ["Three.", "More."], ["Four."]), "PDF")
    assert [page.text[at : at + 4] for at in page.page_starts] == ["One.", "Thre", "Thre", "Four"]


def test_a_scan_and_a_locked_pdf_are_left_out_with_the_reason():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
    for body, reason in (
        (pdf_file([], ["2"]), "scan"),
        (pdf_file([PROSE], trailer=lock), "locked"),
    ):
        with pytest.raises(UnusablePageError, match=reason) as raised:
            parsed(body, "PDF")
        assert not isinstance(raised.value, DamagedDocumentError)


def test_word_gives_tables_text_boxes_and_footnotes_but_not_what_was_deleted():
    box = f"<w:txbxContent>{paragraph('In a box')}</w:txbxContent>"
    body = (
        paragraph("Draft 3")
        + paragraph("Harbour plan", "Title")
        + f"<w:p><w:r><w:t>Har</w:t></w:r><w:r><mc:Choice>{box}</mc:Choice>"
        f"<mc:Fallback>{box}</mc:Fallback></w:r><w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
        "<w:r><w:instrText>HYPERLINK x</w:instrText><w:t>bour</w:t>"
        "<w:tab/><w:t>dues</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc>{paragraph('Ferry')}</w:tc><w:tc>{paragraph('12')}</w:tc></w:tr></w:tbl>"
    )
    page = parsed(docx_file(body, footnotes=paragraph("A note")), "DOCX")
    lines = ["Draft 3", "Harbour plan", "Harbour dues", "In a box", "Ferry 12", "A note"]
    assert page.text.split("\n") == lines
    assert (page.title, page.published) == ("Harbour plan", "2023-02-03")


def test_an_entity_reads_no_file(tmp_path):
    (secret := tmp_path / "private.txt").write_text("walrus")
    prolog = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    assert parsed(docx_file(paragraph("Before &e;"), prolog=prolog), "DOCX").text == "Before"


def test_entities_do_not_multiply():
    entities = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(12))
    prolog = f'<!DOCTYPE d [<!ENTITY e0 "ha">{entities}]>'
    with pytest.raises(DamagedDocumentError):
        parsed(docx_file(paragraph("Before &e12;"), prolog=prolog), "DOCX")


def test_slides_come_in_their_order_with_their_notes():
    slides = ("Quays", "First", "Say hello"), ("Dues", "Second", "")
    page = parsed(pptx_file(*slides, title="PowerPoint Presentation"), "PPTX")
    assert (page.title, page.text.split()) == (
        "Quays",
        ["First", "Quays", "Say", "hello", "Second", "Dues"],
    )


def test_a_workbook_gives_its_visible_sheets():
    sheets = {"Sheet1": [["Harbour dues"], ["Ferry", 12, 0.1]], "泊位": [["北"]], "Old": [["x"]]}
    page = parsed(xlsx_file(sheets, hidden=["Old"]), "XLSX")
    assert page.text == "Harbour dues\nFerry 12 0.1\n北\n泊位"
    assert (page.title, page.published) == ("Harbour dues", "2023-02-03")


def test_a_file_that_asks_for_all_memory_fails_alone():
    corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    with pytest.raises(DamagedDocumentError):
        parsed(xlsx_file({"a": [["x"]]}, more_rows=corner), "XLSX")
    assert parsed(pdf_file([PROSE]), "PDF").text == PROSE


def test_a_reader_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(sandbox, "DOCUMENT_SECONDS", 1)
    with pytest.raises(DamagedDocumentError, match="limit of 1 seconds"):
        sandbox.contained(time.sleep, 100)


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: 'Birds: a guide'\ndate: 2024-03-14\ntags: [walrus]\n---\n",
        "\ufeff---\r\ntitle: Birds: a guide\r\ndate: 2024-03-14 10:00\r\n---\r\n",
        '+++\ntitle = "Birds: a guide"\ndate = 2024-03-14T10:00:00Z\n+++\n',
    ],
)
def test_front_matter_gives_the_title_and_date_and_no_text(front):
    page = parsed(f"{front}# Rivers\n\nSome text.", "MARKDOWN")
    assert (page.title, page.published) == ("Birds: a guide", "2024-03-14")
    assert page.text == "Rivers\nSome text."


def test_markdown_is_its_rendered_text():
    source = (
        "# The *king*fisher\n\n[Report](https://example.org/walrus) ![](data:image/png;base64,AAAA)"
        "{% include walrus.html %} on <script> and `{% raw %}`\n\n机器\n学习\n\n|a|b|\n|-|-|\n|c|d|"
    )
    page = parsed(source, "MARKDOWN")
    assert page.title == "The kingfisher"
    assert page.text.split() == [
        "The",
        "kingfisher",
        "Report",
        "on",
        "<script>",
        "and",
        "{%",
        "raw",
        "%}",
        "机器学习",
        "a",
        "b",
        "c",
        "d",
    ]


def test_prose_between_two_rules_is_no_front_matter_and_the_name_is_the_last_title():
    page = parsed("---\nJust some words\n\n---\nMore.", "MARKDOWN")
    assert (page.title, page.text) == ("harbour plan", "Just some words\nMore.")


def test_a_text_file_is_named_by_its_first_line_and_read_in_its_encoding():
    body = "港口通知\n\n本市各高等学校应当在今年秋季开设机器\n学习课程。\n".encode("gbk")
    page = parsed(body, "TEXT", content_type="text/plain; charset=gbk")
    assert page.title == "港口通知"
    assert "机器学习" in page.text


@pytest.mark.skipif(not (SHARED / "documents").is_dir(), reason="../shared/documents is absent")
def test_real_documents_are_found_by_their_phrases(tmp_path):

    with (SHARED / "documents/expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    read = [row for row in rows if row["outcome"] == "indexed" and not row["file"].endswith(".doc")]
    paths = [SHARED / "documents" / row["file"] for row in rows]
    summary = run_json("index", *paths, "--workers", 1, "--index", tmp_path / "index")
    assert (summary["indexed"], summary["skipped"], summary["failed"]) == (len(read), 4, 0)
    index = Index(tmp_path / "index")
    for row in read:
        hits = index.search(f'"{row["phrase"]}"', view="flat")["hits"]
        assert [(hit["url"].rpartition("/")[2], hit["lang"]) for hit in hits] == [
            (row["file"], row["lang"])
        ]
