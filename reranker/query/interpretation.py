"""What a query asks for: which pages match, which genre is wanted, and how much genre may count."""

from dataclasses import dataclass, replace

from ...indexer.core.selection import Selection
from ...indexer.text.analyzer import Analyzer
from ...indexer.text.queries import has_keywords, is_question, select
from ...indexer.text.query_syntax import Query, split_query
from ..rank.ordering import Policy
from .cues import load_cues
from .intent import Intent, find_intent
from .options import SearchOptions

# Where every hit has every word, any may be the answer, and genre can choose among them.
INTENT_LIFT = 60.0
BROAD_TERMS = 2
# Where hits have only some of the words, the score says much, and genre only settles near ties.
LOOSE_INTENT_LIFT = 1.1
LOOSE_BREADTH = 0.01

_SNIPPET_WORDS = 3


@dataclass(frozen=True, slots=True)
class Interpretation:
    selection: Selection  # by the query alone, without the options' filters
    intent: str | None = None
    cues: tuple[str, ...] = ()

    @property
    def has_words(self) -> bool:
        return bool(self.selection.terms or self.selection.required)

    @property
    def longest_words(self) -> list[str]:
        """Those to look for in a text that is not analysed."""
        words = [term.words[0] for term in (*self.selection.required, *self.selection.terms)]
        return sorted(words, key=len, reverse=True)[:_SNIPPET_WORDS]

    def policy(self, options: SearchOptions) -> Policy:
        terms, required = self.selection.terms, self.selection.required
        loose = self.selection.minimum < len(terms)
        breadth = BROAD_TERMS / max(len(terms) + len(required), BROAD_TERMS)
        # An intent that the user set is no guess, so it counts in full.
        guessed = loose and options.intent == "auto"
        return Policy(
            intent=self.intent,
            lift=LOOSE_INTENT_LIFT if guessed else INTENT_LIFT,
            diversity=options.diversity,
            breadth=LOOSE_BREADTH if loose else breadth,
            by_date=options.sort == "date",
        )


def read_query(text: str, analyzer: Analyzer, options: SearchOptions) -> Interpretation:
    query = split_query(text, options.max_query_characters)
    intent = None
    if options.intent != "none":
        cues = load_cues(options.cues, query=query.text)
        intent = find_intent(query.text, cues, analyzer)
    if intent:
        query = _without_cues(query, intent, analyzer)
    selection = select(query, analyzer, everywhere=options.everywhere)
    if options.intent not in ("auto", "none"):
        return Interpretation(selection, options.intent)
    return (
        Interpretation(selection, intent.genre, intent.cues)
        if intent
        else Interpretation(selection)
    )


def _without_cues(query: Query, intent: Intent, analyzer: Analyzer) -> Query:
    """A cue need not be on the page, unless there is nothing else to look for."""
    if not (query.phrases or query.alternatives) and not has_keywords(intent.subject, analyzer):
        return query
    asks = is_question(query.text, analyzer.words(query.text))
    return replace(query, text=intent.subject, hints=(*intent.cues, query.text), asks=asks)
