"""How a page is linked and built, which the pass over its site compares with other pages."""

from ..regions.layout import Layout
from ..regions.lines import Lines

_LONGEST_ANCHOR = 100
_MOST_NAMES = 250
_NAMES_READ = 20_000
_TELLING_TAGS = frozenset(("h1", "table", "form", "textarea", "video", "article", "dl"))


def link_texts(layout: Layout) -> dict[str, str]:
    """Each distinct href, with the first text that it is given."""
    pieces, starts = layout.anchors, layout.href_anchors
    texts: dict[str, str] = {}
    for href, start, end in zip(layout.hrefs, starts, [*starts[1:], len(pieces)], strict=False):
        if href and not texts.get(href):
            text = pieces[start] if end == start + 1 else "".join(pieces[start:end])
            texts[href] = " ".join(text.split())[:_LONGEST_ANCHOR]
    return texts


def link_lines(lines: Lines) -> tuple[int, ...]:
    return tuple((2 * lines.link_size > lines.size).nonzero()[0].tolist())


def markup_names(layout: Layout) -> str:
    """Without digits, which number the posts and rows of one template."""
    written = " ".join(layout.names)[:_NAMES_READ].encode(errors="replace")
    names = list(dict.fromkeys(written.translate(None, b"0123456789").split()))[:_MOST_NAMES]
    tags = [f"<{tag}" for tag in sorted(_TELLING_TAGS.intersection(layout.tags))]
    return " ".join([*tags, b" ".join(names).decode()]).strip()
