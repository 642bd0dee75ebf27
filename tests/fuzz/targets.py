"""What must hold for any bytes, and sound inputs to start from. Property tests share these."""

import base64
import bz2
import gzip
import json
import lzma
import zipfile
from contextlib import suppress
from functools import cache, partial

import brotli
import orjson
import zstandard

from genrefacet.indexer.core import media_types
from genrefacet.indexer.core.content_selectors import ContentSelectors
from genrefacet.indexer.core.errors import InputError, UnusablePageError
from genrefacet.indexer.core.records import Failed, RawPage, Skipped
from genrefacet.indexer.page.directives import asks_noindex
from genrefacet.indexer.page.extractors import extract
from genrefacet.indexer.page.extractors.document_text import document_extraction
from genrefacet.indexer.page.extractors.office import read_docx, read_pptx
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.sources.archives.segments import joined
from genrefacet.indexer.sources.formats import read_stream
from genrefacet.indexer.sources.label_files import labels_from
from genrefacet.indexer.sources.read_options import ReadOptions
from genrefacet.indexer.sources.records.field_warnings import with_warnings
from genrefacet.indexer.sources.source import Source
from genrefacet.indexer.sources.streams.compression import BombGuard
from genrefacet.indexer.sources.streams.stream import Stream
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.dates import parse_date
from genrefacet.indexer.text.decoding import decode_html, decode_text
from genrefacet.indexer.text.queries import parse_query
from support import crawls, document_files, modern_pages

URL = "http://example.org/a"
PAGE = crawls.html_page("禽流感", "卫生部门通报了最新的疫情。Bird flu, again.")
RICH_PAGE = (
    '<!DOCTYPE html><html lang="zh"><head><meta charset="utf-8"><title>问答 - 网站</title>'
    '<meta property="article:published_time" content="2024-05-01"><base href="/b/">'
    '<script type="application/ld+json">{"@type":"NewsArticle","datePublished":"2024-05-01"}'
    '</script></head><body><nav><a href="//example.org/x?a=1">首页</a></nav><h1>禽流感?</h1>'
    '<p style="display:none">x</p><time datetime="2024-05-01">2024年5月1日</time>'
    '<img src="a.png" width="300" height="20%" srcset="a.png 2x" alt="图"><dl><dt>Why?<dd>So.</dl>'
    '<table><tr><td colspan="2">$5<td>1. one</table><form><input type="text"></form></body></html>'
)
_WORD_PARTS = ("word/document.xml", "word/styles.xml", "docProps/core.xml")
_SLIDE_PARTS = ("ppt/presentation.xml", "ppt/slide.xml")
_LISTS = {
    "word/_rels/document.xml.rels": '<r><r Type="styles" Target="styles.xml"/></r>',
    "ppt/_rels/presentation.xml.rels": '<r><r Id="r" Type="slide" Target="slide.xml"/></r>',
}


def read_bytes(data, piece=4096):
    options = ReadOptions(max_page_bytes=2**20)
    guard = BombGuard(options.max_page_bytes)
    source = Source("input", "file:///input", "input", options, guard, named=True)
    pieces = (data[at : at + piece] for at in range(0, len(data), piece))
    return list(with_warnings(joined(read_stream(Stream(pieces), source))))


def check_reading(data):
    for record in read_bytes(data):
        orjson.dumps([record.url, record.origin.file, record.origin.offset])
        if isinstance(record, Skipped | Failed):
            assert record.reason.encode()
        elif isinstance(record, RawPage):
            assert record.url
            assert record.html or record.title or record.text
            orjson.dumps([record.title, record.text, record.content_type, record.extra])


def check_records(data):
    check_reading(data)
    with suppress(InputError):
        assert all(row.url for row in labels_from(Stream([data]), "labels").rows)


def check_decoding(data):
    header, _, body = data.partition(b"\n")
    for text in (decode_html(body, header.decode("latin-1")), decode_text(data)):
        assert b"\0" not in text.encode()


def check_page(data):
    with suppress(UnusablePageError):
        page = parse_page(RawPage(URL, data), _analyzer())
        orjson.dumps([page.title, page.text, page.main_text, page.published])
        json.dumps(dict(page.features), allow_nan=False)


def check_modern_page(data):
    selectors = ContentSelectors(("section", "b", "#a"), (".x", "nav p")) if len(data) % 2 else None
    with suppress(UnusablePageError):
        page = parse_page(RawPage(URL, data, selectors=selectors), _analyzer())
        orjson.dumps([page.title, page.text, page.main_text, page.published])


def check_date(data):
    text = data.decode(errors="ignore")
    if day := parse_date(text):
        assert parse_date(day) == day
    asks_noindex(text)


def check_text(data):
    for kind in (media_types.MARKDOWN, media_types.TEXT):
        _check_extraction(extract, RawPage(URL, data, media_type=kind))


def check_office(data):
    """The bytes are a part's XML, since a changed zip only fails its checksum."""
    for read, parts in ((read_docx, _WORD_PARTS), (read_pptx, _SLIDE_PARTS)):
        body = crawls.zip_file(dict.fromkeys(parts, data) | _LISTS, zipfile.ZIP_STORED)
        with suppress(SyntaxError):  # the XML parser's, which the sandbox reports as damage
            _check_extraction(partial(document_extraction, read(body)), RawPage(URL))


def _check_extraction(extractor, raw):
    with suppress(UnusablePageError):
        found = extractor(raw)
        orjson.dumps([found.metadata.title, found.metadata.description, found.layout.lines])


def check_query(data):
    with suppress(InputError):
        parse_query(data.decode(errors="surrogateescape"), _analyzer())


@cache
def _analyzer():
    return Analyzer()


def archive_seeds():
    body = PAGE.encode()
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
    records = [
        crawls.response(URL, body),
        crawls.response(URL, chunked, headers={"Transfer-Encoding": "chunked"}),
        crawls.response(URL, gzip.compress(body, mtime=0)),
        crawls.response(URL, brotli.compress(body), headers={"Content-Encoding": "br"}),
        crawls.response(URL, zstandard.compress(body)),
        crawls.warc_record(URL, "Title\ntext", "conversion", headers={"Content-Type": ""}),
        crawls.revisit(URL),
        crawls.warc_record(
            URL,
            "",
            "revisit",
            headers={"WARC-Payload-Digest": "sha1:GEO3AEDD", "WARC-Refers-To-Date": crawls.DATE},
        ),
        crawls.warc_record(URL, "POST /a HTTP/1.1", "request") + crawls.response(URL, body),
        crawls.warc_record(URL, crawls.http_response(body), headers={"WARC-Truncated": "time"}),
        crawls.warc_record(URL, crawls.http_response("<p>"), headers={"WARC-Segment-Number": "1"})
        + crawls.warc_record(
            URL,
            "a",
            "continuation",
            headers={"WARC-Segment-Number": "2", "WARC-Segment-Total-Length": "9"},
        ),
    ]
    packers = (
        lambda one: gzip.compress(one, mtime=0),
        zstandard.compress,
        bz2.compress,
        lzma.compress,
    )
    packed = [b"".join(map(pack, records[:3])) for pack in packers]
    return [*records, b"".join(records), crawls.arc_file([(URL, body)] * 2), *packed]


def record_seeds():
    rows = [{"url": URL, "html": PAGE, "n": [1.5, {"a": None}]}, {"id": 7, "text": 'a "b"\n'}]
    table = f'url,title,text,genre\r\n{URL},题,"a ""b""\r\nc",新闻\r\n{URL}2,t,x,news\r\n'
    texts = [
        "\n".join(map(json.dumps, rows)),
        json.dumps(rows),
        json.dumps(rows, indent=2),
        json.dumps({"hits": {"hits": [{"_id": "1", "_source": rows[0]}]}}),
        '{"url":"u","text":"t","crawled_at":"Mon, 01 Jan 2024 10:00:00 GMT","x":NaN}',
        '{"id":1,"data":[{"markdown":{"raw_markdown":"# a"},"metadata":{"url":"u","title":"t"}}]}',
        '{"url":"u","title":"t","dump":"d","date":"14 March 2025 4:30 PM +08:00"}',
        table,
        table.replace(",", "\t"),
    ]
    return [*map(str.encode, texts), table.encode("gbk"), table.encode("utf-16")]


def container_seeds():
    members = {"example.org/index.html": PAGE, "b.jsonl": '{"url":"u","text":"t"}', "长" * 60: "x"}
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    entries = [
        crawls.har_entry(URL, PAGE),
        crawls.har_entry(URL, base64.b64encode(PAGE.encode()).decode(), encoding="base64"),
    ]
    return [
        *(crawls.zip_file(members, method) for method in methods),
        crawls.zip_file(members, piped=True),
        crawls.tar_file(members)[:5120],
        crawls.har_file(entries),
        crawls.mhtml_file([(URL, "text/html", PAGE), (URL + ".png", "image/png", b"\x89PNG")]),
        b"<!-- Mirrored from example.org/a by HTTrack, Mon, 01 Jan 2024 10:00:00 GMT --><p>a",
    ]


def document_seeds():
    return [
        document_files.pdf_file(["A page"]),
        crawls.zip_file(document_files.docx_parts(""), zipfile.ZIP_STORED),
        document_files.ole_file("WordDocument"),
        document_files.parquet_file({"url": ([URL], "string"), "text": (["a"], "string")}),
        crawls.response(URL, "Some words for a reader.", content_type="text/plain"),
        crawls.tar_file({"a.txt": "Words", "b.md": "# B", "c.css": "a,b{top:0}"})[:3072],
    ]


def text_seeds():
    return [
        b"---\ntitle: A\ndate: 2024-05-01\nx: &a [*a]\n---\n# B {#c}\n[a](b) <b>`d`{%e%}\n|a|\n|-|",
        '+++\ntitle = "题"\n+++\n各高等学校应当在秋季开设机器\n学习课程。\n- [x] a[^1]'.encode(),
    ]


def office_seeds():
    return [
        b'<d xmlns:w="w"><sldIdLst><sldId w:id="r"/></sldIdLst><created>2024-05-01</created>'
        b'<style w:styleId="s"><name w:val="Title"/></style><sp><ph type="title"/><p><pPr>'
        b'<pStyle w:val="s"/></pPr><r><rPr><sz w:val="40"/></rPr><t>Ab</t><br/><txBody><tr><tc>'
        b"<p><t>c</t></p></tc></tr></txBody></r></p></sp><strCache><v>1</v></strCache></d>"
    ]


def decoding_seeds():
    codecs = ("utf-8", "gbk", "big5", "shift_jis", "euc_jp", "iso2022_jp", "utf-16", "utf-16-be")
    page = '<meta charset="{}"><p>東京大學の研究 Привет café</p>'
    return [
        f"text/html; charset={codec}\n".encode() + page.format(codec).encode(codec, "ignore")
        for codec in (*codecs, "cp1251", "cp1252")
    ]


TARGETS = {
    "archives": (check_reading, archive_seeds),
    "records": (check_records, record_seeds),
    "containers": (check_reading, container_seeds),
    "documents": (check_reading, document_seeds),
    "text": (check_text, text_seeds),
    "office": (check_office, office_seeds),
    "decoding": (check_decoding, decoding_seeds),
    "page": (check_page, lambda: [PAGE.encode(), RICH_PAGE.encode()]),
    "modern": (check_modern_page, lambda: [html.encode() for html in modern_pages.ALL]),
    "date": (check_date, lambda: [text.encode() for text in modern_pages.DATES]),
    "query": (check_query, lambda: ['禽流感 "bird flu" -x site:a.org C++ OR a:b'.encode()]),
}
