import pytest

from support.crawls import arc_file, html_page

URLS = [f"http://example.org/{name}" for name in "abc"]
BODY = html_page("禽流感", "卫生部门通报了最新的疫情。" * 20).encode()


@pytest.mark.parametrize("gap", [b"\n", b"", b"\r\n"])
def test_arc_is_read_with_a_blank_in_a_url(read, gap):
    urls = [URLS[0], "http://example.org/annual report 2001.html", URLS[2]]
    got = read(arc_file([(url, BODY) for url in urls], gap=gap))
    assert [(page.url, page.html, page.captured) for page in got.records] == [
        (url, BODY, "2001-02-03T04:05:06Z") for url in urls
    ]


def test_arc_keeps_the_records_round_a_cut_one(read):
    whole = arc_file([(url, BODY) for url in URLS], date="20011345000000")
    third = whole.index(URLS[2].encode())
    got = read(whole[: third - 300] + b"\n" + whole[third:])
    assert (got.urls, [failed.url for failed in got.failed]) == ([URLS[0], URLS[2]], [URLS[1]])
    assert got.pages[0].captured is None
