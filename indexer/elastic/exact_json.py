"""JSON that comes out as it went in. The documents are not ours to round or to mend."""

import json
import re
from typing import Any

_STRING_OR_COMMENT = re.compile(rb'("(?:[^"\\]++|\\.)*+")|/\*.*?\*/|//[^\r\n]*', re.DOTALL)


class Digits(str):
    """A number that a double would not give back as written, such as 1.10 or one of 20 digits."""


def loads(content: bytes) -> Any:
    try:
        return json.loads(content, parse_float=_number)
    except json.JSONDecodeError:  # the servers take comments, and give a `_source` back as it came
        return json.loads(_STRING_OR_COMMENT.sub(rb"\1 ", content), parse_float=_number)


def dumps(value: Any) -> bytes:
    # This writes a lone surrogate as the very escape that JSON has for it.
    return _text(value).encode(errors="backslashreplace")


def holds_digits(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(holds_digits, value.values()))
    if isinstance(value, list):
        return any(map(holds_digits, value))
    return isinstance(value, Digits)


def _number(written: str) -> float | Digits:
    number = float(written)
    return number if repr(number) == written else Digits(written)


def _text(value: Any) -> str:
    if not holds_digits(value):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, dict):
        return "{" + ",".join(f"{_text(key)}:{_text(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_text, value)) + "]"
    return value
