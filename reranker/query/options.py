"""The options of a search, checked in one place for the command, the servers and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args

from ...indexer.core.errors import InputError, did_you_mean
from ...indexer.core.limits import MAX_QUERY_CHARACTERS
from ...indexer.core.schemes import GENRE, canonical_facet, canonical_label
from ...indexer.core.selection import Filters
from ...indexer.text.filters import build_filters

View = Literal["groups", "blend", "flat"]
Sort = Literal["relevance", "date"]

GROUP_SIZE = 3
PAGE_SIZE = 10
DIVERSITY = 0.7
FILTER_NAMES = ("genre", "topic", "site", "lang", "filter", "since", "until")

_SWITCHES = {"true": True, "1": True, "yes": True, "on": True}
_SWITCHES |= {"false": False, "0": False, "no": False, "off": False}
_LARGEST = 1_000_000_000


@dataclass(frozen=True, slots=True)
class SearchOptions:
    view: View = "groups"
    size: int | None = None  # hits a group or a page; by default 3 or 10, and all for `rerank`
    page: int = 1
    sort: Sort = "relevance"
    group_by: str = GENRE
    diversity: float = DIVERSITY  # of the blend: 0 is relevance alone, 1 each genre in turn
    intent: str = "auto"  # or none, or a genre
    collapse: bool = True  # near-duplicates share one hit
    everywhere: bool = False
    explain: bool = False
    filters: Filters = field(default_factory=Filters)
    # Whoever runs the program sets these two; a request cannot.
    cues: Path | None = None
    max_query_characters: int = MAX_QUERY_CHARACTERS

    @property
    def page_size(self) -> int:
        return self.size or (GROUP_SIZE if self.view == "groups" else PAGE_SIZE)

    @property
    def page_bounds(self) -> tuple[int, int]:
        """The start and end of the page asked for, in the list or in each group."""
        return (self.page - 1) * self.page_size, self.page * self.page_size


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
    values = {name: _READERS[name](name, value) for name, value in given.items()}
    if filters:
        values["filters"] = build_filters(**filters)
    return replace(defaults or SearchOptions(), **values)


def _refusal(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name.replace('_', '-')} cannot be {value!r:.60}. Give {wanted}.")


def _choice(name: str, value: object, choices: Sequence[str]) -> str:
    if (chosen := str(value).strip().lower()) in choices:
        return chosen
    raise _refusal(name, value, f"one of: {', '.join(choices)}")


def _count(name: str, value: object) -> int:
    text = str(value).strip()
    if text.isdecimal() and len(text) < 12 and 1 <= int(text) <= _LARGEST:
        return int(text)
    raise _refusal(name, value, f"a whole number from 1 to {_LARGEST:,}")


def _share(name: str, value: object) -> float:
    try:
        if 0 <= (share := float(str(value))) <= 1:
            return share
    except ValueError:
        pass
    raise _refusal(name, value, "a number from 0 to 1")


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


_READERS = {
    "view": lambda name, value: _choice(name, value, get_args(View)),
    "size": _count,
    "page": _count,
    "sort": lambda name, value: _choice(name, value, get_args(Sort)),
    "group_by": _facet,
    "diversity": _share,
    "intent": _intent,
    "collapse": _switch,
    "everywhere": _switch,
    "explain": _switch,
}
OPTION_NAMES = (*_READERS, *FILTER_NAMES)
