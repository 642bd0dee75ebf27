import bz2
import gzip
import lzma
import random
import struct

import pytest
import zstandard

from support.crawls import html_page, response

PACKERS = {
    "gzip": gzip.compress,
    "zstd": zstandard.ZstdCompressor(write_checksum=True).compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
}
URLS = [f"http://example.org/{number}" for number in range(5)]
BODIES = [html_page(url, random.Random(url).randbytes(600).hex()).encode() for url in URLS]
RECORDS = list(map(response, URLS, BODIES))
each_codec = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


@each_codec
def test_one_stream_has_offsets_in_the_unpacked_data(read, pack):
    got = read(pack(b"".join(RECORDS)))
    assert got.urls == URLS
    assert got.pages[2].origin.offset == len(RECORDS[0] + RECORDS[1])


@each_codec
def test_a_member_for_each_record_has_offsets_in_the_file(read, pack):
    members = list(map(pack, RECORDS))
    got = read(b"".join(members))
    assert got.urls == URLS
    assert got.pages[2].origin.offset == len(members[0] + members[1])


def test_a_file_compressed_twice_is_read(read):
    assert read(lzma.compress(gzip.compress(b"".join(RECORDS)))).urls == URLS


@pytest.mark.parametrize("pack_dictionary", [bytes, zstandard.compress])
def test_a_zstd_dictionary_frame_is_used(read, pack_dictionary):
    dictionary = zstandard.train_dictionary(2000, RECORDS * 20)
    stored = pack_dictionary(dictionary.as_bytes())
    frames = map(zstandard.ZstdCompressor(dict_data=dictionary).compress, RECORDS)
    assert (
        read(struct.pack("<II", 0x184D2A5D, len(stored)) + stored + b"".join(frames)).urls == URLS
    )


@each_codec
@pytest.mark.parametrize("victim", [0, 2, 4])
@pytest.mark.parametrize(
    "damage",
    [
        lambda member: member[: len(member) // 2],
        lambda member: member[:400] + b"\x55" * 30 + member[430:],
        lambda member: b"\x55" * 30 + member[30:],
    ],
    ids=["cut", "overwritten", "header"],
)
def test_a_damaged_member_costs_its_record_alone(read, pack, victim, damage):
    members = list(map(pack, RECORDS))
    members[victim] = damage(members[victim])
    got = read(b"".join(members))
    assert [page.html for page in got.pages] == BODIES[:victim] + BODIES[victim + 1 :]
    assert len(got.failed) == 1


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_cut_stream_keeps_the_records_before_the_cut(read, pack):
    packed = pack(b"".join(RECORDS))
    got = read(packed[: len(packed) * 3 // 4])
    assert got.urls == URLS[:3]
    assert "cut short" in got.failed[0].reason


@each_codec
def test_damage_after_the_last_record_is_reported(read, pack):
    got = read(pack(b'{"url": "a", "text": "b"}\n') + b"not a member")
    assert (got.urls, len(got.failed)) == (["a"], 1)
