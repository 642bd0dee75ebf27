"""What every store does. One contract test suite holds each of them to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from ..core.document import Card, Document, Vectors
from ..core.iterators import Progress
from ..core.labels import Label
from ..core.records import Failed
from ..core.selection import Selection

if TYPE_CHECKING:
    from .plan import Clause
    from .versions import IndexFormat  # which loads the analyzer, too slow for --help


@dataclass(frozen=True, slots=True)
class SearchRequest:
    selection: Selection
    size: int = 10  # from the top; any depth works
    sort: Literal["score", "date"] = "score"  # best or newest first, undated last; ties by id
    count: bool = False  # also count every facet's values over all matches
    facet: str = "genre"  # whose label each candidate carries, besides its genre
    numbers: tuple[str, ...] = ()  # the number fields that each candidate carries


@dataclass(slots=True)  # not frozen, which would make each cost five times as much
class Candidate:
    """What ranking needs of a match, cheap enough to fetch by the hundred."""

    id: str
    score: float
    genre: str
    group: str  # its label for Request.facet, or nothing
    host: str
    signature: int
    published: str | None
    confidence: float = 1.0  # of its genre
    lang: str = "und"
    translations: int = 0  # as Page.translations
    is_alias: bool = False  # as Page.is_alias
    numbers: Mapping[str, float] | None = None  # those asked for that the index has


@dataclass(frozen=True, slots=True)
class Matches:
    total: int  # exact
    candidates: Sequence[Candidate]
    # Exact counts for genre, topic, lang and each user's facet, and for the commonest sites.
    # Within a facet the commonest value comes first, and ties go by name.
    facets: Mapping[str, Mapping[str, int]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Preview:
    """What a results page shows of a document, without what the classifiers read."""

    id: str
    url: str
    title: str
    text: str  # main text, then side text; all visible text where menus were asked for
    lang: str
    published: str | None
    captured: str | None
    labels: Mapping[str, Label]
    images: tuple[str, ...]
    questions: tuple[tuple[str, str], ...]
    extra: Mapping[str, Any]
    details: str = ""  # what is searched beside the text: the description and a record's fields
    media_type: str = "text/html"
    page_starts: tuple[int, ...] = ()
    short_title: str = ""  # without the site's name
    vectors: Vectors | None = None


@dataclass(slots=True)
class Neighbour:
    id: str
    cosine: float  # between the vector asked for and the nearest of the page's


class Writer(Protocol):
    """Changes are durable, and seen by searches, once committed; some may be sooner."""

    def put(self, documents: Iterable[Document]) -> None:
        """Add documents, replacing any of the same id."""

    def update(self, cards: Iterable[Card]) -> None:
        """Replace the cards of documents, committed or not. An unknown id is passed over."""

    def delete(self, ids: Iterable[str]) -> None: ...

    def commit(self) -> list[Failed]:
        """Return the documents that the store refused since the last commit."""
        ...


class Log(Protocol):
    """Numbered, durable entries. Any number of processes append at once and lose none."""

    @property
    def name(self) -> str:
        """Its file or index, for messages."""
        ...

    def append(self, entry: Mapping[str, Any]) -> int:
        """Store an entry of any size, whole or not at all. Numbers rise from 1 without gaps."""
        ...

    def after(self, number: int) -> Iterator[tuple[int, dict[str, Any]]]:
        """The entries with a higher number, in order."""
        ...

    def overwrite(self, number: int, entry: Mapping[str, Any]) -> None:
        """For a repair alone."""

    def replace(self, entries: Iterable[Mapping[str, Any]]) -> None:
        """For a restore alone: these become the whole log."""


class Shelf(Protocol):
    """Named files that live with an index: models, the dictionary, small state."""

    def names(self) -> list[str]: ...

    def load(self, name: str) -> bytes | None: ...

    def save(self, name: str, content: bytes) -> None:
        """Replace the file, whole or not at all."""

    def remove(self, name: str) -> None: ...


class Store(Protocol):
    """Reads see the latest commit of any process, and may come from several threads."""

    @property
    def name(self) -> str:
        """The folder or URL, without any secret, for messages."""
        ...

    @property
    def format(self) -> "IndexFormat":
        """It changes when any process finishes a migration."""
        ...

    @property
    def log(self) -> Log: ...

    @property
    def shelf(self) -> Shelf: ...

    def search(self, requests: Sequence[SearchRequest]) -> list[Matches]: ...

    def find(self, clauses: Sequence["Clause"], size: int) -> list[list[str]]:
        """The ids of each clause's best matches. It counts nothing, and ties fall either way."""
        ...

    def nearest(
        self, vector: bytes, selection: Selection, size: int, floor: float
    ) -> list[Neighbour]:
        """The selection's closest pages, none below `floor`. A large index may miss a few."""
        ...

    def previews(self, ids: Sequence[str], *, menus: bool = False) -> dict[str, Preview]: ...

    def cards(self, ids: Sequence[str]) -> dict[str, Card]: ...

    def documents(self, ids: Sequence[str], *, brief: bool = False) -> dict[str, Document]:
        """With `brief`, a huge page has only what a hit shows of it. Never write that back."""
        ...

    def scan_cards(self, selection: Selection) -> Iterator[Card]:
        """Every match once, in order of id and in flat memory, even while the caller writes."""
        ...

    def scan(self, selection: Selection) -> Iterator[Document]:
        """As `scan_cards`, with the pages."""
        ...

    def writer(self, *, wait: float = 0) -> AbstractContextManager[Writer]:
        """The index's one writer, or IndexBusyError after `wait` seconds.

        Leaving does not commit. The writer of a killed process is free for the next to take.
        An index of an older format is migrated first.
        """
        ...

    def migrate(self, *, wait: float = 0, progress: Progress | None = None) -> int:
        """Bring the index to the current format, as its writer. Returns how many pages it wrote.

        The new pages are written beside the old ones, which readers use until one atomic switch.
        """
        ...

    def close(self) -> None: ...


def page_count(store: Store, selection: Selection | None = None) -> int:
    return store.search([SearchRequest(selection or Selection(), size=0)])[0].total
