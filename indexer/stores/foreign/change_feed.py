"""Which documents of someone else's index were written since we last looked.

Every write gets the next sequence number of its shard, so the index needs no field for the time.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ...elastic.connection import Connection
from .documents import ForeignDocument, scroll
from .targets import Target

_SECONDS_IN_FLIGHT = 0.5  # concurrent writes become visible out of order


@dataclass(frozen=True, slots=True)
class Shard:
    index: str
    uuid: str  # an index that is made anew counts from 0 again
    number: int


Marks = dict[Shard, int]  # the highest sequence number of each


class ChangeFeed:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._done: Marks = {}

    def look(self, targets: Iterable[Target]) -> Marks:
        """The shards that have news. All writes up to their marks can then be read."""
        marks = {shard: self._highest(shard) for target in targets for shard in _shards(target)}
        news = {shard: mark for shard, mark in marks.items() if mark > self._done.get(shard, -1)}
        if news:
            time.sleep(_SECONDS_IN_FLIGHT)
            self._connection.refresh()
        return news

    def most_written(self, news: Marks) -> int:
        return sum(mark - self._done.get(shard, -1) for shard, mark in news.items())

    def written(self, news: Marks) -> Iterator[ForeignDocument]:
        for shard, mark in news.items():
            since = {"range": {"_seq_no": {"gt": self._done.get(shard, -1), "lte": mark}}}
            query = {"bool": {"filter": [{"term": {"_index": shard.index}}, since]}}
            yield from scroll(self._connection, query, preference=self._preference(shard))

    def note_done(self, news: Marks) -> None:
        self._done |= news

    def _highest(self, shard: Shard) -> int:
        highest_first = {"order": "desc", "unmapped_type": "long"}  # as in an index with no mapping
        body = {"size": 1, "sort": [{"_seq_no": highest_first}], "_source": False}
        params = {"preference": self._preference(shard)}
        answer = self._connection.request("POST", [shard.index, "_search"], body, params=params)
        self._connection.check_shards(answer.json)
        return max((hit["sort"][0] for hit in answer.json["hits"]["hits"]), default=-1)

    def _preference(self, shard: Shard) -> str:
        """Always the same copy of it, since copies lag behind each other."""
        return f"_shards:{shard.number}|{self._copy}"

    @cached_property
    def _copy(self) -> str:
        """Elasticsearch refuses the first name, and OpenSearch the second after a shard's."""
        path, params = [self._connection.index, "_search"], {"preference": "_primary"}
        answer = self._connection.request("POST", path, {"size": 0}, params=params, accept=[400])
        return "_primary" if answer.status == 200 else "genrefacet"


def _shards(target: Target) -> Sequence[Shard]:
    count = 0 if target.is_read_only else int(target.settings.get("index.number_of_shards", 1))
    return [Shard(target.name, target.settings.get("index.uuid", ""), n) for n in range(count)]
