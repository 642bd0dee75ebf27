"""A parsed query: which documents match, in terms that every store can run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, slots=True)
class Term:
    """Analysed words that stand side by side in the title or the page's own content.

    Han text matches wherever its characters stand in a row, however the page was segmented,
    and scores higher where they are whole words.
    """

    words: tuple[str, ...]
    weight: float = 1.0
    # Other spellings, which match too but score less: wi fi for wifi, 三号 for 3号.
    variants: tuple[tuple[str, ...], ...] = field(default=(), compare=False)
    stems: tuple[str, ...] = field(default=(), compare=False)  # in languages other than English


@dataclass(frozen=True, slots=True)
class Range:
    """Bounds on one of Page.features, both included."""

    feature: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, slots=True)
class Filters:
    """A document must pass every filter, and passes one by having any of its values."""

    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a parent finds children
    sites: tuple[str, ...] = ()  # lower-case suffixes of the host, each with a path or none
    langs: tuple[str, ...] = ()
    since: str | None = None  # published on or after this day, 2024-05-01
    until: str | None = None  # published on or before it
    not_seen_since: str | None = None  # last seen before this UTC time; unknown does not pass
    ranges: tuple[Range, ...] = ()
    media_types: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # keys of groups of pages built alike

    def without(self, facet: str) -> "Filters":
        return replace(
            self, labels={name: own for name, own in self.labels.items() if name != facet}
        )


@dataclass(frozen=True, slots=True)
class Selection:
    """With neither `terms` nor `required`, every document that passes the filters matches."""

    terms: tuple[Term, ...] = ()
    minimum: int = 1  # how many of `terms`, if there are any, must match
    required: tuple[Term, ...] = ()
    excluded: tuple[Term, ...] = ()
    boosts: tuple[Term, ...] = ()  # add to the score of a match, and make none
    filters: Filters = field(default_factory=Filters)
    exclusions: tuple[Filters, ...] = ()  # a document that passes any of these does not match
    also: tuple[str, ...] = ()  # the ids of documents that match without `terms`
    with_vectors: bool = False  # only documents that have vectors may match
    everywhere: bool = False  # menus and footers match too
    names_only: bool = False  # the words must be in its own title or in the links to it
    listed_only: bool = False  # pages that ask for `noindex` do not match
    pinned: tuple[str, ...] = ()  # ids that match whatever their words, if they pass the filters
    nothing: bool = False  # no document matches, as for a query of punctuation alone
