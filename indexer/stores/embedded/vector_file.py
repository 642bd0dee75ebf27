"""The vectors of all pages in one file, for searching. It is a copy of what the documents hold.

A file that a kill has left behind the pages, or that is missing or damaged, is never an error:
a reader makes its own from the documents, and the next writer replaces it.
"""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from xxhash import xxh3_64, xxh3_64_intdigest

from .. import codec
from ..vector_search import PAGE_ROW, VectorTable
from .reader import Snapshot
from .vector_stamp import VECTOR_FILE, Stamp, having_vectors

_FOOTER = np.dtype([(name, "<u8") for name in ("pages", "rows", "dimensions", "checksum")])


def current_table(folder: Path, snapshot: Snapshot, stamp: Stamp) -> VectorTable:
    saved = _saved_table(folder)
    if saved and _stamp(saved) == stamp:
        return saved
    with tempfile.TemporaryFile() as file:
        _write(file, snapshot, saved)
        return _mapped(file)


def save_table(folder: Path, snapshot: Snapshot, stamp: Stamp) -> None:
    """For the writer alone."""
    saved = _saved_table(folder)
    if saved and _stamp(saved) == stamp:
        return
    unfinished = folder / f"{VECTOR_FILE}.new"
    try:
        with suppress(OSError):  # searches are slower to start without it, and no less right
            with unfinished.open("wb") as file:
                _write(file, snapshot, saved)
            unfinished.replace(folder / VECTOR_FILE)
    finally:
        unfinished.unlink(missing_ok=True)


def _stamp(table: VectorTable) -> Stamp:
    return len(table.pages), int(table.pages["key"].sum())


def _saved_table(folder: Path) -> VectorTable | None:
    with suppress(OSError, ValueError), (folder / VECTOR_FILE).open("rb") as file:
        return _mapped(file)
    return None


def _mapped(file: IO[bytes]) -> VectorTable:
    """The file holds the table's three arrays in turn, and then their sizes."""
    content = np.asarray(np.memmap(file, np.uint8, "r"))
    body, footer = content[: -_FOOTER.itemsize], content[-_FOOTER.itemsize :].view(_FOOTER)
    count, rows, dimensions, checksum = footer.item()
    if xxh3_64_intdigest(body.data) != checksum or rows * dimensions > len(body):
        raise ValueError("the file is damaged")
    numbers, rest = np.split(body, [rows * dimensions])
    signs, pages = np.split(rest, [rows * -(-dimensions // 8)])
    if len(pages) != count * PAGE_ROW.itemsize:
        raise ValueError("the file is damaged")
    return VectorTable(
        numbers.view(np.int8).reshape(rows, dimensions),
        signs.reshape(rows, -1),
        pages.copy().view(PAGE_ROW),
    )


def _write(file: IO[bytes], snapshot: Snapshot, saved: VectorTable | None) -> None:
    pages, signs, start, dimensions = [], bytearray(), 0, 0
    checksum = xxh3_64()
    for name, rows in _page_rows(snapshot, saved):
        file.write(rows.data)
        checksum.update(rows.data)
        signs += np.packbits(rows > 0, axis=1).data
        pages.append((*name, start))
        start, dimensions = start + len(rows), rows.shape[1]
    listed = np.array(pages, PAGE_ROW).tobytes()
    checksum.update(signs + listed)
    footer = np.array((len(pages), start, dimensions, checksum.intdigest()), _FOOTER)
    file.writelines((signs, listed, footer.tobytes()))
    file.flush()


def _page_rows(
    snapshot: Snapshot, saved: VectorTable | None
) -> Iterator[tuple[tuple[int, ...], np.ndarray]]:
    """Each page's id and key, with its rows. Only those that `saved` lacks are decoded."""
    searcher: Any = snapshot.searcher
    known = {}
    if saved:
        spans = zip(saved.pages.tolist(), saved.bounds[1:].tolist(), strict=True)
        known = {page[:3]: slice(page[3], end) for page, end in spans}
    found = searcher.search(having_vectors(snapshot), searcher.num_docs, count=False)
    addresses = [address for _, address in found.hits]
    fields = ("id_high", "id_low", "vectors_key")
    columns = (map(int, searcher.fast_field_values(field, addresses)) for field in fields)
    named = zip(zip(*columns, strict=True), addresses, strict=True)
    for name, address in sorted(named, key=lambda pair: pair[0]):
        if saved and name in known:
            yield name, saved.rows[known[name]]
        elif vectors := codec.decode_vectors(searcher.doc(address)["shown"][0]):
            yield name, np.frombuffer(vectors.rows, np.int8).reshape(-1, vectors.dimensions)
