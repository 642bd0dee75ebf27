"""What a page asks for, and what a user selects of it, from the crawl to the search."""

import json

import pytest

from support.cli import refusal, run, run_json
from support.crawls import response, write_jsonl, write_warc
from support.pages import ENGLISH

URL = "http://example.org/pier"
PAGE = f"<title>Pier</title><p>{ENGLISH}"


def found(query, *options):
    results = run_json("search", query, "--view", "flat", *options)
    return [hit["url"] for hit in results["hits"]]


def test_noindex_pages_are_kept_but_not_listed(tmp_path, location):
    at = ("--index", location.index)
    headers = {"X-Robots-Tag": "noindex\r\nX-Robots-Tag: noarchive"}
    records = [
        response(URL, PAGE),
        response(f"{URL}/tag", "<meta name=robots content=none>A draft on the storm"),
        response(f"{URL}/header", "<p>Notes on the storm", headers=headers),
    ]
    run("index", write_warc(tmp_path / "crawl.warc.gz", records), *at)
    assert found("storm", *at) == found("", *at) == [URL]
    assert run_json("search", "storm", *at)["total"] == 1
    assert len(found("storm", "--noindex", *at)) == 3
    exported = map(json.loads, run("export", *at).stdout.splitlines())
    assert sorted(document["noindex"] for document in exported) == [False, True, True]


def test_a_new_header_changes_the_page(tmp_path):
    at = ("--index", tmp_path / "index")
    for headers in ({}, {"X-Robots-Tag": "noindex"}):
        run(
            "index", write_warc(tmp_path / "a.warc.gz", [response(URL, PAGE, headers=headers)]), *at
        )
        assert found("storm", *at) == ([] if headers else [URL])


@pytest.mark.parametrize("step", [1, -1])
def test_a_later_bot_check_never_replaces_the_page(tmp_path, step):
    at = ("--index", tmp_path / "index")
    check = "<title>One moment, please...</title><p>Your request is being verified."
    records = [response(URL, PAGE, "2020-01-01T00:00:00Z"), response(URL, check)][::step]
    assert run_json("index", write_warc(tmp_path / "a.warc.gz", records), *at)["skipped"] == 1
    assert found("storm", *at) == [URL]


def test_selectors_are_kept_with_the_index_and_a_change_parses_again(tmp_path):
    at = ("--index", tmp_path / "index")
    html = (
        f"{PAGE}<div hidden><span class=story>Cranes were lifted. <i class=ad>Buy boots</i></span>"
    )
    rows = [{"url": URL, "html": html}, {"url": f"{URL}/2", "html": "<p>Tides and tables"}]
    crawl = write_jsonl(tmp_path / "pages.jsonl", rows)
    run("index", crawl, *at)
    assert found("cranes", *at) == []
    selectors = ("--content-selector", "div .story", "--ignore-selector", ".ad")
    assert run_json("index", crawl, *selectors, *at)["indexed"] == 2
    assert run_json("index", crawl, *at)["unchanged"] == 2
    assert found("cranes", *at) == found("storm", "--everywhere", *at) == [URL]
    assert found("storm", *at) == found("boots", "--everywhere", *at) == []
    assert found("tides", *at) == [f"{URL}/2"]
    run("index", crawl, "--content-selector", "", *at)
    assert found("storm", *at) == [URL]


def test_a_bad_selector_is_refused_before_an_index_is_made(tmp_path):
    crawl = write_jsonl(tmp_path / "pages.jsonl", [{"url": URL, "html": PAGE}])
    said = refusal("index", crawl, "--ignore-selector", "//div[", "--index", tmp_path / "index")
    assert "'//div[' is not a CSS selector" in said
    assert not (tmp_path / "index").exists()


@pytest.mark.parametrize("declared", ["", f'<link rel="canonical" href="{URL}">'])
def test_of_copies_the_canonical_address_is_shown(tmp_path, location, declared):
    at = ("--index", location.index)
    urls = [URL, *(f"{URL}?utm_source={number}" for number in range(8))]
    # The copies' titles match better, so the canonical one is not first by chance.
    html = f"{declared}{PAGE}<p>{ENGLISH}<p>{ENGLISH}"
    rows = [{"url": url, "html": html.replace("Pier", "Storm")} for url in urls[1:]]
    rows.append({"url": URL, "html": html})
    run("index", write_jsonl(tmp_path / "pages.jsonl", rows), *at)
    assert found("storm", *at) == [URL]
    [group] = run_json("search", "storm", *at)["groups"]
    assert [(hit["url"], hit["duplicates"]) for hit in group["hits"]] == [(URL, 8)]
