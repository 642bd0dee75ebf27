"""Parsing a page written in a test."""

from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from support.documents import ANALYZER

ENGLISH = (
    "The harbour closed on Monday after a storm damaged the northern pier, and ferries were sent "
    "to the old terminal. Engineers expect that repairs to the pier will take about three weeks."
)
CHINESE = (
    "受台风影响，港口北侧码头于周一关闭，所有渡轮改停老客运站。"
    "工程人员表示，码头的修复工作预计需要三个星期，期间货运不受影响。"
)


def parse(html, url="http://example.org/page"):
    return parse_page(RawPage(url, html), ANALYZER)


def searched(page):
    return set(f"{page.words['main']} {page.words['side']}".split())
