"""A crawl's records on Spark: read by the executors, and shuffled by key."""

import os
import socket
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xxhash

from ...core.errors import InputError
from ...core.records import RawPage, Record
from ...sources.archives.segments import Segment, joined
from ...sources.folders import STANDARD_INPUT, InputFile, input_files, readable_path
from ...sources.inputs import is_stream, read_file
from ...sources.read_options import ReadOptions
from .session import slots
from .tasks import pack, unpack

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext

# Gives the records that are wanted, each with its key. Equal keys meet in one part.
KeyOf = Callable[[Iterable[Record]], Iterable[tuple[str, Record]]]

# Of input. A task holds its part in memory, where a file compressed as one stream grows many times.
_PART_BYTES = 16 * 1024 * 1024
_PARTS_PER_SLOT = 2  # so that a slow executor holds up less
_SHUFFLED_BYTES = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Crawl:
    """Files that every executor sees under the same path."""

    files: tuple[InputFile, ...]
    sizes: tuple[int, ...]
    options: ReadOptions
    folder: str  # the driver's working directory

    @classmethod
    def of(cls, paths: Sequence[str], options: ReadOptions) -> "Crawl":
        files = tuple(input_files(paths))
        for file in files:
            if not file.trail and is_stream(file.path):
                name = "standard input" if file.path == STANDARD_INPUT else readable_path(file.path)
                raise InputError(
                    f"Spark's executors cannot read {name}, which only this process sees. "
                    "Save it to a file, or leave out --spark."
                )
        return cls(files, tuple(_size(file.path) for file in files), options, str(Path.cwd()))

    def parts(self, context: "SparkContext") -> int:
        return max(_PARTS_PER_SLOT * slots(context), -(-sum(self.sizes) // _PART_BYTES))

    def spread(self, context: "SparkContext") -> "RDD[Record]":
        """The records in parts of about equal size. They are moved only if the files are uneven."""
        if max(self.sizes, default=0) * _PARTS_PER_SLOT * slots(context) <= sum(self.sizes):
            return self._read(context)
        shuffled = self.gathered(context, _by_place, self.parts(context))
        return shuffled.flatMap(lambda keyed: [unpack(keyed[1])]).mapPartitions(joined)

    def gathered(
        self, context: "SparkContext", key_of: KeyOf, parts: int
    ) -> "RDD[tuple[str, bytes]]":
        """Keys with their packed records. A part has all records of its keys, in read order."""

        def send(task: int, records: Iterable[Record]) -> Iterator[tuple[int, Any]]:
            for number, (part, chunk) in enumerate(_chunks(key_of(records), parts)):
                yield part, ((task, number), chunk)

        def receive(chunks: Iterable[tuple[int, Any]]) -> Iterator[tuple[str, bytes]]:
            for _, chunk in sorted(placed for _, placed in chunks):
                yield from chunk

        sent = self._read(context).mapPartitionsWithIndex(send)
        return sent.partitionBy(parts, int).mapPartitions(receive)

    def captures(self, context: "SparkContext", aliases: frozenset[str]) -> Iterator[Record]:
        """The pages that have any of these aliases, brought to the driver in read order."""

        def is_wanted(record: Record) -> bool:
            if isinstance(record, RawPage):
                return not aliases.isdisjoint(record.aliases.split())
            return isinstance(record, Segment)

        wanted = self._read(context).filter(is_wanted).map(pack)
        return joined(map(unpack, wanted.toLocalIterator()))

    def _read(self, context: "SparkContext") -> "RDD[Record]":
        """Each task reads a run of neighbouring files, so the tasks' order is the read order."""
        share = sum(self.sizes) / self.parts(context)
        runs: list[list[InputFile]] = [[]]
        filled = 0
        for file, size in zip(self.files, self.sizes, strict=True):
            if runs[-1] and filled >= share:
                runs.append([])
                filled = 0
            runs[-1].append(file)
            filled += size
        options, folder = self.options, self.folder
        files = context.parallelize(runs, len(runs)).flatMap(iter)
        return files.flatMap(lambda file: _read_shared(file, options, folder)).mapPartitions(joined)


def _size(path: str) -> int:
    with suppress(OSError):  # reading it reports the cause
        return Path(path).stat().st_size or 1
    return 1


def _read_shared(file: InputFile, options: ReadOptions, folder: str) -> Iterator[Record]:
    given = Path(folder, file.path.removesuffix(file.trail))
    if not os.path.lexists(given):
        raise InputError(
            f"The executor on {socket.gethostname()} does not see {readable_path(str(given))}. "
            "Put the crawl on a file system that every machine mounts at the same path."
        )
    return read_file(file, options, folder)


def _by_place(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    """The segments of a record meet, also if different tasks have read their files."""
    for number, record in enumerate(records):
        is_part = isinstance(record, Segment)
        yield record.record_id if is_part else f"{number} {record.origin.file}", record


def _chunks(
    keyed: Iterable[tuple[str, Record]], parts: int
) -> Iterator[tuple[int, list[tuple[str, bytes]]]]:
    """Spark pays for each item that it shuffles, so a part's records travel several at a time."""
    waiting: dict[int, list[tuple[str, bytes]]] = {}
    size = 0
    for key, record in keyed:
        packed = pack(record)
        part = xxhash.xxh3_64_intdigest(key.encode(errors="replace")) % parts
        waiting.setdefault(part, []).append((key, packed))
        size += len(packed)
        if size >= _SHUFFLED_BYTES:
            yield from waiting.items()
            waiting, size = {}, 0
    yield from waiting.items()
