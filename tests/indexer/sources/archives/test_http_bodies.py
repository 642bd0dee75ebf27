import gzip
import zlib

import brotli
import pytest
import zstandard

from support.crawls import html_page, response

URLS = [f"http://example.org/{name}" for name in "abc"]
BODY = html_page("禽流感", "卫生部门通报了最新的疫情。" * 20).encode()
RECORDS = [response(url, BODY) for url in URLS]


def chunked(body, size=100, end=b"\r\n"):
    pieces = [body[at : at + size] for at in range(0, len(body), size)] + [b""]
    return b"".join(b"%X%s%s%s" % (len(piece), end, piece, end) for piece in pieces)


@pytest.mark.parametrize(
    ("stored", "transfer", "content"),
    [
        (chunked(BODY), "chunked", ""),
        (chunked(BODY), "Chunked", ""),
        (chunked(BODY, end=b"\n"), "CHUNKED", ""),
        (chunked(BODY).replace(b"64\r\n", b"64;note=1\r\n"), "chunked", ""),
        (chunked(BODY).removesuffix(b"0\r\n\r\n"), "chunked", ""),
        (chunked(gzip.compress(BODY), 20), "chunked", "gzip"),
        (gzip.compress(BODY[:50]) + gzip.compress(BODY[50:]), "", "x-gzip"),
        (gzip.compress(BODY)[:-8], "", "gzip"),
        (zlib.compress(BODY), "", "deflate"),
        (zlib.compress(BODY, wbits=-15), "", "Deflate"),
        (brotli.compress(BODY), "", "br"),
        (zstandard.compress(BODY), "", "zstd"),
        (brotli.compress(gzip.compress(BODY)), "", "gzip, br"),
        # The headers lie.
        (BODY, "chunked", "gzip"),
        (BODY, "", "br"),
        (chunked(BODY), "", ""),
        (gzip.compress(BODY), "chunked", "br"),
        (brotli.compress(BODY), "", "gzip"),
        (brotli.compress(BODY), "", ""),
        (zstandard.compress(BODY), "", "identity"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_coded_body_gives_the_page(read, stored, transfer, content):
    headers = {"Transfer-Encoding": transfer, "content-encoding": content}
    [page] = read(response(URLS[0], stored, headers=headers)).records
    assert page.html == BODY


@pytest.mark.parametrize(
    ("header", "coding", "pack"),
    [
        ("Transfer-Encoding", "chunked", chunked),
        ("Content-Encoding", "gzip", gzip.compress),
        ("Content-Encoding", "deflate", zlib.compress),
        ("Content-Encoding", "br", brotli.compress),
        ("Content-Encoding", "zstd", zstandard.compress),
    ],
)
def test_half_a_coded_body_is_a_failure(read, header, coding, pack):
    stored = pack(BODY)[: len(pack(BODY)) // 2]
    got = read(response(URLS[0], stored, headers={header: coding}) + RECORDS[1])
    assert ([failed.url for failed in got.failed], got.urls) == (URLS[:1], URLS[1:2])
