"""The proxy before an index of many shards, and before one that genrefacet built."""

from collections import Counter

from support.documents import filled_store, make_document
from support.foreign import Application, EnrichingAdmin
from support.proxying import asking, send


def test_sites_are_counted_on_every_shard(proxy, server_location, tmp_path):
    sites = [f"s{n}.example" for n in range(200) for _ in range(5 if n % 10 == 9 else 3)]
    pages = {
        str(n): {"link": f"http://{site}/{n}", "body": "otter"} for n, site in enumerate(sites)
    }
    Application(server_location.index).create(number_of_shards=5).put(pages)
    EnrichingAdmin(server_location, tmp_path).enrich(fields="url=link,text=body")
    name = server_location.index.rpartition("/")[2]
    results = send(proxy, "POST", f"/{name}/_search", asking()).json["genrefacet"]
    assert results["counts"] == "all"
    assert results["facets"]["site"] == dict(Counter(sites).most_common(20))


def test_an_index_that_we_built_gives_its_stored_labels(proxy, server_location):
    pages = [
        make_document(f"http://{genre}.example/", genre, text, genre=genre, facets={"kind": "tale"})
        for genre, text in (("faq", "Does an otter swim?"), ("images", "An otter at dawn."))
    ]

    def search(**options):
        body = asking({"query": {"match": {"body_words": "otter"}}}, **options)
        return send(proxy, "POST", f"/{name}/_search", body).json["genrefacet"]

    name = server_location.index.rpartition("/")[2]
    with filled_store(server_location, pages):
        assert search()["facets"]["genre"] == {"faq": 1, "images": 1}
        assert search(group_by="kind")["facets"]["kind"] == {"tale": 2}
        [hit] = search(view="flat", genre="faq")["hits"]
    assert (hit["url"], hit["title"], hit["genre"]) == ("http://faq.example/", "faq", "faq")
    assert hit["snippet"] == "Does an otter swim?"
