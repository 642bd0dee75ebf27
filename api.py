"""The public Python API. Results are plain dicts with the fields that `--json` prints.

The names in `__all__` are kept from release to release. Every other module may change.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from os import PathLike, fspath
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, Self, cast

from .api_types import Change, Deleted, Document, Group, Hit, Results, Suggestion, Summary
from .indexer.classify.labeller import Labeller
from .indexer.classify.model_file import read_model
from .indexer.core.errors import GenrefacetError, InputError
from .indexer.core.fields import checked_fields
from .indexer.core.location import DEFAULT_INDEX, Location
from .indexer.core.records import Failed, RawPage, Skipped
from .indexer.core.selection import Selection
from .indexer.core.urls import id_for
from .indexer.relabel.labelled_writer import catch_up
from .indexer.stores.factory import open_store
from .indexer.stores.protocol import page_count
from .indexer.stores.record_fields import field_names
from .reranker import pipeline
from .reranker.query.options import SearchOptions, build_options
from .reranker.reloader import LiveDictionary, LiveTuning

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch

    from .indexer.runs.edits import Editor

__all__ = [
    "Document",
    "GenrefacetError",
    "Group",
    "Hit",
    "Index",
    "Results",
    "Summary",
    "enrich",
    "rerank",
]

_File = str | PathLike[str]
_WAIT_SECONDS = 60.0


def enrich(
    url: str,
    html: bytes | str | None = None,
    *,
    title: str | None = "",
    text: str | None = "",
    models: Sequence[_File] = (),
) -> Document:
    """Label one page, given as HTML or as title and text, and return its document.

    Example:
        html = "<title>FAQ</title><h2>Are eggs safe?</h2><p>Yes, if they are cooked.</p>"
        page = enrich("https://example.org/faq.html", html)
        print(page["genre"], page["topic"])
    """
    from .indexer.runs.document_builder import DocumentBuilder

    _expect(str, "a string", url=url)
    _expect(str | bytes | None, "a string or bytes", html=html)
    _expect(str | None, "a string", title=title, text=text)
    page = RawPage(url, html, title or "", text or "")
    [outcome] = DocumentBuilder(pipeline.plain_analyzer(), _labeller(models))([page])
    if isinstance(outcome, Skipped | Failed):
        raise InputError(f"Cannot label {url}: {outcome.reason}. Give its HTML, or title and text.")
    return cast(Document, outcome.to_json())


class Index:
    """An index: a folder, or http(s)://host:port/name. Threads may share one.

    Several nodes are written as host:port,host:port. With `cloud_id`, or with your own `client`,
    give the index's name alone. `create` makes the index if there is none. `len(index)`,
    `url in index` and `for page in index` work too.

    Example:
        with Index("./genrefacet-index", create=True) as index:
            index.add([{"url": "https://example.org/1", "title": "Bird flu", "text": "…"}])
            results = index.search("bird flu")
    """

    def __init__(
        self,
        index: _File = DEFAULT_INDEX,
        *,
        create: bool = False,
        user: str | None = None,
        password: str | None = None,
        api_key: str | None = None,
        ca_cert: _File | None = None,
        cloud_id: str | None = None,
        client: "Elasticsearch | None" = None,
    ) -> None:
        _expect(str | PathLike, "a folder or a URL", index=index)
        _expect(str | PathLike | None, "a file's path", ca_cert=ca_cert)
        _expect(str | None, "a string", user=user, password=password, api_key=api_key)
        _expect(str | None, "a string", cloud_id=cloud_id)
        if client is not None and (user or password or api_key or ca_cert or cloud_id):
            raise InputError("A client has its own address and credentials. Leave the others out.")
        certificate = None if ca_cert is None else fspath(ca_cert)
        location = Location(fspath(index), user, password, api_key, certificate, cloud_id, client)
        with ExitStack() as opened:
            self._store = opened.enter_context(open_store(location, create=create))
            catch_up(self._store)
            self._dictionary = LiveDictionary(self._store)
            self._tuning = LiveTuning(self._store)
            self._opened = opened.pop_all()

    def search(self, query: str = "", **options: Any) -> Results:
        """Search the index. The options are those of the `search` command, as in `group_by=`.

        Example:
            for hit in index.search("bird flu", view="flat", genre="news")["hits"]:
                print(hit["title"], hit["url"])
        """
        _expect(str, "a string", query=query)
        analyzer, chosen = self._dictionary.analyzer(), self._tuned(options)
        results = pipeline.search(self._store, analyzer, query, chosen, self._dictionary.encoder)
        return cast(Results, results.to_json())

    def suggest(self, query: str, **options: Any) -> list[Suggestion]:
        """Completions and pages for a query that is being typed. It takes `size` and the filters.

        Example:
            print([one["text"] for one in index.suggest("bird fl")])
        """
        from .reranker.query.suggestions import SUGGESTIONS, suggest

        _expect(str, "a string", query=query)
        chosen = self._tuned(options)
        analyzer, size = self._dictionary.analyzer(), chosen.size or SUGGESTIONS
        offered = suggest(self._store, analyzer, query, chosen.filters, size, chosen.tuning)
        return [cast(Suggestion, asdict(one)) for one in offered]

    def query_body(self, query: str = "", **options: Any) -> dict[str, Any]:
        """The Elasticsearch request for the pages that `search` matches, to send or to build on.

        Example:
            body = index.query_body("bird flu", genre="news")  # for client.search(body=body)
        """
        from .reranker.query_body import query_body

        _expect(str, "a string", query=query)
        return query_body(self._store, self._dictionary.analyzer(), query, self._tuned(options))

    def add(
        self,
        records: Iterable[Mapping[str, Any]],
        *,
        fields: Mapping[str, str] | None = None,
        search_fields: Sequence[str] | None = None,
        filter_fields: Sequence[str] | None = None,
        workers: int | None = None,
        wait: float = _WAIT_SECONDS,
    ) -> Summary:
        """Label pages and add them, in place of any with the same URL. They can be found at once.

        A record has a `url`, and `html` or `title` and `text`. One that cannot be read is named
        in the summary's `left_out`, and the rest are kept. `fields` maps our names to yours, as
        in {"text": "post.body"}, and `wait` is the seconds to wait for another writer.

        Example:
            summary = index.add([{"url": "https://example.org/2", "html": "<p>Eggs are safe."}])
            print(summary["indexed"], summary["left_out"])
        """
        from .indexer.runs.index import IndexOptions

        if isinstance(records, Mapping):
            records = [cast(Any, records)]
        if isinstance(records, str | bytes) or not isinstance(records, Iterable):
            kind = type(records).__name__
            raise InputError(f"records cannot be of type {kind}. Give a list of dicts.")
        _expect(int | None, "a whole number", workers=workers)
        _expect(int | float, "a number of seconds", wait=wait)
        options = IndexOptions(
            workers=workers and max(workers, 1),
            wait=wait,
            search_fields=_field_names("search_fields", search_fields),
            filter_fields=_field_names("filter_fields", filter_fields),
        )
        return cast(Summary, self._editor.add(records, checked_fields(fields), options))

    def get(self, url: str) -> Document | None:
        """The document of a page, by its URL or id. None if the page is not indexed.

        Example:
            print(index.get("https://example.org/1")["genre"])
        """
        _expect(str, "a string", url=url)
        found = self._store.documents([id_for(url)]).values()
        return next((cast(Document, document.to_json()) for document in found), None)

    def delete(
        self,
        urls: Iterable[str] = (),
        *,
        patterns: Iterable[str] = (),
        block: bool = False,
        wait: float = _WAIT_SECONDS,
    ) -> Deleted:
        """Remove pages, by URL, id or pattern. With `block`, they cannot be added again.

        Example:
            index.delete(["https://example.org/old.html"], patterns=["example.org/tag/*"])
        """
        _expect(int | float, "a number of seconds", wait=wait)
        named, matching = _strings("urls", urls), _strings("patterns", patterns)
        return cast(Deleted, self._editor.delete(named, matching, block=block, wait=wait))

    def relabel(self, urls: Iterable[str], *, new: bool = False, **labels: str) -> Change:
        """Correct the labels of indexed pages. A correction outlasts later crawls.

        A facet or label of your own that looks like a misspelling is refused, unless `new` is set.

        Example:
            index.relabel(["https://example.org/1"], genre="faq")
        """
        from .indexer.relabel.transactions import correct

        _expect(str, "a label", **labels)
        outcome = correct(self._store, _strings("urls", urls), labels, new=new)
        return cast(Change, outcome.to_json())

    def __iter__(self) -> Iterator[Document]:
        return (cast(Document, document.to_json()) for document in self._store.scan(Selection()))

    def __contains__(self, url: object) -> bool:
        return isinstance(url, str) and bool(self._store.cards([id_for(url)]))

    def __len__(self) -> int:
        return page_count(self._store)

    def __bool__(self) -> bool:
        return True  # also when it is empty, so that `if index:` asks nothing of the store

    def close(self) -> None:
        """Finish the site pass that small edits put off, and release the index. `with` calls this.

        Example:
            index.close()
        """
        with self._opened:
            if editor := vars(self).pop("_editor", None):
                editor.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            self._opened.close()
        else:
            self.close()

    def _tuned(self, given: dict[str, Any]) -> SearchOptions:
        return _options(given).under(self._tuning.current())

    @cached_property
    def _editor(self) -> "Editor":
        from .indexer.runs.edits import Editor  # loads the parser, which a search does not need

        return Editor(self._store)


def rerank(
    query: str,
    hits: Sequence[Mapping[str, Any]] | Mapping[str, Any],
    *,
    fields: Mapping[str, str] | None = None,
    models: Sequence[_File] = (),
    **options: Any,
) -> dict[str, Any]:
    """Group or blend any engine's hits: a list of dicts, or a whole Elasticsearch response.

    Example:
        hits = [{"url": "https://example.org/1", "title": "Bird flu in pictures"}]
        print(rerank("bird flu photos", hits, view="blend")["hits"])
    """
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


def _strings(name: str, given: Iterable[str]) -> list[str]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for one in listed:
        _expect(str, "a list of strings", **{name: one})
    return listed


def _field_names(name: str, given: Sequence[str] | None) -> tuple[str, ...] | None:
    joined = None if given is None else ",".join(_strings(name, given))
    return field_names(joined, filtered=name == "filter_fields")


def _options(given: dict[str, Any]) -> SearchOptions:
    cues, longest = given.pop("cues", None), given.pop("max_query_characters", None)
    _expect(str | PathLike | None, "a file's path", cues=cues)
    _expect(int | None, "a whole number", max_query_characters=longest)
    model = given.pop("cross_encoder", None)
    _expect(str | PathLike | None, "a model's name or folder", cross_encoder=model)
    returned = _field_names("return_fields", given.pop("return_fields", None))
    options = replace(build_options(given), return_fields=returned)
    if model:
        options = replace(options, cross_encoder=fspath(model))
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
