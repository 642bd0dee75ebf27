"""The texts that a page's vectors are made from, and whether they still are the page's."""

from xxhash import xxh32_intdigest

from ..core.document import Document, Vectors

LARGEST_KEY = 1 << 30  # small enough that a sum of all keys is exact as a float


def vector_texts(document: Document) -> tuple[str, str]:
    """The title without the site's name, and the text without its template."""
    page = document.own_page
    title = document.context.short_title if document.context else ""
    return title or page.title, page.main_and_side_text or page.description or page.field_text


def vectors_key(document: Document) -> int:
    described = "\0".join((document.card.id, *vector_texts(document)))
    return xxh32_intdigest(described.encode(errors="replace")) % LARGEST_KEY + 1


def rows_key(vectors: Vectors) -> int:
    """It changes with the encoder too, so that no copy outlasts the restore of another index."""
    return xxh32_intdigest(vectors.rows, vectors.key) % LARGEST_KEY + 1


def current_vectors(document: Document) -> Vectors | None:
    """None also if a pass over the site has changed the page's text since."""
    vectors = document.vectors
    return vectors if vectors and vectors.key == vectors_key(document) else None
