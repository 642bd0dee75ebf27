"""The fields of the dicts that `genrefacet.api` returns, for editors and type checkers.

Your own facets and a record's own fields stand beside those named here.
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12


class _Labelled(TypedDict):
    id: str
    url: str
    host: str
    title: str
    genre: str
    genre_confidence: float
    genre_source: str
    topic: str
    topic_confidence: float
    topic_source: str
    media_type: str
    lang: str
    published: str | None
    captured: str | None


class Document(_Labelled):
    """A labelled page, as `genrefacet export` prints it."""

    site: str
    noindex: bool
    last_seen: str | None
    file: str
    offset: int
    keywords: list[str]
    features: dict[str, float]
    main_text: str
    text: str


class Hit(_Labelled):
    """One result. Its texts are plain, and `highlights` gives the offsets of the matches."""

    snippet: str
    score: float
    highlights: dict[str, list[list[int]]]
    page_number: int | None
    images: list[str]
    question: dict[str, str] | None
    duplicates: int
    similar: list[dict[str, str]]
    explanation: NotRequired[list[str]]
    passages: NotRequired[list[str]]
    full_text: NotRequired[str]


class Group(TypedDict):
    """The hits of one genre. With `group_by`, that facet's name stands in place of `genre`."""

    genre: str
    group_name: NotRequired[str]  # if an admin has renamed it
    count: int
    hits: list[Hit]


class Results(TypedDict):
    """The view `groups` has `top` and `groups`. The other views have `hits` in their place."""

    query: str
    total: int
    by_meaning: int
    neural: Literal["applied", "timed_out"] | None
    intent: str | None
    cue: str | None
    relaxed: bool
    missing: list[str]
    corrected: str | None
    page: int
    more: bool
    facets: dict[str, dict[str, int]]
    genre_counts: dict[str, int]
    top: list[Hit]
    groups: list[Group]
    hits: list[Hit]


class Suggestion(TypedDict):
    """A completed query, or a page's title with its `url`."""

    text: str
    url: str | None


class LeftOut(TypedDict):
    """A record that was not indexed. `position` counts the records that were given, from 0."""

    outcome: Literal["skipped", "failed"]
    position: int
    url: str
    reason: str


class Summary(TypedDict):
    """What became of the records. `read` is the sum of the next four."""

    read: int
    indexed: int
    unchanged: int
    skipped: int
    failed: int
    left_out: list[LeftOut]


class Deleted(TypedDict):
    """How many pages were removed."""

    deleted: int


class Change(TypedDict):
    """A correction. `change` is its number in the history, or None if nothing had to change."""

    changed: int
    waiting: int
    change: int | None
    applied: bool
