"""Of the dates that a page shows, the one that is its own, and not a clock's or a teaser's."""

import re
from dataclasses import dataclass
from functools import cache

from ...text.dates import parse_date
from ...text.folding import lowered_in_place
from ..content import Content
from ..wordlists import phrase_lists

_LONGEST_DATELINE = 160
_MOST_DATELINES = 4  # with more, they date the items of a list and not the page
_PARAGRAPH = 100  # bytes
_WITH_YEAR = re.compile(r"\d{4}|年")
_DAY_FIRST = re.compile(r"(?:es|pt|fr|de|it|nl|ca|el|tr|id|vi|ru|pl|ro|en[-_](?:gb|au|nz|ie|in))\b")
_CLOCK_NAME = re.compile(r"today|clock|(?:current|now)[_-]?(?:date|time)", re.I)
_LEAP_YEAR = 2000
_MONTH_AND_DAY = re.compile(
    r"(?<![\d/.年-])(?:(\d\d?[-/]\d\d?) \d\d?:|(\d\d?月\d\d?)日)"
    r"|\b([A-Z][a-z]{2,8}\.? \d\d?|\d\d? [A-Z][a-z]{2,8})\b"
)
# Apart, since a pattern is quick only with a fixed start.
_DATELINE_NAMES = (
    re.compile(r"ub(?:lish)?[_-]?(?i:time|date)"),
    re.compile(r"ost(?<=[Pp]ost)[_-]?(?i:time|date)"),
)


@dataclass(frozen=True, slots=True)
class _Dateline:
    line: int
    day: str
    text: str
    is_marked: bool  # by a <time> element

    def says(self, kind: str) -> bool:
        return _find_wording(kind, self.text) is not None

    @property
    def is_labelled(self) -> bool:
        return self.says("published") or self.says("dated")

    @property
    def is_bare(self) -> bool:
        """Whether it is a dateline and not a sentence that mentions a day."""
        text = self.text
        is_sentence = "，" in text or (text.endswith(("。", ".")) and len(text.split()) > 5)
        return len(text.encode()) <= 90 and not is_sentence and not text.endswith("。")


def shown_date(content: Content, captured: str | None) -> str | None:
    opening, closing = _ends(content)
    dated = _datelines(content, opening, closing)
    if not dated:
        return None
    headline = _headline(content, opening)
    own = [
        each
        for each in dated
        if (each.is_marked or each.is_labelled or each.is_bare)
        and not _is_clock(each, content, headline, captured)
        and not _is_teaser(each, content)
        and (each.says("published") or not each.says("other_days"))
    ]
    marked = sum(each.is_marked for each in own)
    if marked > 2 or (len(dated) > _MOST_DATELINES and not marked):
        own = _leading(own, dated, content, headline)
    best = min(
        own,
        key=lambda each: (
            each.says("changed") and not each.says("published"),
            not each.is_marked,
            not each.is_labelled,
            each.line < headline - 2,
        ),
        default=None,
    )
    return best.day if best else None


def shown_month_and_day(content: Content) -> str | None:
    """As -10-12, from the one dateline such as "10-12 09:30" or "Oct 12"."""
    found = _MONTH_AND_DAY.findall(_short_opening(content))
    written = (
        f"{named} {_LEAP_YEAR}" if named else f"{_LEAP_YEAR}-{numbers or han}"
        for numbers, han, named in found
    )
    days = set(filter(None, map(parse_date, written)))
    return days.pop()[4:] if len(days) == 1 else None


def _short_opening(content: Content) -> str:
    lines = map(content.layout.lines.__getitem__, _ends(content)[0])
    return "\n".join(line for line in lines if len(line) < 80)


def has_dateline_without_year(content: Content) -> bool:
    """Such as "10-12 09:30", "3 days ago", or a place that a script fills."""
    names = " ".join(content.layout.names)
    if any(name.search(names) for name in _DATELINE_NAMES):
        return True
    opening = _short_opening(content)
    return any(_find_wording(kind, opening) for kind in ("partial", "published"))


def _ends(content: Content) -> tuple[range, range]:
    """The lines around the start of the main text, and those around its end."""
    main, count = content.regions.main.nonzero()[0], len(content.layout.lines)
    if not len(main):
        return range(0), range(0)
    first, last = int(main[0]), int(main[-1])
    opening = range(max(0, first - 6), min(first + 14, count))
    return opening, range(max(opening.stop, last - 3), min(last + 4, count))


def _datelines(content: Content, opening: range, closing: range) -> list[_Dateline]:
    marked = {line: value for line, value in reversed(content.metadata.times) if line in opening}
    day_first = _DAY_FIRST.match(content.metadata.lang.lower()) is not None
    found = []
    for line in (*opening, *closing):
        text = content.layout.lines[line]
        is_short = len(text) <= _LONGEST_DATELINE
        if line in marked and (day := parse_date(marked[line][:_LONGEST_DATELINE])):
            found.append(_Dateline(line, day, text if is_short else "", is_marked=True))
        elif is_short and _WITH_YEAR.search(text):
            label = _find_wording("published", text)
            after_label = label and parse_date(text[label.end() :], day_first=day_first)
            if day := after_label or parse_date(text, day_first=day_first):
                found.append(_Dateline(line, day, text, is_marked=False))
    return found


def _headline(content: Content, opening: range) -> int:
    """Its line, or else the first of the main text."""
    lines, title = content.layout.lines, content.metadata.title
    titled = [line for line in opening if lines[line] in title and not content.regions.menus[line]]
    return max(
        titled, key=lambda line: len(lines[line]), default=int(content.regions.main.argmax())
    )


def _is_clock(dateline: _Dateline, content: Content, headline: int, captured: str | None) -> bool:
    line, lines = dateline.line, content.lines
    if dateline.says("published"):
        return False
    if dateline.says("today"):
        return True
    if line >= headline:
        return False
    boxes = content.layout.line_boxes
    if any(start == line and _CLOCK_NAME.search(names) for start, _, _, names in boxes):
        return True
    if lines.hinted("article", "post")[line] and not content.regions.menus[line]:
        return False
    return (
        dateline.day == (captured or "")[:10]
        or bool(lines.hinted("header", "nav")[line] and not lines.hinted("main")[line])
        or bool(lines.hinted("nav", "breadcrumb")[line:headline].any())
    )


def _is_teaser(dateline: _Dateline, content: Content) -> bool:
    """It stands with a link to another page, outside the main text."""
    line, main = dateline.line, content.regions.main
    if dateline.says("neighbours"):
        return True
    if main[line + 1 :].any() and not content.lines.hinted("related")[line]:
        return False
    is_beside_link = any(_is_link(content, at) for at in (line - 1, line, line + 1))
    is_listed = content.lines.hinted("related", "bullets", "listing", "sidebar")[line]
    return is_beside_link and bool(is_listed) and not dateline.is_labelled


def _is_link(content: Content, line: int) -> bool:
    """As long as a headline, unlike an author's name or a button."""
    lines = content.lines
    return 0 <= line < len(lines.size) and lines.link_size[line] > max(15, lines.size[line] / 2)


def _leading(
    own: list[_Dateline], dated: list[_Dateline], content: Content, headline: int
) -> list[_Dateline]:
    """Among many dates, the one between the page's headline and its first paragraph."""
    lines = content.lines
    for each in own:
        following = [other.line for other in dated if other.line > each.line + 1]
        span = range(each.line + 1, min(following, default=len(lines.size)))
        prose = next((at for at in span if lines.size[at] - lines.link_size[at] > _PARAGRAPH), 0)
        if prose and abs(each.line - headline) <= 3:
            is_lone_label = each.is_labelled and sum(other.is_labelled for other in dated) <= 2
            between = range(min(headline, each.line), prose)
            is_under_title = content.layout.lines[headline] in content.metadata.title
            has_links = any(_is_link(content, at) for at in between)
            has_heading = any(
                content.layout.line_tags[at][0] == "h" for at in between if at != headline
            )
            if is_lone_label or (is_under_title and not has_links and not has_heading):
                return [each]
    return []


def _find_wording(kind: str, text: str) -> re.Match[str] | None:
    """A pattern that ignores case is several times slower."""
    return _wording(kind).search(lowered_in_place(text))


@cache
def _wording(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(phrase_lists("datelines")[kind]))
