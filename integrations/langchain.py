"""A LangChain retriever over an index, and a reranker of any retriever's documents."""

from collections.abc import Sequence
from typing import Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun, Callbacks
from langchain_core.documents import BaseDocumentCompressor, Document
from langchain_core.retrievers import BaseRetriever

from ..api import Index, rerank

__all__ = ["GenrefacetReranker", "GenrefacetRetriever"]

_PLACE = "genrefacet_place"
_LABELS = ("genre", "topic")


class GenrefacetRetriever(BaseRetriever):
    """The best `k` pages. `options` are those of `Index.search`.

    A document holds a page's main text, or with the option `passages` its best passages.

    Example:
        retriever = GenrefacetRetriever(index=Index("./genrefacet-index"), k=4)
        documents = retriever.invoke("how does bird flu spread?")
    """

    index: Index
    k: int = 4
    options: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies a default

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **more: Any
    ) -> list[Document]:
        options = {"view": "blend", **self.options, **more}
        k = options.pop("k", self.k)
        options = {"size": k, "full_text": not options.get("passages"), **options}
        return [_retrieved(hit) for hit in _listed(self.index.search(query, **options))[:k]]


class GenrefacetReranker(BaseDocumentCompressor):
    """Reorders documents and gives each a genre and a topic. `options` are those of `rerank`.

    Example:
        documents = [Document("Bird flu is back."), Document("Photos of geese with bird flu.")]
        best = GenrefacetReranker(top_n=1).compress_documents(documents, "bird flu photos")
    """

    top_n: int | None = None
    options: dict[str, Any] = {}  # noqa: RUF012

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks | None = None
    ) -> Sequence[Document]:
        """Copies of the documents, best first, with their labels in their metadata."""
        hits = [
            {"url": one.metadata.get("source"), **one.metadata, "text": one.page_content, _PLACE: n}
            for n, one in enumerate(documents)
        ]
        results = rerank(query, hits, **{"view": "blend", "size": self.top_n, **self.options})
        return [_labelled(documents[hit[_PLACE]], hit) for hit in _listed(results)[: self.top_n]]


def _retrieved(hit: dict[str, Any]) -> Document:
    text = hit.pop("full_text", None) or "\n\n".join(hit.get("passages") or ())
    return Document(text, id=hit["id"], metadata={**hit, "source": hit["url"]})


def _labelled(document: Document, hit: dict[str, Any]) -> Document:
    metadata = document.metadata | {facet: hit[facet] for facet in _LABELS}
    return document.model_copy(update={"metadata": metadata})


def _listed(results: Any) -> list[Any]:
    grouped = [hit for group in results.get("groups", ()) for hit in group["hits"]]
    return results.get("hits", grouped)
