import base64
import hashlib
import re

import pytest

from support.crawls import DATE, html_page, http_response, response, revisit, warc_record

URLS = [f"http://example.org/{name}" for name in "abc"]
BODY = html_page("禽流感", "卫生部门通报了最新的疫情。" * 20).encode()
RECORDS = [response(url, BODY) for url in URLS]
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


def test_pages_carry_their_date_type_and_offset(read):
    bookkeeping = [warc_record(URLS[0], "x", kind) for kind in ("warcinfo", "request", "metadata")]
    resource = warc_record("urn:sha1:1", BODY, "resource", headers={"Content-Type": "text/html"})
    first = response(URLS[0], BODY, content_type="text/html; charset=utf-8")

    got = read(b"".join([first, resource, *bookkeeping]))

    assert got.records == got.pages
    assert [(page.url, page.html, page.origin.offset) for page in got.pages] == [
        (URLS[0], BODY, 0),
        ("urn:sha1:1", BODY, len(first)),
    ]
    assert (got.pages[0].captured, got.pages[0].content_type) == (DATE, "text/html; charset=utf-8")


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (response(URLS[0], BODY, status=301), "a redirect (HTTP 301)"),
        (response(URLS[0], BODY, status=404), "HTTP status 404"),
        (response(URLS[0], BODY, status=500), "HTTP status 500"),
        (response(URLS[0], BODY, status=206), "HTTP status 206"),
        (warc_record(URLS[0], http_response("", 404), "revisit"), "HTTP status 404"),
        (response(URLS[0], PNG), "not HTML (a PNG image)"),
        (response(URLS[0], "a { }", content_type="text/css"), "not HTML (text/css)"),
        (response(URLS[0], "Allow: /", content_type="text/plain"), "not HTML (text/plain)"),
        (response(URLS[0], ""), "empty body"),
        *(
            (warc_record(url, BODY, "resource"), "the crawler's own record, not a page")
            for url in ("metadata://gnu.org/wget.log", "urn:pageinfo:http://a.org/", "dns:a.org")
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_page_is_skipped_with_the_reason(read, record, reason):
    got = read(record)
    assert [skipped.reason for skipped in got.skipped] == got.reasons == [reason]


@pytest.mark.parametrize(
    "content_type", ["", "application/octet-stream", "TEXT/HTML", "text/plain"]
)
def test_html_under_a_vague_type_is_a_page(read, content_type):
    assert read(response(URLS[0], BODY, content_type=content_type)).urls == URLS[:1]


def test_an_interim_answer_is_passed_over(read):
    [page] = read(
        warc_record(URLS[0], b"HTTP/1.1 100 Continue\r\n\r\n" + http_response(BODY))
    ).pages
    assert page.html == BODY


def test_revisits_and_304s_say_that_the_page_was_seen(read):
    got = read(revisit(URLS[0]) + response(URLS[1], "", status=304))
    assert [(seen.url, seen.captured) for seen in got.revisits] == [
        (URLS[0], DATE),
        (URLS[1], DATE),
    ]


def test_wet_gives_text_with_its_first_line_as_title(read):
    headers = {"Content-Type": "text/plain"}
    [page] = read(warc_record(URLS[0], "标题\n正文", "conversion", headers=headers)).pages
    assert (page.html, page.title, page.text) == (None, "标题", "标题\n正文")


def with_length(record, change):
    return re.sub(rb"(?<=Content-Length: )\d+", lambda n: b"%d" % (int(n[0]) + change), record)


@pytest.mark.parametrize(
    "quirk",
    [
        lambda record: re.sub(rb"URI: (\S+)", rb"URI: <\1>", record),
        lambda record: record[:-2],
        lambda record: record[:-4],
        lambda record: record + b"\r\n" * 5000,
        lambda record: record + b"\0" * 100,
        lambda record: record.replace(b"\r\n", b"\n", 7)[:-4] + b"\n\n",
        lambda record: record.replace(b"WARC-Type: response", b"warc-type:Response"),
        lambda record: record.replace(b"WARC/1.0", b"WARC/0.18"),
        lambda record: with_length(record, 2),
        lambda record: with_length(record, -2),
        lambda record: with_length(record, -200),
        lambda record: (
            with_length(record, 30)[:-4] + b"\r\n" * 3 if b"/c" not in record else record
        ),
    ],
)
def test_a_writers_quirk_costs_no_page(read, quirk):
    got = read(b"".join(map(quirk, RECORDS)))
    assert (got.urls, got.reasons) == (URLS, [])
    assert {page.html.strip() for page in got.pages} == {BODY}


@pytest.mark.parametrize(
    ("date", "captured"),
    [
        ("2024-05-01T08:30:00.123456789Z", DATE),
        ("2024-05-01T16:30:00+08:00", DATE),
        ("20240501083000", DATE),
        ("2009-03-65T08:43:19-0800", None),
        ("2024-02-30T00:00:00Z", None),
        ("0001-01-01T00:00:00Z", None),
        ("1970-01-01T00:00:00Z", None),
        ("9999-12-31T23:59:59Z", None),
        ("", None),
    ],
)
def test_an_impossible_date_is_left_unknown(read, date, captured):
    assert [page.captured for page in read(response(URLS[0], BODY, date)).pages] == [captured]


def test_a_page_about_warc_files_is_not_split(read):
    body = b"<pre>\r\n\r\n" + RECORDS[1] + b"</pre>"
    assert [page.html for page in read(response(URLS[0], body) + RECORDS[2]).records] == [
        body,
        BODY,
    ]


@pytest.mark.parametrize("kept", [3, 40, 200, 400, len(RECORDS[1]) - 12])
@pytest.mark.parametrize("after", [[], [2]])
def test_a_cut_record_fails_alone(read, kept, after):
    got = read(RECORDS[0] + RECORDS[1][:kept] + b"".join(RECORDS[at] for at in after))
    assert got.urls == [URLS[at] for at in (0, *after)]
    assert [failed.origin.offset for failed in got.failed] == [len(RECORDS[0])]


@pytest.mark.parametrize(
    "damage",
    [
        lambda record: b"\xaa" * 300 + record[300:],
        lambda record: b"\0" * len(record),
        lambda record: with_length(record, 10**12),
        lambda record: record.replace(b"Content-Length: ", b"Content-Length: -"),
        lambda record: record[:300] + b"\xaa" * 9000 + record[300:],
    ],
)
def test_records_on_both_sides_of_damage_are_kept(read, damage):
    got = read(RECORDS[0] + damage(RECORDS[1]) + RECORDS[2])
    assert (got.urls, len(got.failed)) == ([URLS[0], URLS[2]], 1)


def test_an_archive_that_lacks_its_start_is_read(read):
    got = read(b"".join(RECORDS)[25:])
    assert (got.urls, len(got.failed)) == (URLS[1:], 1)


def test_a_digest_shows_bytes_overwritten_in_place(read):
    block = http_response(BODY + b"\0")
    digest = f"sha1:{base64.b32encode(hashlib.sha1(block).digest()).decode()}"
    sound = warc_record(URLS[0], block, headers={"WARC-Block-Digest": digest})
    got = read(sound + sound.replace("疫情".encode(), b"\0" * 6))
    assert (len(got.pages), len(got.failed)) == (1, 1)
