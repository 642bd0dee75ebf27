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
    prose: str = ""  # as it was searched, without operators, for a neural model to read
    words: str = ""  # analysed, without operators
    subject: str = ""  # the same without the cue
    cue_terms: tuple[Term, ...] = ()  # the cue's keywords, which the selection does not ask for
    narrow_cue: bool = False  # it says what the page is about, and not only its genre
    relaxed: bool = False  # no page had enough of the words, so the selection asks for fewer
    missing: tuple[str, ...] = ()  # if so, the words that the best match lacks, as typed
    corrected: str | None = None  # the text that the selection was read from, if it was respelt
    synonyms: tuple[str, ...] = ()  # the admins' lines that widened the selection
    by_meaning: int = 0  # how many pages match by meaning alone

    @property
    def has_words(self) -> bool:
        return bool(self.selection.terms or self.selection.required)

    @property
    def loose(self) -> bool:
        """A match may lack some of the words."""
        return self.selection.minimum < len(self.selection.terms)

    @property
    def longest_words(self) -> list[str]:
        """Those to look for in a text that is not analysed."""
        words = [term.words[0] for term in (*self.selection.required, *self.selection.terms)]
        return sorted(words, key=len, reverse=True)[:_SNIPPET_WORDS]


def read_query(text: str, analyzer: Analyzer, options: SearchOptions) -> Interpretation:
    query = asked = split_query(text, options.max_query_characters)
    intent = None
    if options.intent != "none":
        cues = load_cues(options.cues, query=query.text)
        intent = find_intent(query.text, cues, analyzer)
    if intent:
        query = _without_cues(query, intent, analyzer)
    selection = select(query, analyzer, everywhere=options.everywhere)
    selection = replace(selection, listed_only=not options.noindex)
    words = _words(asked, analyzer)
    prose = " ".join(filter(None, (*asked.phrases, asked.text, *asked.alternatives)))
    typed = text.encode(errors="replace").decode()
    read = Interpretation(typed, selection, prose=prose, words=words)
    if options.tuning:
        from .tuned_selection import tuned_selection

        selection, synonyms = tuned_selection(selection, words, analyzer, options)
        read = replace(read, selection=selection, synonyms=synonyms)
    if intent and query is not asked:
        cue = " ".join(intent.cues)
        terms = select(Query(cue), analyzer).terms if has_keywords(cue, analyzer) else ()
        subject = _words(query, analyzer)
        read = replace(read, subject=subject, cue_terms=terms, narrow_cue=intent.narrow)
    if options.intent not in ("auto", "none"):
        return replace(read, intent=options.intent)
    return replace(read, intent=intent.genre, cues=intent.cues) if intent else read


def _words(query: Query, analyzer: Analyzer) -> str:
    return analyzer.joined(" ".join((*query.phrases, query.text)))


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
