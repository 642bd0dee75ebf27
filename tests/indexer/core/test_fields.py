import json

import pytest

from genrefacet.indexer.core.fields import usual_fields, value_at
from genrefacet.indexer.sources.inputs import read_paths
from genrefacet.indexer.sources.read_options import ReadOptions
from genrefacet.indexer.stores.foreign.documents import ForeignDocument
from genrefacet.reranker.retrieve.given_hits import is_lone_hit, read_hits

URL, TITLE, TEXT = "http://a.example/flu", "禽流感", "Bird flu is back."
NAMES = [
    ("url", "title", "text"),
    ("网址", "标题", "正文"),
    ("page_url", "Page Title", "full_text"),
    ("Link", "headline", "body"),
    ("href", "name", "page_content"),
    ("permalink", "subject", "main_text"),
    ("uri", "heading", "contents"),
]


def by_index(record, tmp_path):
    (tmp_path / "pages.jsonl").write_text(json.dumps(record))
    [page] = read_paths([str(tmp_path / "pages.jsonl")], ReadOptions())
    return page


def by_rerank(record, _):
    return read_hits([{"_id": "7", "_source": record}])[0].raw_page()


def by_proxy(record, _):
    return ForeignDocument("pages", "7", None, 0, 1, record).raw_page(None)


def by_enrich(record, _):
    fields = usual_fields(record)
    assert fields
    return ForeignDocument("pages", "7", None, 0, 1, record).raw_page(fields)


ENTRANCES = pytest.mark.parametrize("read", [by_index, by_rerank, by_proxy, by_enrich])


@ENTRANCES
@pytest.mark.parametrize("names", NAMES)
def test_every_entrance_reads_the_same_names(read, names, tmp_path):
    record = {"id": 3, "summary": "Flu."} | dict(zip(names, (URL, TITLE, TEXT), strict=True))
    page = read(record, tmp_path)
    assert (page.url, page.title, page.text, page.html) == (URL, TITLE, TEXT, None)


@ENTRANCES
@pytest.mark.parametrize("name", ["html", "raw_html", "body_html", "源码", "content"])
def test_every_entrance_finds_the_html(read, name, tmp_path):
    page = read({"url": [URL, "http://b.example/"], name: "Flu<br>is back"}, tmp_path)
    assert (page.url, page.html) == (URL, "Flu<br>is back")


def test_a_hit_takes_a_key_for_its_url_only_if_that_is_an_address():
    hits = read_hits([{"id": URL}, {"id": 7, "address": "1 Main Street"}])
    assert [hit.string("url") for hit in hits] == [URL, ""]


def test_a_lone_hit_is_told_from_a_response():
    assert is_lone_hit({"网址": URL, "正文": TEXT})
    assert not is_lone_hit({"name": "site search", "results": []})


def test_a_name_without_an_underscore_leads():
    [hit] = read_hits([{"_score": 1, "score": 2, "_id": "a", "id": "b", "title": TITLE}])
    assert (hit.score, hit.string("id")) == (2, "b")


def test_an_index_with_only_a_title_has_no_usual_fields():
    assert usual_fields(["url", "name", "story"]) is None


def test_a_path_leads_through_objects_and_arrays():
    record = {"meta": {"source.url": URL}, "parts": [{"text": "a"}, {"text": "b"}]}
    found = [value_at(record, path) for path in ("meta.source.url", "parts.text", "meta.no")]
    assert found == [URL, ["a", "b"], None]


def test_hits_that_cannot_be_read_are_warned_of(caplog):
    read_hits([{"url": URL, "genre": "news"}, {"title": TITLE}])
    assert not caplog.messages
    read_hits([{"title": TITLE}, {"adresse": URL, "texte": TEXT}])
    [warning] = caplog.messages
    assert "1 of 2 hits. Hit 2 has the fields ['adresse', 'texte']" in warning
