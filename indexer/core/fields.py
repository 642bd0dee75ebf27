"""The field mapper: which fields of a record, a hit or a document hold the parts of a page.

A *role* is such a part, as `url` or `text`. `data/field_names.json` lists each role's usual names,
the likeliest first, without punctuation: `metadatatitle` is `metadata.title`, and a table's
`metadata/title`. The user names others by a path, in which dots lead into objects.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from .errors import InputError, did_you_mean
from .media_types import MARKDOWN
from .records import Origin, RawPage

PAGE_ROLES = ("url", "title", "text", "html")
CONTENT_ROLES = ("html", "text", "title")
DOCUMENT_ID = "_id"

# In a crawl, a key may stand for the URL and a snippet for the text. A hit keeps them apart.
_STAND_INS = {"url": "key", "text": "snippet"}
_WRAPPERS = ("_source", "fields", "document", "payload")  # where engines nest a hit's own fields
# Objects in crawlers' exports.
_HOLDERS = ("metadata", "crawl", "markdown", "markdown_v2", "response_headers")
_PLAIN_TEXT_NAMES = frozenset({"text", "maintext", "fulltext", "bodytext", "bodycontent"})
_DOCUMENT = re.compile(
    r"\ufeff?\s*(?:<\?xml[^>]{0,200}>\s*|<!--.{0,2000}?-->\s*){0,4}<(?:!doctype\s+html|html|head|body)\b",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(r"</(?:p|div|h[1-6]|li|td|a|span|title|article)>|<br ?/?>", re.IGNORECASE)
_OPENING_TAG = re.compile(r"\ufeff?\s*<(?:!doctype|\?xml|(?:div|p|article|h1)\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Fields:
    """Where every document of one index holds its page."""

    paths: Mapping[str, str]  # by role

    def __str__(self) -> str:
        """As --fields takes them."""
        return ",".join(f"{role}={self.paths[role]}" for role in PAGE_ROLES if role in self.paths)

    def raw_page(self, source: Mapping[str, Any], key: str, origin: Origin) -> RawPage:
        """A document without a URL goes by its key."""
        url, title, text, html = (self._strings(source, key, role) for role in PAGE_ROLES)
        if not html and text and is_stored_html(text[0], self.paths["text"]):
            html, text = text, []
        page = RawPage(
            (url[0].strip() if url else key).encode(errors="replace").decode(),
            html="\n".join(html) or None,
            title=title[0] if title else "",
            text="\n".join(text),
            origin=origin,
        )
        return as_named(page, self.paths.get("text", ""))

    def _strings(self, source: Mapping[str, Any], key: str, role: str) -> list[str]:
        path = self.paths.get(role)
        if path == DOCUMENT_ID:
            return [key]
        return [text for text in strings_at(source, path) if text.strip()] if path else []


@dataclass(slots=True)
class MappedRecord:
    """Another engine's hit or document, read by the usual names."""

    source: Mapping[str, Any]  # the part that holds the document's own fields
    values: dict[str, Any]  # by role, for those that it has
    text_name: str

    def string(self, role: str) -> str:
        value = self.values.get(role, "")
        if type(value) is str:
            return value
        return as_text(value[:1] if role == "url" and type(value) is list else value, " ")

    @property
    def html(self) -> str:
        text = self.string("text")
        return self.string("html") or (text if is_stored_html(text, self.text_name) else "")

    def raw_page(self, key: str = "") -> RawPage:
        text = self.string("text") or self.string("snippet")
        page = RawPage(self.string("url") or key, self.html or None, self.string("title"), text)
        return as_named(page, self.text_name)


def values_by_role(
    record: Mapping[str, Any], chosen: Mapping[str, str] | None = None
) -> tuple[Mapping[str, Any], dict[str, Any], str]:
    """The parts of a MappedRecord. A role's value is at its `chosen` path, or has a usual name."""
    source, (wrapper, values, text_name) = record, _usual_values(record)
    if wrapper and isinstance(record[wrapper], dict):
        source = record[wrapper]
        _, inner, inner_text_name = _usual_values(source)
        values, text_name = inner | values, text_name or inner_text_name
    if "url" not in values and "://" in as_text(values.get("key")):
        values["url"] = values["key"]
    if chosen:
        values.update((role, value_at(source, path)) for role, path in chosen.items())
        text_name = chosen.get("text", text_name)
    return source, values, text_name


def nested_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    """By path, the fields with a usual name that a crawler keeps inside an object."""
    holders = {holder: record[holder] for holder in _HOLDERS if holder in record}
    if isinstance(metadata := holders.get("metadata"), dict):
        holders["metadata.headers"] = metadata.get("headers")
    return {
        path: value
        for holder, inner in holders.items()
        if isinstance(inner, dict)
        for key, value in inner.items()
        if _usual_roles(path := f"{holder}.{key}")
    }


def as_named(page: RawPage, text_name: str) -> RawPage:
    """A text is Markdown if its field is called so."""
    if page.html or not page.text or not _is_markdown(text_name):
        return page
    return replace(page, html=page.text, text="", media_type=MARKDOWN)


def parse_fields(given: str, roles: tuple[str, ...] = PAGE_ROLES) -> dict[str, str]:
    """`url=link,text=body` as a mapping from role to path."""
    fields = {}
    for pair in filter(str.strip, given.split(",")):
        role, _, name = (part.strip() for part in pair.partition("="))
        if role.lower() not in roles or not name:
            raise InputError(
                f"--fields cannot use '{pair.strip()}'. "
                f"{did_you_mean(role, roles) if name else ''}"
                f"Write pairs such as url=link,text=body, for any of: {', '.join(roles)}."
            )
        fields[role.lower()] = name
    return fields


def checked_fields(given: object, roles: tuple[str, ...] = PAGE_ROLES) -> Mapping[str, str]:
    """A mapping from role to path, as a program gives it."""
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given.values()):
        raise InputError('\'fields\' must map names to names, as {"title": "headline"} does.')
    for role in given:
        if role not in roles:
            raise InputError(
                f"fields cannot name '{role}'. {did_you_mean(str(role), roles)}"
                f"Use any of: {', '.join(roles)}."
            )
    return given


@lru_cache(maxsize=32)
def read_fields(given: str) -> Fields:
    paths = parse_fields(given)
    if not paths.keys() - {"url"}:
        raise InputError(
            "--fields names nothing to read. Give the title, text or html too, as in "
            "url=link,title=headline,text=body."
        )
    return Fields(paths)


def usual_fields(names: Iterable[str]) -> Fields | None:
    """The fields of an index that has a usual name for the URL, and one for the text or HTML."""
    paths = {role: name for role, name in _layout(tuple(names))[1] if role in PAGE_ROLES}
    return Fields(paths) if "url" in paths and paths.keys() & {"text", "html"} else None


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """One spelling for `Page URL`, `page_url` and `pageUrl`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200]).casefold())


def names_by_role(names: Iterable[str], chosen: Mapping[str, str]) -> Mapping[str, Sequence[str]]:
    """For each role, the names that could fill it, best first. The user's choice leads."""
    return _ranked_names(tuple(names), tuple(chosen.items()))


@lru_cache(maxsize=8)  # the records of a file share their names
def _ranked_names(
    names: tuple[str, ...], choices: tuple[tuple[str, str], ...]
) -> dict[str, list[str]]:
    chosen = dict(choices)
    ranked = []
    for name in names:
        picked = [role for role, wanted in chosen.items() if _is_named(name, wanted)]
        if picked:
            ranked += [(-2 if name == chosen[role] else -1, role, name) for role in picked]
        else:
            ranked += _usual_roles(name)
    roles: dict[str, list[str]] = {}
    for _, role, name in sorted(ranked):
        roles.setdefault(role, []).append(name)
    if "dump" in roles:  # sets made from Common Crawl, as FineWeb is, date the fetch
        dates = [name for name in roles.get("published", ()) if _is_bare_date(name)]
        roles["published"] = [name for name in roles.get("published", ()) if name not in dates]
        roles["captured"] = [*roles.get("captured", ()), *dates]
    return roles


def _is_bare_date(name: str) -> bool:
    return plain_name(name).removeprefix("metadata") == "date"


def _is_markdown(name: str) -> bool:
    return "markdown" in plain_name(name)


def value_at(record: Any, path: str) -> Any:
    """The value at a path, a list if there are several, or None."""
    values = list(_values_at(record, path))
    return values[0] if len(values) == 1 else values or None


def strings_at(record: Any, path: str) -> Iterator[str]:
    """All the text at or under a path."""
    return _leaves(list(_values_at(record, path)))


def as_text(value: Any, separator: str = "\n") -> str:
    if isinstance(value, list):  # Scrapy's item loaders put every value in a list
        return separator.join(filter(None, (as_text(each, separator) for each in value)))
    if isinstance(value, dict):  # as WordPress gives a title or a post
        return as_text(value.get("rendered"), separator)
    return "" if value is None or isinstance(value, bool) else str(value)


def is_html(text: str, name: str) -> bool:
    """Whether a text field holds markup. One that is named as plain text may only quote some."""
    is_plain = plain_name(name) in _PLAIN_TEXT_NAMES or _is_markdown(name)
    return bool(_DOCUMENT.match(text) or (not is_plain and _FRAGMENT.search(text)))


def is_stored_html(text: str, name: str) -> bool:
    """The same for another engine's field, which may be called anything."""
    return bool(_OPENING_TAG.match(text)) or is_html(text, name or "text")


def _values_at(value: Any, path: str) -> Iterator[Any]:
    """Follows a path through arrays, and through keys that hold dots themselves."""
    if isinstance(value, list):
        for each in value:
            yield from _values_at(each, path)
    elif isinstance(value, Mapping):
        for key, each in value.items():
            if key == path or str(key).startswith(f"{path}."):
                yield each
            elif path.startswith(f"{key}."):
                yield from _values_at(each, path[len(key) + 1 :])


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


def _usual_values(record: Mapping[str, Any]) -> tuple[str | None, dict[str, Any], str]:
    """The wrapper, each role's value, and the name of the text."""
    if not record.keys().isdisjoint(_HOLDERS):
        holders = [name for name in _HOLDERS if isinstance(record.get(name), dict)]
        record = {**record, **dict.fromkeys(holders), **nested_fields(record)}
    wrapper, names, text_names = _layout(tuple(record))
    values = {role: value for role, name in names if (value := record[name]) or value == 0}
    for name in text_names:
        if record[name]:
            return wrapper, values, name
    return wrapper, values, ""


@lru_cache(maxsize=256)
def _layout(keys: tuple[Any, ...]) -> tuple[str | None, tuple[tuple[str, str], ...], Sequence[str]]:
    """The wrapper, each role's names with the best last, and the text's with the best first.

    One engine's hits share their keys, so this runs once for all of them.
    """
    roles = dict(names_by_role((key for key in keys if isinstance(key, str)), {}))
    for role, stand_in in _STAND_INS.items():
        roles[role] = [name for name in roles.get(role, ()) if name not in roles.get(stand_in, ())]
    wrapper = next((name for name in _WRAPPERS if name in keys), None)
    pairs = tuple((role, name) for role, names in roles.items() for name in reversed(names))
    return wrapper, pairs, roles["text"]


def _is_named(name: str, wanted: str) -> bool:
    return name.strip().casefold() == wanted.casefold()


@lru_cache(maxsize=4096)
def _usual_roles(name: str) -> tuple[tuple[int, str, str], ...]:
    """The rank of a name in each role that lists it. `_id` ranks apart from `id` where listed."""
    return tuple(
        (listed.index(name if name in listed else plain_name(name)), role, name)
        for role, listed in _usual_names().items()
        if plain_name(name) in listed
    )


@cache
def _usual_names() -> dict[str, list[str]]:
    return json.loads((Path(__file__).parent / "data/field_names.json").read_bytes())
