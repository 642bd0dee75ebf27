import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.urls import page_id
from support.cli import refusal, run, run_json, run_lines
from support.documents import filled_store, make_document

NEWS, FAQ = "http://a.example/news", "http://b.example/faq"


@pytest.fixture(scope="module")
def at(tmp_path_factory):
    location = Location(str(tmp_path_factory.mktemp("documents") / "index"))
    documents = [
        make_document(NEWS, "[bold]Flu[/bold]", "Birds \x1b[2J are ill.", genre="news"),
        make_document(FAQ, "问答", "禽流感怎么办", genre="faq"),
    ]
    with filled_store(location, documents):
        return "--index", location.index


def test_show_takes_urls_and_ids(at):
    shown = run_lines("show", "http://A.example:80/news#top", page_id(FAQ), *at)
    assert [document["url"] for document in shown] == [NEWS, FAQ]


def test_show_prints_crawled_text_as_text(at):
    printed = run("show", NEWS, *at).stdout
    assert "[bold]Flu[/bold]" in printed
    assert "\x1b" not in printed


def test_an_unknown_page_is_refused_with_the_nearest(at):
    assert f"Did you mean '{NEWS}'" in refusal("show", "http://a.example/new", *at)


def test_export_takes_filters(at):
    assert [one["text"] for one in run_lines("export", "--genre", "问答", *at)] == ["禽流感怎么办"]


def test_stats(at):
    counted = run_json("stats", *at)
    assert (counted["total"], counted["facets"]["genre"]) == (2, {"news": 1, "faq": 1})
    assert "新闻" in run("stats", *at).stdout


def test_a_missing_index_is_named_and_not_made(tmp_path):
    assert "nowhere" in refusal("stats", "--index", tmp_path / "nowhere")
    assert not (tmp_path / "nowhere").exists()


@pytest.mark.parametrize("site", ["例子.中国", "XN--fsqu00a.xn--fiqs8s"])
def test_a_site_is_known_in_either_spelling(tmp_path, site):
    urls = ["http://www.xn--fsqu00a.xn--fiqs8s/a", "http://例子.中国/b"]
    location = Location(str(tmp_path / "index"))
    with filled_store(location, [make_document(url, "禽流感", url) for url in [*urls, NEWS]]):
        exported = run_lines("export", "--site", site, "--index", location.index)
    assert sorted(document["url"] for document in exported) == urls
    assert {document["site"] for document in exported} == {"xn--fsqu00a.xn--fiqs8s"}


@pytest.mark.parametrize("command", ["stats", "export"])
def test_a_filter_on_a_facet_that_the_index_lacks_is_pointed_out(at, command):
    assert "Did you mean 'genre'?" in run(command, "--filter", "gnere=news", *at).stderr
