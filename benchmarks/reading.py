"""What reading each format, and decoding, costs beside one lxml parse of the same pages.

python -m benchmarks.reading
"""

import csv
import gzip
import json
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

import zstandard
from lxml import etree

from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.sources.reading import read_paths
from genrefacet.indexer.text.decoding import decode_html

from .data import data_file
from .timing import best_of


def warc_record(url: str, body: bytes) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + body
    head = f"WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}"
    return f"WARC/1.0\r\n{head}\r\n\r\n".encode() + block + b"\r\n\r\n"


def write_formats(bodies: dict[str, bytes], folder: Path) -> None:
    records = [warc_record(url, body) for url, body in bodies.items()]
    rows = [{"url": url, "html": decode_html(body)} for url, body in bodies.items()]
    (folder / "warc").write_bytes(b"".join(records))
    (folder / "warc.gz").write_bytes(b"".join(gzip.compress(record, 3) for record in records))
    (folder / "warc.zst").write_bytes(zstandard.compress(b"".join(records)))
    (folder / "json").write_text(json.dumps(rows))
    (folder / "jsonl").write_text("\n".join(map(json.dumps, rows)))
    with (folder / "csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("url", "html"), *(row.values() for row in rows)])


def read_all(path: Path, expected: int) -> None:
    pages = sum(isinstance(record, RawPage) for record in read_paths([str(path)]))
    assert pages == expected, f"{path.name} gave {pages} of {expected} pages"


def main() -> None:
    records = islice(read_paths([str(data_file("corpus/dev.warc.zst"))]), 0, None, 5)
    bodies = {page.url: page.html for page in records if isinstance(page, RawPage)}
    as_utf8 = [decode_html(body).encode() for body in bodies.values()]
    parser = etree.HTMLParser(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        write_formats(bodies, Path(folder))
        files = sorted(Path(folder).iterdir())
        seconds = best_of(
            {
                "lxml": lambda: sum(etree.fromstring(page, parser) is None for page in as_utf8),
                "decoding": lambda: sum(len(decode_html(body)) for body in bodies.values()),
                **{path.name: partial(read_all, path, len(bodies)) for path in files},
            }
        )
    print(f"{len(bodies)} pages; lxml takes {seconds['lxml'] / len(bodies) * 1000:.2f} ms each")
    for name, took in seconds.items():
        print(f"{name:10} {took / seconds['lxml']:.2f}")


if __name__ == "__main__":
    main()
