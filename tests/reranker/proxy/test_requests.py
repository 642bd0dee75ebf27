"""What a search costs the server, and that the cheaper ways give the same answer."""

import json

import pytest

from genrefacet.indexer.stores.foreign.enrichment import GENRE_ON_HOST, KEY, SUMMARY
from genrefacet.reranker.proxy.upstream import Upstream
from support.foreign import Application, EnrichingAdmin
from support.proxying import asking, ids, page, send
from support.servers import ask


@pytest.fixture
def sent(monkeypatch):
    """The bodies of the proxy's requests."""
    bodies, real = [], Upstream.ask
    monkeypatch.setattr(
        Upstream, "ask", lambda self, one: bodies.append(one.body.decode()) or real(self, one)
    )
    return bodies


@pytest.fixture
def admin(server_location, tmp_path):
    return EnrichingAdmin(server_location, tmp_path)


@pytest.fixture
def enriched(server_location, admin):
    def make(pages):
        application = Application(server_location.index).create().put(pages)
        admin.enrich()
        return application

    return make


@pytest.fixture
def search(proxy, server_location, sent):
    def run(body=None, **options):
        sent.clear()
        name = server_location.index.rpartition("/")[2]
        answer = send(proxy, "POST", f"/{name}/_search", asking(body, **options))
        assert "warning" not in answer.headers
        return {key: value for key, value in answer.json.items() if key != "took"}

    return run


def as_first_released(application, chosen):
    sources = {id: ask("GET", f"{application.url}/_source/{id}") for id in chosen}
    for source in sources.values():
        del source[KEY][SUMMARY], source[KEY][GENRE_ON_HOST]
    application.put(sources)


def pages(count=32):
    """News, and shops from 24 on. Longer pages would tie in score."""
    shop = {"headline": "engine"}
    return {
        str(n): one | (shop | {"body": one["body"].replace("river", "engine")} if n >= 24 else {})
        for n, one in enumerate(map(page, range(count)))
    }


def without_scores(answer):
    """A document that is written again changes the statistics."""
    hits = answer[KEY]["hits"]
    return [(hit["id"], hit["genre"], hit["duplicates"], hit["_source"]) for hit in hits]


@pytest.mark.parametrize("query", ["otter", "buy otter"])
def test_a_blend_loads_only_the_hits_that_it_shows(enriched, search, sent, query):
    def blend():
        return search({"_source": ["rank"]}, view="blend", query=query)

    application, light = enriched(pages()), blend()
    survey, completion = sent
    assert "_source" not in survey
    assert len(json.loads(completion)["query"]["bool"]["filter"]["terms"][f"{KEY}.{SUMMARY}"]) == 10
    assert ("24" in ids(light)) == (query == "buy otter")  # a shop from beyond the window
    for chosen in (["25"], ["3"], pages().keys() - {"25", "3"}):
        as_first_released(application, chosen)
        assert without_scores(blend()) == without_scores(light)
    assert SUMMARY not in sent[-1]


@pytest.mark.parametrize("copies", [3, 30])
def test_exact_copies_are_told_apart(enriched, search, copies):
    enriched({str(number): page(0) | {"rank": number} for number in range(copies)})
    hits = [
        hit
        for start in (0, 2)
        for hit in search({"from": start, "size": 2}, view="flat", collapse=False)["hits"]["hits"]
    ]
    assert len({hit["_id"] for hit in hits}) == len(hits) == min(copies, 4)
    assert all(hit["_id"] == str(hit["_source"]["rank"]) for hit in hits)


def test_a_hit_that_changes_during_a_search_stays_in_it(enriched, search, monkeypatch):
    application, real = enriched(pages(5)), Upstream.ask

    def overtaken(self, request):
        if b'"terms":{"genrefacet._summary"' in request.body:
            application.put({"0": page(0) | {"rank": 99}})
        return real(self, request)

    monkeypatch.setattr(Upstream, "ask", overtaken)
    hits = search(view="flat")["hits"]["hits"]
    assert sorted(hit["_source"]["rank"] for hit in hits) == [1, 2, 3, 4, 99]


def test_other_hosts_are_asked_for_only_if_a_genre_has_any(enriched, admin, search, sent):
    def news():
        return [hit["id"] for hit in search({"size": 5})[KEY]["groups"][0]["hits"]]

    crawl = pages()
    for number in range(24):
        crawl[str(number)]["link"] = f"https://news.example/{number}"
    application = enriched(crawl)
    assert (news(), len(sent)) == (["0", "1", "2"], 1)

    application.put({"23": page(23)})
    admin.enrich()
    assert (news(), len(sent)) == (["0", "1", "23"], 2)
