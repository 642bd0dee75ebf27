"""What the engine asks for, where the test server cannot show it: it has no script language."""

from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker.proxy.engine import Engine
from genrefacet.reranker.proxy.settings import ProxySettings
from genrefacet.reranker.proxy.wishes import read_wish


def test_labels_are_fetched_though_script_fields_turn_the_source_off():
    body = {"script_fields": {"twice": {"script": "2 * doc['rank'].value"}}}
    wish = read_wish(body, {}, ProxySettings(window=20), Analyzer(), scroll=False)
    assert Engine(None, wish).fetching(whole=True) == body | {"_source": ["genrefacet"]}
