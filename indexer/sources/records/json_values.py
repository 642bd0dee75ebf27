"""Parsing one JSON object as exporters really write it, into values that any store can hold."""

import json
import math
import re
from contextlib import suppress
from typing import Any

import orjson

from ...core.limits import MEGABYTE
from ...text.decoding import decode_text

_MOST_DEPTH = 32
# Past this, orjson's working memory, and a record made of little but brackets, are a danger.
_LARGE_BYTES = 8 * MEGABYTE
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*[}\]])', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_object(data: bytes) -> dict[str, Any]:
    """Raises ValueError, whose message is the cause."""
    value = None
    if len(data) <= _LARGE_BYTES:
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(data)
    elif _has_too_many_values(data):
        raise ValueError(f"more than {_LARGE_BYTES // MEGABYTE} MB of it is not text")
    if value is None or not _is_storable(value):
        value = _parse_leniently(decode_text(data))
    if not isinstance(value, dict):
        raise ValueError("not an object")
    return value


def _has_too_many_values(data: bytes) -> bool:
    text_bytes = sum(found.end() - found.start() - 2 for found in _STRING.finditer(data))
    return len(data) - text_bytes > _LARGE_BYTES


def _is_storable(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth < _MOST_DEPTH and all(
            isinstance(item, str) or _is_storable(item, depth + 1) for item in items
        )
    return not isinstance(value, float) or abs(value) < 2**63  # else maybe a rounded integer


def _parse_leniently(text: str) -> Any:
    try:
        try:
            value = json.loads(text, strict=False, parse_int=_integer)
        except json.JSONDecodeError:
            mended = _STRING_OR_LAST_COMMA.sub(r"\1", text)
            value = json.loads(mended, strict=False, parse_int=_integer)
        return _storable(value)
    except json.JSONDecodeError as error:
        raise ValueError(error.msg.removesuffix(" at").lower()) from error
    except RecursionError as error:
        raise ValueError("nested too deeply") from error


def _integer(digits: str) -> int | str:
    """One too large for 64 bits keeps its digits as text."""
    return int(digits) if len(digits) <= 20 and -(2**63) <= int(digits) < 2**64 else digits


def _storable(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict | list) and depth >= _MOST_DEPTH:
        return json.dumps(value)
    if isinstance(value, dict):
        return {_storable(key): _storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
