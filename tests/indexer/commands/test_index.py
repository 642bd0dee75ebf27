import json
from pathlib import Path

import pytest

from genrefacet.api import Index
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from support.cli import invoke, refusal, run, run_json
from support.crawls import html_page, response, write_jsonl, write_warc
from support.servers import ask


@pytest.fixture
def crawl(tmp_path):
    return write_warc(
        tmp_path / "crawl.warc.gz",
        [
            response("http://example.org/flu", html_page("禽流感", "禽流感疫苗的研究有了进展。")),
            response("http://example.org/cars", html_page("Cars", "Electric cars are selling.")),
            response("http://example.org/gone", html_page("Gone"), status=404),
        ],
    )


def test_index_then_search_then_index_again(crawl, location):
    at = ("--index", location.index)
    counts = {"read": 3, "indexed": 2, "unchanged": 0, "skipped": 1, "failed": 0}
    assert run_json("index", crawl, *at) == counts
    found = run_json("search", "禽流感", *at)
    assert [hit["url"] for hit in found["groups"][0]["hits"]] == ["http://example.org/flu"]
    assert run_json("index", crawl, *at) == counts | {"indexed": 0, "unchanged": 2}


def test_the_summary_points_to_a_report_of_what_was_left_out(crawl, tmp_path):
    broken = tmp_path / "pages.jsonl"
    broken.write_text('{"url": "http://example.org/x", "text": "whole"}\n{"url": "http://exa')
    done = run("index", crawl, broken, "--index", tmp_path / "index", status=1)
    assert "5 records: 3 indexed, 0 unchanged, 1 skipped, 1 failed" in done.stderr
    report = Path(done.stderr.splitlines()[-1].partition(": ")[2])
    failed, skipped = map(json.loads, report.read_text().splitlines())
    report.unlink()
    assert (skipped["outcome"], skipped["url"]) == ("skipped", "http://example.org/gone")
    assert "404" in skipped["reason"]
    assert (failed["outcome"], failed["file"]) == ("failed", str(broken))
    assert failed["position"] > 0


def test_a_report_never_overwrites_another_file(crawl):
    before = crawl.read_bytes()
    assert "not a report" in refusal("classify", crawl, "--report", crawl)
    assert crawl.read_bytes() == before


def test_a_missing_path_makes_no_index(crawl, tmp_path):
    assert "nowhere" in refusal("index", crawl, "nowhere", "--index", tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_a_second_run_is_refused_while_one_writes(crawl, tmp_path):
    folder = str(tmp_path / "index")
    with open_store(Location(folder), create=True) as store, store.writer():
        assert folder in refusal("index", crawl, "--index", folder)
        assert run_json("stats", "--index", folder)["total"] == 0


def test_the_dictionary_stays_with_the_index(tmp_path):
    at = ("--index", tmp_path / "index", "--workers", 1)
    (tmp_path / "words.txt").write_text("量子纠缠态 5 n\n", encoding="gbk")
    first = write_jsonl(tmp_path / "1.jsonl", [{"url": "urn:x:1", "text": "纠缠不清的量子状态"}])
    later = write_jsonl(tmp_path / "2.jsonl", [{"url": "urn:x:2", "text": "制备量子纠缠态"}])
    run("index", first, "--dictionary", tmp_path / "words.txt", *at)
    run("index", later, *at)
    assert "量子纠缠态" in run_json("show", "urn:x:2", *at[:2])["keywords"]


def test_a_server_s_index_remembers_to_leave_out_the_readable_text(crawl, server_location):
    def texts():
        hits = ask("GET", f"{server_location.index}/_search")["hits"]["hits"]
        return [hit["_source"]["text"] for hit in hits]

    invoke("index", crawl, "--index", server_location.index, "--workers", 1, "--no-readable-text")
    with Index(server_location.index) as index:
        index.add({"url": "http://example.org/otters", "text": "Otters"})
        assert (texts(), index.search("otters")["total"]) == ([None] * 3, 1)
