"""A query's syntax: "phrases", -words and operators such as site:. What is not syntax is text."""

import re
from dataclasses import dataclass, field, replace

from ..core.errors import InputError
from ..core.limits import MAX_QUERY_CHARACTERS
from ..core.selection import Filters
from .filters import build_filters

QUOTED = r'["“”„＂][^"“”„＂]*["“”＂]|「[^「」]*」|『[^『』]*』|«[^«»]*»'
_PART = re.compile(
    r"(?P<minus>(?<!\S)[-－](?![-－]))?"
    r"(?:(?<![^\s\-－])(?P<operator>site|genre|topic|lang|filetype|since|until)[:：]"
    rf"(?P<value>{QUOTED}|\S+)"
    rf"|(?P<quoted>{QUOTED})"
    r'|(?P<word>\S[^\s"“„＂「『«]*))',
    re.IGNORECASE | re.ASCII,
)
_QUOTES = '"“”„＂「」『』«»'
_NOT = re.compile(rf"({QUOTED})| NOT (?=\S)")
# As people also type it: after Chinese with no space, or with a space before the host.
_LOOSE_SITE = re.compile(rf"({QUOTED})|(?<![!-,.-~])(-?site)[:：] ?(?=[\w-]+\.\w)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Query:
    """A query taken apart, its words still as they were typed."""

    text: str = ""  # the plain words
    phrases: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    filters: Filters = field(default_factory=Filters)
    exclusions: tuple[Filters, ...] = ()
    alternatives: tuple[str, ...] = ()  # words and phrases beside an OR, of which one is enough
    hints: tuple[str, ...] = ()  # text that a page need not have, but is the better for
    asks: bool = False  # a question, even if `text` no longer shows it


def split_query(text: str, max_characters: int = MAX_QUERY_CHARACTERS) -> Query:
    """Refuses nothing but a query over the limit."""
    if len(text) > max_characters:
        raise InputError(
            f"The query has {len(text):,} characters, over the limit of {max_characters:,}. "
            "Shorten it, or raise --max-query-characters."
        )
    words, phrases, excluded, exclusions, alternatives = [], [], [], [], []
    wanted: dict[str, list[str]] = {}
    parts = list(_PART.finditer(_tidied(text)))
    ors = {at for at in range(1, len(parts) - 1) if parts[at][0] == "OR"}
    for at, part in enumerate(parts):
        operator, value = (part["operator"] or "").lower(), (part["value"] or "").strip(_QUOTES)
        operator = "media_type" if operator == "filetype" else operator
        if filters := _operator_filters(operator, value):
            if part["minus"]:
                exclusions.append(filters)
            else:
                wanted.setdefault(operator, []).append(value)
        elif part["minus"] and not part[0][1].isdigit():  # -40 is a number
            excluded.append(part[0][1:])
        elif at in ors:
            continue
        elif at - 1 in ors or at + 1 in ors:
            alternatives.append(part[0])
        elif part["quoted"]:
            phrases.append(part["quoted"][1:-1])
        else:
            words.append(part[0])
    filters = _together(wanted) if wanted else Filters()
    return Query(
        " ".join(words),
        tuple(phrases),
        tuple(excluded),
        filters,
        tuple(exclusions),
        tuple(alternatives),
    )


def _tidied(text: str) -> str:
    """Valid text with single spaces, and `a NOT b` as `a -b` unless it is all in capitals."""
    text = " ".join(text.encode(errors="replace").decode().split())
    text = _LOOSE_SITE.sub(lambda at: at[1] or f" {at[2]}:", text)
    return text if text.isupper() and text.isascii() else _NOT.sub(lambda at: at[1] or " -", text)


def _operator_filters(operator: str, value: str) -> Filters | None:
    """None if this is only text with a colon in it, such as genre:jazz."""
    if not operator:
        return None
    try:
        filters = build_filters(**{operator: value})
    except InputError:
        return None
    return None if filters == Filters() else filters


def _together(wanted: dict[str, list[str]]) -> Filters:
    # Each date apart, since a range that ends before it starts is here no error but no match.
    since = build_filters(since=wanted.pop("since", [""])[-1]).since
    until = build_filters(until=wanted.pop("until", [""])[-1]).until
    rest = build_filters(**wanted)  # pyright: ignore[reportArgumentType]
    return replace(rest, since=since, until=until)
