"""The folder of an embedded index: making it, recognising it, and writing files in it safely."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import orjson
import tantivy

from ...core.errors import StoreError
from ..damage import DamagedPagesError
from ..versions import FORMAT_1, IndexFormat, check_version, current_format
from .schema import build_schema

MARKER = "genrefacet.json"
LOG = "log.sqlite"
SHELF = "shelf"
COMMIT = "meta.json"
MANAGED = ".managed.json"
_FIRST_PAGES = "pages"
_HOST_AND_PORT = re.compile(r"[\w.-]+:\d{2,5}")
_ANY_PAGES = re.compile(r"pages(-\d+-[0-9a-f]{8})?")  # a migration adds its format's tag
UNFINISHED = ".genrefacet-"  # starts the name of anything not yet renamed into place
# What a file system or a file manager puts in a folder that its owner would call empty.
_NOT_CONTENT = {"lost+found", ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep"}


@dataclass(frozen=True, slots=True)
class PagesFolder:
    """One tantivy index. The marker names the one in use, so replacing the marker switches."""

    path: Path
    format: IndexFormat


@contextmanager
def disk_errors(folder: Path, doing: str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn a failure of the disk into one line. tantivy reports each as a ValueError."""
    try:
        yield
    except (OSError, *kinds) as error:
        cause = error.strerror if isinstance(error, OSError) else " ".join(str(error).split())
        remedy = (
            "Check that this user may read it, and run `genrefacet check`."
            if doing == "read"
            else "Check the disk's free space and the folder's permissions, then run again."
        )
        raise StoreError(f"Cannot {doing} the index {folder}: {cause}. {remedy}") from error


def prepare_folder(folder: Path, *, create: bool) -> None:
    """Check that the folder holds an index that this release reads, making one if asked.

    The marker comes first and the pages second, each by one rename, so whatever a killed or
    rival creator leaves is recognised and finished. A damaged index opens, so that its sound
    parts can be read and a backup restored: whatever needs a damaged part raises.
    """
    with disk_errors(folder, "read"):
        if folder.exists() and not folder.is_dir():
            raise StoreError(f"{folder} is a file, not an index. Give --index a folder or a URL.")
        names = {path.name for path in folder.iterdir()} if folder.exists() else set()
        if MARKER in names and _has_pages(folder):
            return
        if _holds_our_files(folder):
            if not create or (MARKER not in names and any(map(_ANY_PAGES.fullmatch, names))):
                return
        elif MARKER not in names and any(map(_is_content, names)):
            raise StoreError(
                f"{folder} holds other files and is not a genrefacet index. "
                "Give --index an index, or a new or empty folder."
            )
    if _HOST_AND_PORT.fullmatch(host := folder.parent.name) and not folder.parent.exists():
        raise StoreError(
            f"{folder} looks like a server's address. Write it as http://{host}/{folder.name}, "
            "or with https://."
        )
    if not create:
        raise StoreError(
            f"There is no index at {folder}. "
            "Make one with `genrefacet index PATH`, or name another with --index."
        )
    with disk_errors(folder, "create", ValueError):
        folder.mkdir(parents=True, exist_ok=True)
        pages = PagesFolder(folder / _FIRST_PAGES, current_format())
        switch_to(pages)
        _create_pages(pages.path)


def _is_content(name: str) -> bool:
    return name not in _NOT_CONTENT and not name.startswith(UNFINISHED)


def small_file(folder: Path, name: str) -> bytes:
    """For those that every search reads, where making a Path costs more than the read."""
    with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
        return file.read()


def marker_bytes(folder: Path) -> bytes:
    try:
        return small_file(folder, MARKER)
    except FileNotFoundError:
        raise _damaged_marker(folder, "is missing") from None


def read_marker(folder: Path, marker: bytes | None = None) -> PagesFolder:
    """The pages that are in use. Raises if this release cannot read their format."""
    try:
        stated = orjson.loads(marker_bytes(folder) if marker is None else marker)
        check_version(str(folder), stated["format"])
        if stated["format"] == 1:
            return PagesFolder(folder / _FIRST_PAGES, FORMAT_1)
        if _ANY_PAGES.fullmatch(stated["pages"]):
            found = IndexFormat(stated["format"], stated["analysis"], frozenset(stated["fields"]))
            return PagesFolder(folder / stated["pages"], found)
    except (orjson.JSONDecodeError, KeyError, TypeError):
        pass
    raise _damaged_marker(folder, "is garbled")


def switch_to(pages: PagesFolder) -> None:
    marker = {
        "format": pages.format.version,
        "analysis": pages.format.analysis,
        "fields": sorted(pages.format.fields),
        "pages": pages.path.name,
    }
    replace_file(pages.path.parent / MARKER, orjson.dumps(marker) + b"\n")


def spare_pages(folder: Path) -> PagesFolder:
    """Where a migration writes: new and empty, or as an earlier attempt left it."""
    pages = PagesFolder(folder / f"pages-{current_format().tag}", current_format())
    if not pages.path.exists():
        _create_pages(pages.path)
    return pages


def new_pages(folder: Path) -> PagesFolder:
    """Where a restore writes: empty, and never in a place that a reader has had open."""
    current = current_format()
    pages = PagesFolder(folder / f"pages-{current.version}-{os.urandom(4).hex()}", current)
    _create_pages(pages.path)
    return pages


def remove_unused_pages(folder: Path) -> None:
    """For the writer alone, and only once the index has the current format."""
    in_use = read_marker(folder).path
    for path in folder.iterdir():
        if path != in_use and _ANY_PAGES.fullmatch(path.name):
            shutil.rmtree(path, ignore_errors=True)


def replace_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, and durably."""
    unfinished = unfinished_path(path.parent)
    try:
        with unfinished.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
    _sync_folder(path.parent)


def share_commit(pages: Path) -> None:
    """tantivy writes these two for their owner alone, which would shut out other readers."""
    with suppress(OSError):
        for name in (COMMIT, MANAGED):
            shutil.copymode(pages.parent / MARKER, pages / name)


def _damaged_marker(folder: Path, fault: str) -> DamagedPagesError:
    return DamagedPagesError(folder / MARKER, fault, f"it and the folder {folder / 'pages'}*")


def _holds_our_files(folder: Path) -> bool:
    commits = folder.glob(f"{_FIRST_PAGES}*/{COMMIT}")
    return (
        ((folder / LOG).exists() and (folder / SHELF).exists())
        or any(folder.glob(f"{SHELF}/*.checksum"))
        or any(b'"profile_key"' in commit.read_bytes() for commit in commits)
    )


def _has_pages(folder: Path) -> bool:
    try:
        pages = read_marker(folder).path
    except DamagedPagesError:
        if not _holds_our_files(folder):
            raise
        return any(folder.glob(f"{_FIRST_PAGES}*"))
    # A migration may remove the pages between the two looks.
    return pages.exists() or read_marker(folder).path != pages


def _create_pages(pages: Path) -> None:
    unfinished = unfinished_path(pages.parent)
    unfinished.mkdir()
    try:
        tantivy.Index(build_schema(), str(unfinished)).config_reader("manual")
        unfinished.rename(pages)
        _sync_folder(pages.parent)
    except OSError:
        if not pages.is_dir():  # otherwise a rival finished first
            raise
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
    share_commit(pages)


def unfinished_path(folder: Path) -> Path:
    return folder / f"{UNFINISHED}{os.urandom(8).hex()}"


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
