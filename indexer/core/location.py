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
    client: object = field(default=None, repr=False)  # a caller's Elasticsearch; likewise

    @property
    def is_server(self) -> bool:
        is_url = self.index.lower().startswith(("http://", "https://"))
        return is_url or bool(self.cloud_id) or self.client is not None
