"""Numbers for the classifiers alone, most on the structure of the content apart from the site's.

Counts are given as log(1 + n) and shares run from 0 to 1, so all are of one order of size.
"""

import re
from collections import Counter
from itertools import compress, repeat
from math import log1p

import numpy as np

from ...core.urls import host_of, plain_url, site_of
from ..content import Content, field_types
from ..regions.hints import HINTS
from .outline import Outline
from .structure import rounded, url_path, url_words

_READ = 6000  # bytes of text in which patterns are counted
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")
_PATTERNS = {
    name: [pattern.encode() for pattern in patterns]
    for name, patterns in {
        "dates": ("0000-0", "0000/0", "0月0", "0, 0000", "0.00.0000"),
        "times": ("0:00", " ago\n", "前\n"),
        "prices": ("$0", "£0", "€", "¥", "￥", "0元"),
        "ellipses": ("...\n", "…"),
        "labels": (":\n", "："),
        "quotes": ("“", ' "'),
        "exclamations": ("!", "！"),
        "sentences": (". ", ".\n", "。"),
        "emails": ("@",),
    }.items()
}
_PERSONS = {
    "first_person": ("i", "my", "me", "i'm", "我"),
    "plural_person": ("we", "our", "us", "我们"),
    "second_person": ("you", "your", "你", "您"),
    "third_person": ("he", "she", "his", "her", "他", "她"),
}
_TAG_SHARES = {
    "paragraph": ("p",),
    "item": ("li", "dd", "dt"),
    "heading": ("h1", "h2", "h3", "h4", "h5", "h6"),
    "code": ("pre",),
    "cell": ("td", "th"),
}
_HINTED = "comment post article byline listing product question pagination gallery control related"
_HINT_MASKS = np.array([HINTS[name] for name in _HINTED.split()])[:, None]
_PICTURE_ENDINGS = (".jpg", ".jpeg", ".png", ".JPG", ".webp")
_FILE_ENDINGS = (".pdf", ".doc", ".docx", ".xls", ".xlsx", ".zip", ".rar", ".ps", ".gz", ".exe")
_FRONT_PAGE = re.compile(r"/?(?:(?:index|default|home|main)\.\w+)?", re.I).fullmatch
_NUMBER = re.compile(r"\d+")


def page_signals(
    content: Content,
    counts: Counter[str],
    pictures: list[tuple[str, int]],
    questions: list[tuple[str, str]],
    outline: Outline,
) -> dict[str, float]:
    total = max(1, counts.total())
    signals = {
        **_url_signals(plain_url(content.url)),
        **outline.signals,
        **_size_signals(content),
        **_pattern_signals(content),
        **_repeat_signals(content),
        **_link_signals(content),
        **_object_signals(content, pictures),
        **{
            name: sum(map(counts.get, words, repeat(0))) / total for name, words in _PERSONS.items()
        },
        "distinct_word_share": len(counts) / total,
        "answered_questions": log1p(len(questions)),
        "title_asks": "?" in content.metadata.title or "？" in content.metadata.title,
        "title_size": log1p(len(content.metadata.title.encode())),
    }
    return rounded(signals, 3)


def _url_signals(url: str) -> dict[str, float]:
    on_web = bool(url_words(url))
    path, has_query = url_path(url[:500]) if on_web else ("", False)
    last = path.rstrip("/").rpartition("/")[2]
    return {
        "url_is_front": on_web and not has_query and _FRONT_PAGE(path) is not None,
        "url_is_folder": path.endswith("/"),
        "url_has_query": has_query,
        "url_has_tilde": "/~" in path or "/%7e" in path.lower(),
        "url_slug_words": log1p(last.count("-") + last.count("_")),
        "url_longest_number": log1p(max(map(len, _NUMBER.findall(path)), default=0)),
    }


def _size_signals(content: Content) -> dict[str, float]:
    lines, regions = content.lines, content.regions
    main, own = regions.main, ~regions.menus
    size, linked = lines.size, lines.link_size
    long, is_link = size >= 200, linked > 0.6 * size
    columns = np.array(
        [size, linked, size > 0, long * size, long, size < 30, is_link & (size >= 30)], float
    )
    signals: dict[str, float] = {}
    total = max(1, int(size.sum()))
    for name, sums in zip(
        ("main", "own"), (np.array([main, own]) @ columns.T).tolist(), strict=True
    ):
        text, link_text, count, long_text, long_lines, short_lines, headlines = sums
        signals |= {
            f"{name}_size": log1p(text),
            f"{name}_share": text / total,
            f"{name}_lines": log1p(count),
            f"{name}_line_size": log1p(text / max(1, count)),
            f"{name}_link_share": link_text / max(1, text),
            f"{name}_long_share": long_text / max(1, text),
            f"{name}_long_lines": log1p(long_lines),
            f"{name}_short_line_share": short_lines / max(1, count),
            f"{name}_headlines": log1p(headlines),
        }
    own_size = columns[0] * own
    hinted = (_HINT_MASKS & lines.hints != 0) @ own_size / max(1, own_size.sum())
    signals |= {f"in_{n}_share": s for n, s in zip(_HINTED.split(), hinted.tolist(), strict=True)}
    tags = Counter(compress(content.layout.line_tags, main.tolist()))
    main_lines = max(1, tags.total())
    for name, group in _TAG_SHARES.items():
        signals[f"main_{name}_lines"] = sum(map(tags.get, group, repeat(0))) / main_lines
    signals["longest_line"] = log1p(own_size.max(initial=0))
    return signals


def _pattern_signals(content: Content) -> dict[str, float]:
    half = _READ // 2
    text = f"{content.main_text[:half]}\n{content.side_text[:half]}\n"
    shapes = text.encode()[:_READ].translate(_DIGITS_AS_ZERO)
    signals = {"digit_share": shapes.count(b"0") / len(shapes)}
    for name, patterns in _PATTERNS.items():
        count = sum(map(shapes.count, patterns))
        signals[name] = log1p(count)
        signals[f"{name}_per_kb"] = log1p(count * 1000 / (len(shapes) + 200))
    # Posts and cards repeat their furniture: "Reply", "Posts: 00", "Add to cart".
    repeated = [count for count in Counter(shapes.split(b"\n")).values() if count >= 3]
    signals["repeated_lines"] = log1p(len(repeated))
    signals["most_line_repeats"] = log1p(max(repeated, default=0))
    signals["page_numbers"] = "\n2\n3\n" in content.lines.text or " 2 3 " in content.lines.text
    return signals


def _repeat_signals(content: Content) -> dict[str, float]:
    """The boxes of one tag and class that hold most of the content: posts, cards or results."""
    own = ~content.regions.menus
    sizes = [0, *(content.lines.size * own).cumsum().tolist()]
    alike: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for start, end, tag, names in content.layout.boxes:
        if sizes[end] > sizes[start]:
            spans = alike.setdefault((tag, names.partition(" ")[0]), [])
            if not spans or spans[-1][1] <= start:
                spans.append((start, end))
    covers = [
        (sum([sizes[end] - sizes[start] for start, end in spans]), spans)
        for spans in alike.values()
        if len(spans) >= 3
    ]
    size, spans = max(covers, default=(0, []))
    links = [0, *(content.lines.link_size * own).cumsum().tolist()]
    count = max(1, len(spans))
    return {
        "repeats": log1p(len(spans)),
        "repeat_share": size / max(1, sizes[-1]),
        "repeat_size": log1p(size / count),
        "repeat_lines": log1p(sum(end - start for start, end in spans) / count),
        "repeat_link_share": sum(links[end] - links[start] for start, end in spans) / max(1, size),
        "repeat_largest": max((sizes[e] - sizes[s] for s, e in spans), default=0) / max(1, size),
    }


def _link_signals(content: Content) -> dict[str, float]:
    links = content.own_links[:300]
    site = site_of(host_of(content.url))
    hosts = [href.split("/", 3)[2] for href in links if href.startswith(("http://", "https://"))]
    others = [host for host in hosts if not (site and site in host)]
    count = max(1, len(links))
    joined = "\n" + "\n".join(links)
    return {
        "own_links": log1p(len(content.own_links)),
        "external_link_share": len(others) / count,
        "external_hosts": log1p(len(set(others))),
        "fragment_link_share": min(1, joined.count("\n#") / count),
        "mail_links": log1p(joined.count("\nmailto:")),
        "picture_links": log1p(sum(map(str.endswith, links, repeat(_PICTURE_ENDINGS)))),
        "file_links": log1p(sum(map(str.endswith, links, repeat(_FILE_ENDINGS)))),
    }


def _object_signals(content: Content, pictures: list[tuple[str, int]]) -> dict[str, float]:
    fields = Counter(field_types(content.own_objects))
    tags = Counter([tag for tag, _, _ in content.own_objects])
    kilobytes = (len(content.main_text.encode()) + 200) / 1000
    areas = [area for _, area in pictures]
    return {
        "own_images": log1p(tags["img"]),
        "pictures": log1p(len(pictures)),
        "pictures_per_kb": log1p(len(pictures) / kilobytes),
        "picture_area_per_kb": log1p(sum(areas) / 10_000 / kilobytes),
        "largest_picture": log1p(max(areas, default=0) / 10_000),
        "players": log1p(tags["video"] + tags["audio"] + tags["embed"] + tags["canvas"]),
        "own_fields": log1p(fields.total()),
        "fields_per_kb": log1p(fields.total() / kilobytes),
        "password_fields": log1p(fields["password"]),
        "text_fields": log1p(fields["text"] + fields["email"] + fields["tel"] + fields["number"]),
        "choice_fields": log1p(fields["radio"] + fields["checkbox"] + fields["select"]),
        "text_areas": log1p(fields["textarea"]),
        "main_headings": log1p(content.tag_counts["h1"]),
        "redirects": "url" in content.metadata.meta.get("refresh", "").lower(),
    }
