"""The one walk of a page's tree, which lays its visible text out in lines and boxes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain
from sys import intern
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .hints import TAG_HINTS
from .panels import Attributes, Panels, is_hidden

# A picture, form field or other object: its tag, attributes, and the line it stands in or before.
Element = tuple[str, Attributes, int]
# Its first line, the line after its last, its tag and its names.
Box = tuple[int, int, str, str]

_BOX, _BREAK, _INLINE, _LINK, _OBJECT, _UNSEEN = range(6)
_SAMPLE: Any = LexborHTMLParser("<body>text<!-- comment -->")
_TEXT_ID, _COMMENT_ID = _SAMPLE.body.first_child.tag_id, _SAMPLE.body.last_child.tag_id
# By lexbor's number for the tag, since asking a node for its name makes a new string each time.
_KINDS = {_COMMENT_ID: (_UNSEEN, "")} | {
    _SAMPLE.create_node(tag).tag_id: (kind, intern(tag))
    for kind, tags in {
        _BOX: """address article aside blockquote body button caption center dd details dialog dir
            div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend
            li main marquee menu nav ol p pre section summary table td th tr ul xmp""",
        _INLINE: "html time",
        _LINK: "a",
        _BREAK: "br hr",
        _OBJECT: "area audio canvas embed frame iframe img input select textarea video",
        _UNSEEN: """base datalist link meta noembed noframes noscript rp rt script style
            svg template title""",
    }.items()
    for tag in tags.split()
}
_TAKEN = "\0"  # leads a box's names; the parser lets no attribute hold it
_OTHER = (_INLINE, "")
_HIDING_ATTRIBUTES = frozenset(("style", "hidden", "role", "aria-hidden", "popover"))
_RARER_ATTRIBUTES = _HIDING_ATTRIBUTES - {"aria-hidden"} | {
    "id",
    "itemprop",
    "itemtype",
    "datetime",
}
# Shorter text in <noscript> is a plea to turn scripts on; longer is the page, served to crawlers.
_NOSCRIPT_CONTENT = 500


@dataclass(slots=True)
class Layout:
    """Rows are plain tuples and columns plain lists, since a page has thousands."""

    lines: list[str] = field(default_factory=list)
    line_tags: list[str] = field(default_factory=list)  # of the innermost box
    boxes: list[Box] = field(default_factory=list)  # those of several lines; children first
    line_boxes: list[Box] = field(default_factory=list)  # those of one line that may give a hint
    anchors: list[str] = field(default_factory=list)  # pieces of text inside links
    anchor_lines: list[int] = field(default_factory=list)
    hrefs: list[str] = field(default_factory=list)
    href_lines: list[int] = field(default_factory=list)
    href_anchors: list[int] = field(default_factory=list)  # where each one's `anchors` start
    objects: list[Element] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)  # empty for those of no particular kind
    names: dict[str, None] = field(default_factory=dict)  # each element's classes, id and role
    properties: list[tuple[int, Attributes]] = field(default_factory=list)  # microdata, by line
    unseen: list[tuple[str, LexborNode]] = field(default_factory=list)  # the head and its like
    undecided: list[tuple[int, LexborNode]] = field(default_factory=list)  # as in Panels

    def taken_spans(self) -> list[tuple[int, int]]:
        """The first line, and the line after the last, of each element that was `taken`."""
        boxes = chain(self.boxes, self.line_boxes)
        return [(start, end) for start, end, _, names in boxes if names.startswith(_TAKEN)]


def lay_out(root: LexborNode, opened: Collection[int] = (), taken: Collection[int] = ()) -> Layout:  # noqa: C901
    """`opened` has the `mem_id` of each hidden element or `noscript` to show whatever it holds,
    and `taken` of each element that is to be a box of its own.

    One long loop on purpose: a call for each node would cost as much as the parse itself.
    """
    panels = Panels(root, opened)
    layout = Layout(undecided=panels.undecided)
    lines, line_tags = layout.lines, layout.line_tags
    boxes, line_boxes = layout.boxes, layout.line_boxes
    tags, all_names, kind_of = layout.tags, layout.names, _KINDS.get
    anchors, anchor_lines = layout.anchors, layout.anchor_lines
    parents: list[tuple[Any, int, int, str, str]] = []
    pending = ""  # the text of the line so far
    line = open_links = shown_noscripts = 0
    box_tag, inline_end = "body", -1
    node: Any = root
    while True:
        while node is None:  # an element ends
            if not parents:
                layout.lines = _single_spaced(lines)
                return layout
            node, kind, start, outer_tag, names = parents.pop()
            if kind == _BOX:
                if pending:
                    lines.append(pending)
                    line_tags.append(box_tag)
                    pending, line, inline_end = "", line + 1, -1
                if line > start + 1:
                    boxes.append((start, line, box_tag, names))
                elif line > start and (names or box_tag in TAG_HINTS):
                    line_boxes.append((start, line, box_tag, names))
                box_tag = outer_tag
            elif kind == _LINK:
                open_links -= 1
                inline_end = len(pending)
            elif names:
                inline_end = len(pending)

        tag_id = node.tag_id
        if tag_id == _TEXT_ID:
            text = node.text_content
            if pending or not text.isspace():
                pending += text
                if open_links and pending:
                    anchors.append(text)
                    anchor_lines.append(line)
            node = node.next
            continue

        kind, tag = kind_of(tag_id, _OTHER)
        tags.append(tag)
        if kind == _UNSEEN:
            # Nested ones are not measured again, which would take quadratic time.
            if tag != "noscript" or not (
                shown_noscripts >= 5 or node.mem_id in opened or _holds_content(node)
            ):
                layout.unseen.append((tag, node))
                node = node.next
                continue
            shown_noscripts += 1

        names = ""
        if attributes := node.attributes:
            names = attributes.get("class") or ""
            if not _RARER_ATTRIBUTES.isdisjoint(attributes):
                if (
                    not _HIDING_ATTRIBUTES.isdisjoint(attributes)
                    and is_hidden(tag, attributes)
                    and not panels.shows(node, attributes)
                ):
                    node = node.next
                    continue
                if "id" in attributes or "role" in attributes:
                    names = f"{names} {attributes.get('id') or ''} {attributes.get('role') or ''}"
                if "itemprop" in attributes or "itemtype" in attributes or "datetime" in attributes:
                    layout.properties.append((line, attributes))
            if names:
                all_names[names] = None

        if taken and kind not in (_BREAK, _OBJECT) and node.mem_id in taken:
            kind, tag, names = _BOX, tag if kind == _BOX else "div", _TAKEN + names

        if kind <= _BREAK:
            if pending:
                lines.append(pending)
                line_tags.append(box_tag)
                pending, line, inline_end = "", line + 1, -1
            if kind == _BOX and (tag != "dialog" or "open" in attributes or node.mem_id in opened):
                parents.append((node.next, kind, line, box_tag, names))
                node, box_tag = node.first_child, tag
            else:
                node = node.next
        elif kind == _OBJECT:
            layout.objects.append((tag, attributes, line))
            if pending:
                pending += " "
            node = node.next
        else:
            if kind == _LINK and "href" in attributes:
                layout.hrefs.append(attributes["href"] or "")
                layout.href_lines.append(line)
                layout.href_anchors.append(len(anchors))
                open_links += 1
            else:
                kind = _INLINE
            # Style sheets set neighbouring links and named spans apart, with no blank written.
            if pending and inline_end == len(pending) and (kind == _LINK or names):
                pending += "" if box_tag in ("p", "pre") and kind != _LINK else " "
            parents.append((node.next, kind, line, box_tag, names))
            node = node.first_child


def lay_out_text(text: str) -> Layout:
    """The layout of a page that came without HTML."""
    lines = [" ".join(words) for line in text.splitlines() if (words := line.split())]
    return Layout(lines, ["p"] * len(lines))


def _single_spaced(lines: list[str]) -> list[str]:
    """Most are already, which is quicker to see: no white space but the blank is printable."""
    return [
        " ".join(line.split()) if "  " in line or not line.isprintable() else line
        for line in map(str.strip, lines)
    ]


def _holds_content(noscript: LexborNode) -> bool:
    return len(noscript.text(strip=True).encode()) > _NOSCRIPT_CONTENT
