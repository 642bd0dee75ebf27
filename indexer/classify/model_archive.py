"""A JSON header and named arrays as one zip file, which `unzip` and `numpy.load` can open."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

_HEADER = "header.json"
_LARGEST_UNPACKED = 2 << 30
_WORTH_DEFLATING = 0.7  # quantised weights barely shrink, and inflating them slows every start


class DamagedArchiveError(Exception):
    """The bytes are not an archive, or not a whole one."""


def pack(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    """The same header and arrays always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        _add(archive, _HEADER, json.dumps(header, sort_keys=True, default=_plain).encode())
        for name in sorted(arrays):
            array = io.BytesIO()
            np.save(array, np.asarray(arrays[name], order="C"), allow_pickle=False)
            _add(archive, f"{name}.npy", array.getvalue())
    return content.getvalue()


def unpack(content: bytes) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
                raise DamagedArchiveError
            header = json.loads(archive.read(_HEADER))
            arrays = {
                name.removesuffix(".npy"): np.load(
                    io.BytesIO(archive.read(name)), allow_pickle=False
                )
                for name in archive.namelist()
                if name != _HEADER
            }
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        MemoryError,  # an array whose header lies about its shape
        OSError,
        OverflowError,
        RuntimeError,  # zipfile's word for a member marked as encrypted
        ValueError,
    ) as error:
        raise DamagedArchiveError from error
    if not isinstance(header, dict):
        raise DamagedArchiveError
    return header, arrays


def _add(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    member = zipfile.ZipInfo(name)  # dated 1980, so that the clock leaves no mark
    member.create_system = 3
    member.external_attr = 0o644 << 16
    shrinks = len(zlib.compress(content, 1)) < _WORTH_DEFLATING * len(content)
    archive.writestr(member, content, zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED)


def _plain(value: object) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")
