"""Recognising what a site serves beside its pages: styles, scripts, fonts, pictures and feeds."""

import re

_ASSET_ENDINGS = {
    "a style sheet": "css scss less xsl xslt",
    "a script": "js mjs cjs map wasm webmanifest",
    "a font": "woff woff2 ttf otf eot",
    "a picture": "png jpg jpeg gif webp avif svg svgz ico bmp tif tiff cur",
    "sound or video": "mp3 mp4 m4a wav ogg webm mov avi flv swf vtt m3u8",
    "a feed": "rss atom ics",
}
_ASSETS = {ending: kind for kind, endings in _ASSET_ENDINGS.items() for ending in endings.split()}
_XML_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\s|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE (?!html)[^>]*+>)*+<(?:"
    rb"(?P<a_feed>rss|feed|rdf:RDF|opml)|(?P<a_sitemap>urlset|sitemapindex)|(?P<a_picture>svg)"
    rb"|(?P<site_data>oembed|rsd|manifest|browserconfig|OpenSearchDescription|methodResponse"
    rb"|cross-domain-policy|xsl:stylesheet))[\s>]",
    re.DOTALL,
)
_SITE_DATA = re.compile(
    r"(?:^|/)(?:wp-json|_next/data|page-data|node_modules)/"
    r"|(?:^|/)(?:manifest|feed|search[_-]?index|search|package(?:-lock)?)\.json(?:\?|$)"
)
_STYLE_OR_SCRIPT = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:(?P<a_style_sheet>@(?:charset|import|font-face|media)\b"
    rb"|[\w.#*:,\s>\[\]=-]{1,2000}\{\s*[a-z-]+\s*:)"
    rb"|(?P<a_script>/\*|[!(;]+function\b|['\"]use strict|(?:var|let|const) \w+ ?=|function[ (]))"
)


def asset_kind(head: bytes, name_says: str = "") -> str | None:
    """What a part of a site that is no page is, such as 'a style sheet'."""
    if root := _XML_ROOT.match(head):
        return str(root.lastgroup).replace("_", " ")
    return _ASSETS.get(name_says)


def site_file_kind(head: bytes, path: str, name_says: str) -> str | None:
    """As `asset_kind`, for a file of a mirror, where no server says what `css?family=x` is."""
    if kind := asset_kind(head, name_says):
        return kind
    if _SITE_DATA.search(path):
        return "site data"
    code = _STYLE_OR_SCRIPT.match(head)
    return str(code.lastgroup).replace("_", " ") if code else None
