"""One input as a reader sees it: a file, standard input, or a member of an archive."""

from dataclasses import dataclass, replace
from urllib.parse import quote

from ..core.records import Failed, Origin, Skipped
from .read_options import ReadOptions, past_limit
from .streams.compression import BombGuard


@dataclass(frozen=True, slots=True)
class Source:
    name: str  # as reports give it; a member is `archive!member`
    uri: str  # the file's own address
    trail: str  # its path from the folder or archive that the user named
    options: ReadOptions
    guard: BombGuard
    named: bool = False  # the user asked for this very file, so not reading it is a failure
    unpacked: bool = False  # a compression has been taken off, whatever the name says
    depth: int = 0  # how many archives and compressions lie around it
    saved: str | None = None  # when the outermost file was last written
    path: str = ""  # of the outermost file, if that is an ordinary one

    @property
    def limit(self) -> int:
        return self.options.max_page_bytes

    @property
    def is_member(self) -> bool:
        return "!/" in self.uri

    def member(self, name: str) -> "Source":
        """The source for a file inside this archive."""
        return replace(
            self,
            name=f"{self.name}!{name}",
            uri=f"{self.uri or 'stdin:'}!/{quote(name)}",
            trail=name,
            named=False,
            unpacked=False,
            depth=self.depth + 1,
        )

    def at(self, offset: int) -> Origin:
        return Origin(self.name, offset)

    def failed(self, reason: str, offset: int = 0, url: str = "") -> Failed:
        return Failed(url, reason, self.at(offset))

    def too_large(self, offset: int = 0, url: str = "") -> Failed:
        return self.failed(past_limit(self.limit), offset, url)

    def unusable(self, reason: str) -> Failed | Skipped:
        """For a whole file that is not a crawl, which is to be expected inside a folder."""
        return (Failed if self.named else Skipped)("", reason, self.at(0))
