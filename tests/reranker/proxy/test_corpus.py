"""corpus/dev as plain fields, enriched, and searched by the official client through the proxy."""

from collections import Counter

import pytest
from elasticsearch import BadRequestError, Elasticsearch, NotFoundError, helpers

from benchmarks.proxy import FIELDS, plain_documents
from genrefacet.indexer.core.location import Location
from support.foreign import Application
from support.paths import needs_shared
from support.proxying import ids, proxying
from support.relabelling import Admin
from support.servers import fresh_name, only_on_elasticsearch

pytestmark = needs_shared


@pytest.fixture(scope="module")
def client(server_url):
    only_on_elasticsearch(server_url, "the official client")
    with (
        proxying(server_url, window=100) as proxy,
        Elasticsearch(proxy, request_timeout=120, http_compress=True) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def documents():
    return {str(number): document for number, document in enumerate(plain_documents())}


@pytest.fixture(scope="module")
def index(server_url, client, documents):
    with fresh_name(server_url) as name:
        client.indices.create(index=name, settings={"number_of_shards": 2, "number_of_replicas": 0})
        helpers.bulk(client, ({"_id": id, **one} for id, one in documents.items()), index=name)
        client.indices.refresh(index=name)
        Admin(Location(f"{server_url}/{name}")).json("enrich", f"--fields={FIELDS}", "--workers=1")
        yield name


def test_every_other_field_is_as_before(server_url, index, documents):
    assert len(documents) > 1200
    assert Application(f"{server_url}/{index}").own_fields() == documents


@pytest.mark.parametrize("words", ["手机", "software"])
@pytest.mark.parametrize("view", ["groups", "blend", "flat"])
def test_counts_sum_to_the_total_and_paging_gives_each_hit_once(client, index, words, view):
    search = {"index": index, "query": {"match": {"body": words}}}
    every = client.search(**search, size=2000, source=["genrefacet.genre"])["hits"]["hits"]
    search |= {"ext": {"genrefacet": {"view": view}}, "source": ["link"], "size": 45}
    pages = [client.search(**search, from_=start) for start in range(0, len(every), 45)]
    assert sorted(id for page in pages for id in ids(page)) == sorted(hit["_id"] for hit in every)
    ours = pages[0]["genrefacet"]
    assert ours["facets"]["genre"] == Counter(
        hit["_source"]["genrefacet"]["genre"] for hit in every
    )
    assert sum(ours["facets"]["genre"].values()) == ours["total"] == len(every) > 100
    assert pages[0]["hits"]["total"]["value"] == ours["total"]


def test_each_group_starts_with_its_best_match_on_any_shard(client, index):
    search = {"index": index, "query": {"match": {"body": "the"}}}
    every = client.search(**search, size=2000, source=["genrefacet.genre"])["hits"]["hits"]
    best = {hit["_source"]["genrefacet"]["genre"]: hit["_score"] for hit in reversed(every)}
    groups = client.search(**search, ext={"genrefacet": {"collapse": False}})["genrefacet"][
        "groups"
    ]
    assert {group["genre"]: group["hits"][0]["score"] for group in groups} == best
    assert all(len(group["hits"]) == min(group["count"], 3) for group in groups)


def test_the_clients_other_calls_and_errors(client, index, documents):
    assert sum(1 for _ in helpers.scan(client, index=index, _source=False)) == len(documents)
    [found] = client.msearch(index=index, searches=[{}, {"ext": {"genrefacet": {}}}])["responses"]
    assert found["genrefacet"]["total"] == len(documents)
    with pytest.raises(NotFoundError):
        client.search(index=f"{index}-missing", ext={"genrefacet": {}})
    with pytest.raises(BadRequestError, match="groups, blend, flat"):
        client.search(index=index, ext={"genrefacet": {"view": "grid"}})
