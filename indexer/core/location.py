"""Where an index is, and how to be let in."""

from dataclasses import dataclass, field

DEFAULT_INDEX = "./genrefacet-index"


@dataclass(frozen=True, slots=True)
class Location:
    index: str = field(default=DEFAULT_INDEX, repr=False)  # a URL may hold a password
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    ca_cert: str | None = None
    cloud_id: str | None = None  # with one, `index` is the index's name alone

    @property
    def is_server(self) -> bool:
        return bool(self.cloud_id) or self.index.lower().startswith(("http://", "https://"))
