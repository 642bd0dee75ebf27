"""The zones of words that only the classifiers read. Each is capped, so that it stays cheap."""

import re
from itertools import compress, count

from ...core.urls import plain_url
from ...text.analyzer import Analyzer
from ..content import Content, field_types
from ..regions.hints import name_words
from .outline import Outline
from .structure import url_words

_LONGEST_ZONE = 400
_DIVIDER = "qzxqjvzq"  # analysed as it stands, and no word of any language
_HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"))
_CONTROLS = frozenset(("button", "legend"))
_HEADINGS_AND_CONTROLS = _HEADINGS | _CONTROLS
_TOKEN = re.compile(r"[a-z]+")


def classifier_zones(
    content: Content, breadcrumbs: tuple[str, ...], outline: Outline, analyzer: Analyzer
) -> dict[str, str]:
    layout, metadata = content.layout, content.metadata
    tags, lines, menus = layout.line_tags, layout.lines, content.regions.menus
    wanted = compress(count(), map(_HEADINGS_AND_CONTROLS.__contains__, tags))
    tagged = [(tags[line], lines[line]) for line in wanted if not menus[line]]
    texts = {
        "headings": [line[:100] for tag, line in tagged if tag in _HEADINGS],
        "meta": [metadata.description[:250], metadata.first("keywords")],
        "controls": [line for tag, line in tagged if tag in _CONTROLS] + _field_labels(content),
        "alts": [attributes.get("alt") or "" for _, attributes, _ in content.own_objects[:30]],
        "breadcrumbs": breadcrumbs,
        "url": url_words(plain_url(content.url)),
        "headline": [outline.headline],
        "section": [outline.section],
    }
    capped = ["\n".join(dict.fromkeys(parts))[:_LONGEST_ZONE] for parts in texts.values()]
    # In one call, since for texts this short a call costs more than the work.
    analysed = analyzer.joined(f" {_DIVIDER} ".join(capped)).split(_DIVIDER)
    zones = dict(zip(texts, map(str.strip, analysed), strict=False))
    return zones | {
        "names": name_words(layout.names),
        "markup": _markup_words(content),
        "drawing": outline.drawing,
    }


def _field_labels(content: Content) -> list[str]:
    return [
        attributes.get("placeholder")
        or (attributes.get("type") in ("submit", "button", "reset") and attributes.get("value"))
        or ""
        for tag, attributes, _ in content.own_objects
        if tag != "img"
    ]


def _markup_words(content: Content) -> str:
    """Declared types and the like, each word led by its kind: type_article, field_password."""
    metadata = content.metadata
    fields = [element for element in content.own_objects if element[0] != "img"][:30]
    kinds = {
        "type": [kind.rpartition("/")[2] for kind in dict.fromkeys(metadata.types)],
        "property": metadata.properties,
        "og": [metadata.first("og:type")],
        "generator": metadata.first("generator").split()[:1],
        "meta": [name.partition(":")[0].partition("_")[0] for name in metadata.meta],
        "field": field_types(fields),
        "name": [attributes.get("name") or "" for _, attributes, _ in fields],
    }
    return " ".join(
        [
            f"{kind}_{word}"
            for kind, values in kinds.items()
            if any(values)
            for word in dict.fromkeys(
                _TOKEN.findall(" ".join(dict.fromkeys(values))[:_LONGEST_ZONE].lower())
            )
        ]
    )
