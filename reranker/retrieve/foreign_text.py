"""The text of another engine's hit, for the cross-encoder and for passages."""

from ...indexer.core.errors import UnusablePageError
from ...indexer.core.records import RawPage
from ...indexer.text.analyzer import Analyzer
from ..query.passage_choice import PageText


def foreign_text(raw: RawPage) -> PageText:
    if raw.text or not raw.html:
        return PageText(raw.title, raw.text)
    from ...indexer.page.parser import parse_page

    try:
        page = parse_page(raw, Analyzer())
    except UnusablePageError:
        return PageText(raw.title, "")
    return PageText(raw.title or page.title, page.main_text)
