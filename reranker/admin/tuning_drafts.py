"""From what an admin types to a change of the tuning. Nothing here writes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from ...indexer.core.errors import InputError, did_you_mean
from ...indexer.core.schemes import GENRE, canonical_facet, canonical_label, schemes
from ...indexer.core.selection import Filters, Selection
from ...indexer.core.tuning import JSON_NAMES, Setting
from ...indexer.core.urls import id_for
from ...indexer.relabel.changes import Change, storable_text
from ...indexer.relabel.known_labels import KnownLabels
from ...indexer.relabel.ledger import Ledger
from ...indexer.relabel.page_choice import named_pages
from ...indexer.relabel.patterns import parse_pattern, url_parts
from ...indexer.stores.protocol import Store
from ...indexer.text.decoding import read_text_file
from ...indexer.text.query_syntax import split_query
from ..query.synonyms import read_line

LARGEST_FACTOR = 1000
LONGEST_NAME = 60
NAME_LANGUAGES = ("en", "zh")
MOST = {"synonyms": 20_000, "pin": 5000, "boost": 100}  # every search pays for them

_LABEL = re.compile(r"([^\W\d][\w-]*)\s*([=:：])\s*(?!//)(.+)")
_EMPTY_CELLS = " \t,;\u00a0\u3000"


class TuningDrafts:
    """Each method checks what it is given, and returns it in the form that is stored.

    With `new`, a setting may wait for a page or a label that the index does not have.
    """

    def __init__(self, store: Store, ledger: Ledger, *, new: bool = False) -> None:
        self.store = store
        self._new = new
        self._tuning = ledger.tuning
        self._known = KnownLabels(store, ledger)

    def change(self, settings: Iterable[Setting], who: str, note: str = "") -> Change:
        """It holds only what differs from the tuning in force."""
        now = {one.key: one.value for one in self._tuning.settings.values()}
        wanted = {one.key: one for one in settings}
        news = tuple(one for key, one in wanted.items() if now.get(key) != one.value)
        then = now | {one.key: one.value for one in news}
        for kind, most in MOST.items():
            if sum(key[0] == kind and value is not None for key, value in then.items()) > most:
                raise InputError(f"An index takes {most:,} {kind} settings. Remove some first.")
        return Change("tune", who, note=note, tuning=news)

    def synonyms(self, words: str) -> Setting:
        read = read_line(storable_text(words))
        for phrase in (*read.asked, *read.sought):
            self._check_words(phrase)
        return Setting("synonyms", read.text)

    def synonym_file(self, path: Path, *, add: bool) -> list[Setting]:
        """Unless `add`, the file's lines replace all others."""
        settings = [] if add else [one._replace(value=None) for one in self._tuning.of("synonyms")]
        for number, line in _lines(path):
            with _naming_line(path, number):
                settings.append(self.synonyms(line))
        return settings

    def pin(self, query: str, page: str) -> Setting:
        query = " ".join(storable_text(query).split())
        self._check_words(query)
        parts = split_query(query)
        if parts.filters != Filters() or parts.exclusions or parts.excluded:
            raise InputError(f"Give the words of '{query}' alone. A pin holds under any filter.")
        if parts.alternatives:
            raise InputError(f"Pin each side of the OR in '{query}' by itself.")
        query = " ".join((*parts.phrases, parts.text)).strip() or query
        if not self._new or id_for(page) == page:  # only the index knows an id's URL
            page = named_pages(self.store, [page])[id_for(page.strip())]
        return Setting("pin", query, storable_text(page))

    def boost(self, pattern: str, factor: float) -> Setting:
        if not 1 / LARGEST_FACTOR <= factor <= LARGEST_FACTOR:
            raise InputError(
                f"The factor cannot be {factor:g}. Give one from {1 / LARGEST_FACTOR} to "
                f"{LARGEST_FACTOR}: above 1 raises pages, below 1 buries them, and 1 ends a boost."
            )
        found = _LABEL.fullmatch(pattern := pattern.strip())
        is_label = found and (found[2] == "=" or found[1].lower() in self._known.facets)
        if is_label or _is_genre(pattern):
            subject = self._group(pattern)
        else:
            subject = parse_pattern(pattern).text
        return Setting("boost", subject, value=None if factor == 1 else float(factor))

    def hide(self, group: str) -> Setting:
        return Setting("hide", self._group(group))

    def rename(self, group: str, name: str, lang: str = "") -> Setting:
        name, lang = " ".join(name.split()), lang.strip().lower()
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise InputError(f"A group's name must be 1 to {LONGEST_NAME} visible characters.")
        if lang and lang not in NAME_LANGUAGES:
            raise InputError(f"The language cannot be '{lang}'. Give en or zh, or none for both.")
        return Setting("rename", self._group(group), lang, name)

    def removals(self, ids: Sequence[int]) -> list[Setting]:
        for id in ids:
            if id not in self._tuning.settings:
                raise InputError(
                    f"There is no setting {id}. 'genrefacet tune list' shows them, "
                    "and 'genrefacet tune undo' takes the number of a change."
                )
        return [self._tuning.settings[id]._replace(value=None) for id in ids]

    def from_json(self, given: Mapping[str, Any]) -> Setting:
        """As `Setting.to_json` writes it."""
        kind = given.get("kind")
        if not isinstance(kind, str) or kind not in JSON_NAMES:
            raise InputError(f"'kind' cannot be {kind!r:.40}. Use one of: {', '.join(JSON_NAMES)}.")
        names = list(filter(None, JSON_NAMES[kind]))
        for name in given.keys() - {"kind", "id", *names}:
            raise InputError(f"{kind} has no '{name}'. {did_you_mean(name, names)}".rstrip())
        values = {name: given.get(name, "" if name == "lang" else None) for name in names}
        for name, value in values.items():
            if type(value) not in ((int, float) if name == "factor" else (str,)):
                wanted = "a number" if name == "factor" else "a string"
                raise InputError(f"{kind} needs '{name}', as {wanted}.")
        return getattr(self, kind)(**values)

    def exported_file(self, path: Path) -> Iterator[Setting]:
        for number, line in _lines(path):
            with _naming_line(path, number):
                try:
                    given = orjson.loads(line)
                except orjson.JSONDecodeError:
                    given = None
                if not isinstance(given, dict):
                    raise InputError("It is no JSON object. Give a file from 'tune export'.")
                yield self.from_json(given)

    def _group(self, given: str) -> str:
        found = _LABEL.fullmatch(given.strip())
        facet_of = canonical_facet if self._new else self._known.known_facet
        facet = facet_of(found[1]) if found else GENRE
        label = canonical_label(facet, found[3] if found else given)
        may_wait = self._new and facet not in schemes()
        if not may_wait and label not in (labels := self._known.labels(facet)):
            raise InputError(
                f"No page has the {facet} '{label}'. {did_you_mean(label, labels)}"
                "'genrefacet stats' lists the labels in use."
            )
        return f"{facet}={label}"

    def _check_words(self, text: str) -> None:
        if not any(map(str.isalnum, text)):
            raise InputError(f"'{text}' has no word to search for. Give letters or digits.")
        if control := re.search(r"[\x00-\x1f\x7f-\x9f]", text):
            raise InputError(f"'{text}' holds the character U+{ord(control[0]):04X}. Remove it.")


def unmatched_boost(store: Store, setting: Setting) -> str:
    """A warning if it is for a URL pattern that no indexed page has, which is often a slip."""
    if setting.label or setting.value is None:
        return ""
    pattern = parse_pattern(setting.subject)
    sites = (pattern.host,) if pattern.host else ()
    cards = store.scan_cards(Selection(filters=Filters(sites=sites)))
    if any(pattern.covers(url_parts(card.url)) for card in cards):
        return ""
    return (
        f"No indexed page matches '{pattern.text}'. A pattern covers the whole URL, or the whole "
        "path if it starts with /, and * stands for any text."
    )


def _is_genre(text: str) -> bool:
    return any(text.casefold() in (key, own["zh"]) for key, own in schemes()[GENRE].items())


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(read_text_file(path).splitlines(), 1):
        if (text := line.strip(_EMPTY_CELLS)) and not text.lstrip('"').startswith("#"):
            yield number, line


@contextmanager
def _naming_line(path: Path, number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}, line {number}: {error} Nothing was changed.") from error
