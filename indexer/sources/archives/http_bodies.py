"""Undoing the transfer and content codings of an HTTP body, whatever its headers claim."""

import re
import zlib
from collections.abc import Callable

import brotli
import zstandard

from ...core.errors import InputError
from ...text.binary import binary_kind
from ..payloads import ends_page
from ..read_options import past_limit

_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]{0,200})?(?:\r?\n|\Z)")
_MARKUP_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]|\xff\xfe|\xfe\xff")
_ZLIB_HEADER = re.compile(rb"\x78[\x01\x5e\x9c\xda]")
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x1a]")
_GZIP_START = b"\x1f\x8b\x08"
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_MOST_LAYERS = 4
_STEP_BYTES = 1024 * 1024
_CUT = "the body is cut short"


class BodyError(InputError):
    """The body cannot be made whole. The message is the reason."""


class _WrongCodingError(Exception):
    pass


def plain_body(body: bytes, codings: str, limit: int) -> bytes:
    """The body as the server meant it. `codings` is what the headers say was applied."""
    codings = codings.lower()
    body = _dechunked(body, declared="chunked" in codings)
    for _ in range(_MOST_LAYERS):
        unpacked = _unpacked(body, codings, limit)
        if unpacked is None:
            break
        body = unpacked
    if len(body) > limit:
        raise BodyError(past_limit(limit))
    return body


def _dechunked(body: bytes, *, declared: bool) -> bytes:
    """Crawlers keep the header and drop the chunking, or the reverse, so the bytes decide."""
    pieces = []
    at = 0
    while size_line := _CHUNK_SIZE.match(body, at):
        size = int(size_line[1], 16)
        if size == 0:
            return b"".join(pieces) if pieces or declared else body
        at = min(size_line.end() + size, len(body) + 1)
        pieces.append(body[size_line.end() : at])
    if not declared or not pieces:
        return body
    if at > len(body):
        if len(pieces) > 1 or b"\r\n" in body[:20]:
            raise BodyError(_CUT)
        return body
    return b"".join(pieces) + body[at:].strip() if len(pieces) > 1 or at + 2 >= len(body) else body


def _unpacked(body: bytes, codings: str, limit: int) -> bytes | None:
    """One layer less, or None if the body is not compressed."""
    if body.startswith(_GZIP_START):
        return _surely("gzip", lambda: _gunzip(body, limit))
    if body.startswith(_ZSTD_START):
        return _surely("zstd", lambda: _unzstd(body, limit))
    if not body or _MARKUP_START.match(body):
        return None
    declared = re.search(r"\bbr\b|deflate", codings)
    if not declared and not _CONTROL_BYTE.search(body, 0, 4096):
        return None  # text, which now and then would inflate to nonsense
    # Brotli and bare deflate have no signature: only trying tells.
    attempts = [lambda: _unbrotli(body, limit), lambda: _inflate(body, -15, limit)[0]]
    if _ZLIB_HEADER.match(body):
        attempts.insert(0, lambda: _inflate(body, 15, limit)[0])
    for attempt in attempts:
        try:
            if unpacked := attempt():
                return unpacked
        except _WrongCodingError:
            continue
    kind = binary_kind(body)
    if declared and (kind == "binary data" or not (kind or body.isascii() or b"</" in body)):
        raise BodyError(f"the {declared[0]} body is damaged or cut short")
    return None


def _surely(coding: str, unpack: Callable[[], bytes]) -> bytes:
    try:
        return unpack()
    except _WrongCodingError as error:
        raise BodyError(f"the {coding} body is damaged or cut short") from error


def _gunzip(body: bytes, limit: int) -> bytes:
    whole = bytearray()
    while body.startswith(_GZIP_START):
        member, body = _inflate(body, 31, limit)
        whole += member
        _check_size(len(whole), limit)
        if not member:
            break
    return bytes(whole)


def _inflate(body: bytes, window_bits: int, limit: int) -> tuple[bytes, bytes]:
    inflater = zlib.decompressobj(window_bits)
    try:
        data = inflater.decompress(body, limit + 1)
    except zlib.error as error:
        raise _WrongCodingError from error
    _check_size(len(data), limit)
    # Some servers leave gzip's checksum off a body that is otherwise whole.
    if not inflater.eof and not ends_page(data):
        raise _WrongCodingError
    return data, inflater.unused_data


def _unbrotli(body: bytes, limit: int) -> bytes:
    unpacker = brotli.Decompressor()
    whole = bytearray()
    try:
        piece = unpacker.process(body, output_buffer_limit=_STEP_BYTES)
        while piece:
            whole += piece
            _check_size(len(whole), limit)
            done = unpacker.is_finished()
            piece = b"" if done else unpacker.process(b"", output_buffer_limit=_STEP_BYTES)
    except brotli.error as error:
        raise _WrongCodingError from error
    if not unpacker.is_finished():
        raise _WrongCodingError
    return bytes(whole)


def _unzstd(body: bytes, limit: int) -> bytes:
    decompressor = zstandard.ZstdDecompressor()
    unpacker = decompressor.decompressobj()
    whole = bytearray()
    at = 0
    try:
        while at < len(body):
            if unpacker.eof:
                if not body.startswith(_ZSTD_START, at):
                    break
                unpacker = decompressor.decompressobj()
            piece = body[at : at + 256]  # which cannot unpack to more than 8 MB
            whole += unpacker.decompress(piece)
            at += len(piece) - len(unpacker.unused_data)
            _check_size(len(whole), limit)
    except zstandard.ZstdError as error:
        raise _WrongCodingError from error
    if not unpacker.eof:
        raise _WrongCodingError
    return bytes(whole)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise BodyError(past_limit(limit))
