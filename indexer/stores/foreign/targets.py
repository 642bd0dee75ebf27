"""The indexes behind a name: whether they can be updated without loss, and their mappings."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from ...core.errors import StoreError
from ...elastic.connection import Connection
from ...elastic.refusals import ServerError, error_reason, error_type, refusal
from .enrichment import KEY, SUMMARY, check_version, mapping_for

NO_PIPELINE = "_none"
_SYNTHETIC_MODES = ("time_series", "logsdb")
_DERIVED_SOURCE = "index.derived_source.enabled"  # OpenSearch's synthetic _source
_VECTOR_TYPES = ("dense_vector", "sparse_vector", "rank_vectors")
_HIDES_VECTORS = "index.mapping.exclude_source_vectors"
_INFERRED_TYPES = ("semantic_text", "semantic")  # the second is OpenSearch's
_WRITE_BLOCKS = ("index.blocks.write", "index.blocks.read_only")
_NO_SUCH_ID = "genrefacet-asks-whether-it-may-update"


@dataclass(frozen=True, slots=True)
class Target:
    name: str
    mappings: Mapping[str, Any]
    settings: Mapping[str, Any]

    @property
    def has_default_pipeline(self) -> bool:
        return self.settings.get("index.default_pipeline", NO_PIPELINE) != NO_PIPELINE

    @property
    def has_vectors(self) -> bool:
        return any(field.get("type") in _VECTOR_TYPES for _, field in _fields(self.mappings))

    @property
    def hides_vectors(self) -> bool:
        """Whether they are left out of the `_source` that we read. Only an update keeps them."""
        return self.has_vectors and self.settings.get(_HIDES_VECTORS) == "true"

    @property
    def is_read_only(self) -> bool:
        """By its owner's choice, unlike an index on a full disk."""
        return any(self.settings.get(block) == "true" for block in _WRITE_BLOCKS)

    @property
    def is_flat(self) -> bool:
        return str(self.mappings.get("subobjects")).lower() == "false"

    @property
    def inferred_fields(self) -> list[str]:
        """Those whose vectors the server gets from an inference service."""
        return [
            path
            for path, field in _fields(self.mappings)
            for one in (field, *field.get("fields", {}).values())
            if one.get("type") in _INFERRED_TYPES
        ]

    @property
    def our_fields(self) -> Mapping[str, Any]:
        paths = ((path.partition("."), field) for path, field in _fields(self.mappings))
        return {name: field for (key, _, name), field in paths if key == KEY and name}

    def paths(self) -> Iterator[str]:
        """The mapped fields that stand in `_source`, unlike multi-fields and aliases."""
        return (path for path, _ in _fields(self.mappings) if path.partition(".")[0] != KEY)

    def danger(self) -> str | None:
        """Why an update, which indexes a document anew from its `_source`, would change it."""
        source = self.mappings.get("_source", {})
        mode = str(self.settings.get("index.mapping.source.mode", source.get("mode", ""))).lower()
        copy = "Load the pages into an index that keeps its whole _source, or use `index`."
        if source.get("enabled") is False or mode == "disabled":
            return f"its _source is disabled, so an update would lose every field. {copy}"
        for key in ("excludes", "includes"):
            if fields := source.get(key):
                listed = ", ".join(fields)
                return f"its _source has {key} ({listed}), so an update would lose fields. {copy}"
        by_default = not mode and self.settings.get("index.mode") in _SYNTHETIC_MODES
        if mode == "synthetic" or by_default or self.settings.get(_DERIVED_SOURCE) == "true":
            return f"its _source is synthetic, so an update could change its fields. {copy}"
        if (final := self.settings.get("index.final_pipeline", NO_PIPELINE)) != NO_PIPELINE:
            return (
                f"its final pipeline, {final}, cannot be skipped and could rewrite its documents. "
                "Make it the default pipeline, which enrich skips."
            )
        return None


class Targets:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known = self._describe(connection.index)
        self._mapped: dict[str, set[str]] = {}

    def __iter__(self) -> Iterator[Target]:
        return iter(self._known.values())

    def __getitem__(self, name: str) -> Target:
        if name not in self._known:  # the alias has gained an index since
            self._known |= self._describe(name)
        return self._known[name]

    def check_key_is_free(self) -> None:
        for target in self:
            if version := target.our_fields.get("id", {}).get("meta", {}).get("version"):
                check_version(target.name, version)
            elif target.our_fields or KEY in target.mappings.get("properties", {}):
                raise StoreError(
                    f"{target.name} has a field '{KEY}' that enrich did not map. If you copied "
                    "labelled documents into it, make it anew, and run enrich before copying."
                )

    def check_may_update(self) -> None:
        """Update a document that is not there, which changes nothing but can be refused.

        The server refuses updates to a user from whom it hides fields. It would let that user
        write whole documents, without those fields.
        """
        asked = [one for one in self if not one.is_read_only] or self
        actions = (
            {"update": {"_index": one.name, "_id": _NO_SUCH_ID, "routing": "0"}} for one in asked
        )
        body = b"".join(orjson.dumps(action) + b'\n{"doc":{}}\n' for action in actions)

        def attempt() -> None:
            for item in self._connection.request_once("POST", ["_bulk"], body).json["items"]:
                (result,) = item.values()
                status, error = result["status"], result.get("error")
                if status == 400:
                    raise StoreError(
                        f"{self._connection.name} takes no updates from this user: "
                        f"{error_reason(error)}. Use one who may read and write every field."
                    )
                if error and status != 404:
                    raise refusal(self._connection.name, status, error)

        self._connection.retry(attempt)

    def map_facets(self, name: str, facets: Collection[str]) -> None:
        """Add our fields to an index's mapping, unless they are there."""
        target = self[name]
        if name not in self._mapped:
            is_current = SUMMARY in target.our_fields
            self._mapped[name] = set(target.our_fields if is_current else ())
        if not (self._mapped[name].issuperset(facets) or target.is_read_only):
            mapping = mapping_for(facets, flat=target.is_flat)
            self._connection.request("PUT", [name, "_mapping"], mapping)
            self._mapped[name].update(facets)

    def _describe(self, name: str) -> dict[str, Target]:
        params = {"flat_settings": "true"}
        answer = self._connection.request("GET", [name], params=params, accept=[404])
        if answer.status == 404:
            if error_type(answer.json.get("error")) != "index_not_found_exception":
                raise refusal(self._connection.name, answer.status, answer.json.get("error"))
            raise ServerError(f"There is no index at {self._connection.name}. Check its name.")
        targets = {
            name: self._target(name, about.get("mappings", {}), about.get("settings", {}))
            for name, about in answer.json.items()
        }
        for target in targets.values():
            if "genrefacet_format" in target.mappings.get("properties", {}):
                raise StoreError(
                    f"genrefacet built {self._connection.name}, so it has its labels. "
                    "To label it again, use 'genrefacet relabel predict'."
                )
            if danger := target.danger():
                raise StoreError(f"Cannot update {target.name}: {danger}")
        return targets

    def _target(
        self, name: str, mappings: Mapping[str, Any], settings: Mapping[str, Any]
    ) -> Target:
        target = Target(name, mappings, settings)
        if not target.has_vectors:
            return target
        # Since Elasticsearch 9.2 a new index hides them by default, with no setting to show it.
        params = {"flat_settings": "true", "include_defaults": "true"}
        about = self._connection.request("GET", [name, "_settings"], params=params).json[name]
        default = about.get("defaults", {}).get(_HIDES_VECTORS)
        return Target(name, mappings, {_HIDES_VECTORS: default, **settings})


def _fields(mapping: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each path with its mapping."""
    for name, field in mapping.get("properties", {}).items():
        if field.get("type") != "alias":
            yield name, field
            yield from ((f"{name}.{path}", inner) for path, inner in _fields(field))
