import base64

import pytest

from support.crawls import (
    html_page,
    mhtml_file,
)

URLS = [f"http://example.org/{name}.html" for name in "abc"]
PAGE = html_page("禽流感", "卫生部门通报了最新的疫情 a=b。" * 40)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n"])
def test_mhtml_gives_the_page_and_its_frames(read, line_end):
    parts = [
        (URLS[0], "text/html", PAGE),
        ("http://example.org/a.png", "image/png", b"\x89PNG"),
        (URLS[1], "text/html", PAGE),
        (None, "text/html", PAGE),
    ]
    got = read(mhtml_file(parts).replace(b"\r\n", line_end))
    assert [(page.url, page.html.decode()) for page in got.pages] == [
        (URLS[0], PAGE),
        (URLS[1], PAGE),
    ]
    assert (len(got.skipped), got.failed) == (2, [])


def test_a_cut_mhtml_keeps_its_whole_parts(read):
    got = read(mhtml_file([(url, "text/html", PAGE) for url in URLS])[:-200])
    assert (got.urls, [failed.url for failed in got.failed]) == (URLS[:2], URLS[2:])


def test_blanks_after_a_soft_line_break_are_no_text(read):
    saved = mhtml_file([(URLS[0], "text/html", PAGE)])
    assert b"=\n" in saved
    [page] = read(saved.replace(b"=\n", b"= \t\n")).pages
    assert page.html.decode() == PAGE


@pytest.mark.parametrize(
    ("coding", "body"),
    [("BASE64", base64.encodebytes(PAGE.encode("gbk"))), ("binary", PAGE.encode("gbk"))],
    ids=["base64", "binary"],
)
def test_a_nested_part_with_a_folded_chinese_address_is_read(read, coding, body):
    head = (
        "From: <由 Microsoft Internet Explorer 保存>\r\nContent-Type: multipart/related;\r\n"
        '\tboundary="outer"\r\n\r\n--outer\r\n'
        "Content-Type: multipart/alternative; boundary=inner\r\n\r\n--inner\r\n"
        f"Content-Type: text/html\r\nContent-Transfer-Encoding: {coding}\r\n"
        "Content-Location: http://example.org/\r\n 新闻.html\r\n\r\n"
    )
    [page] = read(head.encode() + body + b"\r\n--inner--\r\n--outer--\r\n").records
    assert (page.url, page.html.decode("gbk")) == ("http://example.org/新闻.html", PAGE)
