"""The day on which a page was published."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..extractors.extraction import Metadata
from ..regions.layout import Layout
from ..regions.main_text import Regions
from ..wordlists import word_lists

_FIRST_YEAR = 1900
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"\b(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?!\d)")
# Each is tried at a year, on the few characters after or before it.
_AFTER_YEAR = re.compile(r" ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?:(?!\d)|(?=\d\d:))")
_MONTH_DAY = re.compile(rf"{_MONTH} (\d\d?)(?:st|nd|rd|th)?,? $", re.I | re.A)
_DAY_MONTH = re.compile(
    rf"(?<!\d)(\d\d?)(?:st|nd|rd|th|\.)?[ -](?:of )?{_MONTH},?[ -]$", re.I | re.A
)
_NUMBERS = re.compile(r"(?<![\d.])(\d\d?)([./-])(\d\d?)\2$")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:T?\d{4,6}Z?)?")
_IN_URL = re.compile(r"[/_t-]((?:199|20\d)\d)(?:[/-]?(\d\d)[/-]?(\d\d)|/(\d\d?)/(\d\d?))(?!\d)")
_LABEL = re.compile(r"发布|发表|發布|發佈|發表|日期|时间|時間|来源|來源|publish|posted|date:", re.I)
_LONGEST_DATELINE = 160
_MOST_DATELINES = 4  # with more, they date the items of a list and not the page


def parse_date(text: str) -> str | None:
    """The first possible date in a text, as 2024-05-01."""
    if compact := _COMPACT.fullmatch(text.strip()):
        return _day(*compact.groups())
    for year in _YEAR.finditer(text):
        before = text[max(0, year.start() - 24) : year.start()]
        if before[-1:].isdigit():
            continue
        if after := _AFTER_YEAR.match(text, year.end()):
            day = _day(year[0], *after.groups())
        else:
            day = _day_before(year[0], before)
        if day:
            return day
    return None


def find_published(url: str, metadata: Metadata, layout: Layout, regions: Regions) -> str | None:
    """What the page declares, or else what it shows near its main text, or else its URL's date."""
    declared = [*filter(None, map(metadata.meta.get, word_lists("dates")["meta"])), *metadata.dates]
    return _first_date(declared) or _shown_date(metadata, layout, regions) or date_in_url(url)


def date_in_fields(fields: Mapping[str, Any]) -> str | None:
    """The date among the other fields of a record: a text, or Unix seconds or milliseconds."""
    named = {re.sub(r"[\W_]", "", name.lower()): value for name, value in fields.items()}
    return _first_date(
        _as_text(named[name]) for name in word_lists("dates")["fields"] if name in named
    )


def date_in_url(url: str) -> str | None:
    days = (_day(*filter(None, parts)) for parts in _IN_URL.findall(url))
    return next(filter(None, days), None)


def _as_text(value: object) -> str:
    text = str(value)
    if stamp := re.fullmatch(r"([0-9]{9,10})(?:[0-9]{3}|\.\d+)?", text):
        return datetime.datetime.fromtimestamp(int(stamp[1]), datetime.UTC).isoformat()
    return text


def _first_date(texts: Iterable[str]) -> str | None:
    return next(filter(None, (parse_date(text[:_LONGEST_DATELINE]) for text in texts)), None)


def _shown_date(metadata: Metadata, layout: Layout, regions: Regions) -> str | None:
    main = np.flatnonzero(regions.main)
    if not len(main):
        return None
    first, last = int(main[0]), int(main[-1])
    opening = range(max(0, first - 6), min(first + 14, len(layout.lines)))
    closing = range(max(opening.stop, last - 3), min(last + 4, len(layout.lines)))
    marked = [value for line, value in metadata.times if line in opening]
    if len(marked) <= 2 and (day := _first_date(marked)):
        return day
    dated = list(_datelines(layout.lines[line] for line in (*opening, *closing)))
    if len(dated) > _MOST_DATELINES:
        return None
    labelled = [day for day, line in dated if _LABEL.search(line)]
    return next(iter(labelled or [day for day, line in dated if _is_bare(line)]), None)


def _datelines(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        if len(line) <= _LONGEST_DATELINE and _YEAR.search(line) and (day := parse_date(line)):
            yield day, line


def _is_bare(line: str) -> bool:
    """Whether it is a dateline and not a sentence that mentions a day."""
    return len(line.encode()) <= 90 and "，" not in line and not line.endswith(("。", "."))


def _day_before(year: str, before: str) -> str | None:
    if found := _MONTH_DAY.search(before):
        return _day(year, _MONTHS.index(found[1][:3].lower()) + 1, found[2])
    if found := _DAY_MONTH.search(before):
        return _day(year, _MONTHS.index(found[2][:3].lower()) + 1, found[1])
    if found := _NUMBERS.search(before):
        one, other = int(found[1]), int(found[3])
        if found[2] == "." or one > 12 or one == other:
            return _day(year, other, one)
        if other > 12:  # otherwise 3/4/2020 is March or April, and a guess would mislead
            return _day(year, one, other)
    return None


def _day(year: str, month: str | int, day: str | int) -> str | None:
    try:
        date = datetime.date(int(year), int(month), int(day))
    except ValueError:
        return None
    possible = _FIRST_YEAR < date.year <= datetime.date.today().year + 1
    return date.isoformat() if possible else None
