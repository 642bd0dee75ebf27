"""Clusters with a shard down, with rules on settings, and with limits on a search."""

import json

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.elastic import connection
from genrefacet.indexer.stores.factory import open_store
from support.documents import filled_store, make_document
from support.faults import answer, faulty_proxy
from support.foreign import FIELDS
from support.relabelling import Admin
from support.servers import ask, is_elasticsearch

PAGES = [make_document(f"http://example.org/{n}", "Heron", "It nests") for n in range(7)]
CHARACTERS = "".join(chr(0x4E00 + 7 * n) for n in range(1000))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE", 0.1)
    monkeypatch.setattr(connection, "SHORT_PATIENCE", 0.1)


def with_a_shard_down(url, **body):
    settings = {"number_of_shards": 3, "routing.allocation.total_shards_per_node": 2}
    assert ask("PUT", f"{url}?wait_for_active_shards=0", body | {"settings": settings})["index"]
    server_url, _, name = url.rpartition("/")
    assert (
        ask("GET", f"{server_url}/_cluster/health/{name}?wait_for_active_shards=2")["active_shards"]
        == 2
    )


def test_no_command_uses_part_of_our_index(server_location, impatient):
    alias, index = server_location.index, f"{server_location.index}-genrefacet-pages"
    with open_store(server_location, create=True):
        [made] = ask("GET", alias).values()
    ask("DELETE", index)
    with_a_shard_down(index, mappings=made["mappings"], aliases=made["aliases"])
    for command in (["export"], ["search", "heron"], ["delete", "example.org/*", "-y"], ["check"]):
        assert "overloaded or not ready" in Admin(server_location).refusal(*command)


def test_enrich_does_not_use_part_of_an_index(server_location, impatient):
    mappings = {"properties": {name: {"type": "text"} for name in ("link", "headline", "body")}}
    with_a_shard_down(server_location.index, mappings=mappings)
    command = ("enrich", f"--fields={FIELDS}", "--workers=1", "--dry-run")
    assert "overloaded or not ready" in Admin(server_location).refusal(*command)


def test_a_shard_that_is_left_out_without_failing_is_missed(server_url, server_location, impatient):
    """As OpenSearch answers, which the usual run of the tests does not have."""
    shards = {"total": 3, "successful": 2, "failed": 0}
    partial = json.dumps({"responses": [{"_shards": shards, "hits": {"hits": []}}]}).encode()
    with filled_store(server_location, PAGES), faulty_proxy(server_url) as proxy:
        proxy.inject(answer(200, partial), on="_msearch", times=None)
        admin = Admin(Location(server_location.index.replace(server_url, proxy.url)))
        assert "1 of its 3 shards did not answer" in admin.refusal("export")


@pytest.mark.parametrize("replicas", [None, 0])
def test_only_the_settings_that_were_asked_for_are_sent(server_url, server_location, replicas):
    with faulty_proxy(server_url) as proxy:
        proxy.inject(answer(410, b"{}"), on="_cluster", times=None)  # as Elastic Serverless does
        location = Location(server_location.index.replace(server_url, proxy.url))
        with open_store(location, create=True, replicas=replicas) as store:
            store.log.append({})
    sent = [json.loads(one.body)["settings"] for one in proxy.seen if b'"mappings"' in one.body]
    asked = [{"number_of_replicas": 0}, {"index.number_of_replicas": "0"}]
    assert sent == ([{}, {}] if replicas is None else asked)


def test_a_single_node_stays_green(server_url, server_location):
    with open_store(server_location, create=True) as store:
        store.log.append({})
    name = server_location.index.rpartition("/")[2]
    health = ask("GET", f"{server_url}/_cluster/health/{name}*?wait_for_status=green&timeout=10s")
    assert (health["status"], health["active_shards"]) == ("green", 2)


def test_a_cluster_that_balances_replicas_over_three_zones(server_url, server_location, tmp_path):
    if is_elasticsearch(server_url):
        pytest.skip("replica balance is OpenSearch's own")
    awareness = "cluster.routing.allocation.awareness"
    balanced = {
        f"{awareness}.attributes": "shard_indexing_pressure_enabled",  # which every node has
        f"{awareness}.force.shard_indexing_pressure_enabled.values": "true,b,c",
        f"{awareness}.balance": True,
    }
    (crawl := tmp_path / "crawl.jsonl").write_text('{"url": "http://a.example/", "text": "heron"}')
    admin, settings = Admin(server_location), f"{server_url}/_cluster/settings"
    try:
        assert ask("PUT", settings, {"transient": balanced})["acknowledged"]
        assert "--replicas, such as 2" in admin.refusal("index", crawl, "--workers=1")
        assert admin.json("index", crawl, "--workers=1", "--replicas=2")["indexed"] == 1
        assert admin.relabel("set", "http://a.example/", "--genre", "faq")["applied"]
    finally:
        ask("PUT", settings, {"transient": dict.fromkeys(balanced)})


def test_a_query_of_the_greatest_length_finds_its_page(server_location):
    pages = [make_document("http://zh.example/", "", CHARACTERS[300:400]), *PAGES]
    with filled_store(server_location, pages):
        for query in (CHARACTERS[:600], CHARACTERS):
            assert Admin(server_location).json("search", query)["total"] == 1
        phrases = "".join(f'"{one}"' for one in CHARACTERS[:333])
        assert Admin(server_location).json("search", phrases)["total"] == 0


def test_a_small_result_window_hides_no_page(server_location):
    with filled_store(server_location, PAGES):
        ask("PUT", f"{server_location.index}/_settings", {"max_result_window": 3})
        assert len(Admin(server_location).labels()) == len(PAGES)
