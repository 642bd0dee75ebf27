"""What a query asks for: which pages match, and which genre is wanted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from ...indexer.core.selection import Selection, Term
from ...indexer.text.analyzer import Analyzer, units
from ...indexer.text.queries import has_keywords, is_question, select
from ...indexer.text.query_syntax import Query, split_query
from .cues import load_cues
from .intent import Intent, find_intent
from .options import SearchOptions

_SNIPPET_WORDS = 3


@dataclass(frozen=True, slots=True)
class Interpretation:
    text: str  # as typed
    selection: Selection  # by the query alone, without the options' filters
    intent: str | None = None
    cues: tuple[str, ...] = ()
    relaxed: bool = False  # no page had enough of the words, so the selection asks for fewer
    missing: tuple[str, ...] = ()  # if so, the words that the best match lacks, as typed
    corrected: str | None = None  # the text that the selection was read from, if it was respelt

    @property
    def has_words(self) -> bool:
        return bool(self.selection.terms or self.selection.required)

    @property
    def longest_words(self) -> list[str]:
        """Those to look for in a text that is not analysed."""
        words = [term.words[0] for term in (*self.selection.required, *self.selection.terms)]
        return sorted(words, key=len, reverse=True)[:_SNIPPET_WORDS]


def read_query(text: str, analyzer: Analyzer, options: SearchOptions) -> Interpretation:
    query = split_query(text, options.max_query_characters)
    intent = None
    if options.intent != "none":
        cues = load_cues(options.cues, query=query.text)
        intent = find_intent(query.text, cues, analyzer)
    if intent:
        query = _without_cues(query, intent, analyzer)
    selection = select(query, analyzer, everywhere=options.everywhere)
    selection = replace(selection, listed_only=not options.noindex)
    typed = text.encode(errors="replace").decode()
    if options.intent not in ("auto", "none"):
        return Interpretation(typed, selection, options.intent)
    if intent:
        return Interpretation(typed, selection, intent.genre, intent.cues)
    return Interpretation(typed, selection)


def as_typed(terms: Iterable[Term], text: str, analyzer: Analyzer) -> tuple[str, ...]:
    """How a query spells each of its terms, in its own order: Geese, where the term is gees."""
    spans = list(analyzer.spans(text))
    typed, found = [unit for _, _, unit in spans], []
    for term in terms:
        wanted = units(" ".join(term.words)).split()
        starts = (at for at in range(len(typed)) if typed[at : at + len(wanted)] == wanted)
        if (at := next(starts, None)) is not None:
            found.append((spans[at][0], spans[at + len(wanted) - 1][1]))
    return tuple(text[start:end] for start, end in sorted(found))


def _without_cues(query: Query, intent: Intent, analyzer: Analyzer) -> Query:
    """A cue need not be on the page, unless there is nothing else to look for."""
    if not (query.phrases or query.alternatives) and not has_keywords(intent.subject, analyzer):
        return query
    asks = is_question(query.text, analyzer.words(query.text))
    return replace(query, text=intent.subject, hints=(*intent.cues, query.text), asks=asks)
