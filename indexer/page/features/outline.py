"""What a page calls itself, and what stands under that name.

On an inner page the template outweighs the content, and a list or an empty page has no prose by
which to find it. But the content begins at the breadcrumbs or the headline, on nearly every site.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from ..content import FIELD_TAGS, Content
from ..wordlists import lists_by_word, word_lists

_TITLE_DIVIDER = re.compile(r"\s+[-–—·»>/:]+\s+|\s*[|_｜]\s*|-+(?=[^\0-\x7f])|(?<=[^\0-\x7f])[-—]+")
_NAMELESS_STEPS = frozenset(
    ("正文", "内容", "详情", "列表", "文章内容", "详细内容", "浏览文章", "home")
)
_HEADLINE_TAGS = ("h1", "h2")
_BYLINE = re.compile("来源|作者|时间[:：]|日期[:：]|点击|浏览|发布")
_LONGEST_NAME = 80
_CUE_WORD = re.compile(r"[a-z]+|\d+")

_DIGITS_AS_ZERO = bytes.maketrans(b"123456789/.", b"000000000--")
_DATE = re.compile("00(?:-00?[-\n\\]) ]|年0|月0|, 00)[^\n]*".encode())
_PRICES = tuple(mark.encode() for mark in ("$0", "£0", "€", "¥", "￥", "0元"))
_ENDINGS = tuple(
    f"\n{words}" for words in ("上一篇", "上一条", "上一个", "下一篇", "相关", "Related")
)
_EMPTY = (
    *(
        "共 0页",
        "共0条",
        "共 0 条",
        "共0页",
        "暂无",
        "没有相关",
        "没有找到",
        "没有查询",
        "还没有",
        "没有任何",
    ),
    *("建设中", "不存在", "ot found", "ot Found", "othing found", "othing Found", "No results"),
    *("no posts", "oming soon", "oming Soon"),
)
_PAGERS = ("下一页", "尾页", "末页", "条记录", "Next »", "Older", "next ›")
_MEASURES = (
    *("plain_size", "link_size", "lines", "long_lines", "headlines", "dated_links", "dates"),
    *("prices", "pictures", "fields"),
)
_SIZE_STEPS = np.array([14, 32, 80, 220])
# A line with a field is of kind 1; else with a price of 2, a picture of 3 and a date of 4.
_KIND_BITS = np.array([1, 4, 2, 8])  # for the last four measures
_KINDS = np.array([0, 4, 3, 3, *[2] * 4, *[1] * 8])
_LINES_DRAWN = 40
_MOST_LINES = 3000
_FIRST_LETTER = 0x4E00


@dataclass(frozen=True, slots=True)
class Outline:
    headline: str  # the page's own name, without the site's
    section: str  # the last steps of the breadcrumbs, without the headline
    drawing: str  # a letter for each of the content's first lines, by its kind and size
    signals: dict[str, float]


def find_outline(content: Content, breadcrumbs: tuple[str, ...]) -> Outline:
    lines, regions = content.lines, content.regions
    parts = [part for part in _TITLE_DIVIDER.split(content.metadata.title[:300]) if part]
    measures = _measures(content)
    dated = measures[_MEASURES.index("dates")]
    named, in_title = _headline_line(content, parts, dated)
    headline = content.layout.lines[named] if named >= 0 else "".join(parts[:1])
    steps = [
        step
        for step in breadcrumbs[1:]
        if step.lower() not in _NAMELESS_STEPS and (len(step) < 12 or step[:10] not in headline)
    ]
    section = " ".join(steps[-2:] or [part for part in parts[1:-1] if len(part) < 8])[
        :_LONGEST_NAME
    ]

    trail = _trail_line(content, breadcrumbs)
    first_main = int(regions.main.argmax()) if len(lines.size) else 0
    start = (named if named >= 0 and trail > named + 5 else max(named, trail)) + 1 or first_main
    under = _under(content, start)
    column = _column(content, trail if 0 <= trail < start else start - 1, start)
    sums = np.log1p(np.array([regions.main, under, column]) @ measures.T).tolist()
    signals = {
        f"{place}_{name}_total": value
        for place, values in zip(("main", "under", "column"), sums, strict=True)
        for name, value in zip(_MEASURES, values, strict=True)
    }
    opening = "\n".join(content.layout.lines[start : start + 8])[:300]
    own = f"{content.main_text[-1500:]}\n{content.side_text[:1500]}"
    signals |= {
        "has_trail": trail >= 0,
        "trail_steps": len(breadcrumbs),
        "trail_ends_in_headline": bool(breadcrumbs) and breadcrumbs[-1] == headline,
        "has_headline": named >= 0,
        "headline_in_title": in_title,
        "headline_size": float(np.log1p(len(headline.encode()))),
        "headline_is_dated": bool(dated[start : start + 3].any()),
        "headline_in_menus": _is_linked(content, headline),
        "title_parts": min(len(parts), 5),
        "says_empty": any(map(opening.__contains__, _EMPTY)),
        "has_pager": any(map(own.__contains__, _PAGERS)),
        "has_neighbours": "上一篇" in lines.text or "下一篇" in lines.text,
    }
    for place, name in (("headline", headline), ("section", section)):
        signals |= dict(zip(_cue_names(place), name_cues(name), strict=True))
    drawing = _drawing(content, measures, under.nonzero()[0][:_LINES_DRAWN])
    return Outline(headline[: 2 * _LONGEST_NAME], section, drawing, signals)


def name_cues(name: str) -> list[float]:
    """For each list of name_cues.toml: 1 if it has the name's last cue, 0.5 if an earlier one."""
    name = name[-_LONGEST_NAME:].lower()
    words = _CUE_WORD.findall(name)
    pieces = [*words, *map("_".join, pairwise(words))]
    if not name.isascii():
        pieces += [name[at : at + size] for at in range(len(name) - 1) for size in (2, 3)]
    found = list(filter(None, map(lists_by_word("name_cues").get, pieces)))
    strengths = dict.fromkeys(word_lists("name_cues"), 0.0)
    for at, lists in enumerate(found, 1):
        strengths.update(dict.fromkeys(lists, 1.0 if at == len(found) else 0.5))
    return list(strengths.values())


@cache
def _cue_names(place: str) -> list[str]:
    return [f"{place}_{name}_cue" for name in word_lists("name_cues")]


def _headline_line(content: Content, title_parts: list[str], dated: np.ndarray) -> tuple[int, bool]:
    """Its place, or -1, and whether the title has it. Many sites give every page one title."""
    lines, menus = content.lines, content.regions.menus
    texts, tags = content.layout.lines[:_MOST_LINES], content.layout.line_tags[:_MOST_LINES]
    unlinked = (2 * lines.link_size <= lines.size) & ~lines.hinted("footer", "breadcrumb")
    for part in title_parts[:3]:
        leads = len(title_parts) > 1 and part is title_parts[0]
        for at in _first_places(texts, part):
            if (
                (unlinked[at] or tags[at] in _HEADLINE_TAGS)
                if not menus[at]
                else leads and unlinked[at]
            ):
                return at, True
    own = unlinked & ~menus
    for at in (dated[1:] * own[:-1]).nonzero()[0][:3].tolist():
        if _BYLINE.search(texts[at + 1] if at + 1 < len(texts) else ""):
            above = at - (at > 0 and _BYLINE.search(texts[at]) is not None)
            if 12 <= lines.size[above] <= 200:
                return above, False
    for tag in _HEADLINE_TAGS:
        for at in _first_places(tags, tag):
            if own[at]:
                return at, False
    return -1, False


def _first_places(items: list[str], item: str) -> list[int]:
    places = [-1]
    for _ in range(min(items.count(item), 5)):
        places.append(items.index(item, places[-1] + 1))
    return places[1:]


def _trail_line(content: Content, breadcrumbs: tuple[str, ...]) -> int:
    if not breadcrumbs:
        return -1
    hinted = content.lines.hinted("breadcrumb").nonzero()[0][:20].tolist()
    if hinted:
        return max(line for step, line in enumerate(hinted) if line == hinted[0] + step)
    first, last = breadcrumbs[0][-2:], breadcrumbs[-1]
    for at, line in enumerate(content.layout.lines[:400]):
        if last in line and first in line and len(line) > len(last) + 2:
            return at
    return -1


def _under(content: Content, start: int) -> np.ndarray:
    """The lines from `start` to the footer, or to the links to other articles."""
    lines = content.lines
    under = np.zeros(len(lines.size), bool)
    if start >= len(under):
        return under
    ends = ((lines.small_print | lines.hinted("footer")) & content.regions.menus)[start:]
    end = start + int(ends.argmax()) if ends.any() else len(under)
    rest = "\n" + "\n".join(content.layout.lines[start : min(end, start + 200)])
    if found := [at for at in map(rest.find, _ENDINGS) if at >= 0]:
        end = start + rest.count("\n", 0, min(found))
    under[start:end] = True
    return under & ~(content.regions.menus & lines.hinted("nav", "sidebar", "related", "overlay"))


def _column(content: Content, top: int, start: int) -> np.ndarray:
    """The lines from `start` to the end of the widest box that begins about where `top` is."""
    column = np.zeros(len(content.lines.size), bool)
    ends = [end for first, end, _, _ in content.layout.boxes if top - 2 <= first <= start]
    column[start : max(ends, default=start)] = True
    return column


def _measures(content: Content) -> np.ndarray:
    """_MEASURES by lines."""
    lines = content.lines
    size, linked, count = lines.size, lines.link_size, len(lines.size)
    shapes = lines.encoded[:60_000].translate(_DIGITS_AS_ZERO)
    dated, priced = np.zeros(count, bool), np.zeros(count, bool)
    dated[lines.starts.searchsorted([m.start() for m in _DATE.finditer(shapes)], "right") - 1] = 1
    # One byte is found many times faster than several.
    prices = [
        at for mark in _PRICES if mark.strip(b"0")[-1] in shapes for at in _places(shapes, mark)
    ]
    priced[lines.starts.searchsorted(prices, "right") - 1] = True
    dated &= size < 200
    headlines = (linked >= 24) & (2 * linked > size)
    near_date = np.convolve(dated, (1, 1, 1))[1:-1] > 0 if count else dated
    pictures, fields = [], []
    for tag, attributes, line in content.layout.objects:
        if tag == "img":
            pictures.append(line)
        elif tag in FIELD_TAGS and attributes.get("type") != "hidden":
            fields.append(line)
    return np.array(
        [
            *(size - linked, linked, size > 0, size - linked >= 200, headlines),
            *(headlines & near_date, dated, priced & (size < 80)),
            *(np.bincount(at, minlength=count + 1)[:count] for at in (pictures, fields)),
        ],
        np.float32,
    )


def _places(text: bytes, mark: bytes) -> list[int]:
    places = [text.find(mark)]
    while places[-1] >= 0 and len(places) <= 50:
        places.append(text.find(mark, places[-1] + 1))
    return places[:-1]


def _is_linked(content: Content, name: str) -> bool:
    """A standing page or a section is named in its own menus, and an article is not."""
    return len(name) < 30 and name in content.layout.anchors


def _drawing(content: Content, measures: np.ndarray, rows: np.ndarray) -> str:
    size, linked = content.lines.size[rows], content.lines.link_size[rows]
    kind = _KINDS[_KIND_BITS @ (measures[-4:].take(rows, axis=1) > 0)]
    letters = _FIRST_LETTER + 10 * kind + 5 * (2 * linked > size) + _SIZE_STEPS.searchsorted(size)
    return letters.astype("<u2").tobytes().decode("utf-16-le")
