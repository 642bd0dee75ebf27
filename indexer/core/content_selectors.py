"""A user's CSS selectors for the content of pages."""

from dataclasses import dataclass

from xxhash import xxh3_64_hexdigest


@dataclass(frozen=True, slots=True)
class ContentSelectors:
    take: tuple[str, ...] = ()  # what they match is the main text, and the rest is menus
    ignore: tuple[str, ...] = ()  # what they match is dropped, as if the page did not have it

    def __bool__(self) -> bool:
        return bool(self.take or self.ignore)

    @property
    def fingerprint(self) -> str:
        return xxh3_64_hexdigest(ascii((sorted(self.take), sorted(self.ignore))).encode())
