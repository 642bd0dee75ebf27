"""Adding, reading, correcting and deleting pages from Python."""

import datetime
import json
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from typing import get_type_hints

import numpy as np
import pytest
from elasticsearch import Elasticsearch

from genrefacet import api, api_types
from genrefacet.indexer.site import site_writer
from support.blog import blog, post
from support.document_files import docx_file, paragraph
from support.manual import code_blocks
from support.servers import fresh_name, only_on_elasticsearch

URL = "http://a.example/1"


def record(number, **more):
    return {"url": f"http://a.example/{number}", "text": f"Otter number {number}", **more}


def as_records(pages):
    return [{"url": page.url, "html": page.html} for page in pages]


@pytest.fixture
def index(location):
    with api.Index(location.index, create=True) as opened:
        yield opened


@pytest.fixture
def folder(tmp_path):
    with api.Index(tmp_path / "folder", create=True) as opened:
        yield opened


def test_the_manual_s_code_runs(server_url, tmp_path, monkeypatch, capsys):
    only_on_elasticsearch(server_url, "the official client")
    monkeypatch.chdir(tmp_path)
    with fresh_name(server_url) as name:
        code = "".join(code_blocks("python-api.md", "python"))
        exec(code.replace("http://127.0.0.1:9200", server_url).replace('"pages"', repr(name)), {})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "2 indexed"
    assert "faq ['Bird flu: questions and answers']" in lines
    assert any(line.startswith("0 failed no url field") for line in lines)
    assert "bulletin manual" in lines
    assert "2 ['https://example.org/1', 'https://example.org/faq.html']" in lines
    assert "1 found" in lines
    assert lines[-1] == "['Geese on the marsh', 'Bird flu returns']"


def test_a_facet_that_looks_like_a_slip_is_taken_when_called_new(index):
    index.add(record(1))
    with pytest.raises(api.GenrefacetError, match="Did you mean"):
        index.relabel(URL, tonic="gin")
    index.relabel(URL, tonic="gin", new=True)
    assert index.get(URL)["tonic"] == "gin"


def test_a_page_is_added_corrected_replaced_and_deleted(index):
    assert index
    assert (len(index), list(index), index.get(URL), URL in index) == (0, [], None, False)
    assert index.add(record(number) for number in (1, 2))["indexed"] == 2
    assert index.add(record(1))["unchanged"] == 1
    assert index.relabel(URL, genre="faq")["changed"] == 1
    index.add([record(1, text="A beaver now")])
    page = index.get(URL)
    assert (page["text"], page["genre"]) == ("A beaver now", "faq")
    assert index.get(page["id"]) == page
    assert index.search("otter")["total"] == 1
    assert index.delete([]) == {"deleted": 0}
    assert index.delete([URL, "http://a.example/never"]) == {"deleted": 1}
    assert [page["url"] for page in index] == ["http://a.example/2"]
    assert index.delete(patterns="a.example/*", block=True) == {"deleted": 1}
    assert index.add([record(2)])["left_out"][0]["reason"] == "blocked by delete"


def test_bad_records_are_named_and_the_rest_are_kept(index):
    endless = record(4)
    endless["itself"] = endless
    odd = record(5, text="half an emoji \ud83d", seen=datetime.date(2025, 3, 1))
    odd |= {"rank": np.int64(3), "price": float("nan"), 7: {10**30}}
    given = [record(0), "a string", {"title": "T"}, record(3, text=""), endless, odd]
    summary = index.add([*given, record(6, deep=reduce(lambda inner, _: [inner], range(280)))])
    assert [(one["position"], one["outcome"]) for one in summary["left_out"]] == [
        (1, "failed"),
        (2, "failed"),
        (3, "skipped"),
        (4, "failed"),
        (6, "failed"),
    ]
    assert (summary["read"], summary["indexed"], len(index)) == (7, 2, 2)
    kept = index.get("http://a.example/5")
    assert [kept[name] for name in ("seen", "rank", "price")] == ["2025-03-01", 3, None]
    assert kept["7"] == [str(10**30)]
    assert 7 in odd, "the caller's record is left as it was"


def test_bytes_are_read_as_a_server_s_answer_is(folder):
    summary = folder.add(
        [
            {"url": URL, "html": "<meta charset=gbk><title>通知</title><p>放假".encode("gbk")},
            {"url": f"{URL}.docx", "body": docx_file(paragraph("Minutes of the board"))},
            {"url": f"{URL}.png", "html": b"\x89PNG\r\n\x1a\n" + bytes(99)},
        ]
    )
    assert [one["position"] for one in summary["left_out"]] == [2]
    assert folder.get(URL)["title"] == "通知"
    assert "word" in folder.search("minutes", view="flat")["hits"][0]["media_type"]


def test_a_record_s_own_fields_can_be_named_searched_and_filtered(folder):
    given = {"at": URL, "post": {"body": "Otters"}, "author": "Maple", "shelf": "top"}
    fields = {"url": "at", "text": "post.body"}
    folder.add([given], fields=fields, search_fields=["author"], filter_fields="shelf")
    assert folder.search("maple otters", filter="shelf=top")["total"] == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.add("pages.jsonl"), "Give a list of dicts"),
        (lambda index: index.add([], fields={"txt": "body"}), "Did you mean 'text'"),
        (lambda index: index.delete("a.example/*"), "give it in patterns"),
        (lambda index: index.delete(None), "urls cannot be of type NoneType"),
        (lambda index: index.relabel([URL], genre="faq"), "is not in"),
        (lambda index: index.relabel([URL], genre=None), "genre cannot be of type"),
        (lambda _: api.Index("pages", client="http://127.0.0.1"), "client cannot be of type str"),
    ],
)
def test_a_wrong_call_is_refused_with_its_remedy(folder, call, message):
    with pytest.raises(api.GenrefacetError, match=message):
        call(folder)


def test_many_small_adds_end_as_one_large_one_does(tmp_path, folder, monkeypatch):
    def shown(index):
        results = index.search("orchid OR garden", view="flat", size=99)
        return sorted((hit["url"], hit["snippet"], hit["genre"]) for hit in results["hits"])

    monkeypatch.setattr(site_writer, "GLANCED_PAGES", 5)
    records = as_records([*blog(), post(99)])
    folder.add(records)
    with api.Index(tmp_path / "small", create=True) as small, ThreadPoolExecutor(3) as threads:
        assert sum(one["indexed"] for one in threads.map(small.add, records)) == len(records)
    assert not (tmp_path / "small/shelf/sites-pending").exists()
    with api.Index(tmp_path / "small") as small:
        assert shown(small) == shown(folder)


def test_the_types_name_the_fields_that_are_returned(folder):
    summary = folder.add([record(1, title="Otters"), {}])
    grouped, flat = folder.search("otter", explain=True), folder.search("otter", view="flat")
    returned = {
        api_types.Summary: summary,
        api_types.LeftOut: summary["left_out"][0],
        api_types.Document: folder.get(URL),
        api_types.Results: grouped | flat,
        api_types.Group: grouped["groups"][0],
        api_types.Hit: grouped["groups"][0]["hits"][0],
        api_types.Suggestion: folder.suggest("ott")[0],
        api_types.Change: folder.relabel(URL, genre="faq"),
        api_types.Deleted: folder.delete(URL),
    }
    for kind, value in returned.items():
        assert kind.__required_keys__ <= value.keys() <= get_type_hints(kind).keys(), kind


@pytest.fixture
def client(secure_server):
    login = (secure_server["user"], secure_server["password"])
    with Elasticsearch(secure_server["url"], basic_auth=login, ca_certs=secure_server["ca"]) as own:
        yield own
        for name in own.indices.get(index="own-client*"):
            own.indices.delete(index=name)


def test_a_caller_s_client_brings_its_own_credentials_and_stays_open(client):
    with pytest.raises(api.GenrefacetError, match="There is no index"):
        api.Index("own-client", client=client)
    with api.Index("own-client", client=client, create=True) as index:
        index.add([record(1), record(2)])
        index.relabel(URL, genre="faq")
        assert (index.search("otter", genre="faq")["total"], len(list(index))) == (1, 2)
    assert client.count(index="own-client")["count"] == 2
    with pytest.raises(api.GenrefacetError, match="refused the credentials"):
        api.Index("own-client", client=client.options(basic_auth=("elastic", "wrong")))


def test_other_clients_can_match_and_highlight(client):
    texts = {1: "The module speaks Bluetooth.", 2: "模块支持低功耗蓝牙。", 3: "蓝色的牙刷"}
    with api.Index("own-client", client=client, create=True) as index:
        index.add(record(number, title=f"Module {number}", text=texts[number]) for number in texts)

        def urls(**body):
            hits = client.search(index="own-client", **body)["hits"]["hits"]
            return [hit["_source"]["url"] for hit in hits]

        assert len(urls(query={"match": {"title": "MODULE"}})) == 3
        assert urls(query={"match": {"text": "低功耗蓝牙"}})[0] == "http://a.example/2"
        assert urls(query={"match_phrase": {"text": "蓝牙"}}) == ["http://a.example/2"]
        assert urls(body=index.query_body("bluetoth")) == [URL]
        assert urls(body=index.query_body("module", lang="zh", size=1, page=3)) == []
    marked = client.search(
        index="own-client",
        query={"match": {"text": "bluetooth"}},
        highlight={"fields": {"text": {}}},
    )
    assert marked["hits"]["hits"][0]["highlight"] == {
        "text": ["The module speaks <em>Bluetooth</em>."]
    }


def test_a_query_body_stays_within_the_clauses_that_a_server_takes(client, monkeypatch):
    with api.Index("own-client", client=client, create=True) as index:
        index.add([record(1, title="Module", text="The module speaks Bluetooth.")])
        assert "title_words" in json.dumps(index.query_body("module bluetooth"))
        monkeypatch.setattr("genrefacet.indexer.stores.server.query_dsl._MOST_CLAUSES", 25)
        body = index.query_body("module bluetooth")
    assert "title_words" not in json.dumps(body)
    assert client.search(index="own-client", body=body)["hits"]["total"]["value"] == 1
