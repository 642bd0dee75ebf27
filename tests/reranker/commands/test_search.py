import json
import os
import re

import pytest
from rich.cells import cell_len

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.relabel.changes import Change, Edit
from support.cli import refusal, run, run_json
from support.documents import filled_store, make_document

CHINESE = "入冬以来，多地（包括 Lakeside 一带）报告禽流感疫情，专家提醒市民注意个人卫生。" * 3
DOCUMENTS = [
    make_document("http://a.example/1", "禽流感疫情", CHINESE, published="2024-03-01"),
    make_document("http://a.example/2", "旧闻", "那年也有禽流感"),
    make_document("http://b.example/\x1b]0;x", "[red]\x1b[2J\u202e", "禽流感\x07", genre="images"),
]
COLOUR = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search") / "index"
    with filled_store(Location(str(folder)), DOCUMENTS):
        return folder


def test_json_has_the_promised_fields(index):
    results = run_json("search", "禽流感", "图片", "--index", index, "--size", 1)
    assert (results["query"], results["total"], results["intent"]) == ("禽流感 图片", 3, "images")
    assert results["facets"]["genre"] == {"news": 2, "images": 1}
    assert [(group["genre"], group["count"]) for group in results["groups"]] == [
        ("images", 1),
        ("news", 2),
    ]
    [hit] = results["groups"][1]["hits"]
    assert hit.keys() >= {"id", "url", "title", "snippet", "score", "genre", "topic"}


def test_a_search_first_applies_what_a_killed_process_had_logged(tmp_path):
    with filled_store(Location(str(tmp_path / "index")), DOCUMENTS[:1]) as store:
        rule = Edit("a.example/*", {"genre": "blog"}, {"genre": None})
        store.log.append(Change("rule add", rules=(rule,)).to_entry())
    assert run_json("search", "--index", tmp_path / "index")["facets"]["genre"] == {"blog": 1}


def test_piped_output_is_plain_and_crawled_text_is_harmless(index):
    output = run("search", "禽流感", "--index", index, "--size", 1).stdout
    assert output.startswith("3 pages for 禽流感\n")
    assert "\n  1. 禽流感疫情\n     http://a.example/1 · news · 2024-03-01\n" in output
    assert "[red]" in output
    assert "--page 2" in output
    assert not re.search("[\x1b\x07\u202e]", output)


def test_a_terminal_gets_marked_words_and_full_lines_that_fit(index):
    terminal = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "50", "NO_COLOR": ""}
    output = run("search", "禽流感", "--genre", "news", "--index", index, env=terminal).stdout
    assert "\x1b[33m\x1b[1m禽流感\x1b[0m" in output
    lines = COLOUR.sub("", output).splitlines()
    assert max(map(cell_len, lines)) == 50
    wrapped = lines[lines.index("     http://a.example/1 · 2024-03-01") + 1 :][:3]
    assert all(cell_len(line) > 38 and line.strip()[0] not in "，。）" for line in wrapped)


def test_no_match_says_what_to_try(index):
    assert "--everywhere" in run("search", "zebra", "--index", index).stdout


def test_bad_input_is_one_line(index, tmp_path):
    assert "Did you mean 'news'" in refusal("search", "x", "--genre", "newz", "--index", index)
    assert "missing" in refusal("search", "x", "--index", tmp_path / "missing")
    assert "not JSON" in refusal("rerank", "x", stdin="[{")
    assert "no hits" in refusal("rerank", "x")


def test_rerank_reads_lines_and_keeps_huge_numbers():
    hits = [{"title": "a", "genre": "news", "n": 2**70}, {"title": "b", "genre": "faq"}]
    lines = "\n".join(map(json.dumps, hits))
    results = run_json("rerank", "flu faq", "--view", "blend", stdin=lines)
    assert [(hit["title"], hit.get("n")) for hit in results["hits"]] == [("b", None), ("a", 2**70)]


def test_rerank_takes_the_query_from_its_input():
    body = {"query": "flu", "hits": [{"title": "Bird flu", "genre": "news"}]}
    assert (
        "1 page for flu\n\nNews · 1 page\n  1. Bird flu"
        in run("rerank", stdin=json.dumps(body)).stdout
    )
