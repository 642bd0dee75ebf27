"""Recognising an input by its content, and handing it to its reader."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ..core.media_types import MARKDOWN
from ..core.records import Record, Skipped
from ..text.binary import binary_kind
from .archives import arc, warc
from .archives.har import HAR_START, read_har
from .archives.members import Gap, Member
from .archives.mhtml import is_mhtml, read_mhtml
from .archives.tar import is_tar, tar_members
from .archives.zip import ZIP_START, zip_members
from .assets import site_file_kind
from .document_files import read_document, read_plain_file
from .documents import damaged_type, may_be_document
from .file_names import ending
from .folders import is_litter, reason_to_pass_over
from .html_files import file_url, mirror_url, read_html
from .payloads import SNIFF_BYTES, narrowed, starts_page
from .records.record_files import page_header, read_csv, read_json, why_no_header
from .records.tables import HEAD_BYTES
from .records.typed_tables import PARQUET_START, read_parquet
from .source import Source
from .streams.compression import codec_of, codec_within, decompressed
from .streams.stream import Stream
from .streams.utf8 import as_utf8
from .text_files import text_type

Reader = Callable[[Stream, Source], Iterator[Record]]

_MOST_DEPTH = 6
_SEARCH_BYTES = 256 * 1024
_JSON_START = re.compile(rb'[\s\[\],\x1e]*\{\s*["}]|\s*\[[\s\[\],]*$')
_MARKUP_START = re.compile(rb"<(?!\?|svg|rss|feed)[!a-z]", re.IGNORECASE)
_PAGE_TAG = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_HTML_ENDINGS = ("html", "htm", "xhtml", "shtml", "shtm")
_JSON_ENDINGS = ("json", "jsonl", "jsonlines", "ndjson", "jl")
_NEVER_HTML = ("js", "mjs", "css", "map", "md", "py", "log", "svg", "xsl", "rss")
_CODEC_ENDINGS = {"gz": "gzip", "tgz": "gzip", "zst": "zstd", "bz2": "bzip2", "xz": "xz"}


def read_stream(stream: Stream, source: Source) -> Iterator[Record]:
    if source.depth > _MOST_DEPTH:
        yield source.failed(f"packed more than {_MOST_DEPTH} levels deep; unpack it first")
        return
    reader = _by_content(stream, source)
    reported = False
    # Damage so early that what stands before it cannot be told.
    while not reader and stream.damage and len(stream.peek(SNIFF_BYTES)) < SNIFF_BYTES:
        offset = stream.record_offset()
        stream.skip(len(stream.peek(SNIFF_BYTES)))
        if (damage := stream.resume()) and not reported:
            yield source.failed(damage.reason, offset)
        reported = True
        reader = _by_content(stream, source)
    if stream.peek(1) or not reported:
        yield from (reader or _read_unknown)(stream, source)


def _by_content(stream: Stream, source: Source) -> Reader | None:
    head = stream.peek(SNIFF_BYTES)
    if codec := codec_of(head):
        return partial(_read_compressed, codec=codec)
    if is_tar(head):
        return _read_tar
    if may_be_document(head, ending(source.trail)):
        return partial(read_document, otherwise=_read_zip)
    if ZIP_START.match(head):
        return _read_zip
    if head.startswith(PARQUET_START):
        return read_parquet
    if reader := _by_name(head, source):
        return reader
    head = narrowed(head).removeprefix(codecs.BOM_UTF8).lstrip(b" \t\r\n\0")
    recognised: tuple[tuple[Callable[[bytes], object], Reader], ...] = (
        (warc.RECORD_START.match, warc.read_warc),
        (arc.RECORD_START.match, arc.read_arc),
        (HAR_START.match, read_har),
        (_JSON_START.match, _read_json),
        (_starts_markup, read_html),
        (is_mhtml, _read_mhtml),
    )
    return next((reader for matches, reader in recognised if matches(head)), None)


def _by_name(head: bytes, source: Source) -> Reader | None:
    """Markdown, styles and scripts have no signature, and may start like a page or a table."""
    name_says, narrow = ending(source.trail), narrowed(head)
    if starts_page(narrow) or warc.RECORD_START.match(narrow):
        return None
    if not source.named and (asset := site_file_kind(narrow, source.trail, name_says)):
        return lambda *_: iter([_foreign(asset, source)])
    is_markdown = text_type(head, _reader_path(source), name_says) == MARKDOWN
    if is_markdown and not _JSON_START.match(narrow):
        return partial(read_plain_file, media_type=MARKDOWN)
    return None


def _starts_markup(head: bytes) -> bool:
    is_xhtml = head.startswith(b"<?") and _PAGE_TAG.search(head)
    return bool(_MARKUP_START.match(head) or is_xhtml) and not binary_kind(head)


def _read_unknown(stream: Stream, source: Source) -> Iterator[Record]:
    """What has no signature: a table, a page with no markup in front, or a damaged archive."""
    head = stream.peek(SNIFF_BYTES)
    name_says = ending(source.trail)
    binary = binary_kind(head)
    if not narrowed(head).removeprefix(codecs.BOM_UTF8).strip() and len(head) < SNIFF_BYTES:
        yield Skipped(_url_if_page(source), "empty file", source.at(0))
    elif binary and (binary != "binary data" or name_says in _HTML_ENDINGS):
        yield _foreign(binary, source)
    elif reader := _damaged_archive(stream, source, is_binary=binary is not None):
        yield from reader(stream, source)
    elif binary and damaged_type(name_says):
        reason = f"damaged: it does not start as a .{name_says} file does"
        yield source.failed(reason, url=file_url(source))
    elif binary:
        yield source.unusable("not a crawl: binary data")
    else:
        yield from _read_text(stream, source, head)


def _foreign(kind: str, source: Source) -> Record:
    return Skipped(_url_if_page(source), f"not HTML ({kind})", source.at(0))


def _url_if_page(source: Source) -> str:
    return file_url(source) if ending(source.trail) in _HTML_ENDINGS else ""


def _damaged_archive(stream: Stream, source: Source, *, is_binary: bool) -> Reader | None:
    """With its first bytes gone, only the name is left to tell. The reader reports the damage."""
    if is_binary and not source.unpacked:
        codec = _CODEC_ENDINGS.get(source.trail.rpartition(".")[2].lower())
        if not codec and source.named:
            codec = codec_within(stream.peek(_SEARCH_BYTES))
        if codec:
            return partial(_read_compressed, codec=codec)
    by_name: dict[str, Reader] = {
        "warc": warc.read_warc,
        "wet": warc.read_warc,
        "arc": arc.read_arc,
        "tar": _read_tar,
        "tgz": _read_tar,
        "zip": _read_zip,
        "wacz": _read_zip,
    }
    name_says = ending(source.trail)
    if name_says in by_name:
        return by_name[name_says]
    if name_says not in _HTML_ENDINGS and warc.RECORD_START.search(stream.peek(_SEARCH_BYTES)):
        return warc.read_warc
    return None


def _read_text(stream: Stream, source: Source, head: bytes) -> Iterator[Record]:
    name_says = ending(source.trail)
    head = narrowed(head)
    is_page = name_says in _HTML_ENDINGS or (
        _PAGE_TAG.search(head) and name_says not in _NEVER_HTML
    )
    raw = stream.peek(HEAD_BYTES)
    text = None if is_page else text_type(raw[:SNIFF_BYTES], _reader_path(source), name_says)
    if _may_be_table(source) and (header := page_header(as_utf8(Stream([raw])), source)):
        yield from read_csv(as_utf8(stream), header, source)
    elif text:
        yield from read_plain_file(stream, source, text)
    elif name_says in _JSON_ENDINGS or (b'\n{"' in head and not is_page):
        yield from read_json(stream, source)
    elif name_says in ("csv", "tsv") or (not source.uri and not is_page):
        cause = why_no_header(as_utf8(stream), source) or "no header row that names a url"
        yield source.unusable(f"not a crawl: {cause}")
    elif is_page or not head.strip():
        yield from read_html(stream, source)
    else:
        yield source.unusable("not a crawl: no HTML, JSON, table with a url column or archive")


def _reader_path(source: Source) -> str:
    """A file that is asked for by name is not passed over for its name."""
    return "" if source.named else source.trail


def _may_be_table(source: Source) -> bool:
    """In a mirror, a line of any script or text could pass for a header."""
    return source.named or ending(source.trail) in ("csv", "tsv") or not mirror_url(source)


def _read_compressed(stream: Stream, source: Source, codec: str) -> Iterator[Record]:
    unpacked = Stream(decompressed(stream, codec, source.guard))
    return read_stream(unpacked, replace(source, depth=source.depth + 1, unpacked=True))


def _read_json(stream: Stream, source: Source) -> Iterator[Record]:
    # A mirrored site's own API, such as WordPress's, would stand in for the pages that it names.
    name_says = ending(source.trail)
    is_served = name_says in _HTML_ENDINGS or (
        name_says not in _JSON_ENDINGS and mirror_url(source)
    )
    if is_served and not source.named:
        return iter([Skipped(file_url(source), "not HTML (application/json)", source.at(0))])
    return read_json(stream, source)


def _read_mhtml(stream: Stream, source: Source) -> Iterator[Record]:
    head = stream.peek(SNIFF_BYTES)
    is_resaved = head.startswith(codecs.BOM_UTF8) or narrowed(head) != head
    return read_mhtml(as_utf8(stream) if is_resaved else stream, source)


def _read_tar(stream: Stream, source: Source) -> Iterator[Record]:
    return _read_members(tar_members(stream), source)


def _read_zip(stream: Stream, source: Source) -> Iterator[Record]:
    return _read_members(zip_members(stream, source.guard), source)


def _read_members(members: Iterator[Member | Gap], source: Source) -> Iterator[Record]:
    for member in members:
        if isinstance(member, Gap):
            yield source.failed(member.damage.reason, member.offset)
        elif not any(map(is_litter, member.name.split("/"))):
            inner = source.member(member.name)
            if reason := reason_to_pass_over(member.name):
                yield Skipped("", reason, inner.at(0))
            else:
                yield from read_stream(member.content, inner)
