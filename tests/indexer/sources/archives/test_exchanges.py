"""Which answers are pages, and records that were written in parts."""

import pytest

from support.crawls import (
    fill,
    har_entry,
    har_file,
    html_page,
    http_response,
    warc_record,
    write_warc,
)
from support.reading import Reading

URL = "http://example.org/a"
WHOLE = http_response(html_page("otter", "river " * 50))


def ids(own, concurrent):
    return {
        "WARC-Record-ID": own and f"<urn:{own}>",
        "WARC-Concurrent-To": concurrent and f"<urn:{concurrent}>",
    }


def asks(method, own="", concurrent=""):
    return warc_record(
        URL, f"{method} /a HTTP/1.1\r\n\r\n", "request", headers=ids(own, concurrent)
    )


def answers(text, own="", concurrent=""):
    return warc_record(URL, http_response(f"<p>{text}"), headers=ids(own, concurrent))


@pytest.mark.parametrize(
    "records",
    [
        [asks("GET"), answers("page"), asks("POST"), answers("basket")],
        [answers("page"), asks("GET"), answers("basket"), asks("POST")],
        [answers("basket"), asks("PUT"), answers("page"), asks("GET")],
        [answers("page"), asks("POST", "q"), answers("basket", "r", "q")],
        [answers("basket", "r"), answers("page", "s"), asks("POST", "q", "r")],
        [asks("POST", "q", "r"), answers("page", "s"), answers("basket", "r")],
    ],
    ids=range(6),
)
def test_only_the_answer_to_a_get_is_the_page(tmp_path, records):
    read = Reading(write_warc(tmp_path / "a.warc", records))
    assert [page.html for page in read.pages] == [b"<p>page"]
    assert [reason.endswith("request, not the page") for reason in read.reasons] == [True]


def test_a_post_in_a_har_is_skipped(tmp_path):
    entry = har_entry(URL, "<p>basket") | {"request": {"method": "post", "url": URL}}
    read = Reading(fill(tmp_path, {"a.har": har_file([entry])}))
    assert read.reasons == ["the answer to a POST request, not the page"]


def segments(whole=WHOLE):
    later = {"WARC-Segment-Origin-ID": "<urn:1>"}
    last = {**later, "WARC-Segment-Total-Length": str(len(whole))}
    return [
        warc_record(
            URL, whole[:20], headers={"WARC-Record-ID": "<urn:1>", "WARC-Segment-Number": "1"}
        ),
        warc_record(
            URL, whole[20:150], "continuation", headers={**later, "WARC-Segment-Number": "2"}
        ),
        warc_record(URL, whole[150:], "continuation", headers={**last, "WARC-Segment-Number": "3"}),
    ]


@pytest.mark.parametrize("names", ["abc", "cab"])
def test_segments_are_one_page_across_files_in_any_order(tmp_path, names):
    read = Reading(fill(tmp_path, dict(zip(names, segments(), strict=True))))
    assert [page.html.decode() for page in read.records] == [html_page("otter", "river " * 50)]


def test_a_record_that_lacks_a_segment_fails(tmp_path):
    read = Reading(write_warc(tmp_path / "a.warc", segments()[::2]))
    assert not read.pages
    assert ["segment of the record is missing" in one.reason for one in read.failed] == [True] * 2


def test_the_page_limit_holds_for_joined_segments(tmp_path):
    read = Reading(write_warc(tmp_path / "a.warc", segments()), max_page_bytes=250)
    assert ["larger than the limit" in record.reason for record in read.records] == [True]
