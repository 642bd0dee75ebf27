"""A selection as a tree of clauses over our fields. Each store only translates the tree."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..core.selection import Filters, Range, Selection, Term
from ..text.analyzer import units
from ..text.folding import has_unspaced
from .index_fields import ANY_PATH, LARGEST_FEATURE, all_fields, label_term
from .vector_texts import LARGEST_KEY

# How much a match in each field adds to the score. `benchmarks.retrieval` measures them.
_TITLE_WEIGHT = 0.5  # on top of the body's, which holds the title too
_BODY_WEIGHT = 1.0
# Characters in a row that the page's segmentation did not make whole words of. Low enough that
# many of them (市长 in 南京市长江大桥) score less than one whole word in a long page.
_TITLE_UNITS_WEIGHT = 0.02
_BODY_UNITS_WEIGHT = 0.05
_MENUS_WEIGHT = 0.1
_FORM_WEIGHT = 0.35  # another spelling or form of the word, or the page's description
_ANCHOR_WEIGHT = 0.5  # beside the title's 1, where names alone are searched


@dataclass(frozen=True, slots=True)
class Phrase:
    """One token, or several in a row."""

    field: str
    tokens: tuple[str, ...]
    weight: float


@dataclass(frozen=True, slots=True)
class Choices:
    """Two or more tokens in a row, each any of several."""

    field: str
    places: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Prefix:
    """A token that starts so."""

    field: str
    start: str


@dataclass(frozen=True, slots=True)
class Near:
    """A token within one or two edits, of which a swap is one."""

    field: str
    token: str
    edits: int


@dataclass(frozen=True, slots=True)
class OneOf:
    field: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Between:
    """On a number field, with both ends."""

    field: str
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Published:
    since: str | None
    until: str | None


@dataclass(frozen=True, slots=True)
class SeenBefore:
    time: str


@dataclass(frozen=True, slots=True)
class FeatureBetween:
    feature: str
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Boolean:
    """Without `must`, `filters` or a `minimum`, it matches all that `must_not` leaves."""

    must: tuple["Clause", ...] = ()
    should: tuple["Clause", ...] = ()
    minimum: int = 0  # of `should`
    filters: tuple["Clause", ...] = ()  # as `must`, but they add nothing to the score
    must_not: tuple["Clause", ...] = ()


Loose = Choices | Prefix | Near
Clause = Phrase | Loose | OneOf | Between | Published | SeenBefore | FeatureBetween | Boolean

NOTHING = OneOf("id", ())
EVERYTHING = Boolean()
UNLISTED = OneOf("unlisted", ("yes",))
HAS_VECTORS = Between("vectors_key", 1, LARGEST_KEY)
AWAITS_VECTORS = Between("vectors_key", 0, 0)


def plan(
    selection: Selection, *, scored: bool = True, lacking: frozenset[str] = frozenset()
) -> Clause:
    """Unless `scored`, the same documents match, but through fewer clauses.

    `lacking` names the fields that an index of an older format does not have.
    """
    if lacking:
        return without_fields(plan(selection, scored=scored), lacking)

    def clauses(terms: tuple[Term, ...], scored: bool = scored) -> tuple[Clause, ...]:
        return tuple(_term_clause(t, selection.everywhere, scored) for t in terms if t.words)

    wanted = _name_clauses if selection.names_only else clauses
    must, terms = wanted(selection.required), wanted(selection.terms)
    if selection.nothing or (selection.terms and selection.minimum > len(terms)):
        return NOTHING
    should = wanted(selection.boosts)
    if terms and selection.minimum > 0:
        enough = _at_least(selection.minimum, terms)
        must += (_at_least(1, (enough, OneOf("id", selection.also))) if selection.also else enough,)
    else:
        should += terms
    if selection.pinned and must and not selection.names_only:
        pinned = Boolean(filters=(OneOf("id", selection.pinned),))
        must = (_at_least(1, (Boolean(must=must), pinned)),)
    excluded = tuple(Boolean(filters=_filter_clauses(each)) for each in selection.exclusions)
    if selection.listed_only:
        excluded += (UNLISTED,)
    encoded = (HAS_VECTORS,) if selection.with_vectors else ()
    whole = Boolean(
        must=must,
        should=should if scored else (),
        filters=(*encoded, *_filter_clauses(selection.filters)),
        must_not=clauses(selection.excluded, scored=False) + excluded,
    )
    # Counting reads a bare term's documents a block at a time, and a wrapped one's singly.
    return must[0] if not scored and must and whole == Boolean(must=must[:1]) else whole


def without_fields(clause: Clause, lacking: frozenset[str]) -> Clause:
    """A clause on a field that is lacking matches all pages or none, by the value `assumed`."""
    match clause:
        case Phrase(field) | Choices(field) | Prefix(field) | Near(field) if field in lacking:
            return NOTHING
        case OneOf(field, values) if field in lacking:
            return EVERYTHING if all_fields()[field].assumed in values else NOTHING
        case Between(field, low, high) if field in lacking:
            assumed = all_fields()[field].assumed
            holds = isinstance(assumed, int | float) and low <= assumed <= high
            return EVERYTHING if holds else NOTHING
        case Boolean():
            parts = {
                part: tuple(without_fields(each, lacking) for each in getattr(clause, part))
                for part in ("must", "should", "filters", "must_not")
            }
            return replace(clause, **parts)
        case _:
            return clause


def is_scored(selection: Selection) -> bool:
    return bool(selection.terms or selection.required or selection.boosts)


def _term_clause(term: Term, everywhere: bool, scored: bool) -> Clause:
    joined = " ".join(term.words)
    characters = tuple(units(joined).split())
    phrases = [
        Phrase("title_words", term.words, term.weight * _TITLE_WEIGHT),
        Phrase("body_words", term.words, term.weight * _BODY_WEIGHT),
    ]
    if has_unspaced(joined):
        phrases.append(Phrase("title_units", characters, term.weight * _TITLE_UNITS_WEIGHT))
        phrases.append(Phrase("body_units", characters, term.weight * _BODY_UNITS_WEIGHT))
    if not scored:
        # The body holds the title, and its units hold its words.
        phrases = [replace(phrases[-1], weight=term.weight * _BODY_WEIGHT)]
    phrases += _other_forms(term, characters, scored)
    if everywhere:
        phrases.append(Phrase("menu_units", characters, term.weight * _MENUS_WEIGHT))
    return _at_least(1, tuple(phrases))


def _other_forms(term: Term, characters: tuple[str, ...], scored: bool) -> Iterator[Phrase]:
    weight = term.weight * _FORM_WEIGHT
    for tokens in (characters, *zip(term.stems)):
        yield Phrase("form_units", tokens, weight)
    for tokens in term.variants:
        kind = "units" if any(map(has_unspaced, tokens)) else "words"
        # Each token of a phrase adds its rarity to the score, and a split word is still one.
        share = weight * min(len(characters) / len(tokens), 1.0)
        yield Phrase(f"body_{kind}", tokens, share)
        # A title's neighbours are among the forms, joined.
        is_split = kind == "words" and len(tokens) > 1 and "".join(tokens).isalpha()
        if scored and not is_split:
            yield Phrase(f"title_{kind}", tokens, share * _TITLE_WEIGHT)


def _name_clauses(terms: tuple[Term, ...]) -> tuple[Clause, ...]:
    return tuple(_name_clause(term) for term in terms if term.words)


def _name_clause(term: Term) -> Clause:
    """A phrase scores the sum of its characters, which overrates a long Chinese word."""
    spellings = (tuple(units(" ".join(words)).split()) for words in (term.words, *term.variants))
    phrases = (
        Phrase(field, characters, term.weight * weight / len(characters) ** 0.5)
        for characters in spellings
        for field, weight in (("short_title_units", 1.0), ("anchor_units", _ANCHOR_WEIGHT))
    )
    return _at_least(1, tuple(phrases))


def _at_least(minimum: int, clauses: tuple[Clause, ...]) -> Clause:
    if minimum == len(clauses):
        return clauses[0] if minimum == 1 else Boolean(must=clauses)
    return Boolean(should=clauses, minimum=minimum)


def _filter_clauses(filters: Filters) -> tuple[Clause, ...]:
    clauses: list[Clause] = [
        OneOf("labels", tuple(label_term(facet, value) for value in _also_folded(values)))
        for facet, values in filters.labels.items()
        if values
    ]
    if filters.sites:
        clauses.append(_sites_clause(filters.sites))
    if filters.langs:
        clauses.append(OneOf("lang", filters.langs))
    if filters.media_types:
        clauses.append(OneOf("media_type", filters.media_types))
    if filters.ids:
        clauses.append(OneOf("id", filters.ids))
    if filters.groups:
        clauses.append(OneOf("page_group", filters.groups))
    if filters.since or filters.until:
        clauses.append(Published(filters.since, filters.until))
    if filters.not_seen_since:
        clauses.append(SeenBefore(filters.not_seen_since))
    return (*clauses, *map(_range_clause, filters.ranges))


def _also_folded(values: tuple[str, ...]) -> dict[str, None]:
    return dict.fromkeys((*values, *map(str.casefold, values)))


def _sites_clause(sites: tuple[str, ...]) -> Clause:
    hosts = tuple(site for site in sites if "/" not in site)
    clauses: list[Clause] = [OneOf("sites", hosts)] if hosts else []
    for host, _, path in (site.partition("/") for site in sites if "/" in site):
        both = OneOf("sites", (host,)), OneOf("paths", (f"/{path}", ANY_PATH))
        clauses.append(Boolean(filters=both))
    return _at_least(1, tuple(clauses))


def _range_clause(bounds: Range) -> Clause:
    low = -LARGEST_FEATURE if bounds.low is None else max(bounds.low, -LARGEST_FEATURE)
    high = LARGEST_FEATURE if bounds.high is None else min(bounds.high, LARGEST_FEATURE)
    return FeatureBetween(bounds.feature, low + 0.0, high + 0.0) if low <= high else NOTHING
