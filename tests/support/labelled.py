"""Small labelled samples, and the start-up example."""

from functools import cache

from genrefacet.indexer.classify.training.examples import Sample, read_examples
from genrefacet.indexer.core.page import Page

from .paths import EXAMPLES

STARTUP = EXAMPLES / "startup"


def page_of(words, *, title="", url=None, **fields):
    """A page whose analysed words are exactly these."""
    url = url or f"urn:{title}:{words}"
    return Page(url, title, words, words={"title": title, "main": words}, **fields)


def sample_of(texts, labels, sites=None):
    pages = tuple(page_of(text, url=f"urn:{number}") for number, text in enumerate(texts))
    return Sample(pages, tuple(labels), tuple(sites or [""] * len(pages)))


@cache
def startup_sample():
    pages = [str(STARTUP / "pages")]
    return read_examples(STARTUP / "labels.tsv", pages, keep_html=True).of("kind")
