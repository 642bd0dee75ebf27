"""Filters from the strings that people type, on a command line, in a URL or in a query."""

import calendar
import math
import re
from collections.abc import Callable, Iterable
from datetime import date
from itertools import product

from ..core.errors import InputError
from ..core.media_types import named_types
from ..core.schemes import GENRE, TOPIC, canonical_facet, canonical_label
from ..core.selection import Filters, Range
from ..core.urls import address_of, host_of, is_on_site

Values = str | Iterable[str] | None

_CONDITION = re.compile(r"\s*([^<>=!\s]+)\s*(<=|>=|==|=|<|>)\s*(\S.*?)\s*", re.DOTALL)
_DAY = re.compile(r"(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?)?", re.ASCII)
_LANGUAGE = re.compile(r"([a-z]{2}|und)(?:[-_][a-z0-9]+)*")
_HOST = re.compile(r"[\w.-]+|\[[0-9a-f:.]+\]")
_FEATURES = "features."


def build_filters(
    *,
    genre: Values = None,
    topic: Values = None,
    site: Values = None,
    lang: Values = None,
    media_type: Values = None,
    filter: Values = None,
    since: str | None = None,
    until: str | None = None,
) -> Filters:
    """Each of the first six is a string or several; a blank one filters nothing.

    `filter` holds conditions such as `kind=course` and `text_link_ratio>=0.5`.
    """
    given = {GENRE: genre, TOPIC: topic, "site": site, "lang": lang, "media_type": media_type}
    values = {name: _listed(name, value) for name, value in given.items()}
    ranges = []
    for condition in _listed("filter", filter):
        name, sign, value = _split_condition(condition)
        if name.startswith(_FEATURES) or not sign.startswith("="):
            ranges.append(_range(name.removeprefix(_FEATURES), sign, value))
        else:
            values.setdefault(name if name in given else canonical_facet(name), []).append(value)
    sites, langs = values.pop("site"), values.pop("lang")
    types = [
        kind for name in _comma_separated(values.pop("media_type")) for kind in named_types(name)
    ]
    first, last = _day(since, last=False), _day(until, last=True)
    if first and last and first > last:
        raise InputError(f"since ({first}) is later than until ({last}). Swap the two dates.")
    return Filters(
        labels={facet: _labels(facet, labels) for facet, labels in values.items() if labels},
        sites=_distinct(map(_site, _comma_separated(sites))),
        langs=_distinct(map(_language, _comma_separated(langs))),
        since=first,
        until=last,
        ranges=tuple(ranges),
        media_types=_distinct(types),
    )


def both(one: Filters, other: Filters) -> Filters | None:
    """The filters that pass what both pass, or None if no document could."""
    labels = {
        facet: _narrowest(one.labels.get(facet, ()), other.labels.get(facet, ()), is_under_label)
        for facet in {**one.labels, **other.labels}
    }
    sites = _shared_sites(one.sites, other.sites)
    langs = _narrowest(one.langs, other.langs, str.__eq__)
    media_types = _narrowest(one.media_types, other.media_types, str.__eq__)
    if sites is None or langs is None or media_types is None or None in labels.values():
        return None
    ids = _narrowest(one.ids, other.ids, str.__eq__)
    groups = _narrowest(one.groups, other.groups, str.__eq__)
    if ids is None or groups is None:
        return None
    return Filters(
        labels={facet: values for facet, values in labels.items() if values},
        sites=sites,
        langs=langs,
        since=max(filter(None, (one.since, other.since)), default=None),
        until=min(filter(None, (one.until, other.until)), default=None),
        not_seen_since=min(filter(None, (one.not_seen_since, other.not_seen_since)), default=None),
        ranges=one.ranges + other.ranges,
        media_types=media_types,
        ids=ids,
        groups=groups,
    )


def is_under_label(label: str, parent: str) -> bool:
    return label == parent or label.startswith(f"{parent}/")


def _shared_sites(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...] | None:
    """One filter may have the narrower host, and the other the narrower path."""
    shared = list(_narrowest(ours, theirs, is_on_site) or ())
    for one, other in (*product(ours, theirs), *product(theirs, ours)):
        mixed = one.partition("/")[0] + "".join(other.partition("/")[1:])
        if "/" in other and is_on_site(mixed, one) and is_on_site(mixed, other):
            shared.append(mixed)
    return _distinct(shared) or (None if ours and theirs else ())


def _narrowest(
    ours: tuple[str, ...], theirs: tuple[str, ...], within: Callable[[str, str], bool]
) -> tuple[str, ...] | None:
    if not ours or not theirs:
        return ours or theirs
    shared = [a for a in ours if any(within(a, b) for b in theirs)]
    shared += [b for b in theirs if any(within(b, a) for a in ours)]
    return _distinct(shared) or None


def _listed(name: str, given: object) -> list[str]:
    if given is None:
        return []
    several = isinstance(given, Iterable) and not isinstance(given, str | dict)
    values = list(given) if several else [given]  # pyright: ignore[reportArgumentType]
    texts = [value for value in values if isinstance(value, str)]
    if len(texts) < len(values):
        raise InputError(f"'{name}' cannot be {given!r:.60}. Give a string or a list of strings.")
    # A byte that is not UTF-8 reaches us from a shell as a surrogate, which no store takes.
    return [text.strip().encode(errors="replace").decode() for text in texts if text.strip()]


def _distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


def _comma_separated(values: list[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def _labels(facet: str, values: list[str]) -> tuple[str, ...]:
    # A user's own label may hold a comma; ours never do.
    values = (_comma_separated(values) or values) if facet in (GENRE, TOPIC) else values
    return _distinct(canonical_label(facet, value) for value in values)


def _site(given: str) -> str:
    url = (given if "://" in given else f"http://{given}").rstrip("*")
    if not _HOST.fullmatch(host_of(url).lstrip("*.")):
        raise InputError(f"'{given}' is not a site. Give a host or its end, such as example.org.")
    return address_of(url).lstrip("*.")


def _language(given: str) -> str:
    if code := _LANGUAGE.fullmatch(given.lower()):
        return code[1]
    raise InputError(f"Unknown language '{given}'. Give a two-letter code, such as zh or en.")


def _day(given: object, *, last: bool) -> str | None:
    """A year or a month stands for its first day, or its last."""
    text = "" if given is None else str(given).strip()
    if not text:
        return None
    if parts := _DAY.fullmatch(text):
        year, month = int(parts[1]), int(parts[2] or (12 if last else 1))
        try:
            day = int(parts[3] or (calendar.monthrange(year, month)[1] if last else 1))
            return date(year, month, day).isoformat()
        except ValueError:
            pass
    raise InputError(f"'{text}' is not a date. Write it as 2024-05-01, 2024-05 or 2024.")


def _split_condition(condition: str) -> tuple[str, str, str]:
    if parts := _CONDITION.fullmatch(condition):
        return parts[1].lower(), parts[2], parts[3]
    raise InputError(
        f"Cannot read the filter '{condition}'. Write FACET=VALUE, such as kind=course, or compare "
        "a feature with a number, such as 'text_link_ratio>=0.5'."
    )


def _range(feature: str, sign: str, given: str) -> Range:
    try:
        number = float(given)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"'{given}' is not a number. Write, for example, '{feature}{sign}0.5'.")
    # Bounds are inclusive, and a store may keep features in single precision.
    step = max(abs(number), 1.0) * 1e-6 if sign in ("<", ">") else 0.0
    return Range(
        feature,
        low=None if sign.startswith("<") else number + step,
        high=None if sign.startswith(">") else number - step,
    )
