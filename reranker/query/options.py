"""The options of a search. The command, Python, HTTP and the proxy all take them from here."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args

from ...indexer.core.errors import InputError, did_you_mean
from ...indexer.core.limits import MAX_QUERY_CHARACTERS
from ...indexer.core.schemes import GENRE, canonical_facet, canonical_label
from ...indexer.core.selection import Filters
from ...indexer.core.tuning import NO_TUNING, Tuning
from ...indexer.semantic import DEFAULT_CROSS_ENCODER
from ...indexer.text.filters import build_filters

View = Literal["groups", "blend", "flat"]
Sort = Literal["relevance", "date"]

GROUP_SIZE = 3
PAGE_SIZE = 10
MOST_JUDGED = 100
LONGEST_BUDGET = 60  # seconds

# A filter of the first kind may be given several times.
LIST_FILTERS = {
    "genre": "Any of these genres.",
    "topic": "Any of these topics.",
    "site": "Any of these hosts, or ends of hosts.",
    "lang": "Any of these languages, such as `zh`.",
    "media_type": "Any of these media types, such as `pdf` or `text/html`.",
    "filter": "Such as `kind=course` or `text_link_ratio>=0.5`.",
}
DATE_FILTERS = {
    "since": "Published on or after this day, month or year.",
    "until": "Published on or before it.",
}
FILTER_NAMES = (*LIST_FILTERS, *DATE_FILTERS)

_SWITCHES = {"true": True, "1": True, "yes": True, "on": True}
_SWITCHES |= {"false": False, "0": False, "no": False, "off": False}
_PREFERENCE = re.compile(r"([a-z]{2,3})(?:[-_][\w-]*)?\s*(?:;\s*q\s*=\s*([01](?:\.\d*)?))?")
_LARGEST = 1_000_000_000


def _refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name.replace('_', '-')} cannot be {value!r:.60}. Give {wanted}.")


def _choice(literal: Any, name: str, value: object) -> str:
    choices = get_args(literal)
    if (chosen := str(value).strip().lower()) in choices:
        return chosen
    raise _refusal(name, value, f"one of: {', '.join(choices)}")


def _count(name: str, value: object, most: int = _LARGEST) -> int:
    text = str(value).strip()
    if text.isdecimal() and len(text) < 12 and 1 <= int(text) <= most:
        return int(text)
    raise _refusal(name, value, f"a whole number from 1 to {most:,}")


def _number(name: str, value: object, most: int = 1) -> float:
    try:
        if 0 <= (number := float(str(value))) <= most:
            return number
    except ValueError:
        pass
    raise _refusal(name, value, f"a number from 0 to {most}")


def _switch(name: str, value: object) -> bool:
    if (switch := _SWITCHES.get(str(value).strip().lower())) is None:
        raise _refusal(name, value, "true or false")
    return switch


def _facet(name: str, value: object) -> str:
    try:
        return canonical_facet(str(value))
    except InputError:
        raise _refusal(name, value, "genre, topic or a facet that you trained") from None


def _intent(name: str, value: object) -> str:
    text = str(value).strip().lower()
    return text if text in ("auto", "none") else canonical_label(GENRE, text)


def _languages(name: str, value: object) -> str:
    if languages := accepted_languages(value if isinstance(value, str) else ""):
        return ",".join(languages)
    raise _refusal(name, value, "language codes, such as de or de,en")


def accepted_languages(listed: str) -> list[str]:
    """Those of a list such as `de,en`, or of an Accept-Language header, the most wanted first."""
    weights: dict[str, float] = {}
    for part in listed.lower().split(","):
        if found := _PREFERENCE.fullmatch(part.strip()):
            weights[found[1]] = max(weights.get(found[1], 0.0), float(found[2] or 1))
    return sorted(filter(weights.get, weights), key=weights.__getitem__, reverse=True)


@dataclass(frozen=True, slots=True)
class Option:
    """How one field of SearchOptions is read and described."""

    help: str
    read: Callable[[str, object], Any] = _switch  # from its name and a plain value or a string
    metavar: str | None = None
    least: int | None = None  # for the HTTP API's description; `read` is what refuses
    most: int | None = None
    needs_index: bool = False  # the `rerank` command does not offer it


def _option(default: Any, *description: Any, **more: Any) -> Any:
    return field(default=default, metadata={Option: Option(*description, **more)})


@dataclass(frozen=True, slots=True)
class SearchOptions:
    """A field made by `_option` is a flag, a keyword, a URL parameter and a key of the proxy."""

    view: View = _option(  # noqa: RUF009
        "groups",
        "groups, blend (one list of mixed genres) or flat (by relevance).",
        partial(_choice, View),
        "NAME",
    )
    # By default 3 or 10, and all for `rerank`.
    size: int | None = _option(None, "Hits a group, or hits a page.", _count, "N", least=1)
    page: int = _option(1, "Which page of results.", _count, "N", least=1)
    sort: Sort = _option(  # noqa: RUF009
        "relevance", "relevance, or date for newest first.", partial(_choice, Sort), "ORDER"
    )
    group_by: str = _option(GENRE, "genre, topic or a facet of your own.", _facet, "FACET")
    diversity: float = _option(
        0.7,
        "Of the blend: 0 is relevance alone, 1 each genre in turn.",
        _number,
        "0..1",
        least=0,
        most=1,
    )
    intent: str = _option(
        "auto", "The genre to put first; auto reads it from the query; or none.", _intent, "GENRE"
    )
    collapse: bool = _option(True, "Show near-duplicates as one hit.")
    correct: bool = _option(
        True, "Mend typos, half-typed words and pinyin, or search as typed.", needs_index=True
    )
    prefer_lang: str | None = _option(
        None,
        "Which of a page's translations to show, such as de or de,en; else the query's language.",
        _languages,
        "LANG",
        needs_index=True,
    )
    everywhere: bool = _option(False, "Match menus and footers too.", needs_index=True)
    noindex: bool = _option(False, "Show pages that ask not to be indexed too.", needs_index=True)
    tuned: bool = _option(True, "Follow what `tune` has set, or search without.", needs_index=True)
    semantic: bool = _option(
        True, "Rank by meaning too, and match by it if the index has vectors.", needs_index=True
    )
    neural: bool = _option(False, "Reorder the best hits with a cross-encoder.")
    neural_depth: int = _option(
        20,
        "How many hits the cross-encoder reads.",
        partial(_count, most=MOST_JUDGED),
        "N",
        least=1,
        most=MOST_JUDGED,
    )
    neural_budget: float = _option(
        3.0,
        "After so many seconds of it, the hits keep their first order.",
        partial(_number, most=LONGEST_BUDGET),
        "SECONDS",
        least=0,
        most=LONGEST_BUDGET,
    )
    passages: int | None = _option(None, "Give each hit its best N passages.", _count, "N", least=1)
    full_text: bool = _option(False, "Give each hit its page's whole text.")
    explain: bool = _option(False, "Say why each hit stands where it does.")
    filters: Filters = field(default_factory=Filters)
    # Whoever runs the program sets the rest; a request cannot.
    tuning: Tuning = NO_TUNING
    cross_encoder: str = DEFAULT_CROSS_ENCODER
    cues: Path | None = None
    max_query_characters: int = MAX_QUERY_CHARACTERS
    return_fields: tuple[str, ...] | None = None  # of a record's own; None is all

    def under(self, tuning: Tuning) -> "SearchOptions":
        """With the index's tuning, unless the search is to be without it."""
        return replace(self, tuning=tuning) if tuning and self.tuned else self

    @property
    def page_size(self) -> int:
        return self.size or (GROUP_SIZE if self.view == "groups" else PAGE_SIZE)

    @property
    def page_bounds(self) -> tuple[int, int]:
        """The start and end of the page asked for, in the list or in each group."""
        return (self.page - 1) * self.page_size, self.page * self.page_size


OPTION_FIELDS = {one.name: one for one in fields(SearchOptions) if Option in one.metadata}
OPTIONS: dict[str, Option] = {name: one.metadata[Option] for name, one in OPTION_FIELDS.items()}
OPTION_NAMES = (*OPTIONS, *FILTER_NAMES)


def build_options(given: Mapping[str, Any], defaults: SearchOptions | None = None) -> SearchOptions:
    """Options from plain values or strings, by the names in OPTION_NAMES, or InputError.

    What is absent, None or blank stays as in `defaults`. Any filter replaces all of theirs.
    """
    given = {str(name).replace("-", "_"): value for name, value in given.items()}
    for name in given:
        if name not in OPTION_NAMES:
            raise InputError(
                f"Unknown option '{name}'. {did_you_mean(name, OPTION_NAMES)}"
                f"Use any of: {', '.join(OPTION_NAMES)}."
            )
    given = {name: value for name, value in given.items() if value not in (None, "", [], ())}
    filters = {name: given.pop(name) for name in FILTER_NAMES if name in given}
    values = {name: OPTIONS[name].read(name, value) for name, value in given.items()}
    if filters:
        values["filters"] = build_filters(**filters)
    return replace(defaults or SearchOptions(), **values)


def by_name(parameters: Iterable[tuple[str, str]]) -> dict[str, str | list[str]]:
    """A URL's parameters for `build_options`. A filter keeps all its values, any other its last."""
    single: dict[str, str] = {}
    repeated: dict[str, list[str]] = {}
    for name, value in parameters:
        if name in LIST_FILTERS:
            repeated.setdefault(name, []).append(value)
        else:
            single[name] = value
    return {**single, **repeated}
