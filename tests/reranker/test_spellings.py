"""A word is found however the page and the visitor write it, on both stores."""

import pytest

from genrefacet.indexer.core.page import META
from genrefacet.indexer.text.queries import parse_query
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import SearchOptions
from support.documents import ANALYZER, filled_store, make_document

# One spelling, another, and the language of the pages.
PAIRS = [
    ("Hi-Fi", "hifi", "en"),
    ("Red Kite", "redkite", "en"),
    ("solar panels", "solarpanels", "en"),
    ("mother-in-law", "motherinlaw", "en"),
    ("e-book", "ebook", "en"),
    ("parseHTTPHeader", "parse_http_header", "en"),
    ("DM-RX550", "dmrx550", "en"),
    ("N.A.T.O.", "NATO", "en"),
    ("D'Arcy", "darcy", "en"),
    ("Xi'an", "xian", "en"),
    ("3,400,000", "3400000", "en"),
    ("7 650 000", "7650000", "en"),
    ("020-555-0143", "0205550143", "en"),
    ("ninth symphony", "9th symphony", "en"),
    ("twelve angry", "12 angry", "en"),
    ("十八号楼", "18号楼", "zh"),
    ("第一百零五届", "第105届", "zh"),
    ("四万二千米", "42000米", "zh"),
    ("7.5万吨", "75000吨", "zh"),
    ("neighbourhood", "neighborhood", "en"),
    ("organised", "organized", "en"),
    ("theatres", "theaters", "en"),
    ("paediatric", "pediatric", "en"),
    ("산이", "산", "ko"),
    ("二〇一九年", "2019年", "zh"),
    ("⾼速⻋道", "高速车道", "zh"),
    ("ﾃﾞｼﾞﾀﾙ", "デジタル", "ja"),
    ("ハ\u309aスホ\u309aート", "パスポート", "ja"),
    ("학교에서", "학교를", "ko"),
    ("박물관은", "박물관", "ko"),
    ("Πάτρα", "ΠΑΤΡΑ", "el"),
    ("كِتَابٌ", "كتاب", "ar"),
    ("أحمد", "احمد", "ar"),
    ("берёза", "береза", "ru"),
    ("больницами", "больница", "ru"),
    ("œuvre", "oeuvre", "fr"),
    ("chevaux", "cheval", "fr"),
    ("Wrocław", "wroclaw", "pl"),
    ("Brücke", "bruecke", "de"),
    ("Straße", "strasse", "de"),
    ("Häusern", "Haus", "de"),
    ("canciones", "canción", "es"),
]
# What a page says, a query that finds it, and what is marked.
PARTS = [
    ("loadCustomerOrders", "customer", "Customer"),
    ("XMLSchemaReader", "schema reader", "SchemaReader"),
    ("l'île", "ile", "île"),
    ("une armoire", "l'armoire", "armoire"),
    ("C#12", "c#", "C#"),
    ("StormGuard™", "stormguard", "StormGuard"),
]


def page(name, written, lang="en"):
    return make_document(f"http://example.org/{name}", "", f"§ {written} §", lang=lang)


def hits(store, query):
    results = search(store, ANALYZER, query, SearchOptions(view="flat", collapse=False))
    assert not results.relaxed
    return results.hits


def names(found):
    return [hit.url.rpartition("/")[2] for hit in found]


def marked(hit):
    spans = hit.highlights["snippet"]
    return hit.snippet[spans[0][0] : spans[-1][1]] if spans else None


def test_either_spelling_finds_both_and_marks_them_as_written(location):
    pages = [
        page(f"{at}-{side}", pair[side], pair[2])
        for at, pair in enumerate(PAIRS)
        for side in (0, 1)
    ]
    found, wanted = {}, {}
    with filled_store(location, pages) as store:
        for pair in PAIRS:
            for query in pair[:2]:
                found[query] = sorted(str(marked(hit)) for hit in hits(store, query))
                wanted[query] = sorted(written.rstrip(".") for written in pair[:2])
    assert {query: marks for query, marks in found.items() if marks != wanted[query]} == {}


def test_a_part_of_a_word_finds_it(location):
    with filled_store(location, [page(at, row[0]) for at, row in enumerate(PARTS)]) as store:
        found = [[marked(hit) for hit in hits(store, query)] for _, query, _ in PARTS]
    assert found == [[row[2]] for row in PARTS]


@pytest.mark.parametrize(
    ("one", "other", "lang"),
    [("Wi-Fi", "wifi", "en"), ("八号线", "8号线", "zh"), ("школа", "школы", "ru")],
)
def test_the_spelling_that_was_typed_comes_first(location, one, other, lang):
    with filled_store(location, [page("one", one, lang), page("other", other, lang)]) as store:
        assert names(hits(store, one)) == ["one", "other"]
        assert names(hits(store, other)) == ["other", "one"]


def test_forms_make_no_false_matches(location):
    pages = [page("a", "Hi-Fi and e-book, 10-20 or 3.14159265"), page("b", "not able to care")]
    with filled_store(location, pages) as store:
        assert names(hits(store, '"hi fi and e book"')) == ["a"]
        for query in ('"ebook hifi"', '"1020"', '"314159265"', "notable", "caro"):
            assert not list(store.scan_cards(parse_query(query, ANALYZER)))


def test_a_description_is_searched_and_then_shown(location):
    described = make_document("http://example.org/a", "Spring", "Mud.", description="See herons.")
    described.page.words[META] = ANALYZER.joined("See herons. 湿地公园")
    with filled_store(location, [described, page("b", "A heron")]) as store:
        assert [hit.snippet for hit in hits(store, "heron")] == ["§ A heron §", "See herons."]
        assert names(hits(store, "湿地")) == ["a"]
