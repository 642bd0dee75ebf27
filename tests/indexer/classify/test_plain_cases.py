"""Pages whose genre nobody would doubt, whatever their address ends in."""

import pytest

from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.text.analyzer import Analyzer
from support.blog import blog_page, post


def said(url, html):
    return Labeller().predict([parse_page(RawPage(url, html=html), Analyzer())])[0]["genre"]


@pytest.mark.parametrize("path", ["/uploads/2019/photo.jpg", "/gallery/rose.png", "/old.html"])
def test_a_missing_picture_is_an_error(path):
    page = blog_page(path, "Page not found", "<p>The requested page could not be found.</p>")
    assert said(page.url, page.html).value == "error"


def test_an_article_is_the_same_with_and_without_index_html():
    folder = "http://www.garden.example/shade-for-orchids/"
    assert said(f"{folder}index.html", post(1).html).value == said(folder, post(1).html).value
    assert said(f"{folder}index.html", post(1).html).value != "homepage"
