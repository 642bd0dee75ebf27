"""The folder of an embedded index: making it, recognising it, and writing files in it safely."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
import tantivy

from ...core.errors import StoreError
from ..versions import FORMAT_VERSION, check_format
from .schema import SCHEMA

MARKER = "genrefacet.json"
PAGES = "pages"
COMMIT = "meta.json"
_UNFINISHED = ".genrefacet-"  # starts the name of anything not yet renamed into place
# What a file system or a file manager puts in a folder that its owner would call empty.
_NOT_CONTENT = {"lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


@contextmanager
def disk_errors(folder: Path, doing: str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn a failure of the disk into one line. tantivy reports each as a ValueError."""
    try:
        yield
    except (OSError, *kinds) as error:
        cause = error.strerror if isinstance(error, OSError) else " ".join(str(error).split())
        remedy = (
            "Check that it is readable and whole; if it is damaged, index into a new folder."
            if doing == "read"
            else "Check the disk's free space and the folder's permissions, then run again."
        )
        raise StoreError(f"Cannot {doing} the index {folder}: {cause}. {remedy}") from error


def prepare_folder(folder: Path, *, create: bool) -> None:
    """Check that the folder holds an index that this release reads, making one if asked.

    The marker comes first and the pages second, each by one rename, so whatever a killed or
    rival creator leaves is recognised and finished.
    """
    with disk_errors(folder, "read"):
        if folder.exists() and not folder.is_dir():
            raise StoreError(f"{folder} is a file, not an index. Give --index a folder or a URL.")
        names = {path.name for path in folder.iterdir()} if folder.exists() else set()
        if MARKER in names:
            check_format(str(folder), _stated_version(folder))
        elif any(name not in _NOT_CONTENT and not name.startswith(_UNFINISHED) for name in names):
            raise StoreError(
                f"{folder} holds other files and is not a genrefacet index. "
                "Give --index an index, or a new or empty folder."
            )
    if PAGES in names:
        return
    if not create:
        raise StoreError(
            f"There is no index at {folder}. "
            "Make one with `genrefacet index PATH`, or name another with --index."
        )
    with disk_errors(folder, "create", ValueError):
        folder.mkdir(parents=True, exist_ok=True)
        replace_file(folder / MARKER, orjson.dumps({"format": FORMAT_VERSION}) + b"\n")
        _create_pages(folder)
        share_commit(folder)


def replace_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, and durably."""
    unfinished = _unfinished_path(path.parent)
    try:
        with unfinished.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    _sync_folder(path.parent)


def share_commit(folder: Path) -> None:
    """tantivy writes these two for their owner alone, which would shut out other readers."""
    with suppress(OSError):
        for name in (COMMIT, ".managed.json"):
            shutil.copymode(folder / MARKER, folder / PAGES / name)


def _stated_version(folder: Path) -> object:
    try:
        return orjson.loads((folder / MARKER).read_bytes())["format"]
    except (orjson.JSONDecodeError, KeyError, TypeError):
        return "unknown"


def _create_pages(folder: Path) -> None:
    unfinished = _unfinished_path(folder)
    unfinished.mkdir()
    try:
        tantivy.Index(SCHEMA, str(unfinished)).config_reader("manual")
        unfinished.rename(folder / PAGES)
        _sync_folder(folder)
    except OSError:
        if not (folder / PAGES).is_dir():  # otherwise a rival finished first
            raise
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _unfinished_path(folder: Path) -> Path:
    return folder / f"{_UNFINISHED}{os.urandom(8).hex()}"


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
