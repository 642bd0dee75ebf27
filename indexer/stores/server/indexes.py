"""Making our indexes on a server, and telling them from other people's."""

from collections.abc import Mapping
from contextlib import suppress
from importlib.resources import files
from typing import Any

import orjson

from ...core.errors import StoreError
from ...elastic.connection import Connection
from ...elastic.refusals import error_type, refusal
from ..index_fields import IndexField, all_fields
from ..versions import IndexFormat, check_version, current_format

# The version is this field's metadata, which `read` lets a user see, unlike a mapping's `_meta`.
_FORMAT_FIELD = "genrefacet_format"


def index_exists(connection: Connection, index: str) -> bool:
    return index_format(connection, index) is not None


def index_format(connection: Connection, index: str) -> IndexFormat | None:
    """None if there is no such index. Raises if it is another's, or of an unknown format."""
    return connection.retry(lambda: _look_at(connection, index))


def _look_at(connection: Connection, index: str) -> IndexFormat | None:
    asked = ",".join([_FORMAT_FIELD, *all_fields()])
    answer = connection.request_once(
        "GET", [index, "_field_caps"], params={"fields": asked}, accept=[404]
    )
    if error_type(answer.json.get("error")) == "index_not_found_exception":
        return None
    if "fields" not in answer.json:
        raise refusal(connection.name, answer.status, answer.json.get("error"))
    if not answer.json.get("indices"):  # its shards are not started, so it has told us nothing
        raise refusal(connection.name, 503, "the index has no shard that answers")
    name = f"{connection.name.rpartition('/')[0]}/{index}"
    field = answer.json["fields"].get(_FORMAT_FIELD, {}).get("keyword")
    if not field:
        raise StoreError(
            f"{name} is an index that genrefacet did not build. Choose another name, "
            "or label it with `genrefacet enrich` and search it through `genrefacet proxy`."
        )
    meta = field.get("meta", {})
    versions = [int(one) if one.isdecimal() else one for one in meta.get("version", ["unknown"])]
    for version in versions:
        check_version(name, version)
    analysis = int(meta.get("analysis", [1])[0])  # format 1 did not state it
    return IndexFormat(
        min(versions), analysis, frozenset(all_fields().keys() & answer.json["fields"])
    )


def create_pages(
    connection: Connection, index: str, settings: Mapping[str, Any], alias: str
) -> None:
    """An index of the current format: mappings/index.json, with the fields of index_fields.py."""
    body, current = _shipped("index.json", settings), current_format()
    meta = {"version": str(current.version), "analysis": str(current.analysis)}
    body["mappings"]["properties"] |= {
        _FORMAT_FIELD: {"type": "keyword", "meta": meta},
        **{name: _mapping_of(field) for name, field in all_fields().items()},
    }
    _create(connection, index, body | {"aliases": {alias: {}}})


def fit_to_single_node(connection: Connection, index: str) -> None:
    """The default replica cannot be placed on one node, and would turn the whole cluster yellow.

    Not every user or cluster allows these requests, and the index is as good without them.
    """
    with suppress(StoreError):
        health = connection.request_once("GET", ["_cluster", "health", index]).json
        one_unplaced_each = health.get("unassigned_shards") == health.get("active_primary_shards")
        if health.get("number_of_data_nodes") == 1 and one_unplaced_each:
            connection.request_once("PUT", [index, "_settings"], {"auto_expand_replicas": "0-1"})


def create_index(
    connection: Connection, index: str, mapping_file: str, settings: Mapping[str, Any]
) -> None:
    _create(connection, index, _shipped(mapping_file, settings))


def _mapping_of(field: IndexField[Any]) -> dict[str, Any]:
    match field.kind:
        case "text":
            return {"type": "text", "analyzer": "whitespace"}
        case "keyword":
            return {"type": "keyword", "doc_values": field.counted}
        case "number":
            return {"type": "double"}


def _shipped(mapping_file: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    package = __name__.partition(".")[0]
    body = orjson.loads(files(f"{package}.mappings").joinpath(mapping_file).read_bytes())
    return body | {"settings": settings}


def _create(connection: Connection, index: str, body: Mapping[str, Any]) -> None:
    """One request, so it happens whole or not at all. Losing to a rival creator is no fault."""
    answer = connection.request("PUT", [index], body, accept=[400])
    error = answer.json.get("error")
    if error and error_type(error) != "resource_already_exists_exception":
        raise refusal(connection.name, answer.status, error)
