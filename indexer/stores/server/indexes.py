"""Making our indexes on a server, and telling them from other people's."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import orjson

from ...core.errors import StoreError
from ...elastic.connection import Connection
from ...elastic.refusals import error_type, refusal
from ..versions import check_format

# The version is this field's metadata, which `read` lets a user see, unlike a mapping's `_meta`.
_FORMAT_FIELD = "genrefacet_format"


def index_exists(connection: Connection, index: str) -> bool:
    """Whether our index is there. Raises if another's is, or one of an unknown format."""
    return connection.retry(lambda: _look_at(connection, index))


def _look_at(connection: Connection, index: str) -> bool:
    answer = connection.request_once(
        "GET", [index, "_field_caps"], params={"fields": _FORMAT_FIELD}, accept=[404]
    )
    if error_type(answer.json.get("error")) == "index_not_found_exception":
        return False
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
    for version in field.get("meta", {}).get("version", ["unknown"]):
        check_format(name, int(version) if version.isdecimal() else version)
    return True


def create_index(
    connection: Connection,
    index: str,
    mapping_file: str,
    settings: Mapping[str, Any],
    alias: str | None = None,
) -> None:
    """One request, so it happens whole or not at all. Losing to a rival creator is no fault."""
    package = __name__.partition(".")[0]
    body = orjson.loads(files(f"{package}.mappings").joinpath(mapping_file).read_bytes())
    body["settings"] |= settings
    if alias:
        body["aliases"] = {alias: {}}
    answer = connection.request("PUT", [index], body, accept=[400])
    error = answer.json.get("error")
    if error and error_type(error) != "resource_already_exists_exception":
        raise refusal(connection.name, answer.status, error)
