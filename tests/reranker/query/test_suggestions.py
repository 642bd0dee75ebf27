from dataclasses import replace

import pytest

from genrefacet.indexer.core.document import SiteContext
from genrefacet.indexer.core.page import ANCHORS
from genrefacet.indexer.core.selection import Filters
from genrefacet.indexer.core.urls import page_id
from genrefacet.reranker.query.suggestions import suggest
from support.documents import ANALYZER, filled_store, make_document

PAGES = {
    "education": ("Education programme", "Taught in Luxembourg."),
    "editors": ("Editors of the journal", "Who we are."),
    "flu": ("Bird flu vaccines", "Trials go on."),
    "flight": ("Bird flight", "How wings work."),
    "notices": ("通知公告", "学校的最新消息。"),
    "holiday": ("关于放假的通知", "奖学金照常发放。"),
    "theatre": ("閩南大戲院", "節目單。"),
}
NO_FILTERS = Filters()


def url(name):
    return f"http://site.example/{name}"


@pytest.fixture(scope="module")
def offered(module_location):
    documents = [make_document(url(name), *page) for name, page in PAGES.items()]
    documents.append(make_document(url("hidden"), "Edinburgh 内部资料", "Secrets.", noindex=True))
    documents.append(make_document(url("gone"), "Edict 撤销决定", "Withdrawn."))
    linked = SiteContext(anchors=("撤销决定",), words={ANCHORS: ANALYZER.joined("撤销决定")})
    documents.append(replace(make_document("http://other.example/", "Bird baths"), context=linked))
    with filled_store(module_location, documents) as store:
        with store.writer() as writer:
            writer.delete([page_id(url("gone"))])
            writer.commit()

        def offered(text, filters=NO_FILTERS, size=8):
            found = suggest(store, ANALYZER, text, filters, size)
            pages = [one.url.rpartition("/")[2] for one in found if one.url]
            return [one.text for one in found if not one.url], pages

        yield offered


@pytest.mark.parametrize(
    ("typed", "query", "pages"),
    [
        ("ed", "editors", ["education", "editors"]),
        ("Educati", "education", ["education"]),
        ("education", "education programme", ["education"]),
        ("bird fl", "bird flu", ["flight", "flu"]),
        ("luxem", "luxembourg", []),
        ("通", "通知", ["notices", "holiday"]),
        ("通知", "通知公告", ["notices", "holiday"]),
        ("通知公", "通知公告", ["notices"]),
        ("奖学", "奖学金", []),
        ("閩南大", "閩南大戲院", ["theatre"]),
        ("tongzhig", "通知公告", ["notices"]),
        ("tzgg", "通知公告", ["notices"]),
        ("tong", "通知", ["notices", "holiday"]),
        ("通知gong", "通知公告", ["notices"]),
    ],
)
def test_what_is_typed_is_completed_and_pages_are_offered(offered, typed, query, pages):
    queries, found = offered(typed)
    assert (queries[0], found) == (query, pages)


@pytest.mark.parametrize(
    "typed",
    [
        *("edin", "secr", "内部", "neibu", "nbzl", "edic", "withd", "撤销", "chexiao", "cxjd"),
        *("", "  ", "?", "xqzzy", "site:site.example", "-bird", "bird " * 40),
    ],
)
def test_nothing_comes_of_unlisted_or_deleted_pages_or_of_nonsense(offered, typed):
    assert offered(typed) == ([], [])


def test_after_a_stop_word_a_query_goes_on_only_as_a_page_does(offered):
    assert offered("editors of the j") == (["editors of the journal"], ["editors"])
    assert offered("journal of e") == ([], ["editors"])


def test_filters_and_size_hold(offered):
    assert offered("bird", Filters(sites=("other.example",))) == (["bird baths"], [""])
    assert offered("site:other.example bir")[0][0] == "site:other.example bird"
    assert [len(each) for each in offered("bird", size=2)] == [1, 1]
