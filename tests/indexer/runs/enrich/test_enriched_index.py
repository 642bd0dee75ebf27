"""relabel on an index that enrich has labelled."""

import pytest

from genrefacet.indexer.core.location import Location
from support.foreign import Application, EnrichingAdmin, article
from support.relabelling import model_file, word_model
from support.servers import ask

FIRST = "https://a.example/1"
PAGES = {
    "1": article(1),
    "2": article(2, "engine"),
    "3": {"link": "https://www.b.example/3", "headline": "禽流感", "body": "river"},
    "4": {"link": "https://www.b.example/4", "headline": "家禽的感觉很流行", "body": "river"},
}


@pytest.fixture
def enriched(application, admin):
    application.create().put(PAGES)
    admin.enrich()
    return application


def test_corrections_outlast_an_overwrite_a_removal_and_a_new_model(enriched, admin, tmp_path):
    assert admin.relabel("set", FIRST, "--genre", "faq", "--label", "kind=a/b")["changed"] == 1
    assert admin.relabel("rule", "add", "www.b.example/*", "--genre", "blog")["changed"] == 2
    corrected = {"1": "faq", "2": "shop", "3": "blog", "4": "blog"}
    assert (enriched.labels(), enriched.own_fields()) == (corrected, PAGES)
    assert ask("GET", f'{enriched.url}/_count?q=genrefacet.kind:"a/b"')["count"] == 1

    enriched.put({"1": article(1, "engine")})
    assert admin.enrich()["indexed"] == 1
    assert enriched.labels() == corrected
    admin.json("enrich", "--remove")
    admin.enrich()
    assert enriched.labels() == corrected

    other = model_file(tmp_path, word_model("genre", river="images", engine="product"))
    assert admin.relabel("predict", "--model", other) == {"changed": 1, "predicted": 4}
    assert admin.json("enrich", "--workers=1")["unchanged"] == 4
    admin.relabel("unset", "--filter", "kind=a", "--yes")
    admin.relabel("rule", "remove", "1")
    assert enriched.labels() == {"1": "product", "2": "product", "3": "images", "4": "images"}
    assert "kind" not in enriched.hits()["1"]["_source"]["genrefacet"]


def test_choosing_and_reviewing_pages(enriched, admin):
    def chosen(*choice):
        return admin.relabel("set", *choice, "--genre", "faq", "--dry-run")["changed"]

    assert chosen("--query", "禽流感") == 1
    assert chosen("--query", "river -site:a.example") == 2
    assert chosen("--query", "river -禽流感", "--site", "b.example") == 1
    assert chosen("--query", "禽流感 OR nowhere") == 1
    assert chosen("--query", "?!") == 0
    assert chosen("--filter", "genre=shop") == 1
    assert "no features" in admin.refusal("relabel", "review", "--filter", "url_depth>1")
    (page,) = admin.relabel("review", "--filter", "genre=shop")["pages"]
    assert (page["title"], page["label"], page["excerpt"]) == ("engine", "shop", "engine engine")


def test_a_query_reaches_into_nested_fields(application, admin):
    parts = [{"text": "river"}, {"text": "spring flood"}]
    application.create({"properties": {"parts": {"type": "nested"}}}).put({"p1": {"parts": parts}})
    admin.enrich(fields="text=parts.text")
    assert admin.relabel("set", "--query", "flood", "--topic", "travel", "--yes")["changed"] == 1
    assert admin.labels("topic") == {"p1": ("travel", "manual")}


def test_documents_at_one_url_share_a_correction_but_not_predictions(application, admin):
    application.create().put({"a": article(1), "b": article(1, "engine")})
    admin.enrich()
    admin.relabel("set", FIRST, "--genre", "faq")
    assert application.labels() == {"a": "faq", "b": "faq"}
    admin.relabel("undo")
    assert application.labels() == {"a": "news", "b": "shop"}


def test_an_index_and_its_alias_do_not_split_the_corrections(server_location, admin, tmp_path):
    alias = server_location.index.rpartition("/")[2]
    behind = Application(f"{server_location.index}-1").create(aliases=[alias]).put(PAGES)
    admin.enrich()
    admin.relabel("set", FIRST, "--genre", "faq")
    other = EnrichingAdmin(Location(behind.url), tmp_path)
    assert f"under the name '{alias}'" in other.refusal("relabel", "set", FIRST, "--genre", "blog")
    assert f"under the name '{alias}'" in other.refusal("enrich", "--fields", "text=body")
    assert behind.labels()["1"] == "faq"


def test_the_passages_of_one_page_count_once(application, admin):
    application.create().put({"1": article(1), "2": article(1, "engine")})
    admin.enrich()
    assert admin.relabel("rule", "add", "a.example/*", "--genre", "blog")["changed"] == 1
    assert application.labels() == {"1": "blog", "2": "blog"}


def test_explain_reads_an_enriched_page(enriched, admin):
    assert admin.json("explain", FIRST)["facets"]["genre"][0]["label"] == "news"
    assert "Did you mean 'https://a.example/" in admin.refusal("explain", f"{FIRST}.html")


def test_show_and_export_read_an_enriched_index(enriched, admin):
    shown = admin.json("show", FIRST)
    assert (shown["url"], shown["genre"]) == (FIRST, "news")
    assert FIRST in admin.run("export", "--genre", "news").stdout
