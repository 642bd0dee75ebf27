"""A page's vectors in the field that the server searches, and the search of that field."""

from array import array
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ...core.document import Vectors
from ...elastic import connection
from ...elastic.connection import Connection
from ...elastic.refusals import error_type, refusal
from ..protocol import Neighbour

PASSAGES = "passages"
_VECTOR = f"{PASSAGES}.vector"
_CANDIDATES = 4  # for each page wanted, on each shard
_BAD_MAPPING = ("mapper_parsing_exception", "illegal_argument_exception")

Kind = Literal["dense_vector", "knn_vector"]  # Elasticsearch's and OpenSearch's
_Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class VectorField:
    connection: Connection
    kind: Kind

    def nearest(self, vector: bytes, passing: _Json, size: int, floor: float) -> list[Neighbour]:
        numbers = array("b", vector).tolist()
        if self.kind == "dense_vector":
            knn = {"field": _VECTOR, "query_vector": numbers, "filter": passing}
            body = {"knn": knn | {"k": size, "num_candidates": size * _CANDIDATES}}
        else:
            body = {"query": {"bool": {"must": _exact_scores(numbers), "filter": passing}}}
        body |= {"size": size, "track_total_hits": False}
        body |= {"stored_fields": "_none_", "docvalue_fields": ["id"]}
        [answer] = self.connection.search([body], connection.SHORT_PATIENCE)
        found = (
            Neighbour(hit["fields"]["id"][0], 2 * hit["_score"] - 1)  # it is (1 + cosine) / 2
            for hit in answer["hits"]["hits"]
        )
        close = (one for one in found if one.cosine >= floor)
        return sorted(close, key=lambda one: (-one.cosine, one.id))


def vector_field(connection: Connection) -> VectorField | None:
    path = [connection.index, "_field_caps"]
    kinds = connection.request("GET", path, params={"fields": _VECTOR}).json["fields"].get(_VECTOR)
    found = (VectorField(connection, kind) for kind in get_args(Kind) if kind in (kinds or ()))
    return next(found, None)


def add_vector_field(connection: Connection, dimensions: int) -> bool:
    """False if the server cannot search vectors, as before Elasticsearch 8.11."""
    if vector_field(connection):
        return True
    searched = {"index": True, "element_type": "byte", "similarity": "cosine"}
    for field in (
        {"type": "dense_vector", "dims": dimensions, **searched},
        {"type": "knn_vector", "dimension": dimensions},
    ):
        mapping = {"properties": {PASSAGES: {"type": "nested", "properties": {"vector": field}}}}
        answer = connection.request("PUT", [connection.index, "_mapping"], mapping, accept=[400])
        if not (error := answer.json.get("error")):
            return True
        if error_type(error) not in _BAD_MAPPING:
            raise refusal(connection.name, answer.status, error)
    return False


def passage_fields(vectors: Vectors) -> list[_Json]:
    numbers, step = array("b", vectors.rows).tolist(), vectors.dimensions
    return [{"vector": numbers[at : at + step]} for at in range(0, len(numbers), step)]


def _exact_scores(numbers: list[int]) -> _Json:
    """OpenSearch builds a graph only in an index that was made for one, and this needs none.

    Its ready-made script, knn_score, scales a cosine one way before 2.19 and another way since.
    """
    source = "Math.max(0, (1.0 + cosineSimilarity(params.query, doc[params.field])) / 2)"
    script = {"source": source, "params": {"field": _VECTOR, "query": numbers}}
    scored = {"script_score": {"query": {"match_all": {}}, "script": script}}
    return {"nested": {"path": PASSAGES, "score_mode": "max", "query": scored}}
