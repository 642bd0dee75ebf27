"""The day on which a page was published."""

import datetime
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ...core.fields import names_by_role, nested_fields, plain_name
from ...text.dates import parse_date, possible_day, spreadsheet_time
from ..content import Content
from ..headline import FRONT_PAGE
from ..wordlists import word_lists
from .datelines import has_dateline_without_year, shown_date, shown_month_and_day

_IN_URL = re.compile(r"[/_t-]((?:199|20\d)\d)(?:[/-]?(\d\d)[/-]?(\d\d)|/(\d\d?)/(\d\d?))(?!\d)")
# A variable, key or hidden element such as publish_time, with its value. The name's first letter
# is left out, since the pattern is quick only with a fixed start.
_IN_MARKUP = re.compile(
    r"""ub(?i:(?:lish(?:ed)?|lication)?[_-]?(?:date|time|at))(?:\\?["'])?\s*+"""
    r"""(?:[:=]\s*+\\?["']?|[^<>]{0,80}?(?:value=["']|>\s*+))(\d[^"'<>\\,;]{7,30})"""
)
_UNDER_OTHER_NAMES = re.compile(
    r"""(?:create_?[Tt]ime|created_?[Aa]t|release_?(?:[Tt]ime|[Dd]ate)|var ct)["']?\s*+[:=]\s*+"""
    r"""["']?(\d[^"'<>\\,;]{7,30})"""
)
_IN_ATTRIBUTE = re.compile(
    r""" (?:title|data-(?:date|time)\w*)=["']((?:20\d\d[-/]|1\d{9})[^"'<>]{0,30})"""
    r"""|document\.write\(["'](20\d\d-[^"'<>]{3,30})"""
)
_FULL_DATE = re.compile(r"20\d\d[-/]\d\d?[-/]\d\d?(?=[ T]\d\d?:|[\"'<])")
_LONGEST_VALUE = 160
_SHORTEST_ARTICLE = 50  # characters


def find_published(content: Content, captured: str | None = None) -> str | None:
    """What the page declares, shows near its main text, has in its URL, or keeps out of sight."""
    metadata, names = content.metadata, word_lists("dates")
    return (
        _first_date([*filter(None, map(metadata.meta.get, names["meta"])), *metadata.dates])
        or shown_date(content, captured)
        or date_in_url(content.url)
        or _date_in_markup(content)
        or _first_date([*filter(None, map(metadata.meta.get, names["changed"])), *metadata.changes])
    )


def date_in_fields(fields: Mapping[str, Any]) -> str | None:
    """The date among the other fields of a record: a text, Unix time or a spreadsheet's."""
    if not fields:
        return None
    fields = {**fields, **nested_fields(fields)}
    roles = names_by_role(fields, {})
    named = {
        plain_name(name): fields[name] for name in fields if name not in roles.get("captured", ())
    }
    names = (*word_lists("dates")["fields"], *map(plain_name, roles.get("published", ())))
    texts = (str(named[name]) for name in names if name in named)
    return _first_date(str(spreadsheet_time(text) or text) for text in texts)


def date_in_url(url: str) -> str | None:
    days = (possible_day(*filter(None, parts)) for parts in _IN_URL.findall(url))
    return next(filter(None, days), None)


def _date_in_markup(content: Content) -> str | None:
    """The one day that a script would write into the dateline. Several are those of a list."""
    if len(content.main_text) < _SHORTEST_ARTICLE or FRONT_PAGE.fullmatch(content.url):
        return None
    html, is_prose = content.html, _is_prose(content)
    if not has_dateline_without_year(content):
        return _only_day(_IN_MARKUP.findall(html)) if is_prose else None
    shown = is_prose and shown_month_and_day(content)
    if shown and (day := _only_day(_FULL_DATE.findall(html), ending=shown)):
        return day
    values = _IN_MARKUP.findall(html) or _UNDER_OTHER_NAMES.findall(html)
    if is_prose and not values:
        values = list(map("".join, _IN_ATTRIBUTE.findall(html)))
    return _only_day(values)


def _only_day(values: list[str], ending: str = "") -> str | None:
    days = {day for day in map(_date_of, values[:50]) if day and day.endswith(ending)}
    return days.pop() if len(days) == 1 else None


def _is_prose(content: Content) -> bool:
    """Whether the main text has too few links to be a list of other pages."""
    lines, main = content.lines, content.regions.main
    return bool(lines.size[main].sum() > 5 * lines.link_size[main].sum())


def _first_date(texts: Iterable[str]) -> str | None:
    return next(filter(None, map(_date_of, texts)), None)


def _date_of(text: str) -> str | None:
    if stamp := re.fullmatch(r"([0-9]{9,10})(?:[0-9]{3}|\.\d+)?\s*}*", text):
        text = datetime.datetime.fromtimestamp(int(stamp[1]), datetime.UTC).isoformat()
    return parse_date(text[:_LONGEST_VALUE])
