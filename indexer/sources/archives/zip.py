"""The files of a zip archive, WACZ included, read from the front.

`zipfile` starts from the directory at the end, which a pipe has not yet given and a cut file lacks.
"""

import lzma
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from ..streams.compression import BombGuard, decompressed
from ..streams.stream import CHUNK_BYTES, Chunk, Damage, Stream
from .members import Gap, Member, member_name

ZIP_START = re.compile(rb"(?:PK\x07\x08|PK00)?PK(?:\x03\x04|\x05\x06)")
_LOCAL_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_ANY_HEADER = re.compile(rb"PK(?:\x03\x04|\x01\x02|\x05\x06)")
_DESCRIPTOR = re.compile(rb"PK\x07\x08")
_ENCRYPTED, _SIZE_FOLLOWS = 1, 8
_STORED, _DEFLATE, _BZIP2, _LZMA, _ZSTD, _XZ = 0, 8, 12, 14, 93, 95
_ZIP64_FIELD, _UNICODE_NAME_FIELD = 0x0001, 0x7075


@dataclass(slots=True)
class _Entry:
    name: str
    flags: int
    method: int
    checksum: int
    packed_size: int | None  # None if it stands after the data, as does the checksum then
    is_folder: bool


def zip_members(stream: Stream, guard: BombGuard) -> Iterator[Member | Gap]:
    if stream.peek(4) in (b"PK\x07\x08", b"PK00"):  # the mark of an archive that might be split
        stream.skip(4)
    in_gap = False
    while stream.peek(4) not in (b"PK\x01\x02", b"PK\x05\x06"):
        position = stream.position
        if entry := _read_entry(stream):
            start, size = stream.position, entry.packed_size
            packed = Stream(_up_to_descriptor(stream, entry) if size is None else stream.part(size))
            if not entry.is_folder:
                yield Member(entry.name, Stream(_checked(packed, entry, guard)))
            if damage := packed.drain():
                yield Gap(position, damage)
            in_gap = not stream.peek(1) and (size is None or stream.position < start + size)
            continue
        stream.skip(1)
        has_more = stream.skip_to(_ANY_HEADER)
        damage = stream.resume()
        if not in_gap:
            cause = "damaged: no zip header here" if has_more else "cut short: the zip ends early"
            yield Gap(position, damage or Damage(cause))
        if not has_more and not damage:
            return
        in_gap = True
    if damage := stream.drain():
        yield Gap(stream.position, damage)


def _read_entry(stream: Stream) -> _Entry | None:
    fixed = stream.peek(_LOCAL_HEADER.size)
    if len(fixed) < _LOCAL_HEADER.size or not fixed.startswith(b"PK\x03\x04"):
        return None
    _, flags, method, checksum, size, _, name_size, extra_size = _LOCAL_HEADER.unpack(fixed)
    header = stream.peek(len(fixed) + name_size + extra_size)
    if len(header) < len(fixed) + name_size + extra_size:
        return None
    stream.skip(len(header))
    name = header[len(fixed) : len(fixed) + name_size]
    extra = dict(_extra_fields(header[len(fixed) + name_size :]))
    if size == 0xFFFFFFFF:
        size = int.from_bytes(extra.get(_ZIP64_FIELD, b"")[8:16], "little")
    name = extra.get(_UNICODE_NAME_FIELD, b"")[5:] or name
    known_size = None if flags & _SIZE_FOLLOWS else size
    return _Entry(member_name(name), flags, method, checksum, known_size, name.endswith(b"/"))


def _extra_fields(extra: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        yield kind, extra[at + 4 : at + 4 + size]
        at += 4 + size


def _up_to_descriptor(stream: Stream, entry: _Entry) -> Iterator[Chunk]:
    """The data ends at the descriptor that states its size. Any other is a part of it."""
    start = stream.position
    while stream.peek(1):
        yield stream.read_until(_DESCRIPTOR, CHUNK_BYTES, 4)
        following = stream.peek(26)
        if not _DESCRIPTOR.match(following):
            continue
        size = (stream.position - start) % 2**32
        if following[8:12] == size.to_bytes(4, "little"):
            entry.checksum = int.from_bytes(following[4:8], "little")
            is_narrow = following[16:18] == b"PK" or following[24:26] != b"PK"
            stream.skip(16 if is_narrow else 24)
            return
        yield stream.read(4)
    yield stream.resume() or Damage("cut short: the zip ends early")


def _checked(packed: Stream, entry: _Entry, guard: BombGuard) -> Iterator[Chunk]:
    checksum = position = 0
    try:
        for chunk in _unpacked(packed, entry, guard):
            if isinstance(chunk, bytes):
                checksum = zlib.crc32(chunk, checksum)
                codec = "gzip" if entry.method == _DEFLATE else "xz"
                if not guard.allows(packed.position - position, len(chunk), codec):
                    yield Damage(guard.reason)
                    return
                position = packed.position
                yield chunk
            elif isinstance(chunk, Damage):
                yield chunk
                return
    except (zlib.error, lzma.LZMAError, OSError, EOFError):
        yield packed.drain() or Damage("damaged: it cannot be unpacked")
        return
    if damage := packed.drain():
        yield damage
    elif checksum != entry.checksum:
        yield Damage("damaged: its checksum is wrong")


def _unpacked(packed: Stream, entry: _Entry, guard: BombGuard) -> Iterator[Chunk]:
    if entry.flags & _ENCRYPTED:
        yield Damage("encrypted; unzip it with its password first")
    elif entry.method == _STORED:
        yield from packed.chunks()
    elif entry.method == _DEFLATE:
        inflater = zlib.decompressobj(-15)
        while not inflater.eof and (data := inflater.unconsumed_tail or packed.read_some()):
            yield inflater.decompress(data, CHUNK_BYTES)
        yield inflater.flush()
    elif entry.method == _LZMA:
        yield from _pumped(packed, _lzma_decompressor(packed, guard))
    elif codec := {_BZIP2: "bzip2", _ZSTD: "zstd", _XZ: "xz"}.get(entry.method):
        yield from decompressed(packed, codec, guard)
    else:
        yield Damage(f"packed by zip method {entry.method}, which is not read; unzip it first")


def _lzma_decompressor(packed: Stream, guard: BombGuard) -> lzma.LZMADecompressor:
    """Zip's LZMA is the old .lzma format with a version in front and no size."""
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_ALONE, memlimit=8 * guard.unit)
    unpacker.decompress(packed.read(9)[4:] + b"\xff" * 8)
    return unpacker


def _pumped(packed: Stream, unpacker: lzma.LZMADecompressor) -> Iterator[bytes]:
    while not unpacker.eof and (not unpacker.needs_input or packed.peek(1)):
        yield unpacker.decompress(packed.read_some() if unpacker.needs_input else b"", CHUNK_BYTES)
