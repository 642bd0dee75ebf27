"""What results are drawn with: a page's pictures, its questions and its breadcrumbs."""

import re
from itertools import compress

from ...core.urls import resolve
from ..content import Content
from ..regions.layout import Attributes

_IMAGES = 6
_QUESTIONS = 30
_ANSWER_LENGTH = 300
_SMALLEST_PICTURE = 80
# Lazy loaders keep the true address in one of the first, and a placeholder in `src`.
_SOURCES = ("data-src", "data-original", "data-lazy-src", "data-actualsrc", "original", "src")
_DECORATION = re.compile(
    r"logo|icon|avatar|sprite|spacer|blank|pixel|button|btn|arrow|badge|emoji|smil|loading|qrcode"
    r"|placeholder|\.svg"
)
_PIXELS = re.compile(r"\s*([0-9]{1,5})(?:\.\d*)?(?:px)?\s*").fullmatch
_QUESTION_MARK = re.compile(
    r"\n(?:Q ?\d{0,3} ?[:：.、]|Question ?\d{0,3}:|[问問][题題]?\d{0,3} ?[:：])"
)
_TRAIL_LABEL = re.compile(
    r"(?:[您你]|[当當目]前|[现現]在|所在){1,3}的?位置\s*[:：]?|You are here:?"
)
_TRAIL_STEP = re.compile(r"\s*(?:-{0,2}[>»›→＞]+|\n| [/|\\-] )\s*")


def pixels(attributes: Attributes, name: str) -> int:
    """A declared width or height; 0 if there is none."""
    found = _PIXELS(attributes.get(name) or "")
    return int(found[1]) if found else 0


def find_pictures(content: Content) -> list[tuple[str, int]]:
    """The address as written and the declared area of each picture that is not a decoration."""
    pictures: dict[str, int] = {}
    for tag, attributes, _ in content.own_objects:
        if tag != "img":
            continue
        source = next(filter(None, map(attributes.get, _SOURCES)), "")
        if not source or source in pictures or source.startswith("data:"):
            continue
        width, height = pixels(attributes, "width"), pixels(attributes, "height")
        if 0 < width < _SMALLEST_PICTURE or 0 < height < _SMALLEST_PICTURE * 0.6:
            continue
        name = source[-40:].lower()
        if not _DECORATION.search(name) and (width or not name.endswith(".gif")):
            pictures[source] = (width or height) * (height or width)
    return list(pictures.items())


def picture_urls(content: Content, pictures: list[tuple[str, int]], base: str) -> tuple[str, ...]:
    sources = [source for source, _ in pictures[:_IMAGES]] or [content.metadata.first("og:image")]
    urls = (resolve(base, source) for source in sources if source)
    return tuple(dict.fromkeys(url for url in urls if url.startswith(("http://", "https://"))))


def find_questions(content: Content) -> list[tuple[str, str]]:
    """Each line of the page's own content that asks something and is followed by an answer."""
    text = content.lines.text
    marked = _QUESTION_MARK.search(f"\n{text}") is not None
    if not (marked or "?\n" in text or "？\n" in text):
        return []
    own = (~content.regions.menus).tolist()
    lines = list(compress(content.layout.lines, own))
    linked = list(compress((content.lines.link_size > 0.8 * content.lines.size).tolist(), own))
    asking = [
        at
        for at, line in enumerate(lines)
        if (line[-1] in "?？" or (marked and _QUESTION_MARK.match(f"\n{line}")))
        and 4 <= len(line) <= 200
    ]
    pairs: dict[str, str] = {}
    for at, following in zip(asking, [*asking[1:], len(lines)], strict=False):
        after = range(at + 1, min(following, at + 4))
        answer = " ".join([lines[line][:_ANSWER_LENGTH] for line in after if not linked[line]])
        if len(answer) >= 2 and not linked[at + 1] and len(pairs) < _QUESTIONS:
            pairs.setdefault(lines[at], answer[:_ANSWER_LENGTH])
    return list(pairs.items())


def find_breadcrumbs(content: Content) -> tuple[str, ...]:
    steps = _TRAIL_STEP.split(_TRAIL_LABEL.sub("", _trail(content)))
    names = (step.strip(" :：/|") for step in steps)
    return tuple(dict.fromkeys(name for name in names if 0 < len(name) <= 120))[:10]


def _trail(content: Content) -> str:
    layout = content.layout
    hinted = content.lines.hinted("breadcrumb").nonzero()[0][:20].tolist()
    run = [line for step, line in enumerate(hinted) if line == hinted[0] + step]
    if len(run) > 1:
        return "\n".join([layout.lines[line][:300] for line in run])
    for line in [*run, *content.lines.link_size.nonzero()[0][:300].tolist()]:
        text = layout.lines[line]
        if len(text) > 300:
            continue
        if ">" in text or "»" in text or "›" in text or "位置" in text:
            steps = [step for step in _TRAIL_STEP.split(text) if step]
            if len(steps) > 2 or _TRAIL_LABEL.search(text) or (len(steps) > 1 and line in run):
                return text
        if line in run:
            anchors = zip(layout.anchor_lines, layout.anchors, strict=True)
            return "\n".join([anchor for at, anchor in anchors if at == line])
    return ""
