"""Bytes to text."""

import re
from pathlib import Path

from ..core.errors import InputError

_CHARSET = re.compile(rb"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)


def decode_html(body: bytes, content_type: str = "") -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        pass
    for name in _CHARSET.findall(content_type.encode(errors="replace") + b" " + body[:4096]):
        try:
            return body.decode("gb18030" if name.lower().startswith(b"gb") else name.decode())
        except (LookupError, ValueError):
            continue
    return decode_text(body)


def decode_text(body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        best = from_bytes(body).best()
        return str(best) if best else body.decode(errors="replace")


def read_text_file(path: str | Path) -> str:
    try:
        return decode_text(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
