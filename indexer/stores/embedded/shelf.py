"""The shelf of an embedded index: a folder of plain files."""

from pathlib import Path
from urllib.parse import quote

from .folder import disk_errors, replace_file


class FolderShelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, name: str) -> bytes | None:
        with disk_errors(self._folder, "read"):
            try:
                return self._path(name).read_bytes()
            except FileNotFoundError:
                return None

    def save(self, name: str, content: bytes) -> None:
        with disk_errors(self._folder, "write to"):
            path = self._path(name)
            path.parent.mkdir(exist_ok=True)
            replace_file(path, content)

    def remove(self, name: str) -> None:
        with disk_errors(self._folder, "write to"):
            self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        escaped = quote(name, safe="")
        return self._folder / "shelf" / (f"%2E{escaped[1:]}" if name[:1] == "." else escaped)
