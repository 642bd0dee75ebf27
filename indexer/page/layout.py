"""The one walk of a page's tree, which lays its visible text out in lines and boxes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

Attributes = Mapping[str, str | None]

_INLINE, _BOX, _LINK, _BREAK, _OBJECT, _UNSEEN = range(6)
_KINDS = {
    tag: kind
    for kind, tags in {
        _BOX: """address article aside blockquote body button caption center dd details dialog dir
            div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend
            li main marquee menu nav ol p pre section summary table td th tr ul xmp""",
        _LINK: "a",
        _BREAK: "br hr",
        _OBJECT: "area audio canvas embed frame iframe img input select textarea video",
        _UNSEEN: """-comment base datalist link meta noembed noframes noscript rp rt script style
            svg template title""",
    }.items()
    for tag in tags.split()
}
_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I).search
# Shorter text in <noscript> is a plea to turn scripts on; longer is the page, served to crawlers.
_NOSCRIPT_CONTENT = 500


class Element(NamedTuple):
    """A picture, form field or other object, and the line that it stands in or before."""

    tag: str
    attributes: Attributes
    line: int


@dataclass(slots=True)
class Layout:
    """Rows are plain tuples and columns plain lists, since a page has thousands."""

    lines: list[str] = field(default_factory=list)
    line_tags: list[str] = field(default_factory=list)  # of the innermost box
    # First line, line after the last, tag and names of each box with text; children come first.
    boxes: list[tuple[int, int, str, str]] = field(default_factory=list)
    link_texts: list[tuple[int, str]] = field(default_factory=list)  # line and text
    links: list[tuple[int, str]] = field(default_factory=list)  # line and href
    objects: list[Element] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # classes, id and role of each element
    properties: list[tuple[int, Attributes]] = field(default_factory=list)  # microdata, by line
    unseen: list[tuple[str, LexborNode]] = field(default_factory=list)  # the head and its like


def lay_out(root: LexborNode) -> Layout:  # noqa: C901
    """One long loop on purpose: a call for each node would cost as much as the parse itself."""
    layout = Layout()
    lines, line_tags, boxes = layout.lines, layout.line_tags, layout.boxes
    tags, all_names, link_texts = layout.tags, layout.names, layout.link_texts
    kind_of = _KINDS.get
    parents: list[tuple[Any, int, int, str, str]] = []
    pending = ""  # the text of the line so far
    line, box_tag, in_link, inline_end = 0, "body", 0, -1
    node: Any = root
    while True:
        if node is None:
            if not parents:
                return layout
            node, kind, start, outer_tag, names = parents.pop()
            if kind == _BOX:
                if pending:
                    lines.append(" ".join(pending.split()))
                    line_tags.append(box_tag)
                    pending, line, inline_end = "", line + 1, -1
                if line > start:
                    boxes.append((start, line, box_tag, names))
                box_tag = outer_tag
            elif kind == _LINK or names:
                in_link -= kind == _LINK
                inline_end = len(pending)
            node = node.next
            continue

        tag = node.tag
        if tag == "-text":
            text = node.text_content
            if pending or (text and not text.isspace()):
                pending += text
                if in_link:
                    link_texts.append((line, text))
            node = node.next
            continue

        kind = kind_of(tag, _INLINE)
        tags.append(tag)
        if kind == _UNSEEN and not (tag == "noscript" and _holds_content(node)):
            layout.unseen.append((tag, node))
            node = node.next
            continue

        names = ""
        if attributes := node.attributes:
            if ("style" in attributes or "hidden" in attributes) and _is_hidden(tag, attributes):
                node = node.next
                continue
            names = attributes.get("class") or ""
            if "id" in attributes:
                names = f"{names} {attributes['id'] or ''}"
            if "role" in attributes:
                names = f"{names} {attributes['role'] or ''}"
            if names:
                all_names.append(names)
            if "itemprop" in attributes or "itemtype" in attributes or tag == "time":
                layout.properties.append((line, attributes))

        if kind == _BOX or kind == _BREAK:  # noqa: SIM109
            if pending:
                lines.append(" ".join(pending.split()))
                line_tags.append(box_tag)
                pending, line, inline_end = "", line + 1, -1
        elif kind == _LINK:
            if "href" in attributes:
                layout.links.append((line, attributes["href"] or ""))
                in_link += 1
            else:
                kind = _INLINE
        elif kind == _OBJECT:
            layout.objects.append(Element(tag, attributes, line))
            if pending:
                pending += " "
            node = node.next
            continue

        # Style sheets set neighbouring links and named spans apart, though no blank is written.
        if pending and inline_end == len(pending) and (kind == _LINK or names):
            pending += "" if box_tag in ("p", "pre") else " "
        parents.append((node, kind, line, box_tag, names))
        if kind == _BOX:
            box_tag = tag
        node = node.first_child


def lay_out_text(text: str) -> Layout:
    """The layout of a page that came without HTML."""
    lines = [" ".join(words) for line in text.splitlines() if (words := line.split())]
    return Layout(lines, ["p"] * len(lines))


def _is_hidden(tag: str, attributes: Attributes) -> bool:
    if tag in ("html", "body"):  # hidden only until a script has run
        return False
    if "hidden" in attributes and attributes["hidden"] != "until-found":
        return True
    return _HIDING_STYLE(attributes.get("style") or "") is not None


def _holds_content(noscript: LexborNode) -> bool:
    return len(noscript.text(strip=True).encode()) > _NOSCRIPT_CONTENT
