import base64

import pytest

from support.crawls import (
    DATE,
    har_entry,
    har_file,
    html_page,
)

URLS = [f"http://example.org/{name}.html" for name in "abc"]
PAGE = html_page("禽流感", "卫生部门通报了最新的疫情 a=b。" * 40)


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_har_gives_pages_and_reasons(read, indent):
    gbk = PAGE.encode("gbk")
    entries = [
        har_entry(URLS[0], PAGE),
        har_entry(URLS[1], base64.b64encode(gbk).decode(), encoding="base64"),
        har_entry(URLS[2], None),
        har_entry(URLS[2], PAGE, status=302),
        har_entry(URLS[2], "x()", content_type="text/javascript"),
    ]
    got = read(har_file(entries, indent))
    assert [(page.html, page.captured) for page in got.pages] == [(PAGE, DATE), (gbk, DATE)]
    assert got.reasons == [
        "the HAR entry was saved without its body",
        "a redirect (HTTP 302)",
        "not HTML (text/javascript)",
    ]


def test_a_cut_har_keeps_its_whole_entries(read):
    got = read(har_file([har_entry(url, PAGE) for url in URLS])[:-200])
    assert (got.urls, len(got.failed)) == (URLS[:2], 1)
