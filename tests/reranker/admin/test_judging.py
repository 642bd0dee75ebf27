"""`judge`, with ir-measures as the reference."""

import json
import random

import ir_measures
import pytest
from ir_measures import RR, Success, nDCG

from genrefacet.indexer.core.location import Location
from genrefacet.reranker.admin.judgments import JudgedQuery, Judgments, read_judgments
from support.blog import prose
from support.documents import filled_store, make_document
from support.relabelling import Admin

URLS = [f"http://a.example/{n}" for n in range(40)]
QUERIES = ["soil", "rain leaf", "frost", "moss fern", "pond", "clay bark", "nonesuch"]
MEASURES = {"first": Success @ 1, "top3": Success @ 3, "mrr": RR, "ndcg": nDCG @ 10}


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    location = Location(str(tmp_path_factory.mktemp("judged") / "index"))
    genres = ("news", "faq", "blog", "shop")
    pages = (make_document(u, "", prose(n, 20), genre=genres[n % 4]) for n, u in enumerate(URLS))
    with filled_store(location, pages):
        return Admin(location)


def write(path, lines, encoding="utf-8"):
    path.write_text("\r\n".join(lines), encoding)
    return path


@pytest.mark.parametrize("view", ["groups", "flat"])
def test_the_scores_are_those_of_trec_eval_from_every_kind_of_file(admin, tmp_path, view):
    chance, run = random.Random(1), {}
    qrels = {q: {url: chance.randint(0, 3) for url in chance.sample(URLS, 30)} for q in QUERIES}
    for query in QUERIES:
        found = admin.json("search", query, "--view", view)
        parts = [found.get("top", ()), *(one["hits"] for one in found.get("groups", [found]))]
        urls = list(dict.fromkeys(hit["url"] for hits in parts for hit in hits))[:10]
        run[query] = {url: -float(rank) for rank, url in enumerate(urls)}
    reference = ir_measures.calc_aggregate(MEASURES.values(), qrels, run)
    assert 0 < reference[Success @ 1] <= reference[Success @ 3] < 1

    numbered = list(enumerate(QUERIES, 301))
    graded = [
        f"{n} 0 {url} {grade}" for n, query in numbered for url, grade in qrels[query].items()
    ]
    records = [json.dumps({"query": query, "relevant": qrels[query]}) for query in QUERIES]
    tagged = [f"<top>\n<num> Number: {n}\n<title> {q}\n<desc> No.\n</top>" for n, q in numbered]
    qrels_file = write(tmp_path / "qrels", graded)
    for files in (
        [write(tmp_path / "a", records, "utf-16")],
        [write(tmp_path / "b", [f"[{','.join(records)}]"], "utf-8-sig")],
        [write(tmp_path / "c", [*(f"{n}\t{q}" for n, q in numbered), "9\tunjudged"]), qrels_file],
        [write(tmp_path / "d", tagged), qrels_file],
    ):
        told = admin.json("judge", *files, "--view", view)
        assert {one: told[name] for name, one in MEASURES.items()} == pytest.approx(reference)


def test_two_settings_are_compared_query_by_query(admin, tmp_path):
    admin.run("tune", "pin", "nonesuch", URLS[0])
    judged = [{"query": q, "relevant": [URLS[0], "http://gone.example/"]} for q in QUERIES]
    file = write(tmp_path / "judged", map(json.dumps, judged))
    told = admin.json("judge", file, "--against", "tuned=false")
    printed = admin.run("judge", file, "--against", "tuned=false")
    admin.run("tune", "undo")
    assert (told["against"]["better"], told["against"]["worse"], told["not_indexed"]) == (0, 1, 1)
    assert (told["by_query"][-1]["rank"], told["by_query"][-1]["against"]["rank"]) == (1, None)
    assert "1 →  >10  nonesuch" in printed.stdout
    assert "lacks 1 relevant page, such as http://gone.example/" in printed.stderr


@pytest.mark.parametrize(
    ("topics", "qrels"),
    [
        ("<top>\n<num> Number: 051\n<title> Topic: R&amp;D, fees\n</top>", "51 0 a,b 2"),
        ('<topics><topic number="51"><query>R&amp;D, fees</query></topic>', "51\tQ0 a,b\t2"),
        ("51:R&D, fees", "query-id\tcorpus-id\tscore\n51\ta,b\t2"),
        ('id,query\n51,"R&D, fees"\n,', 'qid,Q0,page,grade\n51,0,"a,b",2.0\n,,,'),
        ("51;R&D, fees", "51;0;a,b;2"),
        ('"51"\t"R&D, fees"', '"51"\t"0"\t"a,b"\t"2"'),
    ],
)
def test_topics_and_qrels_are_read_as_collections_and_spreadsheets_have_them(topics, qrels):
    wanted = Judgments((JudgedQuery("51", "R&D, fees", {"a,b": 2}),))
    assert read_judgments(topics, "topics", qrels, "qrels") == wanted


def test_a_page_may_be_named_by_a_records_number():
    [read] = read_judgments('{"Query": 2024, "Relevant": [7, "8"]}', "queries").queries
    assert (read.query, read.pages) == ("2024", {"7": 1, "8": 1})


def test_topics_that_only_one_file_has_are_named(admin, tmp_path):
    topics = write(tmp_path / "topics", ["1\tsoil", "2\train"])
    qrels = write(tmp_path / "qrels", [f"{n} 0 {URLS[0]} 1" for n in (1, 3)])
    assert admin.json("judge", topics, qrels)["left_out"] == ["2", "3"]
    assert "left out 2 topics, such as 2" in admin.run("judge", topics, qrels).stderr


@pytest.mark.parametrize(
    ("queries", "qrels", "reason"),
    [
        ([], None, "holds no query"),
        (['{"query": "a", "relevant": []}', '{"query": "b"}'], None, "line 2 has no list of"),
        (["1\tsoil"], None, "qrels file"),
        (["1\tsoil"], ["1 0 http://a.example/1"], "line 1 is no judgment"),
        (["1\tsoil"], ["2 0 http://a.example/1 1"], "no topic that"),
    ],
)
def test_a_bad_file_is_named_with_its_line(admin, tmp_path, queries, qrels, reason):
    graded = [write(tmp_path / "qrels", qrels)] if qrels else []
    assert reason in admin.refusal("judge", write(tmp_path / "queries", queries), *graded)
