"""The searchable values of a document, which are the same in both stores."""

from ..core.document import Card
from ..core.labels import lineage
from ..core.page import MAIN, MENUS, SIDE, TITLE, Page
from ..core.urls import host_of, host_suffixes
from ..text.analyzer import units
from ..text.folding import has_unspaced

TEXT_FIELDS = ("title_words", "title_units", "body_words", "body_units", "menu_units")
COUNTED_SITES = 20
DAY_DIGITS = 8
TIME_DIGITS = 14
LARGEST_FEATURE = 3e38  # features are searched as 32-bit floats
_LONGEST_HOST = 255  # as in DNS; the suffixes of a longer one would take quadratic space


def text_fields(page: Page) -> dict[str, list[str]]:
    """Each field's texts. No phrase runs from one text into the next."""
    title, main, side, menus = (page.words.get(zone, "") for zone in (TITLE, MAIN, SIDE, MENUS))
    # The title is in the body too, so a word in both saturates as one that is repeated does.
    body = [words for words in (title, main, side) if words]
    texts = {
        "title_words": [title] if title else [],
        "title_units": [units(title)] if has_unspaced(title) else [],
        "body_words": body,
        "body_units": [units(words) for words in body if has_unspaced(words)],
        "menu_units": [units(menus) if has_unspaced(menus) else menus] if menus else [],
    }
    return {field: values for field, values in texts.items() if values}


def label_term(facet: str, value: str) -> str:
    return f"{facet}={value}"


def label_terms(card: Card) -> list[str]:
    """Every `facet=value` by which a filter finds the document, parents included."""
    return [
        label_term(facet, value)
        for facet, label in card.labels.items()
        for value in lineage(label.value)
    ]


def indexed_host(card: Card) -> str:
    return host_of(card.url)[-_LONGEST_HOST:]


def site_terms(host: str) -> list[str]:
    return list(host_suffixes(host))


def feature_numbers(page: Page) -> dict[str, float]:
    return {
        name: float(value) + 0.0  # the sum turns -0.0, which the engines sort below 0.0, into it
        for name, value in page.features.items()
        if value is not None and abs(value) <= LARGEST_FEATURE
    }


def genre_confidence(card: Card) -> float:
    return round(float(card.labels["genre"].confidence), 4) if "genre" in card.labels else 1.0


def digits(moment: str, length: int) -> int:
    """2024-05-01 as 20240501, padded to `length` digits, so that number order is time order."""
    return int("".join(filter(str.isdigit, moment))[:length].ljust(length, "0"))


def commonest_first(counts: dict[str, int], limit: int | None = None) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit])
