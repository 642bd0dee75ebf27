"""What the searcher asks for, where the test server cannot show it: it has no script language."""

from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker.proxy.proxy_settings import ProxySettings
from genrefacet.reranker.proxy.search_reader import read_client_search
from genrefacet.reranker.retrieve.upstream.searcher import UpstreamSearcher


def test_labels_are_fetched_though_script_fields_turn_the_source_off():
    body = {"script_fields": {"twice": {"script": "2 * doc['rank'].value"}}}
    search = read_client_search(body, {}, ProxySettings(window=20), Analyzer(), scroll=False)
    assert UpstreamSearcher(None, search).fetching(whole=True) == body | {"_source": ["genrefacet"]}
