"""The records of files and of standard input."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from ..core.records import Record, Skipped
from .archives.segments import joined
from .capture_times import capture_time
from .folders import STANDARD_INPUT, InputFile, input_files, readable_path, reason_to_pass_over
from .formats import read_stream
from .read_options import ReadOptions
from .records.field_warnings import with_warnings
from .source import Source
from .streams.compression import BombGuard
from .streams.stream import Stream, file_chunks

_DEFAULTS = ReadOptions()


def read_paths(paths: Sequence[str], options: ReadOptions = _DEFAULTS) -> Iterator[Record]:
    """Every record of the inputs. A missing or unreadable path is refused before any is read."""
    files = input_files(paths)
    return with_warnings(joined(record for file in files for record in read_file(file, options)))


def read_again(paths: Sequence[str], options: ReadOptions) -> Iterator[Record]:
    """The records of those inputs that can be read twice, which a pipe cannot."""
    files = input_files([path for path in paths if not is_stream(path)])
    return joined(record for file in files for record in read_file(file, options))


def is_stream(path: str) -> bool:
    own = path == STANDARD_INPUT or path.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/"))
    return own or not (Path(path).is_file() or Path(path).is_dir())


def read_file(
    file: InputFile, options: ReadOptions = _DEFAULTS, folder: str = ""
) -> Iterator[Record]:
    """`folder` is where a relative path starts, if not in this process's working directory."""
    path = Path(folder, file.path)
    source = _source(file, path, options)
    piped = file.path == STANDARD_INPUT
    if not source.named and (reason := reason_to_pass_over(file.trail)):
        yield Skipped("", reason, source.at(0))
        return
    try:
        if path.is_dir() and not piped:
            os.scandir(path).close()  # a folder comes here only if it could not be listed
        with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as opened:
            for record in read_stream(Stream(file_chunks(opened)), source):
                source.guard.reset()
                yield record
    except OSError as error:
        yield source.failed(f"cannot be read: {error.strerror or error}")


def _source(file: InputFile, path: Path, options: ReadOptions) -> Source:
    return Source(
        name=readable_path(file.path),
        uri="" if file.path == STANDARD_INPUT else Path(os.path.abspath(path)).as_uri(),  # noqa: PTH100
        trail=readable_path(file.trail or path.name),
        options=options,
        guard=BombGuard(options.max_page_bytes),
        named=not file.trail,
        saved=None if file.path == STANDARD_INPUT else _written(path),
        path=str(path) if file.path != STANDARD_INPUT and os.path.isfile(path) else "",  # noqa: PTH113
    )


def _written(path: Path) -> str | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return capture_time(int(status.st_mtime)) if stat.S_ISREG(status.st_mode) else None
