"""Where a site itself files each page: the steps of its address, and of its breadcrumbs."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import unquote

from .word_lists import listed

Trail = tuple[str, ...]

_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]*://[^/?#]*)?([^?#]*)\??([^#]*)", re.IGNORECASE)
_EXTENSION = re.compile(r"(?:\.[a-z]{2,5}\d?)+$")
_FRONT_SCRIPT = re.compile(r"index\.[a-z]{3,4}")  # /index.php/news is /news
_DATE = re.compile(r"(?:19|20)\d\d(?:[-_.年]?(?:0?[1-9]|1[0-2])(?:[-_.月]?[0-3]?\d日?)?)?[年月]?")
_DAY_OR_MONTH = re.compile(r"\d{1,2}(?:[-_]?\d\d)?[月日]?")
_COUNTER = re.compile(r"[-_ ]?\d+$")
_NUMBERED_FILE = re.compile(r"([^\W\d_]{2,})[-_]?\d[\d_-]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_CHINESE_PAGE = re.compile(r"第\s*\d+\s*[页頁]")
_MIRRORED_QUERY = re.compile(r"%3[fF]|@(?=\w+=)")
_DEEPEST = 12
_FILLER_SHARE = 0.3
_HOME_SHARE = 0.9


def shared_start(trails: Sequence[Trail]) -> Trail:
    levels = takewhile(lambda steps: len(set(steps)) == 1, zip(*trails, strict=False))
    return tuple(steps[0] for steps in levels)


def is_opaque(step: str) -> bool:
    """A number or a parameter may be a category or an accident, and makes a poor name."""
    numeric = 2 * sum(map(str.isdigit, step)) >= len(step)
    return numeric or "=" in step or (len(step) == 1 and step.isascii())


def address_parts(url: str) -> tuple[Trail, Trail]:
    """The steps of the path, without dates and page numbers, and the parameters that may count."""
    # A mirror keeps the query in the file's name: index.html%3Fpage=2.html.
    parts = _ADDRESS.match(_MIRRORED_QUERY.sub("?", url))
    path, query = parts.groups() if parts else ("", "")
    *folders, file = unquote(path).lower().split("/")
    file = _EXTENSION.sub("", file)
    if numbered := _NUMBERED_FILE.fullmatch(file):
        file = numbered[1]
    folders = [folder for folder in folders if not _FRONT_SCRIPT.fullmatch(folder)]
    steps = [*folders, "" if file in listed("front_files") else file]
    return _undated(list(filter(None, steps)))[:_DEEPEST], _parameters(query)


def _undated(steps: Sequence[str]) -> Trail:
    kept = []
    counting = False  # numbers that follow a year or the word "page" belong to it
    for step in steps:
        continues = counting and (_DAY_OR_MONTH.fullmatch(step) or step in listed("months"))
        counting = bool(continues or _DATE.fullmatch(step) or _is_paging(step))
        if not counting:
            kept.append(step)
    return tuple(kept)


def _is_paging(name: str) -> bool:
    return _COUNTER.sub("", name) in listed("paging")


def _parameters(query: str) -> Trail:
    pairs = (pair.partition("=") for pair in _EXTENSION.sub("", query.lower()).split("&"))
    return tuple(
        f"{name}={unquote(value)}"
        for name, _, value in pairs
        if value and name not in listed("views") and not (_is_paging(name) and value.isdigit())
    )


def unpaged_title(title: str) -> str:
    """The same for every page of a long list: the title's words, less the page's number."""
    words = _LETTERS.findall(_CHINESE_PAGE.sub(" ", title.lower()))
    return " ".join([word for word in words if word not in listed("paging")])


def breadcrumb_trails(breadcrumbs: Sequence[Trail]) -> list[Trail]:
    """Without the front page, dates, and a last step that only says "this page"."""
    # Many sites call the front page by their own name.
    firsts = Counter(trail[0] for trail in breadcrumbs if trail)
    most = _HOME_SHARE * firsts.total()
    homes = {step for step, pages in firsts.items() if is_home(step) or pages >= most}
    sections = {trail[1] for trail in breadcrumbs if len(trail) > 1 and trail[0] in homes}
    # Or some pages do: the same sections then stand under both names.
    seconds: defaultdict[str, list[bool]] = defaultdict(list)
    for trail in breadcrumbs:
        if len(trail) > 1 and trail[0] not in sections:
            seconds[trail[0]].append(trail[1] in sections)
    homes |= {step for step, known in seconds.items() if 2 * sum(known) > len(known)}
    if 2 * sum(firsts[step] for step in homes) > firsts.total():
        # Where trails start at the front page, a lone other step is a label, such as "Location".
        breadcrumbs = [t if len(t) > 1 or set(t) & sections else () for t in breadcrumbs]
    trails = [_undated(t[1:] if t and t[0] in homes else t) for t in breadcrumbs]
    fillers = _fillers(list(filter(None, trails)))
    return [trail[:-1] if trail and trail[-1] in fillers else trail for trail in trails]


def _fillers(trails: Sequence[Trail]) -> set[str]:
    """Common last steps of several sections. One mostly at the top, like News, is a section."""
    parents: defaultdict[str, Counter[Trail]] = defaultdict(Counter)
    for trail in trails:
        parents[trail[-1]][trail[:-1]] += 1
    return {
        step
        for step, above in parents.items()
        if len(above) > 1 and above.total() > max(_FILLER_SHARE * len(trails), 2 * above[()])
    }


def is_home(step: str) -> bool:
    plain = step.casefold().strip("[]【】")
    return plain in listed("home") or plain.replace(" ", "").endswith(("首页", "首頁"))
