"""A file that a command writes after long work: checked first, then replaced whole."""

import errno
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..core.errors import InputError


def check_writable(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse now what would fail, or destroy one of the inputs, when the work is done."""
    try:
        if path.exists():
            _check_replaceable(path, inputs)
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise _cannot_write(path, error.strerror) from error


def replace_file(path: Path, content: bytes) -> None:
    with replacing_file(path) as file:
        file.write(content)


@contextmanager
def replacing_file(path: Path) -> Iterator[IO[bytes]]:
    """A full disk or a kill leaves the file that was there. A link stays a link."""
    target = path.resolve()
    unfinished = target.with_name(f".{target.name[:50]}.{os.getpid()}.part")
    try:
        try:
            with unfinished.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            remedy = "Make room for it, or name a file on another disk."
            raise InputError(f"Cannot write {path}: {error.strerror}. {remedy}") from error
        raise _cannot_write(path, error.strerror) from error


def _check_replaceable(path: Path, inputs: Iterable[str | Path]) -> None:
    if not path.is_file():
        raise _cannot_write(path, "it is a folder" if path.is_dir() else "it is not a plain file")
    if any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise _cannot_write(path, "it is also an input of this command")
    if not os.access(path, os.W_OK):
        raise _cannot_write(path, "it is read-only")


def _cannot_write(path: Path, cause: str | None) -> InputError:
    return InputError(f"Cannot write {path}: {cause}. Name another file, in a folder that exists.")
