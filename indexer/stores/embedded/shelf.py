"""The shelf of an embedded index: a folder of plain files, each with its checksum beside it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

import orjson
from xxhash import xxh3_64_hexdigest

from ..damage import DamagedShelfError
from .folder import SHELF, UNFINISHED, disk_errors, replace_file

_CHECKSUM = ".checksum"


class FolderShelf:
    """A file and its checksum cannot change at once. So while a file is replaced or removed, the
    checksum file lists the old state and the new, and a kill at any point leaves a match.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shelf = folder / SHELF

    def names(self) -> list[str]:
        with disk_errors(self._folder, "read"):
            files = [path.name for path in self._shelf.glob("*")]
        return sorted({unquote(one.removesuffix(_CHECKSUM)) for one in files if one[0] != "."})

    def load(self, name: str) -> bytes | None:
        with disk_errors(self._folder, "read"):
            try:
                return self._verified(name)
            except DamagedShelfError:
                with self._locked():  # it may have been replaced between the two reads
                    return self._verified(name)

    def save(self, name: str, content: bytes) -> None:
        with disk_errors(self._folder, "write to"):
            self._shelf.mkdir(exist_ok=True)
            with self._locked():
                self._announce(name, content)
                replace_file(self._path(name), content)
                with suppress(OSError):  # the file is saved, and matches
                    replace_file(self._checksum_path(name), _checksum(content))

    def remove(self, name: str) -> None:
        path, checksum = self._path(name), self._checksum_path(name)
        with disk_errors(self._folder, "write to"):
            if path.exists() or checksum.exists():
                with self._locked():
                    checksum.unlink(missing_ok=True)
                    path.unlink(missing_ok=True)

    def sweep(self) -> None:
        """Remove the half-written files of processes that were killed."""
        with suppress(OSError), self._locked():
            for path in self._shelf.glob(f"{UNFINISHED}*"):
                path.unlink()

    def _verified(self, name: str) -> bytes | None:
        path = self._path(name)
        content, stated = _read(path), _read(self._checksum_path(name))
        if stated is None:  # absent, or from a release that wrote no checksums
            if content is not None and name.endswith(".json"):
                try:
                    orjson.loads(content)
                except orjson.JSONDecodeError:
                    raise DamagedShelfError(path, "is garbled", name) from None
        elif _checksum(content) not in stated:
            fault = "is missing" if content is None else f"does not match {path.name}{_CHECKSUM}"
            raise DamagedShelfError(path, fault, name)
        return content

    def _announce(self, name: str, content: bytes) -> None:
        checksum = self._checksum_path(name)
        before = _read(checksum) or _checksum(_read(self._path(name)))
        replace_file(checksum, before + _checksum(content))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if os.name != "posix":
            yield
            return
        import fcntl

        descriptor = os.open(self._shelf, os.O_RDONLY)
        try:
            with suppress(OSError):  # NFS locks no folder; the index's one writer still saves alone
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    def _path(self, name: str) -> Path:
        escaped = quote(name, safe="")
        return self._shelf / (f"%2E{escaped[1:]}" if name[:1] == "." else escaped)

    def _checksum_path(self, name: str) -> Path:
        return Path(f"{self._path(name)}{_CHECKSUM}")


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _checksum(content: bytes | None) -> bytes:
    return b"absent\n" if content is None else f"{xxh3_64_hexdigest(content)}\n".encode()
