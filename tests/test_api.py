import pytest

from genrefacet import api
from genrefacet.indexer.stores.shelved import save_dictionary
from genrefacet.indexer.text.analyzer import Analyzer
from genrefacet.reranker import reloader
from support.documents import filled_store, make_document
from support.paths import EXAMPLES


def test_enricher_html_and_plain_text():
    html = (EXAMPLES / "crawl/www.county.example/health/bird-flu-faq.html").read_bytes()
    document = api.enrich("http://www.county.example/health/bird-flu-faq.html", html)
    assert (document["genre"], document["lang"], document["site"]) == (
        "faq",
        "en",
        "county.example",
    )
    plain = api.enrich("http://a.example/", title="禽流感", text="多地报告禽流感疫情。")
    assert (plain["lang"], plain["genre_source"]) == ("zh", "model")


def test_an_index_is_searched_with_the_options_of_the_command(location, tmp_path):
    documents = [make_document(f"http://a.example/{g}", "Flu", genre=g) for g in ("news", "faq")]
    (tmp_path / "cues.txt").write_text("[faq]\nworries")
    with filled_store(location, documents), api.Index(location.index) as index:
        results = index.search("flu worries", view="blend", size=1, cues=tmp_path / "cues.txt")
        assert (results["total"], [hit["genre"] for hit in results["hits"]]) == (2, ["faq"])
        assert index.search(genre=["news"])["total"] == 1


def test_an_open_index_picks_up_a_new_dictionary(location, monkeypatch):
    monkeypatch.setattr(reloader, "REFRESH_SECONDS", 0)
    monkeypatch.setattr(reloader, "WAIT_SECONDS", 60)
    documents = [make_document("http://a.example/", "", "疫情之一是禽流感")]
    with filled_store(location, documents) as store, api.Index(location.index) as index:
        assert index.search("禽流感疫情")["total"] == 1
        save_dictionary(store, Analyzer("禽流感疫情").dictionary)
        assert index.search("禽流感疫情")["total"] == 0


def test_rerank_groups_hits():
    hits = [{"title": "a", "genre": "news"}, {"title": "b", "genre": "images"}]
    assert [group["genre"] for group in api.rerank("猫图片", hits)["groups"]] == ["images", "news"]


def test_every_refusal_is_the_one_error_class(tmp_path):
    refused = [
        lambda: api.enrich("http://a.example/", b""),
        lambda: api.enrich("http://a.example/", text="Flu", models=[tmp_path / "none.model"]),
        lambda: api.Index(tmp_path / "missing"),
        lambda: api.rerank("flu", [], veiw="flat"),
        lambda: api.rerank("flu", [], max_query_characters=2),
    ]
    for call in refused:
        with pytest.raises(api.GenrefacetError):
            call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.enrich("http://a.example/", EXAMPLES), "html cannot be of type PosixPath"),
        (lambda: api.enrich("http://a.example/", text=float("nan")), "text cannot be of type"),
        (lambda: api.enrich(None, "<p>Flu"), "url cannot be of type NoneType"),
        (lambda: api.Index(None), "index cannot be of type NoneType"),
        (lambda: api.rerank(None, []), "query cannot be of type NoneType"),
        (lambda: api.rerank("flu", [], max_query_characters="9"), "Give a whole number"),
        (lambda: api.rerank("flu", [], fields="title=headline"), "must map names to names"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, message):
    with pytest.raises(api.GenrefacetError, match=message):
        call()


def test_none_stands_for_a_missing_title():
    assert api.enrich("http://a.example/", title=None, text="Flu", models=None)["text"] == "Flu"
