"""Where in a document its page is: by --fields, by its labels' own account, or by usual names."""

from ...indexer.core.records import RawPage
from ...indexer.stores.foreign.documents import ForeignDocument
from ...indexer.stores.foreign.page_fields import Fields, read_fields
from ..retrieve.given_hits import read_hits
from .found import Found


def fields_of(found: Found | None, given: Fields | None) -> Fields | None:
    if found and found.stamp and found.stamp.fields:
        return read_fields(found.stamp.fields)
    return given


def page_in(document: ForeignDocument, fields: Fields | None) -> RawPage:
    if fields:
        return fields.raw_page(document)
    [hit] = read_hits([document.source])
    text = hit.string("text") or hit.string("snippet")
    return RawPage(hit.string("url") or document.id, hit.html or None, hit.string("title"), text)
