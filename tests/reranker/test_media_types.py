import pytest

from genrefacet.api import Index
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from support import crawls
from support.browser import client_of
from support.cli import refusal, run, run_json
from support.document_files import docx_file, paragraph, pdf_file

SITE = "http://example.org"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("documents")
    files = {
        "a.html": crawls.html_page("Birds", "A kingfisher came back."),
        "b.pdf": pdf_file(["River survey", "We walked."], [], ["One kingfisher was seen."]),
        "c.docx": docx_file(paragraph("Minutes on the kingfisher")),
        "cut.pdf": pdf_file(["Lost"])[:60],
        "cut.docx": docx_file(paragraph("Lost"))[:-200],
    }
    crawls.fill(folder / "example.org", files)
    where = ("--index", folder / "index")
    summary = run_json("index", folder / "example.org", "--workers", 2, *where, status=1)
    assert (summary["indexed"], summary["failed"]) == (3, 2)
    return folder / "index"


@pytest.mark.parametrize(
    ("query", "media_type", "found"),
    [
        ("kingfisher", "PDF", ["b.pdf"]),
        ("kingfisher", ["text/html", "word"], ["a.html", "c.docx"]),
        ("kingfisher filetype:docx", None, ["c.docx"]),
        ("kingfisher -filetype:pdf", None, ["a.html", "c.docx"]),
        ("kingfisher filetype:docx", "pdf", []),
    ],
)
def test_hits_are_filtered_by_media_type(index, query, media_type, found):
    hits = Index(index).search(query, view="flat", media_type=media_type)["hits"]
    assert sorted(hit["url"] for hit in hits) == [f"{SITE}/{name}" for name in found]


def test_the_terminal_shows_the_type_and_the_page(index):
    shown = run("search", "kingfisher", "--media-type", "pdf", "--index", index).stdout
    assert f"{SITE}/b.pdf#page=3 · PDF" in shown
    assert "Did you mean 'pdf'?" in refusal("search", "a", "--media-type", "pfd", "--index", index)


def test_the_web_page_opens_a_pdf_at_the_match(index):
    with open_store(Location(str(index))) as store, client_of(store) as client:
        asked = {"q": "kingfisher", "media_type": "pdf", "view": "flat"}
        [hit] = client.get("/api/search", params=asked).json()["hits"]
        page = client.get("/", params=asked).text
    assert (hit["media_type"], hit["page_number"]) == ("application/pdf", 3)
    assert f'href="{SITE}/b.pdf#page=3"' in page
    assert ">PDF</span>" in page
