"""From some pages of a site to the context of any of its pages. Nothing here reads an index."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.document import Document, SiteContext
from ..core.page import ANCHORS, MAIN, MENUS, SHORT_TITLE, SIDE, Page
from ..core.selection import Filters, Selection
from ..core.urls import site_name
from ..page.features.signature import signature
from ..stores.index_fields import site_term
from ..text.analyzer import Analyzer
from .groups import KeptGroups, PageGroups
from .links import LinkTable, address, link_addresses
from .template import Template
from .titles import SiteNames

FEWEST_PAGES = 3  # a smaller site shows nothing that its pages do not


def pages_of(site: str) -> Selection:
    """Without its subdomains. Pages without a host are one site."""
    return Selection(filters=Filters(sites=(site_term(site),)))


def unplaced(document: Document) -> Document:
    """As it was before any pass over its site."""
    card = document.card
    card = replace(card, group="", predictions={**card.predictions, **card.unrevised}, unrevised={})
    return replace(document, card=card, context=None)


class SiteSurvey:
    """What a sample of a site's pages shows, in whatever order they are given."""

    def __init__(
        self, sample: Sequence[Page], analyzer: Analyzer, kept: KeptGroups | None = None
    ) -> None:
        self._analyzer = analyzer
        ordered = sorted(sample, key=lambda page: page.url, reverse=True)
        distinct = list({(page.title, page.main_text): page for page in ordered}.values())
        self._template = Template(distinct)
        self._names = SiteNames(page.title for page in distinct)
        self._links = LinkTable(distinct, [self._names.short_title(p.title) for p in distinct])
        self._groups = PageGroups(site_name(ordered[0].url), ordered, kept)

    def placed(self, document: Document) -> Document:
        """With its context and its group, and with the predictions made for the page alone."""
        card = replace(unplaced(document).card, group=self._groups.key(document.page))
        return replace(document, card=card, context=self._context(document.page))

    def _context(self, page: Page) -> SiteContext:
        links, target, joined = self._links, address(page.url), self._analyzer.joined
        short_title, anchors = self._names.short_title(page.title), links.anchors(target)
        words = {SHORT_TITLE: joined(short_title), ANCHORS: "\n".join(map(joined, anchors))}
        own: dict[str, str] = {}
        if template := self._template.lines_of(page):
            for zone, text in ((MAIN, page.main_text), (SIDE, page.side_text)):
                if not template.isdisjoint(lines := text.split("\n")):
                    own[zone] = "\n".join([line for line in lines if line not in template])
                    words[zone] = joined(own[zone])
            moved = joined("\n".join(sorted(template)))
            words[MENUS] = f"{page.words.get(MENUS, '')} {moved}".strip()
        main_text, side_text = own.get(MAIN, page.main_text), own.get(SIDE, page.side_text)
        return SiteContext(
            short_title=short_title,
            anchors=anchors,
            inlinks=1 << links.inlinks(target).bit_length() >> 1,
            in_menu=target in links.template,
            listed_in=links.lists(target),
            own_links=len(set(link_addresses(page)) - links.template - {0}),
            main_text=own.get(MAIN),
            side_text=own.get(SIDE),
            signature=signature(page.title, main_text, side_text) if own else None,
            words=words,
        )


def in_context(documents: Sequence[Document], analyzer: Analyzer) -> list[Document]:
    """The documents of one site, as the pass over it shows them to the second stage."""
    survey = SiteSurvey([document.page for document in documents], analyzer)
    return [survey.placed(document) for document in documents]
