"""A hit as it stands under the `genrefacet` key: the fields of a result, then the upstream's own.

Its title and snippet are made of what the caller fetched, so a restricted `_source` holds here too.
"""

import re
from collections.abc import Sequence
from html import unescape

from ...indexer.core.fields import Fields
from ...indexer.stores.foreign.enrichment import KEY
from ..rank.ordering import Slot
from ..retrieve.given_hits import ForeignHit
from ..retrieve.upstream.client_search import ClientSearch
from ..retrieve.upstream.own_documents import stored_text
from ..retrieve.upstream.raw_hits import Members, RawHit, decode, fields_of, members
from .explanations import explain
from .hits import asked_texts
from .results import RerankedHit
from .snippets import quick_snippet

_LONG_ROLES = ("text", "html")
_MARKUP = re.compile(r"<(head|script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>?", re.DOTALL | re.IGNORECASE)
_MOST_TEXT = 6_000  # bytes in which a snippet is looked for
_MOST_HTML = 50_000
_MARKUP_WITHIN = 20  # characters; a text that starts so may be HTML


class UpstreamHitBuilder:
    def __init__(self, search: ClientSearch, fields: Fields | None) -> None:
        self._search, self._fields = search, fields
        self._words = search.query.longest_words

    def __call__(self, found: RawHit, slot: Slot | None) -> RerankedHit:
        enrichment, fields = found.enrichment, fields_of(found, self._fields)
        assert enrichment
        url, title, text = _texts(found, fields)
        marked = ""
        if "highlight" in found.hit:
            given = {"highlight": decode(found.hit["highlight"])}
            marked = ForeignHit({}, {"title": title}, "", given).snippet
        return RerankedHit(
            id=found.key[1],
            url=url,
            title=title,
            snippet=marked or quick_snippet(stored_text(found)[:_MOST_TEXT] or text, self._words),
            score=found.score or 0.0,
            labels=enrichment.card.labels,
            duplicates=slot.duplicates if slot else 0,
            explanation=self._explanation(slot),
            extra=_slimmed(found, fields),
            **asked_texts(
                lambda: found.page_text(fields), self._search.query, self._search.options
            ),
        )

    def _explanation(self, slot: Slot | None) -> tuple[str, ...]:
        if slot and not self._search.fixed_order:
            return explain(slot, self._search.query, self._search.options)
        return ("in the server's order",) if self._search.options.explain else ()


def _texts(found: RawHit, fields: Fields | None) -> tuple[str, str, str]:
    """The URL, the title and the start of the text. Most indexes hold them as three strings."""
    paths = fields.paths if fields else {}
    url, title = found.member(paths.get("url", "")), found.member(paths.get("title", ""))
    text = found.member(paths.get("text", ""), _MOST_TEXT)
    if type(url) is type(title) is type(text) is str and "<" not in text[:_MARKUP_WITHIN]:
        return url.strip(), title, text
    page = found.document(_MOST_HTML if "html" in paths else _MOST_TEXT).raw_page(fields)
    return (
        page.url if page.url != found.key[1] else "",
        page.title,
        page.text or _text_of(page.html),
    )


def _text_of(html: str | bytes | None) -> str:
    """Good enough for a snippet, and quick enough to run between two requests."""
    if not isinstance(html, str):
        return ""
    return unescape(" ".join(_MARKUP.sub(" ", html[:_MOST_HTML]).split()))


def _slimmed(found: RawHit, fields: Fields | None) -> Members:
    """Without the labels and the page's body, for which the snippet stands."""
    if "_source" not in found.hit:
        return found.hit
    paths = [fields.paths[role] for role in _LONG_ROLES if role in fields.paths] if fields else []
    return found.hit | {"_source": _without(found.source, [KEY, *paths])}


def _without(source: Members, paths: Sequence[str]) -> Members:
    kept = {name: value for name, value in source.items() if name not in paths}
    for name in {path.partition(".")[0] for path in paths if "." in path} & kept.keys():
        if memoryview(kept[name])[:1] == b"{":
            below = [path[len(name) + 1 :] for path in paths if path.startswith(f"{name}.")]
            kept[name] = _without(members(kept[name]), below)
    return kept
