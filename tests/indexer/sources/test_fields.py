import json

import pytest

ROWS = [
    {
        "url": f"http://example.org/{n}",
        "title": f"第{n}篇",
        "text": f'朱镕基说："{{好}}"，\\ 第{n}行\n完',
    }
    for n in range(4)
]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"Link": "u", "Headline": "t", "CONTENT": "a < b"}, (None, "t", "a < b", {})),
        ({"id": "u", "body": "<p>a</p>"}, ("<p>a</p>", "", "", {})),
        ({"url": "u", "text": "end it with </p>"}, (None, "", "end it with </p>", {})),
        ({"url": "u", "text": "<!DOCTYPE html>a"}, ("<!DOCTYPE html>a", "", "", {})),
        ({"url": ["u"], "title": ["t"], "text": ["a", "b"]}, (None, "t", "a\nb", {})),
        ({"url": "u", "html": None, "text": 5, "id": 7}, (None, "", "5", {"id": 7})),
        ({"page_url": "u", "rawHtml": "x", "tags": [1]}, ("x", "", "", {"tags": [1]})),
        ({"网址": "u", "标题": "t", "正文": "a"}, (None, "t", "a", {})),
    ],
)
def test_usual_names_work_and_other_fields_are_kept(read, record, expected):
    [page] = read(json.dumps(record)).records
    assert (page.url, page.html, page.title, page.text, page.extra) == ("u", *expected)


def test_fields_maps_the_rest(read):
    record = {"meta": {"from": "u"}, "url": "picture.png", "Story": "a"}
    [page] = read(json.dumps(record), fields={"url": "meta.from", "text": "story"}).records
    assert (page.url, page.text, page.extra["url"]) == ("u", "a", "picture.png")
    assert read("where,story\nu,a\n", fields={"url": "where", "text": "story"}).urls == ["u"]


@pytest.mark.parametrize(("name", "text"), [("a", '{"where": "u"}'), ("a.csv", "where,text\nu,a")])
def test_unknown_fields_are_named_with_the_option(read, name, text):
    [failed] = read(text, name).failed
    assert "where" in failed.reason
    assert "--fields url=NAME" in failed.reason


def test_a_crawlers_status_and_time_count(read):
    rows = [{**ROWS[0], "status": 404}, {**ROWS[1], "status": 200, "crawled_at": 1714552200}]
    got = read(json.dumps(rows))
    assert got.reasons == ["HTTP status 404"]
    assert [page.captured for page in got.pages] == ["2024-05-01T08:30:00Z"]


@pytest.mark.parametrize("status", ["404", "404.0", "404 Not Found"])
def test_an_error_is_skipped_however_its_status_was_saved(read, status):
    got = read(f"url,text,status\nurn:a,gone,{status}\nurn:b,here,200.0\nurn:c,here,\n")
    assert (got.urls, got.reasons) == (["urn:b", "urn:c"], ["HTTP status 404"])
