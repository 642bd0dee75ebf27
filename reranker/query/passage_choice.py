"""Which passages of a page best match a query, by its words and, with vectors, its meaning."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ...indexer.semantic.passages import passages
from ...indexer.text.folding import simplify
from .interpretation import Interpretation

_MOST_READ = 100_000  # characters of a page
_STEM = 5  # letters, from which a stem may end otherwise than its word: happi
_OPENING_LEAD = 0.1  # a page's opening says what it is about


@dataclass(frozen=True, slots=True)
class PageText:
    title: str
    text: str
    cosines: Sequence[float] = ()  # between the query and each of its first passages


def best_passages(page: PageText, query: Interpretation, count: int) -> list[str]:
    """Best first. A word counts for more the fewer of the page's passages hold it."""
    parts = list(passages(page.text[:_MOST_READ]))
    if len(parts) <= 1:
        return parts
    cosines = page.cosines[: len(parts)]
    scores = [*cosines, *[min(cosines, default=0.0)] * (len(parts) - len(cosines))]
    scores[0] += _OPENING_LEAD
    folded = [simplify(part.casefold()) for part in parts]
    words = _sought(query)
    for word in words:
        if holders := [at for at, part in enumerate(folded) if word in part]:
            rarity = math.log1p(len(parts) / len(holders)) / math.log1p(len(parts))
            for at in holders:
                scores[at] += rarity / len(words)
    return [parts[at] for at in sorted(range(len(parts)), key=lambda at: -scores[at])[:count]]


def _sought(query: Interpretation) -> list[str]:
    terms = (*query.selection.required, *query.selection.terms)
    words = dict.fromkeys(word for term in terms for word in term.words)
    return [word[:-1] if len(word) >= _STEM else word for word in words]
