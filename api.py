"""The public Python API. Results are plain dicts with the fields that `--json` prints.

These four names are kept from release to release. Every other module may change.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from types import UnionType
from typing import Any, Self

from .indexer.classify.labeller import Labeller
from .indexer.classify.model_file import read_model
from .indexer.core.document import Document
from .indexer.core.errors import GenrefacetError, InputError
from .indexer.core.location import DEFAULT_INDEX, Location
from .indexer.core.records import RawPage
from .indexer.relabel.labelled_writer import catch_up
from .indexer.stores.factory import open_store
from .reranker import pipeline
from .reranker.query.options import SearchOptions, build_options
from .reranker.reloader import LiveDictionary

__all__ = ["GenrefacetError", "Index", "enrich", "rerank"]

_File = str | PathLike[str]


def enrich(
    url: str,
    html: bytes | str | None = None,
    *,
    title: str | None = "",
    text: str | None = "",
    models: Sequence[_File] = (),
) -> dict[str, Any]:
    """Label one page, given as HTML or as title and text, and return its document."""
    from .indexer.runs.document_builder import DocumentBuilder

    _expect(str, "a string", url=url)
    _expect(str | bytes | None, "a string or bytes", html=html)
    _expect(str | None, "a string", title=title, text=text)
    page = RawPage(url, html, title or "", text or "")
    [outcome] = DocumentBuilder(pipeline.plain_analyzer(), _labeller(models))([page])
    if not isinstance(outcome, Document):
        raise InputError(f"Cannot label {url}: {outcome.reason}. Give its HTML, or title and text.")
    return outcome.to_json()


class Index:
    """An existing index: a folder, or http(s)://host:port/name. Threads may share one.

    Several nodes are written as host:port,host:port. With `cloud_id`, give the index's name alone.
    """

    def __init__(
        self,
        index: _File = DEFAULT_INDEX,
        *,
        user: str | None = None,
        password: str | None = None,
        api_key: str | None = None,
        ca_cert: _File | None = None,
        cloud_id: str | None = None,
    ) -> None:
        _expect(str | PathLike, "a folder or a URL", index=index)
        _expect(str | PathLike | None, "a file's path", ca_cert=ca_cert)
        _expect(str | None, "a string", user=user, password=password, api_key=api_key)
        _expect(str | None, "a string", cloud_id=cloud_id)
        certificate = None if ca_cert is None else fspath(ca_cert)
        location = Location(fspath(index), user, password, api_key, certificate, cloud_id)
        with ExitStack() as opened:
            self._store = opened.enter_context(open_store(location))
            catch_up(self._store)
            self._dictionary = LiveDictionary(self._store)
            self._opened = opened.pop_all()

    def search(self, query: str = "", **options: Any) -> dict[str, Any]:
        """Results for a query. The options are those of the `search` command."""
        _expect(str, "a string", query=query)
        analyzer = self._dictionary.analyzer()
        return pipeline.search(self._store, analyzer, query, _options(options)).to_json()

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def rerank(
    query: str,
    hits: Sequence[Mapping[str, Any]] | Mapping[str, Any],
    *,
    fields: Mapping[str, str] | None = None,
    models: Sequence[_File] = (),
    **options: Any,
) -> dict[str, Any]:
    """Results from any engine's hits, or from a whole Elasticsearch response."""
    _expect(str, "a string", query=query)
    return pipeline.rerank(
        query,
        hits,
        _options(options),
        labeller=_labeller(models),
        fields=fields,
    ).to_json()


def _expect(kind: type | UnionType, wanted: str, **given: object) -> None:
    """The message names the type alone, since the value may be a password."""
    for name, value in given.items():
        if not isinstance(value, kind):
            raise InputError(f"{name} cannot be of type {type(value).__name__}. Give {wanted}.")


def _options(given: dict[str, Any]) -> SearchOptions:
    cues, longest = given.pop("cues", None), given.pop("max_query_characters", None)
    _expect(str | PathLike | None, "a file's path", cues=cues)
    _expect(int | None, "a whole number", max_query_characters=longest)
    options = build_options(given)
    if cues is not None:
        options = replace(options, cues=Path(cues))
    return options if longest is None else replace(options, max_query_characters=longest)


def _labeller(models: Sequence[_File]) -> Labeller:
    paths = [Path(models)] if isinstance(models, str | PathLike) else map(Path, models or ())
    return _load(tuple((path, path.is_file() and path.stat().st_mtime_ns) for path in paths))


@lru_cache(maxsize=4)
def _load(versions: tuple[tuple[Path, int], ...]) -> Labeller:
    """Model files are read once, and again when they change."""
    return Labeller([read_model(path) for path, _ in versions])
