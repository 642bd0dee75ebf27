"""Holding a new site's pages back for a few seconds, so that they are written once and not twice.

Holding only saves work: a site that is let go too early gets its pass at the end of the run.
"""

import time
from dataclasses import dataclass, field, replace

from ..core.document import Card, Document
from ..core.records import Failed
from ..core.urls import site_name
from ..stores.protocol import Writer
from .site_pass import SAMPLED_CHARACTERS, SAMPLED_PAGES
from .site_writer import SiteWriter

_PAGES_TO_END_A_SITE = 64  # of other sites, in a row
_LONGEST_SECONDS = 10.0


@dataclass(slots=True)
class _HeldSite:
    since: float = field(default_factory=time.monotonic)
    last: int = 0  # the number of its latest page
    documents: dict[str, Document] = field(default_factory=dict)


class HoldingWriter:
    """A commit leaves out the pages that are held, so call `release` before the last.

    It holds no more than the pass would read, and nothing for a writer that makes no pass.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._site_writer = writer if isinstance(writer, SiteWriter) else None
        self._sites: dict[str, _HeldSite] = {}  # the latest comes last
        self._number = self._pages = self._characters = 0

    def held(self) -> set[str]:
        return {id for site in self._sites.values() for id in site.documents}

    def put(self, document: Document, *, is_new: bool) -> None:
        """`is_new` says that no earlier copy of the page is indexed or held."""
        name = site_name(document.card.url)
        self._number += 1
        if is_new and self._site_writer and self._site_writer.is_untouched(name):
            self._hold(name, document)
        else:
            self._writer.put([*self._take(name), document])
        while self._sites:
            name, quietest = next(iter(self._sites.items()))
            if self._number - quietest.last >= _PAGES_TO_END_A_SITE:
                self._put_whole(name)
            elif self._pages > SAMPLED_PAGES or self._characters > SAMPLED_CHARACTERS:
                self._writer.put(self._take(name))
            else:
                break

    def update(self, card: Card) -> None:
        site = self._sites.get(site_name(card.url))
        if site and card.id in site.documents:
            site.documents[card.id] = replace(site.documents[card.id], card=card)
        else:
            self._writer.update([card])

    def release(self) -> None:
        for name in list(self._sites):
            self._put_whole(name)

    def commit(self) -> list[Failed]:
        for name, site in list(self._sites.items()):
            if time.monotonic() - site.since >= _LONGEST_SECONDS:
                self._writer.put(self._take(name))
        return self._writer.commit()

    def _hold(self, name: str, document: Document) -> None:
        site = self._sites[name] = self._sites.pop(name, None) or _HeldSite()
        site.documents[document.card.id], site.last = document, self._number
        self._pages += 1
        self._characters += len(document.page.text)

    def _put_whole(self, name: str) -> None:
        assert self._site_writer
        self._site_writer.put_site(name, self._take(name))

    def _take(self, name: str) -> list[Document]:
        site = self._sites.pop(name, None)
        documents = list(site.documents.values()) if site else []
        self._pages -= len(documents)
        self._characters -= sum(len(document.page.text) for document in documents)
        return documents
