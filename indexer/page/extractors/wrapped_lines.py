"""Undoing the line breaks that only a page's width put into a text."""

import re

_UNSPACED = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60"
_BREAK_IN_UNSPACED = re.compile(f"(?<=[{_UNSPACED}])\n(?=[{_UNSPACED}])")


def rejoin_unspaced(text: str) -> str:
    """Chinese and Japanese wrap anywhere, even inside a word."""
    return _BREAK_IN_UNSPACED.sub("", text)
