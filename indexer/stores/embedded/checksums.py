"""Verifying the files of the pages by the CRC-32 that tantivy writes into each and never reads.

Damage makes tantivy panic or, worse, answer wrongly. Its files never change once written, so
each is verified once, and again whenever its size or time differs from those noted then.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from ..damage import DamagedPagesError
from .folder import COMMIT, MANAGED, PagesFolder, replace_file, small_file

_VERIFIED = ".verified.json"
_SEGMENT_PARTS = ("term", "idx", "pos", "fast", "fieldnorm", "store")
_FOOTER_END = struct.Struct("<II")  # the length of the JSON before it, and a magic number
_MAGIC = 1337
_BLOCK = 1 << 20

Stamps = dict[str, list[int]]  # a file's name to its size and its time of change


class PageChecksums:
    def __init__(self, pages: PagesFolder) -> None:
        self._path = pages.path
        self._keeps_notes = pages.format.is_current  # an older index stays as its release left it
        self._sound: Stamps = {}
        self._unsound: Stamps = {}
        self._listed: tuple[bytes, list[str]] | None = None

    def commit(self) -> bytes:
        # Its content and not its time, which is too coarse to tell two quick commits apart.
        try:
            return small_file(self._path, COMMIT)
        except FileNotFoundError:
            raise self._damaged(COMMIT, "is missing") from None

    def verify(self, commit: bytes) -> Stamps:
        """Raise for the first damaged file among those of the commit that are new or changed."""
        for damage in self._damage(commit, trusting=True):
            raise damage
        return self._sound

    def all_damage(self) -> list[DamagedPagesError]:
        """Reads every byte, so it also finds decay that changed no file's size or time."""
        while True:
            try:
                commit = self.commit()
                found = list(self._damage(commit, trusting=False))
                if not found or commit == self.commit():  # or else a merge took files away
                    return found
            except DamagedPagesError as damage:
                return [damage]

    def _damage(self, commit: bytes, *, trusting: bool) -> Iterator[DamagedPagesError]:
        sound: Stamps = {}
        noted: Stamps | None = None
        for name in self._files(commit):
            try:
                status = os.stat(f"{self._path}/{name}")  # noqa: PTH116 (a Path costs more)
                stamp = [status.st_size, status.st_mtime_ns]
                if not trusting or self._sound.get(name) != stamp:
                    noted = self._noted() if noted is None else noted
                    if not self._is_sound(name, stamp, noted, trusting=trusting):
                        self._unsound[name] = stamp
                        yield self._damaged(name, "does not match its checksum")
                        continue
                sound[name] = stamp
            except FileNotFoundError:
                yield self._damaged(name, "is missing")
        self._sound = sound
        self._unsound = {name: at for name, at in self._unsound.items() if name not in sound}
        if noted is not None and noted != sound and self._keeps_notes:
            with suppress(OSError):
                replace_file(self._path / _VERIFIED, orjson.dumps(sound))
        if not trusting and not _is_json(self._path / MANAGED):
            yield self._damaged(MANAGED, "is garbled")

    def _is_sound(self, name: str, stamp: list[int], noted: Stamps, *, trusting: bool) -> bool:
        if trusting and self._unsound.get(name) == stamp:
            return False
        return (trusting and noted.get(name) == stamp) or _matches_checksum(self._path / name)

    def _files(self, commit: bytes) -> list[str]:
        if not self._listed or self._listed[0] != commit:
            try:
                self._listed = commit, list(_segment_files(commit))
            except (orjson.JSONDecodeError, KeyError, TypeError):
                raise self._damaged(COMMIT, "is garbled") from None
        return self._listed[1]

    def _noted(self) -> Stamps:
        with suppress(OSError, ValueError, TypeError):
            return dict(orjson.loads((self._path / _VERIFIED).read_bytes()))
        return {}

    def _damaged(self, name: str, fault: str) -> DamagedPagesError:
        return DamagedPagesError(self._path / name, fault, f"the folder {self._path}")


def _segment_files(commit: bytes) -> Iterator[str]:
    for segment in orjson.loads(commit)["segments"]:
        stem = segment["segment_id"].replace("-", "")
        yield from (f"{stem}.{part}" for part in _SEGMENT_PARTS)
        if deletes := segment["deletes"]:
            yield f"{stem}.{deletes['opstamp']}.del"


def _matches_checksum(path: Path) -> bool:
    with path.open("rb") as file:
        end = file.seek(0, os.SEEK_END) - _FOOTER_END.size
        if end < 0:
            return False
        file.seek(end)
        length, magic = _FOOTER_END.unpack(file.read(_FOOTER_END.size))
        if magic != _MAGIC or length > min(end, _BLOCK):
            return False
        body = file.seek(end - length)
        try:
            stated = orjson.loads(file.read(length))["crc"]
        except (orjson.JSONDecodeError, KeyError, TypeError):
            return False
        file.seek(0)
        checksum = 0
        for start in range(0, body, _BLOCK):
            checksum = zlib.crc32(file.read(min(_BLOCK, body - start)), checksum)
    return checksum == stated


def _is_json(path: Path) -> bool:
    try:
        orjson.loads(path.read_bytes())
    except orjson.JSONDecodeError:
        return False
    except OSError:  # tantivy does without it
        pass
    return True
