import gzip

import pytest

from support.crawls import fill, html_page, response
from support.reading import Reading

PAGE = html_page("禽流感")


def test_a_heritrix_job_gives_its_finished_archives(tmp_path):
    files = {
        "warcs/a.warc.gz": gzip.compress(response("http://example.org/a", PAGE)),
        "warcs/b.warc.gz.open": gzip.compress(response("http://example.org/b", PAGE))[:-30],
        "logs/crawl.log": "2024-05-01T08:30:00Z 200 512 http://example.org/a - - text/html\n",
        "logs/alerts.log": "",
        "state/0000.jdb": bytes(range(32)) * 9,
        "crawler-beans.cxml": '<?xml version="1.0"?><beans/>',
        "labels.tsv": "url\tgenre\nhttp://example.org/a\tnews\n",
        "settings.json": '{"depth": 3}',
        "site.js": "document.write('<html><body>')",
    }
    got = Reading(fill(tmp_path, files))
    assert (got.urls, got.failed, len(got.skipped)) == (["http://example.org/a"], [], 8)


def test_a_mirrored_api_answer_is_no_page_but_an_export_beside_it_is(tmp_path):
    record = '{"link": "http://example.org/a", "title": {"rendered": "A"}}'
    fill(tmp_path, {"example.org/wp-json/posts/1": record, "example.org/items.json": record})
    got = Reading(tmp_path)
    assert ([page.title for page in got.pages], len(got.skipped)) == (["A"], 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.warc", PAGE),
        ("a.xml", '<?xml version="1.0"?>' + PAGE),
        ("a.php", "Warning: no such table\n" + PAGE),
        ("a.HTML", "只有文字"),
        ("a.html", "{% block %}" + PAGE),
        ("a.html", "\n" * 9000 + PAGE),
        ("a.html", PAGE.replace("<p>", "<p>\0\0")),
    ],
)
def test_html_is_recognised_under_any_name(read, name, content):
    assert [page.html for page in read(content, name).records] == [content.encode()]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty file"),
        (b"\xef\xbb\xbf \r\n", "empty file"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "not HTML (a JPEG image)"),
        (b"BM" + bytes(range(64)), "not HTML (binary data)"),
    ],
)
def test_an_html_file_that_is_none_is_skipped(read, content, reason):
    got = read(content, "a.html")
    assert [skipped.reason for skipped in got.skipped] == got.reasons == [reason]


def test_a_named_file_of_no_known_format_is_a_failure(read):
    assert read("Things to do\n").failed[0].reason.startswith("not a crawl")
