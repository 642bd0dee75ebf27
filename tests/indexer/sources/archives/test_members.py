"""Zip, WACZ and tar."""

import gzip
import tarfile
import zipfile

import pytest

from support.crawls import (
    html_page,
    response,
    tar_file,
    zip_file,
)

URLS = [f"http://example.org/{name}.html" for name in "abc"]
PAGE = html_page("禽流感", "卫生部门通报了最新的疫情 a=b。" * 40)
MEMBERS = {url.removeprefix("http://"): PAGE + url for url in URLS}
ARCHIVES = {
    "stored": zip_file(MEMBERS, zipfile.ZIP_STORED),
    "deflated": zip_file(MEMBERS),
    "piped": zip_file(MEMBERS, piped=True),
    "piped-stored": zip_file(MEMBERS, zipfile.ZIP_STORED, piped=True),
    "bzip2": zip_file(MEMBERS, zipfile.ZIP_BZIP2),
    "lzma": zip_file(MEMBERS, zipfile.ZIP_LZMA),
    "tar": tar_file(MEMBERS),
}
each_archive = pytest.mark.parametrize("archive", ARCHIVES.values(), ids=ARCHIVES)


@each_archive
def test_an_archive_of_a_mirror_gives_back_its_urls(read, archive):
    got = read(archive)
    assert [(page.url, page.html.decode()) for page in got.records] == [(u, PAGE + u) for u in URLS]
    assert got.pages[0].origin.file.endswith("input!example.org/a.html")
    assert read(gzip.compress(archive)).urls == URLS


@each_archive
@pytest.mark.parametrize("into", [5, 150])
def test_a_cut_archive_keeps_its_whole_members(read, archive, into):
    header = 512 if archive == ARCHIVES["tar"] and into > 5 else 0
    got = read(archive[: archive.index(b"example.org/c.html") + header + into])
    assert (got.urls, len(got.failed)) == (URLS[:2], 1)


@each_archive
def test_members_on_both_sides_of_damage_are_kept(read, archive):
    at = archive.index(b"example.org/b.html") + 100
    got = read(archive[:at] + b"\x55" * 10 + archive[at + 10 :])
    assert (got.urls, len(got.failed)) == ([URLS[0], URLS[2]], 1)


@pytest.mark.parametrize("name", ["新闻/通知.html", "学习.html", "朱镕基.html", "图.html"])
@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_member_names_are_decoded(read, name, encoding):
    stored = name.encode(encoding)
    filler = "x" * len(stored)
    archive = zip_file({filler: PAGE}).replace(filler.encode(), stored)
    assert read(archive, base_url="http://example.org").urls == [f"http://example.org/{name}"]


@pytest.mark.parametrize("layout", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
def test_long_names_in_a_tar_are_whole(read, layout):
    name = f"example.org/{'很长' * 40}.html"
    assert read(tar_file({f"./{name}": PAGE}, format=layout)).urls == [f"http://{name}"]


def test_wacz_gives_the_pages_of_its_warcs_alone(read):
    members = {
        "archive/data.warc.gz": gzip.compress(response(URLS[0], PAGE)),
        "pages/pages.jsonl": f'{{"format":"json-pages-1.0"}}\n{{"url":"{URLS[0]}","text":"a"}}',
        "logs/crawl.log": '{"message":"started"}\n{"message":"done"}',
        "datapackage.json": '{"resources": []}',
        "__MACOSX/._archive": b"\0\5\26\7",
    }
    got = read(zip_file(members, zipfile.ZIP_STORED, piped=True))
    assert ([page.html.decode() for page in got.pages], got.failed, len(got.skipped)) == (
        [PAGE],
        [],
        3,
    )


def test_an_encrypted_member_is_named(read):
    archive = bytearray(zip_file(MEMBERS))
    archive[6] |= 1
    got = read(bytes(archive))
    assert (got.urls, got.reasons) == (URLS[1:], ["encrypted; unzip it with its password first"])


def test_an_office_file_of_another_kind_is_not_unpacked(read):
    [skipped] = read(zip_file({"[Content_Types].xml": "<Types/>", "visio/a.xml": "<a/>"})).skipped
    assert "a format that is not read" in skipped.reason
