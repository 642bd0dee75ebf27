"""The built-in facets' labels and their names, and what a user's facet may be called."""

import json
import re
from functools import cache
from pathlib import Path

from .errors import InputError, did_you_mean

MAPPINGS = Path(__file__).parents[2] / "mappings"
GENRE = "genre"
TOPIC = "topic"

_LONGEST_LABEL = 200
_FACET_NAME = re.compile(r"[^\W\d_][\w-]{0,63}")
# A facet's label stands beside these in documents, hits and groups.
_RESERVED = frozenset({
    "id", "url", "host", "site", "title", "text", "main_text", "lang", "published", "captured",
    "last_seen", "file", "offset", "keywords", "features", "extra", "snippet", "score", "count",
    "hits", "duplicates", "highlights", "explanation", "images", "question",
})  # fmt: skip


@cache
def schemes() -> dict[str, dict[str, dict[str, str]]]:
    """Facet to label to language to name."""
    return json.loads((MAPPINGS / "labels.json").read_text(encoding="utf-8"))


def display_name(facet: str, value: str, lang: str = "en") -> str:
    return schemes().get(facet, {}).get(value, {}).get(lang, value)


def canonical_label(facet: str, given: str) -> str:
    """The key for a genre or topic in any case or language; a user's label, tidied."""
    given = given.strip()
    if facet not in schemes():
        levels = (" ".join(level.split()) for level in given.split("/"))
        return "/".join(filter(None, levels)) or given
    keys = _keys_by_name(facet)
    if key := keys.get(given.casefold()):
        return key
    raise InputError(
        f"Unknown {facet} '{given}'. {did_you_mean(given.casefold(), keys)}"
        f"Use one of: {', '.join(schemes()[facet])}."
    )


def storable_label(facet: str, given: str) -> str:
    """As `canonical_label`, for a label that pages are to be given."""
    label = canonical_label(facet, given)
    if not 0 < len(label) <= _LONGEST_LABEL:
        raise InputError(
            f"A label for {facet} must be one line of 1 to {_LONGEST_LABEL} characters."
        )
    if hidden := next((c for c in label if not c.isprintable()), None):
        raise InputError(
            f"A label for {facet} holds the invisible character U+{ord(hidden):04X}. "
            "Type the label again without it."
        )
    return label


def canonical_facet(given: str) -> str:
    """A facet's name in lower case, refused if it could not stand as a document's field."""
    facet = given.strip().lower()
    taken = facet in _RESERVED or facet.endswith(("_confidence", "_source"))
    if taken or not _FACET_NAME.fullmatch(facet):
        raise InputError(
            f"'{given}' cannot name a facet. Use one word, such as 'kind', that is not already "
            "a field of a document."
        )
    return facet


@cache
def _keys_by_name(facet: str) -> dict[str, str]:
    return {
        name.casefold(): key
        for key, names in schemes()[facet].items()
        for name in (*names.values(), key)
    }
