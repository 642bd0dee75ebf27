"""The text that a page keeps in its scripts' data: JSON-LD, and a framework's state."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import orjson

from ..wordlists import word_lists

_STATE = re.compile(
    r"__[A-Za-z_]{3,30}|(?:[Ss]tate|STATE|[Dd]ata|DATA|Context|Props)\s*[=:]\s*[{\[J]"
)
_FLIGHT_CHUNK = re.compile(r'__next_f\.push\(\[1,\s*("(?:[^"\\]++|\\.)*+")')
_FLIGHT_ROW = re.compile(rb"[0-9a-f]*+:(?:T([0-9a-f]{1,8}),)?")
_ASSIGNED = re.compile(r"=\s*(?=[{\[])")
# The closing quote is optional, or an open string would be read again from each later quote.
_LITERAL = re.compile(r"""(?:(?<!\w)(\w++)["']?\s*+:\s*+)?(["'])((?:(?!\2)[^\\\n]|\\.)*+)\2?""")
_CODE = re.compile(r"function\s*\(|=>|[;{]\s*[\w-]+\s*:[^{}]{1,200}[;}]|\b(?:var|const) \w+ ?=")
_MARKUP = re.compile(r"</(?:p|div|h\d|li|section|span|td|strong|a)>|<(?:p|br ?/?)>", re.I)
_SENTENCE_MARK = re.compile(r"[^\W\d]{2}[.,!?](?:\s|$|<)|[。，！？、؟।]")
_WORDS = re.compile(r"[^\W\d] [^\W\d]|[\u0e00-\u0e7f\u3040-\u9fff]{2}")
_NOT_FOUND = "This page could not be found"  # Next.js sends its 404 page along with every other
_OF_THE_SITE = ("WebSite", "Organization", "BreadcrumbList")
_PARAGRAPH = 80  # bytes
_MOST_READ = 2_000_000  # characters of scripts
_MOST_PIECES = 3000
_DEEPEST = 60

Piece = tuple[str, str]  # a key in lower case, and the text under it


def embedded_html(scripts: Iterable[tuple[str, str]]) -> str:
    """Paragraphs from the type and source of each script. JSON-LD's article is preferred."""
    linked: list[Piece] = []
    state: list[Piece] = []
    left = _MOST_READ
    for kind, source in scripts:
        if len(source) > left:
            continue
        if "ld+json" in kind:
            linked += _pieces(source.replace("\n", " "))  # templates leave these inside strings
        elif "json" in kind or _STATE.search(source, 0, 300):
            state += _pieces(source)
        else:
            continue
        left -= len(source)
    article = _paragraphs([("text" if key == "description" else key, text) for key, text in linked])
    if any(key == "articlebody" and text for key, text in linked):
        return article
    return max(article, _paragraphs(state), key=len)


def joined_flight(scripts: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """With the rows of Next.js's app router, which it cuts anywhere, as scripts of JSON."""
    others = [script for script in scripts if "__next_f" not in script[1][:60]]
    chunks = (_FLIGHT_CHUNK.search(source, 0, _MOST_READ) for _, source in scripts)
    flight = "".join(_unescaped(chunk[1][1:-1]) for chunk in chunks if chunk)
    rows = _flight_rows(flight.encode(errors="replace")[:_MOST_READ])
    return [*others, *(("json", row) for row in rows)]


def _flight_rows(flight: bytes) -> Iterator[str]:
    at = 0
    while row := _FLIGHT_ROW.match(flight, at):
        if row[1]:  # a text, with its length in bytes
            at = row.end() + int(row[1], 16)
            yield json.dumps({"text": flight[row.end() : at].decode(errors="replace")})
        else:
            at = flight.find(b"\n", row.end()) + 1 or len(flight)
            if flight[row.end() : row.end() + 1] in (b"[", b"{"):
                yield flight[row.end() : at].decode(errors="replace")


def _pieces(source: str, depth: int = 0) -> Iterator[Piece]:
    """From JSON, or JSON assigned to a name, or else the strings of a script."""
    assigned = _ASSIGNED.search(source, 0, 200) if source.lstrip()[:1] not in "{[" else None
    try:
        value = orjson.loads(source[assigned.end() if assigned else 0 :].strip().rstrip(";"))
    except orjson.JSONDecodeError:
        for key, _, literal in _LITERAL.findall(source):
            if len(literal) > 3:
                yield from _walk(_unescaped(literal), key.lower(), depth + 1)
    else:
        yield from _walk(value, "", depth)


def _walk(value: Any, key: str, depth: int) -> Iterator[Piece]:
    if depth > _DEEPEST or key in word_lists("embedded_keys")["skipped"]:
        return
    if isinstance(value, str):
        if value.startswith(('{"', '[{"')):  # JSON within a string, two levels deep at most
            yield from _pieces(value, depth + _DEEPEST // 3)
        else:
            yield key, value
    elif isinstance(value, dict) and value.get("@type") not in _OF_THE_SITE:
        for name, item in value.items():
            yield from _walk(item, name.lower().replace("_", ""), depth + 1)
    elif isinstance(value, list):
        for item in value:
            yield from _walk(item, key, depth + 1)


def _unescaped(literal: str) -> str:
    with suppress(ValueError):
        return json.loads('"' + literal.replace("\\'", "'") + '"', strict=False)
    return literal


def _paragraphs(pieces: list[Piece]) -> str:
    """Nothing unless one piece is a paragraph: labels alone are an application's, not a page's."""
    keys = word_lists("embedded_keys")
    kept: dict[str, bool] = {}
    for key, text in pieces:
        if len(kept) == _MOST_PIECES:
            break
        is_span = key == "text" and text.strip().isalpha()  # one bold or linked word of rich text
        if not (is_span or _WORDS.search(text)) or _NOT_FOUND in text:
            continue
        is_prose = _SENTENCE_MARK.search(text) is not None
        if key not in keys["body"] and not _MARKUP.search(text) and _CODE.search(text):
            continue
        is_long = is_prose and len(text.encode(errors="replace")) >= _PARAGRAPH
        if is_long or key in keys["body"] or key in keys["text"]:
            counts = is_long or key == "articlebody" or (is_prose and key in keys["body"])
            kept[text] = kept.get(text, False) or counts
    return "".join(map(_as_html, kept)) if any(kept.values()) else ""


def _as_html(text: str) -> str:
    text = html.unescape(text) if "&lt;" in text and "<" not in text else text
    if _MARKUP.search(text):
        return f"<div>{text}</div>"
    return "".join(f"<p>{html.escape(html.unescape(line))}</p>" for line in text.splitlines())
