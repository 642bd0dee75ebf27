"""A query as a vector, for an index that has vectors."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...indexer.core.errors import NeuralModelError
from ...indexer.semantic import WORD_TABLE
from ...indexer.semantic.index_encoder import IndexEncoder
from ...indexer.semantic.loading import load_encoder
from ...indexer.stores.protocol import Preview
from ...indexer.text.analyzer import Analyzer
from ...indexer.text.folding import has_han
from .interpretation import Interpretation
from .passage_choice import PageText

if TYPE_CHECKING:
    from ...indexer.semantic.vectors import Encoder

_WORD = re.compile(r"\w+")
_SHORT_RUN = 2  # Han characters; in a longer run, one that joins no word is a sign of chance


@dataclass(frozen=True, slots=True)
class QueryVector:
    numbers: bytes
    good_cosine: float  # as the index records it


def query_vector(
    recorded: IndexEncoder, query: Interpretation, analyzer: Analyzer, *, matched: bool
) -> QueryVector | None:
    """None for nonsense, which has a vector too. Words that `matched` a page are no nonsense."""
    try:
        encoder = recorded.load()
    except NeuralModelError as error:
        raise NeuralModelError(f"{error} (--no-semantic searches by words alone.)") from error
    if not matched and not _is_mostly_words(query.prose, encoder, analyzer):
        return None
    return QueryVector(recorded.query_vector(query.prose), recorded.good_cosine)


def page_text(preview: Preview, asked: QueryVector | None) -> PageText:
    text = preview.text or preview.details
    if not (asked and preview.vectors and preview.vectors.rows):
        return PageText(preview.title, text)
    from ...indexer.semantic.vectors import cosines

    each = cosines(asked.numbers, preview.vectors.rows)
    return PageText(preview.title, text, each[1:] if preview.title else each)


def _is_mostly_words(text: str, encoder: "Encoder", analyzer: Analyzer) -> bool:
    table, runs, known = load_encoder(WORD_TABLE), _WORD.findall(text), 0
    for run in runs:
        if has_han(run):
            words = (one for one in analyzer.words(run) if one[1:] or len(run) <= _SHORT_RUN)
            known += sum(len(word) for word in words if table.knows(word))
        elif run.isalpha() and len(set(run)) > 1 and (table.knows(run) or encoder.knows(run)):
            known += len(run)
    return 2 * known >= sum(map(len, runs)) > 0
