"""What a search returns. Every text is plain: marks are offsets, never markup.

A field that is `Annotated` with a description is in the JSON, and in the HTTP API's description.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from typing import Annotated, Any, Literal, get_args, get_origin

from ...indexer.core.document import with_extra
from ...indexer.core.labels import Label, label_fields
from ...indexer.core.media_types import HTML, badge
from ...indexer.core.schemes import GENRE, TOPIC
from ...indexer.core.selection import Selection
from ...indexer.core.tuning import NO_TUNING, Tuning
from ..query.options import View

Span = tuple[int, int]  # start and end, in code points, as Python slices a string


@dataclass(frozen=True, slots=True)
class Question:
    """The question on a page that best matches the query."""

    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class SimilarPage:
    """A copy or a translation that shares a hit."""

    url: str
    title: str
    lang: str


@dataclass(frozen=True, slots=True)
class Hit:
    id: Annotated[str, "The page's id."]
    url: Annotated[str, "Its address."]
    title: Annotated[str, "Its title."]
    snippet: Annotated[str, "Plain text, never markup."]
    score: Annotated[float, "The engine's own, whatever the view."]
    labels: Mapping[str, Label]
    highlights: Annotated[
        Mapping[str, Sequence[Span]],
        "For each text field, the start and end of each mark, in code points.",
    ] = field(default_factory=dict)
    host: Annotated[str, "The host of its address."] = ""
    lang: Annotated[str, "Its language, such as `zh`."] = "und"
    published: Annotated[str | None, "The day on which it was published."] = None
    captured: Annotated[str | None, "When it was crawled."] = None
    images: Annotated[tuple[str, ...], "The addresses of its main pictures."] = ()
    question: Annotated[Question | None, "The page's question that matches best."] = None
    duplicates: Annotated[int, "How many other matches this one stands for."] = 0
    similar: Annotated[tuple[SimilarPage, ...], "The first ten of those matches."] = ()
    explanation: Annotated[tuple[str, ...], "Why it stands where it does, if that was asked."] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)  # the input record's own fields
    media_type: Annotated[str, "Such as `text/html` or `application/pdf`."] = HTML
    page_number: Annotated[int | None, "The page of a PDF on which the snippet stands."] = None
    passages: Annotated[Sequence[str] | None, "Its best passages, best first, if asked for."] = None
    full_text: Annotated[str | None, "Its whole main text, if that was asked for."] = None

    @property
    def fragment(self) -> str:
        """Added to a link, it opens a PDF at the match."""
        return f"#page={self.page_number}" if self.page_number and "#" not in self.url else ""

    @property
    def badge(self) -> str:
        return badge(self.media_type)

    @property
    def genre(self) -> str:
        return self.labels[GENRE].value if GENRE in self.labels else ""

    @property
    def topic(self) -> str:
        return self.labels[TOPIC].value if TOPIC in self.labels else ""

    def _fixed_fields(self) -> dict[str, Any]:
        """What every hit has in JSON, whichever engine found it."""
        return {
            "id": self.id,
            "url": self.url,
            "title": self.title,
            "snippet": self.snippet,
            "score": self.score,
            GENRE: None,
            TOPIC: None,
        }

    def _asked_fields(self) -> dict[str, Any]:
        """What is in the JSON only when an option asks for it."""
        asked = {
            "explanation": list(self.explanation) or None,
            "passages": self.passages,
            "full_text": self.full_text,
        }
        return {name: value for name, value in asked.items() if value is not None}

    def to_json(self) -> dict[str, Any]:
        asked = self.question
        ours = {
            **self._fixed_fields(),
            **label_fields(self.labels),
            "host": self.host,
            "media_type": self.media_type,
            "page_number": self.page_number,
            "lang": self.lang,
            "published": self.published,
            "captured": self.captured,
            "images": list(self.images),
            "question": asked and {"question": asked.question, "answer": asked.answer},
            "duplicates": self.duplicates,
            "similar": list(map(asdict, self.similar)),
            "highlights": {name: list(map(list, at)) for name, at in self.highlights.items()},
            **self._asked_fields(),
        }
        return with_extra(ours, self.extra)


@dataclass(frozen=True, slots=True)
class RerankedHit(Hit):
    """`extra` is the hit as it came. Its fields stay as they were, and ours fill the gaps."""

    def to_json(self) -> dict[str, Any]:
        labels = {facet: label.value for facet, label in self.labels.items()}
        ours = {
            **self._fixed_fields(),
            **labels,
            "duplicates": self.duplicates,
            **self._asked_fields(),
        }
        ours.update(self.extra)
        for facet, value in labels.items():
            if not ours[facet]:
                ours[facet] = value
        return ours


@dataclass(frozen=True, slots=True)
class Group:
    value: str  # of Results.group_by; empty for the matches that have no such label
    count: Annotated[int, "Every match, before duplicates collapse."]
    hits: Annotated[Sequence[Hit], "Those on the page asked for."]
    more: bool = False  # the next page has more of it

    def to_json(self, facet: str = GENRE) -> dict[str, Any]:
        hits = [hit.to_json() for hit in self.hits]
        return {facet: self.value or None, "count": self.count, "hits": hits}


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    query: Annotated[str, "As it was typed."]
    total: Annotated[int, "Every match, before duplicates collapse."]
    by_meaning: Annotated[int, "How many of them match by meaning alone."] = 0
    neural: Annotated[
        Literal["applied", "timed_out"] | None,
        "Whether the cross-encoder reordered the hits or ran out of time; null if it was not used.",
    ] = None
    intent: Annotated[str | None, "The genre that the query asks for."]
    cue: Annotated[str | None, "The words of the query that were read as that genre."] = None
    relaxed: Annotated[bool, "No page had all the words, so these have fewer."] = False
    missing: Annotated[Sequence[str], "If so, the words that the best match lacks."] = ()
    corrected: Annotated[str | None, "The query as it was searched, if it was respelt."] = None
    page: Annotated[int, "Which page of results this is."] = 1
    more: Annotated[bool, "There is a next page."] = False
    facets: Annotated[Mapping[str, Mapping[str, int]], "Field to value to count, commonest first."]
    genre_counts: Annotated[Mapping[str, int], "The genres' counts, were no genre chosen."]
    top: Annotated[Sequence[Hit], "In the `groups` view, the best hits, to show first."] = ()
    groups: Annotated[Sequence[Group], "In the `groups` view."] = ()
    hits: Annotated[Sequence[Hit], "In the `blend` and `flat` views."] = ()
    view: View = "groups"
    group_by: str = GENRE
    size: int = 10
    pages: int = 1  # those known to hold hits; more may follow the last
    searched: Selection = field(default_factory=Selection, repr=False)  # before the filters
    tuning: Tuning = field(default=NO_TUNING, repr=False)  # which may rename the groups

    def in_reading_order(self) -> list[Hit]:
        """From the top of the page, each once."""
        hits = (*self.top, *(hit for group in self.groups for hit in group.hits), *self.hits)
        return list({hit.id: hit for hit in hits}.values())

    def to_json(self) -> dict[str, Any]:
        ours = {name: getattr(self, name) for name in json_fields(Results)}
        ours["missing"] = list(self.missing)
        ours["facets"] = {facet: dict(counts) for facet, counts in self.facets.items()}
        ours["genre_counts"] = dict(self.genre_counts)
        ours["groups"] = [group.to_json(self.group_by) for group in self.groups]
        for group in ours["groups"] if self.tuning else ():
            if name := self.tuning.name(self.group_by, group[self.group_by]):
                group["group_name"] = name
        ours["top"] = [hit.to_json() for hit in self.top]
        ours["hits"] = [hit.to_json() for hit in self.hits]
        for name in ("hits",) if self.view == "groups" else ("top", "groups"):
            del ours[name]
        return ours


@cache
def json_fields(result_class: Any) -> dict[str, tuple[Any, str]]:
    """The type and description of each field that is in the JSON."""
    described = (one for one in fields(result_class) if get_origin(one.type) is Annotated)
    return {one.name: get_args(one.type) for one in described}


def marked_pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it is marked, for a view to escape and style."""
    done = 0
    for start, end in spans:
        if start > done:
            yield text[done:start], False
        yield text[start:end], True
        done = end
    if done < len(text):
        yield text[done:], False
