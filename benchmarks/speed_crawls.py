"""Crawls of several sizes, made of the corpus's real pages."""

import gzip
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import zstandard

from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.sources.inputs import read_paths

from .data import data_file

_CORPUS = ("train-1", "train-2", "train-3", "train-4", "dev")
_SITES = ("university-school", "cake-shop")
_PARTS = 8


@dataclass(slots=True)
class Crawl:
    file: Path
    pages: int = 0
    html_bytes: int = 0

    def raw_pages(self) -> list[RawPage]:
        return list(raw_pages([self.file]))

    def in_parts(self) -> Path:
        """A folder of several files with the same pages."""
        folder = self.file.with_name(f"parts-of-{self.file.name}")
        if not folder.exists():
            folder.mkdir()
            records = [compressed(folder, warc_record(raw)) for raw in self.raw_pages()]
            size = -(-len(records) // _PARTS)
            for start in range(0, len(records), size):
                part = folder / f"{start:06}{''.join(self.file.suffixes)}"
                part.write_bytes(b"".join(records[start : start + size]))
        return folder


def make_crawls(steps: Mapping[Path, int]) -> list[Crawl]:
    """In each file, every so-manieth page of the corpus, or of two sites if it is so named."""
    crawls = [Crawl(path) for path in steps]
    of_sites = [crawl for crawl in crawls if "sites" in crawl.file.name]
    _fill(of_sites, steps, [f"sites/{name}" for name in _SITES])
    others = [crawl for crawl in crawls if crawl not in of_sites]
    _fill(others, steps, [f"corpus/{name}" for name in _CORPUS])
    return crawls


def _fill(crawls: list[Crawl], steps: Mapping[Path, int], sources: list[str]) -> None:
    pages = raw_pages([data_file(f"{name}.warc.zst") for name in sources if crawls])
    with ExitStack() as stack:
        files = [stack.enter_context(crawl.file.open("wb")) for crawl in crawls]
        for number, raw in enumerate(pages):
            for crawl, file in zip(crawls, files, strict=True):
                if number % steps[crawl.file] == 0:
                    file.write(compressed(crawl.file, warc_record(raw)))
                    crawl.pages += 1
                    crawl.html_bytes += len(raw.html or "")


def raw_pages(paths: list[Path]) -> Iterator[RawPage]:
    return (one for one in read_paths(list(map(str, paths))) if isinstance(one, RawPage))


def warc_record(raw: RawPage) -> bytes:
    assert isinstance(raw.html, bytes)
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + raw.html
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {raw.url}\r\n"
        f"WARC-Date: {raw.captured}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def compressed(path: Path, record: bytes) -> bytes:
    """A record at a time, as crawlers do."""
    return gzip.compress(record, 6) if path.suffix == ".gz" else zstandard.compress(record, 1)
