"""Content that a browser moves into place while it loads: shadow roots and streamed React."""

import re

from selectolax.lexbor import LexborNode

from ..regions.layout import Layout

_TEMPLATE_TAG = re.compile(rb"<(/?)template(?=[\s/>])([^<>]*+)>", re.I)
_SHADOW_ROOT = re.compile(rb"\sshadowroot(?:mode)?\s*=", re.I)
_STREAMED_ID = re.compile(r"(.*)([BPS]):([0-9a-f]+)")
_MOST_SEGMENTS = 500  # the others are read where they stand


def template_attributes(layout: Layout) -> list[dict[str, str | None]]:
    return [node.attributes for tag, node in layout.unseen if tag == "template"]


def has_shadow_roots(templates: list[dict[str, str | None]]) -> bool:
    return any("shadowrootmode" in each or "shadowroot" in each for each in templates)


def has_placeholders(templates: list[dict[str, str | None]]) -> bool:
    return any(_STREAMED_ID.fullmatch((each.get("id") or "")[:100]) for each in templates)


def open_shadow_roots(html: bytes) -> bytes:
    """With each declarative shadow root as an ordinary element, which the parser then fills."""
    are_roots: list[bool] = []

    def renamed(tag: re.Match[bytes]) -> bytes:
        if tag[1]:
            return b"</shadow-root>" if are_roots and are_roots.pop() else tag[0]
        are_roots.append(_SHADOW_ROOT.search(tag[2]) is not None)
        return b"<shadow-root>" if are_roots[-1] else tag[0]

    return _TEMPLATE_TAG.sub(renamed, html)


def place_streamed(root: LexborNode) -> None:
    """Move each segment S:n to its placeholder B:n or P:n, in place of the loading message."""
    places: dict[tuple[str, str], LexborNode] = {}
    segments: dict[tuple[str, str], LexborNode] = {}
    for node in root.css('template[id*="B:"], template[id*="P:"], [id*="S:"]'):
        if parts := _STREAMED_ID.fullmatch((node.id or "")[:100]):
            (segments if parts[2] == "S" else places).setdefault((parts[1], parts[3]), node)
    for key, segment in list(segments.items())[:_MOST_SEGMENTS]:
        place = places.get(key)
        if place is None or place.parent is None or _is_within(place, segment):
            continue
        if "B:" in (place.id or ""):
            _remove_fallback(place)
        while (child := segment.first_child) is not None:
            place.insert_before(child, move=True)


def _is_within(node: LexborNode | None, outer: LexborNode) -> bool:
    while node is not None and node.mem_id != outer.mem_id:
        node = node.parent
    return node is not None


def _remove_fallback(place: LexborNode) -> None:
    """It ends at the comment /$ that closes the placeholder's boundary."""
    fallback, depth, node = [], 1, place.next
    while node is not None and depth:
        mark = (node.comment_content or "") if node.is_comment_node else ""
        depth += mark.startswith("$") - (mark == "/$")
        fallback.append(node)
        node = node.next
    for each in fallback[:-1] if not depth else ():
        each.decompose(recursive=False)
