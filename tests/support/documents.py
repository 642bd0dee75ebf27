"""Documents made straight from text, for tests that need no parser and no model."""

from contextlib import contextmanager

from genrefacet.indexer.core.document import Capture, Card, Document
from genrefacet.indexer.core.labels import Prediction, winning_labels
from genrefacet.indexer.core.page import MAIN, MENUS, SIDE, TITLE, Page
from genrefacet.indexer.core.records import Origin
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.indexer.text.folding import has_han

ANALYZER = Analyzer()


def make_document(
    url,
    title="",
    text="",
    *,
    genre="news",
    topic="society",
    facets=None,
    confidence=0.9,
    side="",
    menus="",
    captured=None,
    last_seen=None,
    origin=None,
    extra=None,
    analyzer=ANALYZER,
    **page_fields,
):
    """`text` is the main text, `facets` holds users' labels, and other keywords go to Page."""
    zones = {TITLE: title, MAIN: text, SIDE: side, MENUS: menus}
    defaults = {
        "text": "\n".join(filter(None, (menus, text, side))),
        "main_text": text,
        "side_text": side,
        "lang": "zh" if has_han(title + text) else "en",
        "words": {zone: analyzer.joined(written) for zone, written in zones.items()},
    }
    values = {"genre": genre, "topic": topic, **(facets or {})}
    predictions = {facet: Prediction(value, confidence) for facet, value in values.items()}
    capture = Capture(captured=captured, last_seen=last_seen or captured, origin=origin or Origin())
    card = Card(page_id(url), url, predictions, winning_labels(predictions), capture)
    return Document(card, Page(url, title, **defaults | page_fields), extra or {})


def put_all(store, documents):
    with store.writer() as writer:
        writer.put(documents)
        assert writer.commit() == []


@contextmanager
def filled_store(location, documents):
    """A new index that holds the documents."""
    with open_store(location, create=True) as store:
        put_all(store, documents)
        yield store
