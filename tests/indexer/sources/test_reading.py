"""Paths, folders and saved pages."""

import csv
import gzip
import os
import pickle

import pytest

from genrefacet.indexer.core.errors import InputError, UnusablePageError
from genrefacet.indexer.page.parsing import parse_page
from genrefacet.indexer.sources.options import parse_fields
from genrefacet.indexer.sources.reading import input_files, read_file, read_paths
from genrefacet.indexer.text.analyzer import Analyzer
from support.crawls import as_bytes, html_page, response, zip_file
from support.paths import SHARED, needs_shared
from support.reading import Reading

PAGE = html_page("禽流感")


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


@pytest.mark.parametrize("path", ["nowhere.warc", "", "https://example.org/"])
def test_a_missing_path_is_refused_before_anything_is_read(tmp_path, path):
    with pytest.raises(InputError, match=r"does not exist|is a URL"):
        read_paths([str(tmp_path), path])


def test_each_file_is_read_once_under_its_true_name(tmp_path):
    fill(tmp_path, {"b/page.html": PAGE, "c.html": PAGE})
    (tmp_path / "a").symlink_to("b")
    (tmp_path / "b/loop").symlink_to("..")
    (tmp_path / "b/itself").symlink_to("itself")
    (tmp_path / "b/alias.html").symlink_to("../c.html")
    os.mkfifo(tmp_path / "pipe")

    got = Reading(tmp_path, tmp_path / "c.html")

    assert [page.url for page in got.records] == [
        (tmp_path / name).as_uri() for name in ("b/page.html", "c.html")
    ]


def test_files_can_be_read_apart_and_one_that_vanishes_fails_alone(tmp_path):
    files = pickle.loads(pickle.dumps(input_files([fill(tmp_path, {"a": PAGE, "b": PAGE})])))
    (tmp_path / "a").unlink()
    [failed], [page] = (list(read_file(file)) for file in files)
    assert (failed.reason, page.html) == (
        "cannot be read: No such file or directory",
        PAGE.encode(),
    )


def test_a_gbk_file_name_is_decoded(tmp_path):
    fill(tmp_path, {os.fsdecode("通知公告.html".encode("gbk")): PAGE})
    [page] = Reading(tmp_path, base_url="http://example.org/").pages
    assert page.url == "http://example.org/通知公告.html"
    assert page.origin.file.endswith("通知公告.html")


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


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("www.example.org/index.html", "http://www.example.org/"),
        ("example.org/news/a b.html", "http://example.org/news/a%20b.html"),
        ("example.org:8080/show.php?id=3.html", "http://example.org:8080/show.php?id=3"),
        ("may/example.com.cn/about", "http://example.com.cn/about"),
        ("example.org/www.example.org/a.html", "http://www.example.org/a.html"),
    ],
)
def test_a_wget_mirror_gives_back_its_urls(tmp_path, name, url):
    fill(tmp_path, {name: "<!-- saved from url=(0019)http://template.cn/ -->" + PAGE})
    for given in (tmp_path, (tmp_path / name).parent, tmp_path / name):
        assert Reading(given).urls == [url]


def test_a_mirrored_api_answer_is_no_page_but_an_export_beside_it_is(tmp_path):
    record = '{"link": "http://example.org/a", "title": {"rendered": "A"}}'
    fill(tmp_path, {"example.org/wp-json/posts/1": record, "example.org/items.json": record})
    got = Reading(tmp_path)
    assert ([page.title for page in got.pages], len(got.skipped)) == (["A"], 1)


@pytest.mark.parametrize("folder", ["site.old", "v1.2", "pages.zip"])
def test_a_folder_with_a_dot_is_not_always_a_host(tmp_path, folder):
    fill(tmp_path, {f"{folder}/a.html": PAGE})
    assert Reading(tmp_path).urls == [(tmp_path / folder / "a.html").as_uri()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("comment", "url", "captured"),
    [
        (
            "Mirrored from example.org/a?b=1 by HTTrack Website Copier/3.x [XR&CO'2014], "
            "Wed, 01 May 2024 08:30:00 GMT",
            "http://example.org/a?b=1",
            "2024-05-01T08:30:00Z",
        ),
        ("saved from url=(0021)https://example.org/a", "https://example.org/a", None),
        ("saved from url=(0014)about:internet", "http://example.net/docs/a.html", None),
        ("saved from url=(0016)http://localhost", "http://example.net/docs/a.html", None),
    ],
)
def test_a_saved_page_says_where_it_came_from(read, comment, url, captured, encoding):
    body = f"<!DOCTYPE html>\n<!-- {comment} -->{PAGE}".encode(encoding)
    [page] = read(body, "a.html", base_url="http://example.net/docs/").records
    assert (page.url, page.captured, page.html) == (url, captured, body)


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


def test_fields_are_checked():
    assert parse_fields("URL=link, text = 正文") == {"url": "link", "text": "正文"}
    with pytest.raises(InputError, match="Did you mean 'title'"):
        parse_fields("titel=a")


@needs_shared
def test_real_crawls_give_their_pages_and_phrases():
    analyzer = Analyzer()
    with (SHARED / "crawls/expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len(rows) >= 28
    for row in rows:
        got = Reading(SHARED / "crawls" / row["file"])
        texts = {}
        for raw in got.pages:
            try:
                texts[raw.url] = " ".join(parse_page(raw, analyzer).text.split())
            except UnusablePageError:
                continue
        assert (len(texts), got.failed) == (int(row["html_pages"]), []), row["file"]
        assert row["phrase"] in texts[row["url"]], row["file"]


def test_an_undated_record_was_last_seen_when_its_file_was_written(tmp_path):
    inputs = {
        "a.csv": b"url,text,crawled_at\nu,a,\nv,a,2020-01-01\n",
        "b.zip": zip_file({"page.html": html_page("a")}),
        "c.html": html_page("wget dates this one by the server").encode(),
    }
    for name, content in inputs.items():
        (tmp_path / name).write_bytes(content)
        os.utime(tmp_path / name, (1714552200, 1714552200))
    written, stated = "2024-05-01T08:30:00Z", "2020-01-01T00:00:00Z"
    times = [(page.captured, page.last_seen) for page in Reading(tmp_path).pages]
    assert times == [(None, written), (stated, stated), (None, written), (None, None)]
