"""The file that `backup` writes: a zip, whose checksums cover every byte of its content.

It holds documents as the stores keep them, and no engine's files, so it fits either store.
"""

import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote, unquote

import orjson

from ..core.document import Document
from ..core.errors import FormatVersionError, InputError
from . import codec
from .versions import FORMAT_VERSION, IndexFormat

BACKUP_VERSION = 1

_HEADER, _PAGES, _LOG = "genrefacet-backup.json", "pages", "log.jsonl"
_SHELF, _ATTACHMENTS = "shelf/", "attachments/"
_SIZES = struct.Struct("<III")  # of the three parts of the document that follow


@dataclass(frozen=True, slots=True)
class BackupSummary:
    created: str
    pages: int
    changes: int
    files: int  # on the shelf


class BackupWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def add_pages(self, documents: Iterable[Document]) -> None:
        with self._archive.open(_PAGES, "w", force_zip64=True) as member:
            for one in documents:
                parts = codec.encode_card(one.card), codec.encode_shown(one)
                parts += (codec.encode_analysed(one),)
                member.write(b"".join([_SIZES.pack(*map(len, parts)), *parts]))

    def add_log(self, entries: Iterable[Mapping[str, Any]]) -> None:
        self._add(_LOG, b"".join(orjson.dumps(entry) + b"\n" for entry in entries))

    def add_shelf_file(self, name: str, content: bytes) -> None:
        self._add(_SHELF + quote(name, safe=""), content)

    def add_attachment(self, name: str, content: bytes) -> None:
        self._add(_ATTACHMENTS + quote(name, safe=""), content)

    def finish(self, found: IndexFormat, summary: BackupSummary) -> None:
        header = {"version": BACKUP_VERSION, "format": found.version, "analysis": found.analysis}
        self._add(
            _HEADER, orjson.dumps(header | {"fields": sorted(found.fields), "summary": summary})
        )

    def _add(self, name: str, content: bytes) -> None:
        self._archive.writestr(name, content, zipfile.ZIP_DEFLATED, 1)


class Backup:
    def __init__(self, archive: zipfile.ZipFile, path: Path) -> None:
        self._archive = archive
        header = orjson.loads(archive.read(_HEADER))
        if header["version"] != BACKUP_VERSION or header["format"] > FORMAT_VERSION:
            raise FormatVersionError(
                f"The backup {path} is from a later release. Restore it with that release."
            )
        self.format = IndexFormat(header["format"], header["analysis"], frozenset(header["fields"]))
        self.summary = BackupSummary(**header["summary"])

    def pages(self) -> Iterator[Document]:
        with self._archive.open(_PAGES) as member:
            while sizes := member.read(_SIZES.size):
                card, shown, analysed = map(member.read, _SIZES.unpack(sizes))
                yield codec.decode_document(codec.decode_card(card), shown, analysed)

    def log(self) -> list[dict[str, Any]]:
        return [orjson.loads(line) for line in self._archive.read(_LOG).splitlines()]

    def shelf(self) -> dict[str, bytes]:
        return dict(self._under(_SHELF))

    def attachments(self) -> Iterator[tuple[str, bytes]]:
        return self._under(_ATTACHMENTS)

    def _under(self, folder: str) -> Iterator[tuple[str, bytes]]:
        for name in self._archive.namelist():
            if name.startswith(folder) and name != folder:
                yield unquote(name.removeprefix(folder)), self._archive.read(name)


@contextmanager
def backup_writer(file: IO[bytes]) -> Iterator[BackupWriter]:
    with zipfile.ZipFile(file, "w") as archive:
        yield BackupWriter(archive)


@contextmanager
def open_backup(path: Path) -> Iterator[Backup]:
    """It reads the whole file first, so that a bad one is refused before anything is changed."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise _unusable(path, error.strerror) from error
    with file:
        try:
            archive = zipfile.ZipFile(file)
            if not {_HEADER, _PAGES, _LOG} <= set(archive.namelist()):
                raise _unusable(path, "it is a zip file, but no backup")
            if member := archive.testzip():
                raise _unusable(path, f"its part '{member}' is damaged")
            backup = Backup(archive, path)
        except _UNREADABLE as error:
            raise _unusable(path, "it is cut short, damaged or no backup") from error
        yield backup


_UNREADABLE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError, TypeError
)  # fmt: skip


def _unusable(path: Path, cause: str | None) -> InputError:
    return InputError(
        f"Cannot restore {path}: {cause}. Nothing was changed. "
        "Name a whole file that `genrefacet backup` wrote."
    )
