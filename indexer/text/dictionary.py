"""User dictionaries in jieba's format: a word a line, then an optional count and tag."""

import re
from dataclasses import dataclass

_LINE = re.compile(r"(?P<word>.+?)(?:\s+(?P<frequency>\d{1,9}))?(?:\s+[a-z]+)?")


@dataclass(frozen=True, slots=True)
class Entry:
    word: str
    frequency: int | None


def parse_dictionary(text: str) -> list[Entry]:
    lines = (_LINE.fullmatch(line.strip()) for line in text.splitlines())
    return [
        Entry(line["word"], int(line["frequency"]) if line["frequency"] else None)
        for line in lines
        if line and not line["word"].startswith("#")
    ]
