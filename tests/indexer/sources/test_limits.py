"""Input past a limit is refused by name, in bounded memory, and what follows it is read."""

import bz2
import gzip
import json
import lzma
import struct
import tracemalloc
import zlib

import brotli
import pytest
import zstandard

from genrefacet.indexer.sources.streams import compression
from support.crawls import (
    har_entry,
    har_file,
    html_page,
    mhtml_file,
    response,
    tar_file,
    warc_record,
    zip_file,
)
from support.reading import Reading

LIMIT = 2**20
BIG, GOOD = "http://example.org/big.html", "http://example.org/good.html"
PAGE = html_page("a")
ROW = json.dumps({"url": GOOD, "html": PAGE})


def coded(pack, name):
    return lambda big: (
        response(BIG, pack(big.encode()), headers={"Content-Encoding": name}) + response(GOOD, PAGE)
    )


def members(big):
    return {"example.org/big.html": big, "example.org/good.html": PAGE}


INPUTS = {
    "warc": lambda big: response(BIG, big) + response(GOOD, PAGE),
    "wet": lambda big: (
        warc_record(BIG, big, "conversion", headers={"Content-Type": "text/plain"})
        + response(GOOD, PAGE)
    ),
    "gzip body": coded(lambda data: gzip.compress(data, 1), "gzip"),
    "deflate body": coded(lambda data: zlib.compress(data, 1, -15), "deflate"),
    "brotli body": coded(lambda data: brotli.compress(data, quality=1), "br"),
    "zstd body": coded(zstandard.compress, "zstd"),
    "zip": lambda big: zip_file(members(big)),
    "piped zip": lambda big: zip_file(members(big), piped=True),
    "tar": lambda big: tar_file(members(big)),
    "line": lambda big: f'{{"url": "{BIG}", "html": "{big}"}}\n{ROW}'.encode(),
    "array": lambda big: f'[{{"url": "{BIG}", "html": "{big}"}},{ROW}]'.encode(),
    "cell": lambda big: f'url,html\n{BIG},"{big}\n,""\n"\n{GOOD},{PAGE}'.encode(),
    "bare cell": lambda big: f"url,html\n{BIG},{big}\n{GOOD},{PAGE}".encode(),
    "har": lambda big: har_file([har_entry(BIG, big), har_entry(GOOD, PAGE)]),
    "mhtml": lambda big: mhtml_file([(BIG, "text/html", "BIG"), (GOOD, "text/html", PAGE)]).replace(
        b"BIG", big.encode()
    ),
}


@pytest.mark.parametrize("write", INPUTS.values(), ids=INPUTS)
@pytest.mark.parametrize("size", [LIMIT + 1, 32 * LIMIT])
def test_a_page_past_the_limit_fails_alone(tmp_path, write, size):
    (tmp_path / "input").write_bytes(zstandard.compress(write("<html>".ljust(size, "a"))))
    tracemalloc.start()
    try:
        got = Reading(tmp_path / "input", max_page_bytes=LIMIT)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert got.urls == [GOOD]
    assert [failed.reason for failed in got.failed] == [
        "larger than the limit of 1 MB a page; raise it with --max-page-mb"
    ]
    assert peak < 24 * LIMIT


@pytest.mark.parametrize("write", INPUTS.values(), ids=INPUTS)
def test_a_page_just_within_the_limit_is_read(read, write):
    got = read(write("<html>".ljust(LIMIT - 8, "a")), max_page_bytes=LIMIT)
    assert (got.urls, got.reasons) == ([BIG, GOOD], [])


def test_a_large_download_is_skipped_and_no_failure(read):
    got = read(response(BIG, b"\1" * 2 * LIMIT, content_type=""), max_page_bytes=LIMIT)
    assert (len(got.skipped), got.failed) == (1, [])


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize(
    "impatient",
    [("_PATIENCE", dict.fromkeys(["gzip", "zstd", "bzip2", "xz"], 3)), ("_PATIENCE_SECONDS", -1)],
    ids=["bytes", "time"],
)
def test_a_bomb_is_not_unpacked_to_its_end(read, monkeypatch, pack, impatient):
    monkeypatch.setattr(compression, "MAX_PAGE_BYTES", 2 * LIMIT)
    monkeypatch.setattr(compression, *impatient)
    got = read(
        pack(response(BIG, bytes(8 * LIMIT))) + pack(response(GOOD, PAGE)), max_page_bytes=4096
    )
    assert got.urls == [GOOD]
    assert "compression bomb" in got.failed[0].reason
    assert "--max-page-mb" in got.failed[0].reason


def test_a_bomb_in_a_json_record_is_one_failure(read, monkeypatch):
    monkeypatch.setattr(compression, "MAX_PAGE_BYTES", 2 * LIMIT)
    monkeypatch.setattr(compression, "_PATIENCE_SECONDS", -1)
    bomb = gzip.compress(b'{"url": "u", "text": "' + b"a" * 8 * LIMIT)
    [failed] = read(bomb, max_page_bytes=4096).records
    assert "bomb" in failed.reason


def test_a_zstd_window_past_the_limit_is_refused(read):
    frame = struct.pack("<IBB", 0xFD2FB528, 0, 20 << 3) + b"\x09\0\0a"  # a window of 1 GB
    got = read(frame + zstandard.compress(ROW.encode()))
    assert got.urls == [GOOD]
    assert "window is larger than the limit of 256 MB" in got.failed[0].reason


def test_archives_nested_without_end_are_refused(read):
    archive = PAGE
    for _ in range(20):
        archive = zip_file({"again.zip": archive})
    assert read(archive).reasons == ["packed more than 6 levels deep; unpack it first"]


def test_a_record_of_little_but_brackets_is_refused(read):
    got = read(f'{{"url": "a", "text": "a", "x": [{"[]," * 3_000_000}0]}}\n{ROW}')
    assert (got.urls, len(got.failed)) == ([GOOD], 1)
