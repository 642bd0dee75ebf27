"""JSON Lines."""

from collections.abc import Iterator

import orjson

from ..core.records import RawPage, Record
from .source import Source
from .stream import Stream


def read_json(stream: Stream, source: Source) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: stream.read_line(source.limit), b""), 1):
        try:
            fields = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            yield source.failed(f"not valid JSON: {error.msg}", number)
            continue
        url = fields.pop("url", None) or str(fields.pop("id", ""))
        parts = fields.pop("html", None), fields.pop("title", ""), fields.pop("text", "")
        yield RawPage(url, *parts, extra=fields, origin=source.at(number))
