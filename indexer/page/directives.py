"""What a page asks of a search engine, and whether it only stands in for the page asked for."""

import re
from functools import cache

from xxhash import xxh3_64_intdigest

from ..core.records import BOT_CHECK, REFRESH
from ..core.urls import canonical_url, loose_address, resolve
from .content import Content, field_types
from .wordlists import phrase_lists

_RULES_WITH_VALUES = ("max-", "unavailable_after")
_ADDRESSEES = ("robots", "*", "genrefacet")
_INSTANT_REFRESH = re.compile(
    r"""\s*(?:0+(?:\.\d*)?|\.\d+)[\s;,]+(?:url\s*=\s*)?["']?([^"']+)""", re.I
)
_TRACKING = re.compile(
    r"[?&](?:utm_[a-z]+|fbclid|gclid|msclkid|spm|ref)=|[?&;](?:j|php)sessid", re.I
)
_MOST_TRANSLATIONS = 500
_TITLE_END = re.compile(r" [-–—] |[|_｜]")
# The most characters and links of a bot check that is told by its title, wording or scripts.
_TITLED, _WORDED, _SCRIPTED = (1500, 10), (700, 5), (300, 3)


def asks_noindex(rules: str) -> bool:
    """By robots meta tags and X-Robots-Tag headers, one a line.

    Rules that follow a crawler's name, as in `googlebot: noindex`, are for that crawler alone.
    """
    for line in rules.lower().splitlines():
        is_for_us = True
        for rule in line.replace(";", ",").split(","):
            name, colon, value = map(str.strip, rule.partition(":"))
            is_addressed = colon and " " not in name and not name.startswith(_RULES_WITH_VALUES)
            if is_addressed:
                is_for_us = name in _ADDRESSEES
            words = (value if is_addressed else name).split()
            if is_for_us and ("noindex" in words or words == ["none"]):
                return True
    return False


def is_alias(content: Content, base_url: str) -> bool:
    """Whether another address is the canonical one, as declared or by a tracking parameter."""
    declared, url = content.metadata.canonical, content.url
    if not declared:
        return _TRACKING.search(url) is not None
    return declared != url and _leads_away(declared, url, base_url)


def translations_key(content: Content, base_url: str) -> int:
    """Equal for pages that name one another by `hreflang`, and 0 for one that names none.

    All of the addresses must agree, since some sites name their front pages on every page.
    """
    url, alternates = content.url, content.metadata.alternates[:_MOST_TRANSLATIONS]
    if not alternates:
        return 0
    places = {loose_address(resolve(base_url or url, href) or url) for href in (url, *alternates)}
    digest = xxh3_64_intdigest("\n".join(sorted(places)).encode(errors="replace"))
    return digest >> 12  # so that a float holds it exactly


def stand_in_reason(content: Content, base_url: str) -> str:
    """Why this is not the page that its address names, or nothing if it is."""
    refresh = _INSTANT_REFRESH.match(content.metadata.meta.get("refresh", ""))
    if refresh and _leads_away(refresh[1], content.url, base_url):
        return REFRESH
    return BOT_CHECK if _is_bot_check(content) else ""


def _leads_away(href: str, url: str, base_url: str) -> bool:
    target = resolve(base_url or url, href)
    return bool(target) and canonical_url(target) != canonical_url(url)


def _is_bot_check(content: Content) -> bool:
    """Only a page with little else on it is one: an article or a form may use the same words."""
    text, links = content.lines.text, len(content.layout.hrefs)

    def is_within(limits: tuple[int, int]) -> bool:
        return len(text.encode()) <= limits[0] and links <= limits[1]

    if len(text) > _TITLED[0] or not is_within(_TITLED):
        return False
    fields = field_types(content.layout.objects)
    if "password" in fields or sum(map(fields.count, ("text", "email", "textarea"))) > 1:
        return False
    signs = phrase_lists("bot_checks")
    title = content.metadata.title.lower().replace("’", "'")
    named = _TITLE_END.split(title)[0].strip(" .…!！。?")
    wording = _wording().search(text.lower().replace("’", "'"))
    is_scripted = any(mark in content.html for mark in signs["scripts"])
    if named in signs["titles"] or named in signs["common_titles"]:
        return bool(wording) or is_scripted or (named in signs["titles"] and is_within(_SCRIPTED))
    # A check has no title of its own to repeat as a headline, unless that is the check's wording.
    heading = content.layout.lines[0].lower() if content.layout.lines else ""
    if heading == named and " " in named.strip() and not _wording().search(named):
        return False
    return (bool(wording) and is_within(_WORDED)) or (is_scripted and is_within(_SCRIPTED))


@cache
def _wording() -> re.Pattern[str]:
    return re.compile("|".join(phrase_lists("bot_checks")["wording"]))
