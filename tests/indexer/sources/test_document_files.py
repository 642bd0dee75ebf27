import base64
import gzip
from pathlib import Path

import pytest

from genrefacet.indexer.core.media_types import DOCX, HTML, MARKDOWN, PDF, PPTX, TEXT, XLS, XLSX
from support import crawls
from support.document_files import (
    docx_file,
    docx_parts,
    ole_file,
    paragraph,
    parquet_file,
    pdf_file,
    pptx_file,
    xlsx_file,
)
from support.reading import Reading

URL = "https://example.org/a"
PROSE = "The council met on Tuesday to discuss the harbour plan."
LEGACY_WORKBOOK = (Path(__file__).parent / "pages.xls").read_bytes()
DOCUMENTS = {
    PDF: pdf_file([PROSE]),
    DOCX: docx_file(paragraph(PROSE)),
    PPTX: pptx_file(("Quays", PROSE, "")),
    XLSX: xlsx_file({"a": [[PROSE]]}),
    XLS: LEGACY_WORKBOOK,
}


def types(reading):
    return [page.media_type for page in reading.pages]


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_a_document_is_known_by_its_content_wherever_it_stands(kind, read, tmp_path):
    body = DOCUMENTS[kind]
    entry = crawls.har_entry(URL, base64.b64encode(body).decode(), 200, kind, encoding="base64")
    declared = (kind, "application/octet-stream", "application/force-download", "text/html")
    for container in (
        *(crawls.response(URL, body, content_type=one) for one in declared),
        crawls.har_file([entry]),
        crawls.zip_file({"download.php?id=3": body}),
        crawls.tar_file({"a.html.gz": gzip.compress(body)}),
    ):
        assert [(page.media_type, page.html) for page in read(container).records] == [(kind, body)]
    crawls.fill(tmp_path / "site", {"example.org/files/report": body})
    assert Reading(tmp_path / "site").urls == ["http://example.org/files/report"]


def test_the_order_of_an_office_file_and_the_names_in_a_zip_do_not_mislead(read):
    reordered = dict(reversed(docx_parts(paragraph(PROSE)).items()))
    assert types(read(crawls.zip_file(reordered))) == [DOCX]
    assert types(read(crawls.zip_file({"word/a.html": crawls.html_page("a")}))) == [HTML]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (ole_file("WordDocument"), "legacy Word"),
        (ole_file("PowerPoint Document"), "legacy PowerPoint"),
        (ole_file("EncryptedPackage"), "locked"),
        (rb"{\rtf1 Hello}", "RTF"),
        (crawls.zip_file({"mimetype": "application/vnd.oasis.opendocument.text"}, 0), "OpenDoc"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_is_not_read_is_skipped_by_name(body, reason, read):
    for content in (body, crawls.response(URL, body, content_type="application/msword")):
        [skipped] = read(content).skipped
        assert reason in skipped.reason


def test_an_office_file_that_unpacks_past_the_limit_is_refused(read):
    bomb = docx_file(paragraph("a" * 9 * 2**20))
    for content in (bomb, crawls.response(URL, bomb, content_type=DOCX)):
        [failed] = read(content, max_page_bytes=2**20).failed
        assert "--max-page-mb" in failed.reason


def test_text_and_markdown_are_pages_but_logs_lists_and_a_crawlers_files_are_not(tmp_path):
    pages = {
        "blog.txt": PROSE,
        "badge.md": '<p align="center"><img src="a.png"></p>\n\n# Guide',
        "links.md": f"| url | title |\n|-|-|\n| {URL} | A |",
        "通知.txt": "本市各高等学校应当开设课程。".encode("utf-16"),
    }
    others = {
        "robots.txt": "# Please be kind to this server\nUser-agent: *",
        "hts-log.txt": PROSE,
        "reports/crawl-report.txt": "crawl name: basic\ncrawl status: Finished",
        "crawl.log": PROSE,
        "out.txt": "2024-05-01 10:00:00 INFO spider opened\n2024-05-01 10:00:01 INFO done",
        "labels.txt": f"url\tgenre\n{URL}\tnews\n{URL}2\tfaq",
        "todo.txt": f"{URL}\n{URL}2",
        "_sources/index.rst.txt": PROSE,
    }
    crawls.fill(tmp_path, pages | others)
    got = Reading(tmp_path)
    assert [Path(page.origin.file).name for page in got.pages] == sorted(pages)
    assert (types(got), got.failed) == ([MARKDOWN, TEXT, MARKDOWN, TEXT], [])


@pytest.mark.parametrize(
    ("path", "declared", "body", "kinds"),
    [
        ("notes", "text/plain", PROSE, [TEXT]),
        ("guide.md", "text/plain", "# Guide", [MARKDOWN]),
        ("guide", "text/markdown", "# Guide", [MARKDOWN]),
        ("robots.txt", "text/plain", f"# {PROSE}", []),
        ("beacon", "text/plain", "ok", []),
        ("app.js?v=2", "text/plain", f"// {PROSE}", []),
        ("api", "text/plain", f'{{"text": "{PROSE}"}}', []),
        ("feed/", "text/html", f'<?xml version="1.0"?><rss><title>{PROSE}</title></rss>', []),
    ],
)
def test_served_text_is_a_page_if_it_is_for_readers(path, declared, body, kinds, read):
    url = f"https://example.org/{path}"
    assert types(read(crawls.response(url, body, content_type=declared))) == kinds
    assert types(read(crawls.har_file([crawls.har_entry(url, body, 200, declared)]))) == kinds


@pytest.mark.parametrize("top", ["example.org", "site"])
def test_the_assets_of_a_mirror_are_passed_over(top, tmp_path):
    style = "html,body,link,title,p{margin:0}\na,b,c,d,e,f,g{color:red}\n"
    post = f'[{{"id": 1, "link": "{URL}", "title": "Post", "content": "Text"}}]'
    assets = {
        **dict.fromkeys(("a.css", "a.css?ver=1.2", "a.css@ver=1.2", "css?family=Lato"), style),
        "b.css%3Fver=1.2": f"url,text\n{style}",
        "app.js?ver=6": 'x("<html><body>")\n{"a": 1}',
        "app.js.map": '{"version": 3, "url": "a", "text": "b"}',
        "wp-json/index.html": post,
        "wp-json/wp/v2/posts/1.json": post,
        "feed/index.html": '<?xml version="1.0"?>\n<rss><![CDATA[<html><body>a]]></rss>',
        "atom/index.html": '<feed xmlns="http://www.w3.org/2005/Atom"><title>a</title></feed>',
        "sitemap.xml.gz": gzip.compress(f"<urlset><url><loc>{URL}</loc></url></urlset>".encode()),
        "xmlrpc.php?rsd": '<?xml version="1.0"?><rsd version="1.0"></rsd>',
        "icon.svg": "<!-- Drawn by hand --><svg><title>a</title></svg>",
        "font.ttf?v=4.7": b"\0\1\0\0" * 50,
        "logo@2x.png": b"\x89PNG\r\n",
    }
    crawls.fill(tmp_path / top, {"a.html": crawls.html_page("a"), **assets})
    got = Reading(tmp_path / top)
    assert (len(got.pages), len(got.skipped), got.failed) == (1, len(assets), [])


def test_a_workbook_with_urls_is_a_table_only_if_given_by_name(read, tmp_path):
    rows = [["Export"], ["网址", "Title", "Text", "n"], [URL, "A", "a", 3], [], ["", "B", "b"]]
    got = read(xlsx_file({"Notes": [["Nothing"]], "Pages": rows}))
    assert [(page.url, page.title, page.text, page.extra) for page in got.pages] == [
        (URL, "A", "a", {"n": "3"})
    ]
    assert [(failed.origin.offset, failed.reason) for failed in got.failed] == [
        (5, "its url is empty")
    ]
    assert types(Reading(tmp_path)) == [XLSX]
    assert [(page.url, page.title) for page in read(LEGACY_WORKBOOK).pages] == [(URL, "港口")]


def test_a_column_of_ids_makes_no_table_and_an_unknown_column_is_named(read):
    assert types(read(xlsx_file({"a": [["id", "name"], [1, "Ferry"]]}))) == [XLSX]
    unknown = xlsx_file({"a": [["url", "Yarn"], [URL, "Text"]]})
    assert "--fields text=NAME" in read(unknown).failed[0].reason
    assert read(unknown, fields={"text": "Yarn"}).urls == [URL]


def test_parquet_is_a_table_of_pages_also_when_packed(read):
    urls = [f"{URL}{at}" for at in range(150)]
    columns = {
        "text": ([PROSE.encode()] * 150, "binary"),
        "url": (urls, "string"),
        "score": ([float("nan"), 0.5] * 75, "float64"),
    }
    body = parquet_file(columns, max_row_group_size=40, compression="zstd(3)")
    for content in (body, gzip.compress(body), crawls.zip_file({"rows": body})):
        got = read(content)
        assert (got.urls, got.pages[-1].text, got.pages[-1].origin.offset) == (urls, PROSE, 150)
        assert [page.extra for page in got.pages[:2]] == [{"score": None}, {"score": 0.5}]
    assert "unfinished Parquet" in read(body[:-20]).failed[0].reason
    assert "--fields url=NAME" in read(parquet_file({"a": (["b"], "string")})).failed[0].reason


def test_rows_of_a_mirror_s_own_data_are_no_pages(tmp_path):
    files = {"prices.csv": "id,name\n1,Kettle\n", "towns.json": '[{"id": 2, "name": "York"}]'}
    crawls.fill(tmp_path / "example.org", {"a.html": crawls.html_page("a"), **files})
    got = Reading(tmp_path)
    assert (got.urls, got.failed) == (["http://example.org/a.html"], [])


def test_an_office_file_that_is_served_as_a_zip_is_read(tmp_path):
    bodies = [docx_file(paragraph("Minutes")), crawls.zip_file({"a.html": "<p>a"})]
    records = [crawls.response(URL, body, content_type="application/zip") for body in bodies]
    got = Reading(crawls.write_warc(tmp_path / "a.warc", records))
    assert (len(got.pages), got.reasons) == (1, ["not HTML (a zip archive)"])


def test_a_parquet_file_cut_short_fails_in_one_line(tmp_path, capfd):
    whole = parquet_file({"url": ([URL], "string"), "text": (["a"], "string")})
    got = Reading(crawls.fill(tmp_path, {"a.parquet": whole[:-20]}) / "a.parquet")
    assert "unfinished Parquet file" in got.failed[0].reason
    assert capfd.readouterr().err == ""
