"""Undoing the line breaks that only a page's width put into a text."""

import re
from collections.abc import Collection, Sequence

_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60"
_BREAK_IN_UNSPACED = re.compile(f"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_LINE_END_HYPHEN = re.compile(r"(?<![^\W\d_])([^\W\d_]{1,40})[-\xad\u2010]\n([^\W\d_]{1,40})")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_ITEM_START = re.compile(
    r"[•●▪■◆·*–-]|\d+[.)、]|[(（]\w{1,3}[)）]|[一二三四五六七八九十]+、|第.{1,4}[章节条]"
)
_ENDS = tuple(".!?:。！？：；")
_FULL_SHARE = 0.8  # of the usual width, from which a line was broken for want of room
_LEAST_FULL = 24  # columns


def rejoin_unspaced(text: str) -> str:
    """Chinese and Japanese wrap anywhere, even inside a word."""
    return _BREAK_IN_UNSPACED.sub("", text)


def words_of(text: str) -> set[str]:
    """The words that stand whole on a line, by which `dehyphenated` decides."""
    return set(_WORD.findall(_LINE_END_HYPHEN.sub(" ", text).lower()))


def dehyphenated(text: str, words: Collection[str]) -> str:
    """`exam-ple` loses its hyphen. `well-known` keeps it if the text has it, or both its parts."""

    def joined(found: re.Match[str]) -> str:
        first, second = found[1].lower(), found[2].lower()
        is_compound = first + second not in words and (
            f"{first}-{second}" in words
            or (first in words and second in words and min(len(first), len(second)) > 2)
            or (found[2][0].isupper() and not found[1].isupper())
        )
        return f"{found[1]}{'-' if is_compound else ''}{found[2]}"

    return _LINE_END_HYPHEN.sub(joined, text)


def paragraphs(lines: Sequence[str]) -> list[str]:
    """Lines joined where a sentence runs on. An empty line always ends a paragraph."""
    widths = sorted(map(_width, filter(None, lines))) or [0]
    full = max(_FULL_SHARE * widths[len(widths) * 3 // 4], _LEAST_FULL)
    pieces, before = [], ""
    for line in lines:
        pieces += (_joint(before, line, _width(before) >= full) if before and line else "\n", line)
        before = line
    return list(filter(None, "".join(pieces).split("\n")))


def run_together(lines: Sequence[str]) -> str:
    return rejoin_unspaced("\n".join(lines)).replace("\n", " ")


def _joint(before: str, line: str, is_full: bool) -> str:
    if before.endswith(_ENDS) or _ITEM_START.match(line):
        return "\n"
    if _IS_UNSPACED(before[-1]) or _IS_UNSPACED(line[0]):
        return "\n" if not is_full else " " if before[-1].isascii() or line[0].isascii() else ""
    return " " if line[0].islower() or (is_full and before[-1].islower()) else "\n"


def _width(line: str) -> int:
    return (len(line) + len(line.encode(errors="replace"))) // 2
