"""A query as a vector, for an index that has vectors."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...indexer.core.errors import NeuralModelError
from ...indexer.semantic import WORD_TABLE
from ...indexer.semantic.index_encoder import IndexEncoder
from ...indexer.semantic.loading import load_encoder
from ...indexer.stores.protocol import Preview
from ...indexer.text.folding import has_han, simplify
from .interpretation import Interpretation
from .passage_choice import PageText

if TYPE_CHECKING:
    from ...indexer.semantic.vectors import Encoder

_RUN = re.compile(r"[\u4e00-\u9fff]+|[^\W\u4e00-\u9fff]+")


@dataclass(frozen=True, slots=True)
class QueryVector:
    numbers: bytes
    encoder: IndexEncoder


def query_vector(
    recorded: IndexEncoder, query: Interpretation, *, matched: bool
) -> QueryVector | None:
    """None for nonsense, which has a vector too. Words that `matched` a page are no nonsense."""
    try:
        encoder = recorded.load()
    except NeuralModelError as error:
        raise NeuralModelError(f"{error} (--no-semantic searches by words alone.)") from error
    if not matched and not _is_mostly_words(query.prose, encoder):
        return None
    return QueryVector(recorded.query_vector(query.prose), recorded)


def page_text(preview: Preview, asked: QueryVector | None) -> PageText:
    text = preview.text or preview.details
    if not (asked and preview.vectors and preview.vectors.rows):
        return PageText(preview.short_title, text)
    from ...indexer.semantic.vectors import cosines

    each = cosines(asked.numbers, preview.vectors.rows)
    return PageText(preview.short_title, text, each[1:] if preview.short_title else each)


def _is_mostly_words(text: str, encoder: "Encoder") -> bool:
    table, runs, known = load_encoder(WORD_TABLE), _RUN.findall(simplify(text)), 0
    for run in runs:
        if has_han(run):  # nearly any character is a word, but few pairs are by chance
            pairs = (at for at in range(max(len(run) - 1, 1)) if table.knows(run[at : at + 2]))
            known += len({place for at in pairs for place in (at, at + 1)})
        elif run.isalpha() and len(set(run)) > 1 and (table.knows(run) or encoder.knows(run)):
            known += len(run)
    return 2 * known >= sum(map(len, runs)) > 0
