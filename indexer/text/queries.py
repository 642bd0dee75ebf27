"""From a query's words to the documents that match it.

A few keywords must all be on the page. A question or a sentence is matched loosely, since its
best page seldom has every word of it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from ..core.limits import MAX_QUERY_CHARACTERS
from ..core.selection import Filters, Selection, Term
from .analyzer import Analyzer
from .filters import both
from .folding import has_han
from .query_syntax import Query, split_query
from .variants import with_variants
from .word_lists import listed

MOST_KEYWORDS = 6
SENTENCE_KEYWORDS = 4  # so many, with a stop word among them, read as a sentence
MOST_OF_A_SENTENCE = 2  # a third of its keywords must match, but no more than this
PART_WEIGHT = 0.3
PAIR_WEIGHT = 0.3
SENTENCE_PAIR_WEIGHT = 0.1  # its words stand together more by chance
HINT_WEIGHT = 0.4
MOST_PAIRS = 32

_COMPOUND = 4  # characters
_NO_FILTERS = Filters()
_ACRONYM = re.compile(r"(?<![A-Za-z])(?!AND|OR|NOT)[A-Z]{2,3}(?![A-Za-z])")
# iPhone15, node.js, AT&T and 3.11 are several words to the analyzer and one name to the user.
_NAME = re.compile(r"[A-Za-z0-9]+(?:[._&][A-Za-z0-9]+|['’][A-Za-z]{1,2}\b)*")


def parse_query(
    text: str,
    analyzer: Analyzer,
    *,
    filters: Filters = _NO_FILTERS,
    everywhere: bool = False,
    max_characters: int = MAX_QUERY_CHARACTERS,
) -> Selection:
    """What a query matches among the documents that pass `filters`: all of them if it is empty."""
    query = split_query(text, max_characters)
    return within(select(query, analyzer, everywhere=everywhere), filters)


def select(query: Query, analyzer: Analyzer, *, everywhere: bool = False) -> Selection:
    words = analyzer.words(query.text)
    required = _phrases(query.phrases, analyzer)
    alternatives = _alternatives(query.alternatives, analyzer)
    keywords = _keywords(query.text, words) or ([] if required or alternatives else words)
    loose = _is_sentence(query, words, keywords)
    terms = _terms(keywords, [] if loose else _names(query.text, analyzer))
    terms = with_variants(terms, query.text, analyzer, split=not loose)
    boosts = (*_neighbours(words, keywords, loose), *_phrases(query.hints, analyzer, HINT_WEIGHT))
    minimum = min((len(terms) + 1) // 3, MOST_OF_A_SENTENCE) if loose else len(terms)
    if loose:
        terms += _parts(keywords)
    if loose and required:
        # A question's quoted name is enough for a page to match.
        terms, minimum = (*terms, *required), 1
    if alternatives and loose:
        terms += alternatives
    elif alternatives:
        required, terms, minimum = (*required, *terms), alternatives, 1
    return Selection(
        terms=terms,
        minimum=max(minimum, 1),
        required=required,
        excluded=_phrases(query.excluded, analyzer),
        boosts=boosts,
        filters=query.filters,
        exclusions=query.exclusions,
        everywhere=everywhere,
        nothing=bool(query.text or query.phrases or query.alternatives) and not (terms or required),
    )


def within(selection: Selection, filters: Filters) -> Selection:
    """The part of a selection that passes these filters too."""
    shared = both(selection.filters, filters)
    return replace(selection, filters=shared) if shared else replace(selection, nothing=True)


def relaxations(selection: Selection) -> list[Selection]:
    """What to try in turn when nothing matches: words apart, one fewer, half of them, then any."""
    steps = {selection.minimum - 1, (selection.minimum + 1) // 2, 1}
    fewer = [
        replace(selection, minimum=minimum)
        for minimum in sorted(steps, reverse=True)
        if 0 < minimum < selection.minimum
    ]
    parts = tuple(dict.fromkeys(part for term in selection.terms for part in _apart(term)))
    if parts == selection.terms or selection.minimum < len(selection.terms):
        return fewer
    return [replace(selection, terms=parts, minimum=len(parts)), *fewer]


def _apart(term: Term) -> list[Term]:
    """The segmenter takes 北京酒吧 for one word, where a page may say 北京的酒吧."""
    word = term.words[0]
    if len(word) == _COMPOUND and has_han(word):
        return [Term((word[:2],)), Term((word[2:],))]
    return [Term((word,)) for word in term.words] if term.words[1:] else [term]


def has_keywords(text: str, analyzer: Analyzer) -> bool:
    return bool(_keywords(text, analyzer.words(text)))


def is_question(text: str, words: Iterable[str]) -> bool:
    return text.endswith(("?", "？")) or not listed("question_words").isdisjoint(words)


def _is_sentence(query: Query, words: list[str], keywords: list[str]) -> bool:
    count = len(set(keywords))
    if count > MOST_KEYWORDS or (count >= SENTENCE_KEYWORDS and len(words) > len(keywords)):
        return True
    dropped = set(words).difference(keywords)
    return is_question(query.text, dropped) or (query.asks and count > 2)


def _keywords(text: str, words: list[str]) -> list[str]:
    """The words less stop words. US, IT and WHO are not us, it and who."""
    acronyms = set() if text.isupper() and text.isascii() else set(_ACRONYM.findall(text))
    stop, asking = listed("stop_words"), listed("question_words")
    return [w for w in words if (w not in stop and w not in asking) or w.upper() in acronyms]


def _names(text: str, analyzer: Analyzer) -> list[tuple[str, ...]]:
    names = (tuple(analyzer.words(name)) for name in _NAME.findall(text))
    return [name for name in names if len(name) > 1]


def _terms(keywords: list[str], names: list[tuple[str, ...]]) -> tuple[Term, ...]:
    named = {word for name in names for word in name}
    distinct = dict.fromkeys([*((word,) for word in keywords if word not in named), *names])
    return tuple(map(Term, distinct))


def _neighbours(words: list[str], keywords: list[str], loose: bool) -> Iterator[Term]:
    """Words that stand together in the query score higher where they do on the page."""
    kept = set(keywords)
    runs: list[tuple[str, ...]] = [pair for pair in pairwise(words) if kept.issuperset(pair)]
    if not loose and len(words) > 1:
        runs.append(tuple(words))  # with its stop words, as in "vitamin a"
    weight = SENTENCE_PAIR_WEIGHT if loose else PAIR_WEIGHT
    return (Term(run, weight) for run in list(dict.fromkeys(runs))[:MOST_PAIRS])


def _parts(keywords: list[str]) -> tuple[Term, ...]:
    """Each two characters of a long Chinese word: in a sentence, names are often cut wrongly."""
    long_words = (word for word in keywords if len(word) > 2 and has_han(word))
    parts = dict.fromkeys(a + b for word in long_words for a, b in pairwise(word))
    return tuple(Term((part,), PART_WEIGHT) for part in list(parts)[:MOST_PAIRS])


def _alternatives(texts: Iterable[str], analyzer: Analyzer) -> tuple[Term, ...]:
    terms = (
        with_variants(_phrases([text], analyzer), text, analyzer, split=False) for text in texts
    )
    return tuple(dict.fromkeys(chain.from_iterable(terms)))


def _phrases(texts: Iterable[str], analyzer: Analyzer, weight: float = 1.0) -> tuple[Term, ...]:
    phrases = dict.fromkeys(tuple(analyzer.words(text)) for text in texts)
    return tuple(Term(words, weight) for words in phrases if words)
