"""The pages that `cluster` divides, from a crawl or an index, and storing their sections."""

from collections.abc import Iterable, Sequence

from ..core.iterators import Counted, Progress
from ..core.records import Record
from ..core.selection import Filters, Selection
from ..core.tally import Tally
from ..core.urls import address_of, is_on_site
from ..relabel.labelled_writer import catch_up
from ..relabel.transactions import ChangeOutcome, assign_facet
from ..site.sections.cluster_options import SECTION
from ..site.sections.site_map import SiteMap
from ..site.sections.site_pages import SitePage, latest_pages
from ..stores.protocol import Store
from .document_builder import DocumentBuilder, classify_records


def indexed_pages(store: Store, sites: tuple[str, ...], progress: Progress) -> list[SitePage]:
    catch_up(store)
    return latest_pages(Counted(store.scan(Selection(filters=Filters(sites=sites))), progress))


def crawled_pages(
    records: Iterable[Record],
    sites: tuple[str, ...],
    tally: Tally,
    progress: Progress,
    *,
    workers: int | None,
) -> list[SitePage]:
    """Those of the sites, or all if no site is given."""

    def is_wanted(url: str) -> bool:
        return not (url and sites) or any(is_on_site(address_of(url), site) for site in sites)

    wanted = (record for record in records if is_wanted(record.url))
    documents = tally.kept(classify_records(wanted, DocumentBuilder(), workers=workers))
    return latest_pages(Counted(documents, progress))


def save_sections(store: Store, sites: Sequence[SiteMap]) -> ChangeOutcome:
    """Give each page its section's name as a facet."""
    sections = [section for site in sites for section in site.sections]
    names = {page.id: section.name for section in sections for page in section.pages}
    note = f"{len(sections):,} section{'s' * (len(sections) != 1)}"
    return assign_facet(store, SECTION, names, note=note)
