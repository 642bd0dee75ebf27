"""The headline of a page whose title only names its site or section."""

import re
from bisect import bisect_right
from functools import cache
from itertools import compress, islice

from ..core.urls import canonical_url, host_of, resolve
from .extractors.extraction import Metadata
from .regions.layout import Layout
from .regions.lines import Lines
from .regions.main_text import Regions
from .wordlists import phrase_lists

_PARTS = re.compile(
    r"\s[-–—·•:/]+\s|[|_｜>»]|::|-{2,}|—+|(?<=[^\0-\x7f])[-－·]|[-－](?=[^\0-\x7f])"
)
_NOT_LETTERS = re.compile(r"[\W_]+")
FRONT_PAGE = re.compile(
    r"[^/]*//[^/]*(?:/[a-z]{2}(?:-\w\w)?|/~\w+)?/?(?:(?:index|default|main)\.\w+)?", re.I
)
_HEADINGS = ("h1", "h2", "h3", "h4")
_BEFORE, _AFTER = 6, 6  # lines around the start of the main text
_SHORTEST, _LONGEST = 13, 240  # bytes of a headline
_PARAGRAPH = 60
_LEAD = 10  # lines from a heading to the first paragraph
_SENTENCE = re.compile(r"[，。]|[,.] ")
_SECTION = re.compile(r"\w\w(?:新闻|要闻|动态|资讯|快讯|新聞|動態)")
_LONGEST_SECTION = 24
_LONGEST_NAME = 66  # bytes of a site's or section's name
_MOST_PARTS = 6
_MOST_NAME_WORDS = 3
_OPENING = 3000  # characters of the main text
_LONGEST_DATELINE = 100
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-/.年]\d|\b(?!\s?[-–年]))")
_UNITS = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")
_LOGO_PLACES = 4  # pictures and fields from the top of the page


def better_title(
    url: str, metadata: Metadata, layout: Layout, lines: Lines, regions: Regions
) -> str:
    """The headline, or else the title as it is."""
    title = metadata.title
    parts = [part for part in map(str.strip, _PARTS.split(title)) if part]
    if len(parts) > _MOST_PARTS or any(len(part.encode()) > _LONGEST_NAME for part in parts):
        return title
    if not regions.main.any() or FRONT_PAGE.fullmatch(url):
        return title
    names = _Names(url, metadata, layout, lines)
    # What follows a section's name is the site's, though nothing else on the page may say so.
    unsure = parts[:-1] if len(parts) == 2 and _is_section(parts[0]) else parts
    if not all(map(names.is_site_or_section, sorted(unsure, key=len, reverse=True))):
        return _dated_headline(parts, layout, lines, regions) or title
    says_nothing = _letters(title) in phrase_lists("titles")["empty"]
    for heading in map(layout.lines.__getitem__, _heading_lines(layout, lines, regions)):
        if any(_is_most_of(_letters(part), _letters(heading)) for part in parts):
            if not names.is_label(heading) and not _site_name().search(heading):
                return title  # the page's own name, though a menu has it too
        elif _is_headline(heading, 6 if says_nothing else _SHORTEST) and not names.is_label(
            heading
        ):
            return title if _letters(heading) in _letters(title) else heading
    declared = metadata.first("og:title")
    adds_words = _letters(declared) not in _letters(title) and not names.is_label(declared)
    return declared if adds_words and _is_headline(declared) else title


def _dated_headline(parts: list[str], layout: Layout, lines: Lines, regions: Regions) -> str:
    """An article's heading above its dateline, if the title is names that the article never uses.

    So a site's name needs no known ending to be told.
    """
    if any(part.count(" ") >= _MOST_NAME_WORDS for part in parts):
        return ""
    main = "\n".join(compress(layout.lines, regions.main.tolist()))[:_OPENING].lower()
    if max(parts, key=len, default="").lower() in main or parts[0].lower() in main:
        return ""
    for at in _heading_lines(layout, lines, regions)[:1]:
        heading = layout.lines[at]
        is_article = _is_dated(layout, at) and not _has_like(layout, regions, at)
        if is_article and _is_headline(heading) and not _shares_words(parts[0], heading):
            return heading
    return ""


def _is_dated(layout: Layout, at: int) -> bool:
    below = layout.lines[at + 1 : at + 3]
    return any(len(line) <= _LONGEST_DATELINE and _YEAR.search(line) for line in below)


def _shares_words(part: str, heading: str) -> bool:
    """Whether the heading has most of the words, or of the Chinese characters."""
    own, others = (set(_UNITS.findall(text.lower())) for text in (part, heading))
    return 2 * len(own & others) > len(own)


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())


def _is_section(part: str) -> bool:
    letters = _letters(part)
    return letters in phrase_lists("titles")["sections"] or bool(_SECTION.fullmatch(letters))


def _is_most_of(part: str, heading: str) -> bool:
    return part in heading and len(part) > 0.6 * len(heading)


def _is_headline(text: str, shortest: int = _SHORTEST) -> bool:
    return shortest <= len(text.encode()) <= _LONGEST and not _not_headline().search(text)


def _heading_lines(layout: Layout, lines: Lines, regions: Regions) -> list[int]:
    """Headings, and lines named as titles, that lead to the main text. The highest comes first."""
    first = int(regions.main.argmax())
    is_prose = regions.main & (lines.size - lines.link_size >= _PARAGRAPH)
    is_titled = lines.hinted("title")
    is_frame = regions.menus & lines.hinted("header", "sidebar", "column")
    is_out = lines.hinted("nav", "footer", "breadcrumb", "overlay", "related")
    is_out |= 2 * lines.link_size > lines.size
    ranked = []
    for at in range(max(0, first - _BEFORE), min(first + _AFTER, len(layout.lines))):
        tag, following = layout.line_tags[at], range(at + 1, len(layout.lines))[:_LEAD]
        if tag == "h1" and not is_out[at]:
            ranked.append((0, at))
        elif (tag in _HEADINGS or is_titled[at]) and not is_out[at] and not is_frame[at]:
            leads = any(is_prose[n] and _SENTENCE.search(layout.lines[n]) for n in following)
            leads = leads or (tag == "h2" and _is_dated(layout, at) and is_prose[at:].any())
            # A lesser heading that has its like further down heads one part of the page.
            if leads and not _has_like(layout, regions, at):
                ranked.append((_HEADINGS.index(tag) if tag in _HEADINGS else 3, at))
        elif is_prose[at] and layout.lines[at][-1] in ".。":
            break
    ranked.sort(key=lambda each: (each[0], -lines.size[each[1]]))
    return [at for _, at in ranked]


def _has_like(layout: Layout, regions: Regions, at: int) -> bool:
    """Whether the main text has a later heading of that rank, with a date if this one has."""
    tag, is_dated = layout.line_tags[at], _is_dated(layout, at)
    later = enumerate(islice(layout.line_tags, at + 1, None), at + 1)
    alike = (line for line, other in later if other == tag and regions.main[line])
    return tag in _HEADINGS and any(not is_dated or _is_dated(layout, line) for line in alike)


class _Names:
    """What the rest of a page shows to be the names of its site and sections."""

    def __init__(self, url: str, metadata: Metadata, layout: Layout, lines: Lines) -> None:
        self._url, self._layout = url, layout
        small_print = [layout.lines[at] for at in lines.small_print.nonzero()[0].tolist()]
        declared = metadata.first("og:site_name", "application-name", "sitename")
        logos = [
            attributes.get("alt") or ""
            for tag, attributes, _ in layout.objects[:_LOGO_PLACES]
            if tag == "img"
            and "logo" in f"{attributes.get('class')}{attributes.get('src')}".lower()
        ]
        self._site = _letters(" ".join((declared, host_of(url), *logos, *small_print)))
        self._column = _letters(metadata.first("columnname", "article:section"))

    def is_site_or_section(self, part: str) -> bool:
        letters = _letters(part)
        if letters in self._site or letters in phrase_lists("titles")["empty"]:
            return True
        if _letters(self._url.rstrip("/").rpartition("/")[2].split(".")[0]) == letters:
            return "?" in self._url  # the page is named so, unless a parameter picks its content
        if len(part.encode()) <= _LONGEST_SECTION and (links := self._links(part)):
            return not any(map(self._leads_here, links))
        is_known = _is_section(part) or letters == self._column
        return is_known or _site_name().search(part) is not None

    def is_label(self, headline: str) -> bool:
        """Whether a heading is itself only such a name."""
        letters, known = _letters(headline), phrase_lists("titles")
        is_known = letters in known["empty"] or letters in known["sections"]
        return is_known or letters in self._site

    def _links(self, text: str) -> list[str]:
        """The addresses of the links with just this text."""
        layout = self._layout
        return [
            layout.hrefs[bisect_right(layout.href_anchors, at) - 1]
            for at, anchor in enumerate(layout.anchors)
            if text in anchor and anchor.strip() == text
        ]

    def _leads_here(self, href: str) -> bool:
        target = resolve(self._url, href) if href[:1] not in ("", "#") else ""
        return canonical_url(target).rstrip("/") == canonical_url(self._url).rstrip("/")


@cache
def _site_name() -> re.Pattern[str]:
    return re.compile("|".join(phrase_lists("titles")["site_names"]), re.I)


@cache
def _not_headline() -> re.Pattern[str]:
    return re.compile("|".join(phrase_lists("titles")["not_headlines"]), re.I)
