"""The labels of another engine's hits: those that they came with, or else the models'."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ...indexer.core.errors import InputError, UnusablePageError
from ...indexer.core.fields import as_named
from ...indexer.core.labels import Label, winning_labels
from ...indexer.core.page import Page
from ...indexer.core.records import RawPage
from ...indexer.core.schemes import GENRE, TOPIC, canonical_label
from ...indexer.text.analyzer import Analyzer
from ..query.options import SearchOptions
from .given_hits import ForeignHit

if TYPE_CHECKING:
    from ...indexer.classify.labeller import Labeller

UNKNOWN_LABELS = {GENRE: Label("other", 0.0), TOPIC: Label("general", 0.0)}

Labels = Mapping[str, Label]


def label_hits(
    hits: Sequence[ForeignHit],
    options: SearchOptions,
    analyzer: Analyzer,
    labeller: "Labeller | None",
) -> list[Labels]:
    """Each hit's labels. The models see only those that lack one that the ranking needs."""
    needed = {GENRE, options.group_by, *options.filters.labels}
    facets = tuple(dict.fromkeys((GENRE, TOPIC, *sorted(needed))))
    labels = [_given_labels(facets, tuple(map(hit.label, facets))) for hit in hits]
    needed &= set(labeller.facets if labeller else (GENRE, TOPIC))
    if lacking := [at for at, given in enumerate(labels) if not given.keys() >= needed]:
        predicted = _predict([hits[at] for at in lacking], analyzer, labeller)
        for at, said in zip(lacking, predicted, strict=True):
            labels[at] = {**said, **labels[at]}
    return labels


@lru_cache(maxsize=1024)
def _given_labels(facets: tuple[str, ...], given: tuple[tuple[str, float] | None, ...]) -> Labels:
    pairs = zip(facets, given, strict=True)
    return {facet: Label(_as_key(facet, label[0]), label[1]) for facet, label in pairs if label}


def _as_key(facet: str, value: str) -> str:
    """`News` and 新闻 are `news`. A label of the caller's own scheme stays as it is."""
    try:
        return canonical_label(facet, value) if facet in (GENRE, TOPIC) else value
    except InputError:
        return value


def _predict(
    hits: Sequence[ForeignHit], analyzer: Analyzer, labeller: "Labeller | None"
) -> list[Labels]:
    from ...indexer.classify.labeller import Labeller
    from ...indexer.page.parser import parse_page

    def parse(hit: ForeignHit) -> Page | None:
        text = hit.string("text") or hit.snippet
        raw = RawPage(hit.string("url"), hit.html or None, hit.string("title"), text)
        try:
            return parse_page(as_named(raw, hit.text_name), analyzer)
        except UnusablePageError:
            return None

    pages = [parse(hit) for hit in hits]
    for hit, page in zip(hits, pages, strict=True):
        if page and page.has_html:  # its title and snippet can now come from the page
            hit.values.update(title=hit.string("title") or page.title, text=page.main_text)
    predictions = iter((labeller or Labeller()).predict([page for page in pages if page]))
    return [winning_labels(next(predictions)) if page else UNKNOWN_LABELS for page in pages]
