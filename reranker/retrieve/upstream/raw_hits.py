"""The upstream's answers, taken apart no further than is needed.

What belongs to the caller stays raw bytes, so it is neither rounded nor slow to write back.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Raw

from ....indexer.core.fields import Fields, read_fields
from ....indexer.stores.foreign.documents import ForeignDocument
from ....indexer.stores.foreign.enrichment import KEY, Enrichment, Summary, read_enrichment
from ....indexer.stores.foreign.filter_dsl import Clause
from ...query.passage_choice import PageText
from ..foreign_text import foreign_text

Members = dict[str, Any]  # of a JSON object; each is Raw until we replace it
Key = tuple[str, str, str | None]  # index, id and routing

members = msgspec.json.Decoder(dict[str, Raw]).decode
members_of_members = msgspec.json.Decoder(dict[str, dict[str, Raw]]).decode
each_members = msgspec.json.Decoder(list[dict[str, Raw]]).decode
decode = msgspec.json.Decoder().decode
encode = msgspec.json.Encoder().encode

EMPTY = Raw(b"{}")
BEST = "_best"  # our top_hits aggregation; no facet's name starts with an underscore
_NULL = Raw(b"null")
# Neither a space nor the first byte of a longer character is ever inside an escape.
_UP_TO_A_SAFE_CUT = re.compile(rb'".*(?=[ \xc2-\xf4])', re.DOTALL).match


class _Listed(msgspec.Struct):
    hits: list[dict[str, Raw]]


class _Best(msgspec.Struct, rename={"inner": BEST, "typed": f"top_hits#{BEST}"}):
    """A top_hits aggregation or the sampler around one, read in one pass over its bytes."""

    hits: _Listed | None = None
    inner: "_Best | None" = None
    typed: "_Best | None" = None


_read_listed = msgspec.json.Decoder(_Listed).decode
_read_best = msgspec.json.Decoder(_Best).decode


@dataclass(slots=True, eq=False)
class RawHit:
    key: Key
    score: float | None
    hit: Members
    source: Members
    enrichment: Enrichment | None
    whole: bool  # `hit` is just what the caller asked for
    summary: Summary | None = None  # if nothing else was fetched at first; see `summaries`

    @classmethod
    def of(cls, hit: Members, *, whole: bool) -> "RawHit":
        key = (decode(hit["_index"]), decode(hit["_id"]), decode(hit.get("_routing", _NULL)))
        source = members(hit.get("_source", EMPTY))
        enrichment = read_enrichment(
            ForeignDocument(*key, 0, 0, {KEY: decode(source.get(KEY, _NULL))})
        )
        return cls(key, decode(hit.get("_score", _NULL)), hit, source, enrichment, whole)

    @property
    def is_labelled(self) -> bool:
        return bool(self.summary or self.enrichment)

    def document(self, most_bytes: int | None = None) -> ForeignDocument:
        """With `most_bytes`, a longer text may be cut short."""
        source = {
            name: decode(_opening(value, most_bytes))
            for name, value in self.source.items()
            if name != KEY
        }
        return ForeignDocument(*self.key, 0, 0, source)

    def page_text(self, fields: Fields | None) -> PageText:
        return foreign_text(self.document().raw_page(fields_of(self, fields)))

    def member(self, name: str, most_bytes: int | None = None) -> Any:
        return decode(_opening(self.source.get(name, _NULL), most_bytes))

    def label(self, facet: str) -> str:
        label = self.enrichment and self.enrichment.card.labels.get(facet)
        return label.value if label else ""

    def complete(self, fetched: "RawHit") -> None:
        """Take what the caller asked for from a later request, whose scores may differ."""
        self.hit = fetched.hit | {"_score": self.score}
        self.source, self.whole = fetched.source, True


def _opening(value: Raw, most_bytes: int | None) -> Raw | bytes:
    if most_bytes is None or len(value) <= most_bytes:
        return value
    start = _UP_TO_A_SAFE_CUT(memoryview(value)[:most_bytes])
    return start[0] + b'"' if start and start.end() > most_bytes // 2 else value


def hits_in(answer: Mapping[str, Raw]) -> list[Members]:
    return _read_listed(answer["hits"]).hits


def best_in(aggregation: Raw) -> list[Members]:
    """A sampler gives nothing on an index that lacks its field."""
    best = _read_best(aggregation)
    listed = (best.inner or best.typed or best).hits
    return listed.hits if listed else []


def untyped(holder: Members) -> Members:
    """Aggregations by name, whether or not `typed_keys` put their types in front."""
    return {name.rpartition("#")[2]: value for name, value in holder.items()}


def among(found: Iterable[RawHit]) -> Clause:
    """These very documents: two indexes may use one id."""
    by_index = groupby(sorted(one.key[:2] for one in found), key=lambda key: key[0])
    return any_of(
        [
            {"bool": {"filter": [{"term": {"_index": index}}, {"ids": {"values": ids}}]}}
            for index, keys in by_index
            if (ids := [key[1] for key in keys])
        ]
    )


def any_of(clauses: Sequence[Clause]) -> Clause:
    either = {"bool": {"should": clauses, "minimum_should_match": 1}}
    return either if clauses else {"match_none": {}}


def all_of(*clauses: Clause | None) -> Clause | None:
    given = [clause for clause in clauses if clause is not None]
    return {"bool": {"filter": given}} if len(given) > 1 else given[0] if given else None


def none_of(*clauses: Clause) -> Clause:
    return {"bool": {"must_not": clauses}}


def fields_of(found: RawHit | None, given: Fields | None) -> Fields | None:
    """The fields that a hit's labels were made from, if it says, or else those given."""
    if found and found.enrichment and found.enrichment.fields:
        return read_fields(found.enrichment.fields)
    return given
