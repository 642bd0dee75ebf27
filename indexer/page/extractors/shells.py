"""The content of a page that is otherwise empty: hidden, in `noscript`, or in a script's data."""

import re

from selectolax.lexbor import LexborNode

from ..regions.hints import FRAMING, named_lists
from ..regions.layout import Layout, lay_out
from ..regions.lines import Lines
from .embedded_data import embedded_html, joined_flight
from .html_tree import parse_html

# Sizes are bytes of text outside menus and small print.
_LINK_WEIGHT = 0.25  # links may be a menu that nothing names, or a portal's content
_EMPTY = 200
_LEAST_HIDDEN = 50
_LEAST_NOSCRIPT = 20
_PLEA = re.compile(
    r"(?=.*(?:script|\bjs\b|browser|脚本|腳本|浏览器|瀏覽器))(?=.*(?:abled?\b|turn|requir|need"
    r"|support|a[ck]tiv|habilit|upgrad|allow|without|启用|啟用|开启|開啟|打开|禁用|支持|需要|允许|有効|无法|включ))",
    re.I,
)
_LONGEST_PLEA = 250  # characters
_MOUNTS = "main, #__next, #__nuxt, #app, #root"


def fill_shell(root: LexborNode, layout: Layout, lines: Lines) -> Layout | None:
    """A layout with that content in it, or None if the page has its own."""
    is_own = ~(lines.hinted(*FRAMING) | lines.small_print)
    own = int((lines.size - (1 - _LINK_WEIGHT) * lines.link_size)[is_own].sum())
    opened = _hidden_article(layout, own)
    if not opened and own < _EMPTY:
        opened = _noscripts(layout, own)
    if opened:
        return lay_out(root, {node.mem_id for node in opened})
    return lay_out(root) if own < _EMPTY and _add_embedded(root, layout, own) else None


def _hidden_article(layout: Layout, own: int) -> list[LexborNode]:
    """A box that is hidden until a script has run, and holds most of what the page says."""
    size, node = max(layout.undecided, key=lambda each: each[0], default=(0, None))
    if node is None or (layout.lines and size < max(_LEAST_HIDDEN, 2 * own)):
        return []
    names = f"{node.attributes.get('class') or ''} {node.id or ''}"
    is_named = node.tag in ("article", "main") or "article" in named_lists(names)
    return [node] if own < _EMPTY or is_named else []


def _noscripts(layout: Layout, own: int) -> list[LexborNode]:
    """Those that say more than the rest of the page, besides pleas to turn scripts on."""
    sizes = [(_size_without_pleas(node), node) for tag, node in layout.unseen if tag == "noscript"]
    telling = [(size, node) for size, node in sizes if size >= _LEAST_NOSCRIPT]
    return [node for _, node in telling] if sum(size for size, _ in telling) > own / 2 else []


def _size_without_pleas(noscript: LexborNode) -> int:
    if noscript.first_child is None:
        return 0
    lines = [line for line in lay_out(noscript.first_child).lines if not line.startswith("<")]
    others = [line for line in lines if len(line) > _LONGEST_PLEA or not _PLEA.match(line)]
    size = len(" ".join(others).encode())
    # A plea may come with a heading and a link of its own.
    return 0 if len(others) < len(lines) and len(others) < 3 and size < _EMPTY / 2 else size


def _add_embedded(root: LexborNode, layout: Layout, own: int) -> bool:
    scripts = [
        (node.attributes.get("type") or "", node.text())
        for tag, node in layout.unseen
        if tag == "script"
    ]
    scripts += [
        ("json", node.attributes["data-page"] or "") for node in root.css("#app[data-page]")
    ]
    found = embedded_html(joined_flight(scripts))
    if not found:
        return False
    article = parse_html(f"<article>{found}".encode(errors="replace")).css_first("article")
    mount = root.css_first(_MOUNTS) or root.css_first("body")
    if article is None or mount is None or len(article.text(strip=True).encode()) <= 2 * own:
        return False
    if footer := next((child for child in mount.iter() if child.tag == "footer"), None):
        footer.insert_before(article)
    else:
        mount.insert_child(article)
    return True
