"""Markdown, as files and as crawlers export it: the text of the rendered page."""

import re
import tomllib
from typing import Any

from ...core.records import RawPage
from ..regions.layout import lay_out
from .document_text import file_title
from .extraction import Extraction, Metadata
from .html_tree import parse_html
from .plain_text import body_text, storable
from .wrapped_lines import rejoin_unspaced

_FRONT_MATTER = re.compile(
    r"\s{0,8}(?P<fence>---|\+\+\+)[ \t]*\n(?P<fields>(?:.{0,20000}?\n)??)"
    r"(?:(?P=fence)|\.\.\.)[ \t]*(?:\n|$)",
    re.DOTALL,
)
_FIELD_LINE = re.compile(r"^(\w+)[ \t]*[:=][ \t]*[\"']?(.*?)[\"']?$", re.MULTILINE)
_DATE_FIELDS = ("date", "published", "publishdate", "pubdate", "created", "updated", "lastmod")
# What site generators replace: Liquid tags, Hugo's shortcodes, MDX imports.
_DIRECTIVE = re.compile(
    r"\{%[^{}\n]{0,300}%\}|\{\{[<%][^{}\n]{0,300}[>%]\}\}"
    r"|^import [^\n]{1,200} from ['\"][^\n]{1,200}$|^:::+ ?\w*",
    re.MULTILINE,
)
_CODE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)|`[^`\n]{1,300}`", re.MULTILINE | re.DOTALL)
# A browser shows nothing after one of these until its end tag, which prose about it never has.
_RAW_TEXT_TAG = re.compile(
    r"<(script|style|title|textarea|iframe|template|noscript|select)\b", re.I
)


def extract_markdown(raw: RawPage) -> Extraction:
    text = storable(body_text(raw)).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    fields, text = _front_matter(text)
    layout = lay_out(parse_html(_rendered(_without_directives(text)).encode()))
    layout.unseen.clear()
    tags = layout.line_tags
    heading = layout.lines[tags.index("h1")] if "h1" in tags else ""
    opening = layout.lines[0] if tags and re.fullmatch("h[1-6]", tags[0]) else ""
    metadata = Metadata(
        # A crawler's own title, which `extract` puts in, goes before any heading.
        title=fields.get("title") or ("" if raw.title else heading or opening),
        lang=fields.get("lang") or fields.get("language", ""),
        meta={"description": fields.get("description") or fields.get("summary", "")},
        dates=[fields[name] for name in _DATE_FIELDS if name in fields],
    )
    if layout.lines and not raw.title and isinstance(raw.html, bytes):
        metadata.title = metadata.title or file_title(raw.url)
    return Extraction(layout, metadata)


def _rendered(text: str) -> str:
    import pyromark

    options = pyromark.Options
    html = pyromark.html(
        text,
        options=options.ENABLE_TABLES
        | options.ENABLE_FOOTNOTES
        | options.ENABLE_STRIKETHROUGH
        | options.ENABLE_TASKLISTS
        | options.ENABLE_HEADING_ATTRIBUTES
        | options.ENABLE_GFM,
    )
    closed = set(re.findall(r"</(\w+)", html.lower()))
    html = _RAW_TEXT_TAG.sub(
        lambda tag: tag[0] if tag[1].lower() in closed else f"&lt;{tag[1]}", html
    )
    return rejoin_unspaced(html.replace('<input disabled="" type="checkbox"', "<span"))


def _without_directives(text: str) -> str:
    """Those shown as code stay."""
    pieces, done = [], 0
    for code in _CODE.finditer(text):
        pieces += (_DIRECTIVE.sub("", text[done : code.start()]), code[0])
        done = code.end()
    return "".join([*pieces, _DIRECTIVE.sub("", text[done:])])


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its plain fields by lower-case name, and the text that follows it."""
    found = _FRONT_MATTER.match(text)
    fields = _parsed(found["fields"], is_toml=found["fence"] == "+++") if found else None
    if not found or not isinstance(fields, dict):  # two rules with prose between them
        return {}, text
    plain = {
        str(name).lower(): storable(" ".join(str(value).split()))
        for name, value in fields.items()
        if not isinstance(value, dict | list)
    }
    return plain, text[found.end() :]


def _parsed(fields: str, *, is_toml: bool) -> Any:
    import yaml

    try:
        # The base loader builds only strings, lists and maps, so `no` stays Norwegian.
        return tomllib.loads(fields) if is_toml else yaml.load(fields, yaml.BaseLoader) or {}
    except (ValueError, yaml.YAMLError, RecursionError):
        return dict(_FIELD_LINE.findall(fields)) or None  # people write `title: Birds: a guide`
