"""Which hidden elements are content that a click or a script shows, and which stay out."""

import re
from collections.abc import Collection, Mapping
from enum import Enum, auto
from functools import cached_property

from selectolax.lexbor import LexborNode

from .hints import named_lists

Attributes = Mapping[str, str | None]

_HIDING_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I).search
_STREAMED_ID = re.compile(r"S:[0-9a-f]+$").search
_DIALOG_ROLES = ("dialog", "alertdialog")
_FRAME_ROLES = (*_DIALOG_ROLES, "menu", "menubar", "navigation", "listbox", "banner", "contentinfo")
_NOTICE_ROLES = ("alert", "status", "tooltip", "search")
_FRAME_TAGS = frozenset(("nav", "menu", "dialog", "header", "footer", "button", "a", "label"))
_NEVER_PANELS = _FRAME_TAGS | {"form", "input", "select", "textarea", "iframe", "img"}
_CLOSING_CLASSES = frozenset(("hidden", "hide", "d-none", "fade", "modal", "invisible"))
_OPENER_TAGS = frozenset(("button", "summary", "dt", "h2", "h3", "h4", "h5", "h6"))
_TARGET_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "data-tabs-target", "href")
_OPENERS = '[aria-controls],[data-target],[data-bs-target],[data-tabs-target],[href^="#"]'
_FORM_FIELDS = "input[type=password],input[type=email]"
_NOT_TEXT = "script,style,select,noscript,form,button"
_ANCESTORS, _NAMED_ANCESTORS = 12, 3
_SENTENCE = 30  # bytes; a hidden element with less is a label or a value for a script
_LONGEST_QUESTION = 200
# A nested element is measured again with each one around it, so the work is capped.
_MOST_MEASURED = 4_000_000
_MOST_JUDGED = 2000


class _Evidence(Enum):
    NONE = auto()
    LIKELY = auto()  # a panel, unless it is mostly links
    SURE = auto()


def is_hidden(tag: str, attributes: Attributes) -> bool:
    if tag in ("html", "body"):  # hidden only until a script has run
        return False
    if attributes.get("hidden", "until-found") != "until-found" or "popover" in attributes:
        return True
    if ("role" in attributes or "aria-hidden" in attributes) and _is_closed_dialog(attributes):
        return True
    style = (attributes.get("style") or "").lower()
    return ("none" in style or "hidden" in style) and _HIDING_STYLE(style) is not None


def _is_closed_dialog(attributes: Attributes) -> bool:
    """A style sheet hides it, and its markup says so."""
    classes = (attributes.get("class") or "").split()
    if attributes.get("aria-hidden") == "true":
        return attributes.get("role") in (*_DIALOG_ROLES, "menu") or "modal" in classes
    return attributes.get("role") in _DIALOG_ROLES and not _CLOSING_CLASSES.isdisjoint(classes)


class Panels:
    """Judges the hidden elements of one page. Those whose `mem_id` is in `opened` are shown."""

    def __init__(self, root: LexborNode, opened: Collection[int] = ()) -> None:
        self._root = root
        self._opened = opened
        self._measured = self._judged = 0
        # Neither plainly panels nor plainly menus, each with its bytes of text outside links.
        self.undecided: list[tuple[int, LexborNode]] = []

    def shows(self, node: LexborNode, attributes: Attributes) -> bool:
        if node.first_child is None:
            return False
        if node.mem_id in self._opened or _STREAMED_ID(attributes.get("id") or ""):
            return True
        if node.tag in _NEVER_PANELS or attributes.get("role") in _NOTICE_ROLES:
            return False
        # A tab's id names its subject, which may be a menu of dishes.
        classes = attributes.get("class") or ""
        is_tab = attributes.get("role") == "tabpanel" or "tab-pane" in classes
        lists = named_lists(classes if is_tab else _names(attributes))
        self._judged += 1
        if _is_frame(attributes, lists) or ("notice" in lists and "panel" not in lists):
            return False
        if self._judged > _MOST_JUDGED or self._measured > _MOST_MEASURED:
            return "panel" in lists or attributes.get("role") == "tabpanel"
        return self._holds_content(node, attributes, lists)

    def _holds_content(
        self, node: LexborNode, attributes: Attributes, lists: Collection[str]
    ) -> bool:
        text = self._text(node)
        size = len(text)
        if not size or _stands_in_frame(node):
            return False
        evidence = self._evidence(node, attributes, lists, size)
        if evidence is None or (evidence is _Evidence.NONE and size < _SENTENCE):
            return False
        if evidence is _Evidence.SURE:
            return True
        if b"{{" in text or node.css_first(_FORM_FIELDS):  # a script's template, or a form
            return False
        linked = sum(len(self._text(link)) for link in node.css("a[href]"))
        own = size - linked - sum(len(self._text(each)) for each in node.css(_NOT_TEXT))
        if evidence is _Evidence.LIKELY and own > linked:
            return True
        self.undecided.append((own, node))
        return False

    def _text(self, node: LexborNode) -> bytes:
        text = node.text(strip=True).encode() if self._measured <= _MOST_MEASURED else b""
        self._measured += len(text) + 20
        return text

    def _evidence(
        self, node: LexborNode, attributes: Attributes, lists: Collection[str], size: int
    ) -> _Evidence | None:
        """None if what opens it says that it is a menu or a dialog."""
        if attributes.get("role") == "tabpanel":
            return _Evidence.SURE
        if (name := attributes.get("id")) and name in self._opens_popup:
            if self._opens_popup[name]:
                return None
            return _Evidence.SURE if "panel" in lists else _Evidence.LIKELY
        is_likely = (
            ("panel" in lists and (size >= _SENTENCE or "article" in lists or "part" in lists))
            or node.tag == "dd"
            or (attributes.get("role") == "region" and "aria-labelledby" in attributes)
            or _follows_opener(node)
            or (size >= _SENTENCE and (_is_toggled(attributes) or _is_one_of_a_row(node)))
        )
        return _Evidence.LIKELY if is_likely else _Evidence.NONE

    @cached_property
    def _opens_popup(self) -> dict[str, bool]:
        """For each id that a control names, whether it calls that a menu or a dialog."""
        found: dict[str, bool] = {}
        for opener in self._root.css(_OPENERS):
            get = opener.attributes.get
            kind = get("data-toggle") or get("data-bs-toggle")
            is_popup = get("aria-haspopup", "false") != "false" or kind in ("modal", "dropdown")
            for target in " ".join(filter(None, map(get, _TARGET_ATTRIBUTES))).split():
                found[target.lstrip("#")] = is_popup or found.get(target.lstrip("#"), False)
        return found


def _names(attributes: Attributes) -> str:
    return f"{attributes.get('class') or ''} {attributes.get('id') or ''}"


def _is_frame(attributes: Attributes, lists: Collection[str]) -> bool:
    is_popup = "aria-modal" in attributes or "popover" in attributes
    return is_popup or "frame" in lists or attributes.get("role") in _FRAME_ROLES


def _stands_in_frame(node: LexborNode) -> bool:
    """Far ancestors' names are not read, since a wrapper is named for all that it holds."""
    parent = node.parent
    for depth in range(_ANCESTORS):
        if parent is None or parent.tag in ("body", "html", "main", "article"):
            break
        attributes = parent.attributes
        lists = named_lists(_names(attributes)) if depth < _NAMED_ANCESTORS else ()
        if parent.tag in _FRAME_TAGS or _is_frame(attributes, () if "panel" in lists else lists):
            return True
        parent = parent.parent
    return False


def _is_toggled(attributes: Attributes) -> bool:
    """By Alpine, Vue or Radix, or by an animation that starts when it is scrolled to."""
    style = (attributes.get("style") or "").lower()
    return (
        any(name.startswith(("x-show", "x-collapse", "v-show", "data-tab")) for name in attributes)
        or attributes.get("data-state") in ("closed", "inactive")
        or ("visibility" in style and ("opacity" in style or "animation" in style))
    )


def _previous_element(node: LexborNode) -> LexborNode | None:
    before = node.prev
    while before is not None and not before.is_element_node:
        before = before.prev
    return before


def _follows_opener(node: LexborNode) -> bool:
    """A heading, a button or a question stands just before it."""
    before = _previous_element(node)
    if before is None or node.tag == "span":
        return False
    attributes = before.attributes
    if before.tag in _OPENER_TAGS or "aria-expanded" in attributes:
        return attributes.get("type") != "submit" and "aria-haspopup" not in attributes
    if "opener" in named_lists(_names(attributes)):
        return True
    if (name := node.id) and name in f"{attributes.get('onclick')} {attributes.get('href')}":
        return True
    question = before.text(strip=True)
    return len(question) < _LONGEST_QUESTION and question.endswith(("?", "？"))


def _is_one_of_a_row(node: LexborNode) -> bool:
    """Tabs are boxes alike, side by side, of which a script shows one."""
    before = _previous_element(node)
    if before is None or before.tag != node.tag or node.tag not in ("div", "section", "li", "ul"):
        return False
    if node.parent is not None and "row" in named_lists(_names(node.parent.attributes)):
        return True
    own, other = (_first_name(each.attributes) for each in (node, before))
    return bool(own) and own == other


def _first_name(attributes: Attributes) -> str:
    return next(iter(_names(attributes).split()), "").rstrip("0123456789")
