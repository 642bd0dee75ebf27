"""Cutting a text into passages that an encoder reads whole."""

import re
from collections.abc import Iterator

# About 100 tokens in Chinese and in English alike, as a Han character takes three bytes.
PASSAGE_BYTES = 440
_SHORTEST_LAST = 60  # bytes; less is added to the passage before

_SENTENCE = re.compile(r"[^\n]*?(?:[。！？；]+[”’」』）]?|[.!?;]+[\"'”’)]?(?=\s)|\n|\Z)\s*")
_WORD = re.compile(r"[^\s，、]{0,30}[\s，、]*")


def passages(text: str) -> Iterator[str]:
    """Whole sentences where they fit. Together they hold every word, in order."""
    full, parts, size = "", [], 0
    for piece, length in _pieces(text):
        if size + length > PASSAGE_BYTES:
            if full.strip():
                yield full.strip()
            full, parts, size = "".join(parts), [], 0
        parts.append(piece)
        size += length
    last = "".join(parts)
    yield from filter(
        None, map(str.strip, [full + last] if size < _SHORTEST_LAST else [full, last])
    )


def titled(title: str, passage: str) -> str:
    """A passage seldom says what it is about, so a model reads it under its page's title."""
    return passage if passage.startswith(title) else f"{title}\n{passage}".strip()


def _pieces(text: str) -> Iterator[tuple[str, int]]:
    for sentence in _SENTENCE.finditer(text):
        if (size := _size(sentence[0])) <= PASSAGE_BYTES:
            yield sentence[0], size
        else:
            yield from ((word[0], _size(word[0])) for word in _WORD.finditer(sentence[0]))


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
