"""A site filter with a path."""

from genrefacet.indexer.stores.blocklist import Blocklist
from genrefacet.indexer.stores.plan import EVERYTHING, Boolean, OneOf, plan
from genrefacet.indexer.text.filters import build_filters
from genrefacet.indexer.text.queries import parse_query
from support.documents import ANALYZER, filled_store, make_document

PAGES = ["a.org/en", "www.a.org/EN/news/1?x=2", "a.org/english", "a.org/%E6%96%B0/1", "b.org/en/"]


def test_a_path_is_matched_by_whole_steps(location):
    def found(query, **filters):
        selection = parse_query(query, ANALYZER, filters=build_filters(**filters))
        return sorted(PAGES.index(card.url[7:]) for card in store.scan_cards(selection))

    with filled_store(location, [make_document(f"http://{page}") for page in PAGES]) as store:
        assert found("site:a.org/en") == found("site:https://a.org/en/*") == [0, 1]
        assert found("site:a.org/") == [0, 1, 2, 3]
        assert found("site:a.org/新 site:b.org") == [3, 4]
        assert found("site:a.org -site:a.org/en") == [2, 3]
        assert found("site:a.org/en", site="a.org/en/news") == [1]
        assert found("site:org/en", site="b.org") == [4]


def test_an_index_without_paths_filters_by_host():
    clause = plan(parse_query("site:a.org/en", ANALYZER), lacking=frozenset({"paths"}))
    assert clause.filters == (Boolean(filters=(OneOf("sites", ("a.org",)), EVERYTHING)),)


def test_a_blocked_path_blocks_no_more():
    blocklist = Blocklist(sites=frozenset({"a.org/en"}))
    assert [page for page in PAGES if blocklist.blocks("", f"http://{page}")] == PAGES[:2]
