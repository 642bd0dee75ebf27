"""The format of an index: its version, its text analysis and the fields that it has."""

from dataclasses import dataclass

from ..core.errors import FormatVersionError
from ..text.analyzer import ANALYSIS_VERSION
from .index_fields import all_fields

FORMAT_VERSION = 2


@dataclass(frozen=True, slots=True)
class IndexFormat:
    """An index that differs from the current format in any of the three is migrated."""

    version: int
    analysis: int  # the ANALYSIS_VERSION that made its words
    fields: frozenset[str]  # of those in index_fields.py

    @property
    def is_current(self) -> bool:
        return self == current_format()

    @property
    def lacking(self) -> frozenset[str]:
        """The fields that it gains by migration."""
        return frozenset(all_fields()) - self.fields

    @property
    def tag(self) -> str:
        """Names the pages that a migration writes, so it never resumes one to another format."""
        from zlib import crc32

        described = " ".join([str(self.analysis), *sorted(self.fields)])
        return f"{self.version}-{crc32(described.encode()):08x}"


# The first format stated its version alone.
FORMAT_1 = IndexFormat(
    version=1,
    analysis=1,
    fields=frozenset(
        {"title_words", "title_units", "body_words", "body_units", "menu_units"}
        | {"sites", "lang", "labels"}
    ),
)


def current_format() -> IndexFormat:
    return IndexFormat(FORMAT_VERSION, ANALYSIS_VERSION, frozenset(all_fields()))


def check_version(name: str, version: object) -> None:
    if version not in range(1, FORMAT_VERSION + 1):
        raise unknown_version(name, version)


def unknown_version(name: str, version: object) -> FormatVersionError:
    return FormatVersionError(
        f"The index {name} has format version {version!r}, and this release reads versions "
        f"up to {FORMAT_VERSION}. Use the release that wrote it, or index into a new one."
    )
