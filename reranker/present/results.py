"""What a search returns. Every text is plain: marks are offsets, never markup."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...indexer.core.document import with_extra
from ...indexer.core.labels import Label, label_fields
from ...indexer.core.schemes import GENRE, TOPIC
from ..query.options import View

Span = tuple[int, int]  # start and end, in code points, as Python slices a string


@dataclass(frozen=True, slots=True)
class Question:
    """The question on a page that best matches the query."""

    question: str
    answer: str


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    url: str
    title: str
    snippet: str
    score: float  # the engine's own, whatever the view
    labels: Mapping[str, Label]
    # For title and snippet, and for question and answer where there is one; in order, apart.
    highlights: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    host: str = ""
    lang: str = "und"
    published: str | None = None
    captured: str | None = None
    images: tuple[str, ...] = ()
    question: Question | None = None
    duplicates: int = 0  # other matches with nearly the same text, for which this one stands
    explanation: tuple[str, ...] = ()  # why it stands where it does, if that was asked
    extra: Mapping[str, Any] = field(default_factory=dict)  # the input record's own fields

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

    def to_json(self) -> dict[str, Any]:
        asked = self.question
        fields = {
            **self._fixed_fields(),
            **label_fields(self.labels),
            "host": self.host,
            "lang": self.lang,
            "published": self.published,
            "captured": self.captured,
            "images": list(self.images),
            "question": asked and {"question": asked.question, "answer": asked.answer},
            "duplicates": self.duplicates,
            "highlights": {name: list(map(list, at)) for name, at in self.highlights.items()},
        }
        if self.explanation:
            fields["explanation"] = list(self.explanation)
        return with_extra(fields, self.extra)


@dataclass(frozen=True, slots=True)
class RerankedHit(Hit):
    """`extra` is the hit as it came. Its fields stay as they were, and ours fill the gaps."""

    def to_json(self) -> dict[str, Any]:
        labels = {facet: label.value for facet, label in self.labels.items()}
        ours = {
            **self._fixed_fields(),
            **labels,
            "duplicates": self.duplicates,
        }
        if self.explanation:
            ours["explanation"] = list(self.explanation)
        ours.update(self.extra)
        for facet, value in labels.items():
            if not ours[facet]:
                ours[facet] = value
        return ours


@dataclass(frozen=True, slots=True)
class Group:
    value: str  # of Results.group_by; empty for the matches that have no such label
    count: int  # every match, before duplicates collapse
    hits: Sequence[Hit]
    more: bool = False  # the next page has more of it

    def to_json(self, facet: str = GENRE) -> dict[str, Any]:
        hits = [hit.to_json() for hit in self.hits]
        return {facet: self.value or None, "count": self.count, "hits": hits}


@dataclass(frozen=True, slots=True)
class Results:
    query: str
    total: int
    intent: str | None
    facets: Mapping[str, Mapping[str, int]]  # commonest value first
    view: View = "groups"
    groups: Sequence[Group] = ()  # in the groups view
    hits: Sequence[Hit] = ()  # in the other two
    group_by: str = GENRE
    page: int = 1
    size: int = 10
    more: bool = False  # there is a next page
    relaxed: bool = False  # no page had enough of the words, so these have fewer

    def to_json(self) -> dict[str, Any]:
        fields = {
            "query": self.query,
            "total": self.total,
            "intent": self.intent,
            "relaxed": self.relaxed,
            "page": self.page,
            "more": self.more,
            "facets": {facet: dict(counts) for facet, counts in self.facets.items()},
        }
        if self.view == "groups":
            return fields | {"groups": [group.to_json(self.group_by) for group in self.groups]}
        return fields | {"hits": [hit.to_json() for hit in self.hits]}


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
