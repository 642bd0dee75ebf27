"""The version of the stored format, which covers an index, its log and its shelf."""

from ..core.errors import FormatVersionError

FORMAT_VERSION = 1


def check_format(name: str, version: object) -> None:
    if version != FORMAT_VERSION:
        raise FormatVersionError(
            f"The index {name} has format version {version!r}, and this release reads version "
            f"{FORMAT_VERSION}. Use the release that wrote it, or index into a new one."
        )
