"""The name, logo and style sheet that make the served page a site's own."""

from dataclasses import dataclass, field
from pathlib import Path

from ...indexer.core.errors import InputError
from ...indexer.text.decoding import read_text_file

_PICTURE_TYPES = {
    ".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg",
    ".gif": "image/gif", ".webp": "image/webp", ".avif": "image/avif", ".ico": "image/x-icon",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Asset:
    content: bytes = field(repr=False)
    media_type: str


@dataclass(frozen=True, slots=True)
class Branding:
    title: str = "genrefacet"
    logo: Asset | None = None
    stylesheet: Asset | None = None


def read_branding(title: str, logo: Path | None, stylesheet: Path | None) -> Branding:
    """The files are read now, so that a wrong path stops the command and no visitor."""
    return Branding(
        " ".join(title.encode(errors="replace").decode().split()),
        _read_logo(logo) if logo else None,
        Asset(read_text_file(stylesheet).encode(), "text/css") if stylesheet else None,
    )


def _read_logo(path: Path) -> Asset:
    if path.suffix.lower() not in _PICTURE_TYPES:
        raise InputError(
            f"Cannot use {path} as the logo. Give --logo a file whose name ends in one of: "
            f"{', '.join(_PICTURE_TYPES)}."
        )
    try:
        return Asset(path.read_bytes(), _PICTURE_TYPES[path.suffix.lower()])
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check --logo.") from error
