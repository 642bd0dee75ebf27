"""Today's crawlers' exports, read without --fields, and the warnings about others."""

import json

import pytest

from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker.retrieve.given_hits import read_hits
from support.crawls import fill, write_jsonl
from support.reading import Reading

URL, TIME = "http://example.org/2009/04/17/otters", "2024-03-05T10:00:00Z"
TEXT, MARKDOWN = "Otters are back.", "Otters are [**back**](http://example.org/b)."
FIRECRAWL = {
    "markdown": MARKDOWN,
    "metadata": {"title": "Survey", "sourceURL": URL, "statusCode": 200},
}
CRAWL4AI = {
    "url": URL,
    "html": "",
    "success": True,
    "markdown": {"raw_markdown": MARKDOWN, "fit_markdown": ""},
    "metadata": {"title": "Survey"},
}
APIFY = {"url": URL, "crawl": {"loadedTime": TIME}, "metadata": {"title": "Survey"}, "text": TEXT}
ELASTIC = {"id": "5f", "url": URL, "title": "Survey", "body_content": TEXT, "last_crawled_at": TIME}
FINEWEB = {"text": TEXT, "id": "<urn:uuid:1>", "url": URL, "dump": "CC-MAIN-2024-10", "date": TIME}


def read(tmp_path, value):
    return Reading(fill(tmp_path, {"a.json": json.dumps(value)}) / "a.json")


def parsed(raw):
    page = parse_page(raw, Analyzer())
    return page.url, page.title, page.text


@pytest.mark.parametrize(
    "export",
    [
        {"success": True, "id": "job", "data": [FIRECRAWL]},
        {"success": True, "results": [CRAWL4AI]},
        [APIFY],
        {"hits": {"hits": [{"_id": "5f", "_source": ELASTIC}]}},
    ],
    ids=["firecrawl", "crawl4ai", "apify", "elastic"],
)
def test_an_export_reads_alike_in_index_and_rerank(tmp_path, export):
    [record], [hit] = read(tmp_path, export).records, read_hits(export)
    assert parsed(record) == parsed(hit.raw_page()) == (URL, "Survey", TEXT)


def test_nested_fields_are_read_from_a_table_and_kept_whole_in_json(tmp_path):
    table = f"url,crawl/loadedTime,metadata/title,text\n{URL},{TIME},Survey,{TEXT}\n"
    [row], [record] = Reading(fill(tmp_path, {"a.csv": table})).pages, read(tmp_path, APIFY).pages
    assert (row.title, row.captured) == (record.title, record.captured) == ("Survey", TIME)
    assert record.extra == {"crawl": APIFY["crawl"], "metadata": APIFY["metadata"]}


def test_a_fetch_that_failed_is_skipped_and_a_followed_redirect_is_read(tmp_path):
    records = [
        {"metadata": {"sourceURL": URL, "statusCode": 404}},
        CRAWL4AI | {"success": False, "error_message": "timed out"},
        CRAWL4AI | {"status_code": 301, "redirected_url": f"{URL}/"},
    ]
    reading = read(tmp_path, records)
    assert reading.reasons == ["HTTP status 404", "the crawler could not fetch it"]
    assert reading.urls == [f"{URL}/"]


@pytest.mark.parametrize("record", [FINEWEB, {"text": TEXT, "metadata": FINEWEB}])
def test_the_date_of_a_common_crawl_dump_is_the_capture_time(tmp_path, record):
    [raw] = read(tmp_path, record).pages
    assert (raw.captured, parse_page(raw, Analyzer()).published) == (TIME, "2009-04-17")


def test_a_day_of_publication_is_read_from_the_metadata(tmp_path):
    [raw] = read(tmp_path, APIFY | {"metadata": {"publishedTime": "2010-01-02T08:00:00Z"}}).pages
    assert parse_page(raw, Analyzer()).published == "2010-01-02"


@pytest.mark.parametrize(
    ("declared", "field", "value"),
    [
        ({"metadata": {"robots": "noindex, follow"}}, "noindex", True),
        ({"response_headers": {"X-Robots-Tag": "none"}}, "noindex", True),
        ({"metadata": {"canonicalUrl": f"{URL}-again"}}, "is_alias", True),
        ({"metadata": {"canonicalUrl": URL}}, "is_alias", False),
        ({"metadata": {"description": "Holts, counted."}}, "description", "Holts, counted."),
        ({"published": "44491"}, "published", "2021-10-22"),
        ({"metadata": {"headers": {"x-robots-tag": "noindex"}}}, "noindex", True),
        ({"meta_description": "Holts, counted."}, "description", "Holts, counted."),
        ({"html": "<h1>Share this</h1><p>Otters are back."}, "title", "Survey"),
        ({"metadata": {"languageCode": "ja"}, "text": "会社概要"}, "lang", "ja"),
    ],
)
def test_what_a_stripped_page_declared_still_counts(tmp_path, declared, field, value):
    [raw] = read(tmp_path, APIFY | declared).pages
    assert getattr(parse_page(raw, Analyzer()), field) == value


def test_the_keywords_that_a_stripped_page_declared_are_searched(tmp_path):
    [raw] = read(tmp_path, ELASTIC | {"meta_keywords": ["stoat", "mink"]}).pages
    assert parse_page(raw, Analyzer()).words["meta"] == "stoat mink"


@pytest.mark.parametrize(("whole", "warnings"), [(1, 1), (2, 0)])
def test_titles_without_text_are_warned_of_if_they_are_most(tmp_path, caplog, whole, warnings):
    bare = {"url": URL, "title": "Survey", "tag": "x" * 30, "post": {"story": TEXT * 5}}
    Reading(write_jsonl(tmp_path / "a.jsonl", [bare] * 2 + [ELASTIC] * whole))
    assert ["--fields text=post.story" in line for line in caplog.messages] == [True] * warnings


def test_a_capture_time_that_cannot_be_read_is_warned_of(tmp_path, caplog):
    Reading(write_jsonl(tmp_path / "a.jsonl", [ELASTIC, ELASTIC | {"last_crawled_at": "3/4/2025"}]))
    [warning] = caplog.messages
    assert "1 of 2 records" in warning
    assert "last_crawled_at '3/4/2025'" in warning
