"""A relaxed query's best matches, scored again by how near their words are to those asked for.

It needs no vectors in the index, since the shipped word table reads their titles and openings.
"""

from heapq import nlargest
from itertools import islice

from ...indexer.semantic.loading import load_table_encoder
from ...indexer.semantic.passages import passages, titled
from ..query.passage_choice import PageText
from ..rank.meaning import with_related_words
from ..rank.ordering import is_error
from .retriever import RescoredRetriever, Retriever
from .store_retriever import StoreRetriever

DEPTH = 50
_LONGEST_TITLE = 150  # characters
_MOST_READ = 1000  # enough to cut the first passage from


def by_related_words(found: Retriever, searched: StoreRetriever) -> Retriever:
    """Unchanged unless the table knows a word that the best match lacks."""
    sound = (one for one in (*found.matches.candidates, *found.beside) if not is_error(one))
    best = nlargest(DEPTH, sound, key=lambda one: one.score)
    if len(best) < 2 or not (missing := searched.missing_from(best[0])):
        return found
    table = load_table_encoder()
    if not any(map(table.has_a_word_of, missing)):
        return found
    pages = found.texts([one.id for one in best])
    nearness = table.nearness(searched.query.prose, list(map(_opening, pages.values())))
    rescored = with_related_words(best, dict(zip(pages, nearness, strict=True)))
    return RescoredRetriever(found, rescored)


def _opening(page: PageText) -> str:
    first = "".join(islice(passages(page.text[:_MOST_READ]), 1))
    return titled(page.title[:_LONGEST_TITLE], first)
