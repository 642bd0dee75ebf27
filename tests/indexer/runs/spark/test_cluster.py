"""Spark against the local path, on one cluster with real executor processes."""

import json
import os
import random
import shutil
from contextlib import ExitStack
from dataclasses import replace

import pytest

from genrefacet.indexer.classify.training.cross_validation import held_out_predictions, site_folds
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.classify.training.label_sheet import LabelSheet
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.commands.labelled_pages import labelled_pages_on_spark
from genrefacet.indexer.core.errors import GenrefacetError
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.core.tally import Tally
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.transactions import correct
from genrefacet.indexer.runs.spark.crawl import Crawl
from genrefacet.indexer.runs.spark.parquet import classify_to_parquet, columns
from genrefacet.indexer.runs.spark.session import spark_context
from genrefacet.indexer.sources.read_options import ReadOptions
from genrefacet.indexer.stores.factory import open_store
from support import faults
from support.cli import invoke, refused
from support.crashing import DiesOnPoison
from support.crawls import html_page, response, revisit, warc_record, write_jsonl, write_warc
from support.paths import EXAMPLES, ROOT
from support.servers import ask, fresh_name
from support.spark import MASTER, kill_executors, require_spark

SPARK = ("--spark", MASTER)
HERE = ("--workers", 1)
PASSWORD = "s3cret-of-the-test"
NAMES_THE_OLD_TEXT = {
    "WARC-Refers-To-Target-URI": "http://example.org/older-first",
    "WARC-Refers-To-Date": "2023-05-01T08:30:00Z",
}
LAST_SEGMENT = {
    "WARC-Segment-Number": "2",
    "WARC-Segment-Origin-ID": "<urn:1>",
    "WARC-Segment-Total-Length": "15",
}
WORDS = {
    "sports": "足球 比赛 球队 冠军 教练 match goal",
    "finance": "股票 银行 利率 基金 市场 bank shares",
    "health": "医院 疫苗 医生 病毒 治疗 doctor virus",
}


@pytest.fixture(scope="module")
def cluster():
    require_spark()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GENREFACET_PASSWORD", PASSWORD)
        patch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
        # Short-lived JVMs start sooner without the optimising compiler.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        with spark_context(MASTER) as context:
            yield context


def page(name, text, year=2024):
    return response(f"http://example.org/{name}", html_page(text), f"{year}-05-01T08:30:00Z")


@pytest.fixture
def crawl(tmp_path, monkeypatch):
    """Relative paths, which the executors do not share, to pages that meet across files."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES / "startup" / "new-pages", "mirror")
    first = [
        revisit("http://example.org/seen", "2025-01-01T00:00:00Z"),
        revisit("http://example.org/unknown"),
        page("newer-first", "禽流感疫苗的研究有了进展", 2025),
        page("older-first", "The old text", 2023),
        page("tied", "The first of two"),
        page("corrected", "A page that was corrected"),
        page("blocked", "A page that was taken down"),
        response("http://example.org/gone", html_page("Gone"), status=404),
        warc_record("http://example.org/moved", "", "revisit", headers=NAMES_THE_OLD_TEXT),
        warc_record(
            "http://example.org/split",
            "<p>In two",
            headers={
                "WARC-Segment-Number": "1",
                "WARC-Record-ID": "<urn:1>",
                "Content-Type": "text/html",
            },
        ),
        *(page(f"forum/{number}", f"Thread {number}") for number in range(30)),
    ]
    second = [
        page("seen", "A page that was seen again"),
        page("newer-first", "禽流感", 2023),
        page("older-first", "The new text", 2025),
        page("tied", "The second of two"),
        warc_record("http://example.org/split", " files", "continuation", headers=LAST_SEGMENT),
    ]
    write_warc(tmp_path / "first.warc.gz", first)
    write_warc(tmp_path / "second.warc", second)
    (tmp_path / "texts.jsonl").write_text(
        '{"url": "http://example.org/x", "text": "whole", "shelf": {"row": 7}}\n{"url": "http://exa'
    )
    return "first.warc.gz", "second.warc", "texts.jsonl", "mirror"


@pytest.fixture
def labelled(tmp_path):
    """Texts whose topics overlap, so that the neighbours matter. It is both LABELS and PATH."""
    chance, everything = random.Random(1), " ".join(WORDS.values()).split()
    records = [
        {
            "url": f"http://site{number % 7}.example/{number}",
            "text": " ".join(chance.choices(own.split(), k=2) + chance.choices(everything, k=6)),
            "topic": topic,
        }
        for number, (topic, own) in enumerate(list(WORDS.items()) * 30)
    ]
    again = records[0] | {"text": "足球 bank 疫苗 goal"}
    return write_jsonl(tmp_path / "texts.jsonl", [*records, again])


def lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def with_report(*arguments):
    """What a command prints, and the rows of its report."""
    printed = invoke(*arguments, "--json", "--report", "report.jsonl", status=1).stdout
    with open("report.jsonl") as report:  # noqa: PTH123
        return lines(printed), sorted(report)


def prepare(index):
    """An index with older pages, a correction, a rule and a block."""
    names = ("corrected", "blocked", "older-first", "dropped", "gone")
    with open("earlier.warc", "wb") as earlier:  # noqa: PTH123
        earlier.writelines(page(name, "The old text", 2023) for name in names)
    at = ("--index", index)
    invoke("index", "earlier.warc", *HERE, *at)
    invoke("relabel", "set", "http://example.org/corrected", "--topic", "sports", *at)
    invoke("relabel", "rule", "add", "example.org/forum/*", "--genre", "discussion", "-y", *at)
    invoke("delete", "http://example.org/blocked", "--block", "-y", *at)


def exported(index):
    return {one["url"]: one for one in lines(invoke("export", "--json", "--index", index).stdout)}


def placed(index):
    """What the pass over each site has found."""
    with open_store(Location(index)) as store:
        return {one.card.url: (one.card.group, one.context) for one in store.scan(Selection())}


def test_an_index_equals_a_local_one_though_executors_die_after_writing(cluster, crawl, server_url):
    def kill_after_the_write(exchange):
        exchange.forward()
        kill_executors(cluster)

    with ExitStack() as stack:
        local, spread = (stack.enter_context(fresh_name(server_url)) for _ in range(2))
        proxy = stack.enter_context(faults.faulty_proxy(server_url))
        here, there = f"{server_url}/{local}", f"{proxy.url}/{spread}"
        prepare(here)
        prepare(there)
        proxy.inject(kill_after_the_write, on="_bulk", holding="older-first")
        first_run = with_report("index", *crawl, *SPARK, "--index", there)
        assert proxy.injected == 1
        assert first_run == with_report("index", *crawl, *HERE, "--index", here)
        documents = exported(there)
        assert documents == exported(here)
        assert placed(there) == placed(here)
        assert all(placed(there)["http://example.org/forum/7"])

        again = ("index", *crawl, "--sync", "--force")
        second_run = with_report(*again, *SPARK, "--index", there)
        assert second_run == with_report(*again, *HERE, "--index", here)
        assert (second_run[0][0]["indexed"], second_run[0][0]["removed"]) == (0, 2)
        assert exported(there) == exported(here)
        assert exported(there).keys() < documents.keys()
        ask("POST", f"{server_url}/{spread}-genrefacet-state/_refresh")
        state = ask("GET", f"{server_url}/{spread}-genrefacet-state/_search?size=100")
        assert not [hit for hit in state["hits"]["hits"] if "spark" in hit["_id"]]

    own = {url.removeprefix("http://example.org/"): one for url, one in documents.items()}
    assert (own["older-first"]["title"], own["tied"]["title"]) == (
        "The new text",
        "The second of two",
    )
    assert (own["moved"]["title"], own["split"]["text"]) == ("The old text", "In two files")
    assert own["newer-first"]["captured"].startswith("2025")
    assert own["seen"]["last_seen"] == "2025-01-01T00:00:00Z"
    assert (own["corrected"]["topic_source"], own["forum/7"]["genre_source"]) == ("manual", "rule")
    assert "blocked" not in own


def test_an_executor_s_warning_reaches_the_driver(cluster, tmp_path, server_url, caplog):
    path = write_jsonl(tmp_path / "a.jsonl", [{"url": "u", "title": "t", "story": "otter " * 9}])
    with fresh_name(server_url) as name:
        invoke("index", path, *SPARK, "--index", f"{server_url}/{name}")
    assert sum("--fields text=story" in line for line in caplog.messages) == 1


def test_a_correction_made_during_a_run_holds_and_a_refused_page_is_reported(
    cluster, crawl, server_url
):
    with fresh_name(server_url) as name, faults.faulty_proxy(server_url) as proxy:
        direct = Location(f"{server_url}/{name}")
        prepare(direct.index)

        def correct_meanwhile(exchange):
            with open_store(direct) as store:
                correct(store, ["http://example.org/older-first"], {"topic": "health"}, wait=0)
            return exchange.forward()

        proxy.inject(correct_meanwhile, on="_doc/shelf%3Aspark-run")
        refusal = faults.refuse_item("forum/17", 400, "document_parsing_exception")
        proxy.inject(refusal, on="_bulk", holding="forum/17")
        [counts], report = with_report("index", *crawl, *SPARK, "--index", f"{proxy.url}/{name}")
        documents = exported(direct.index)
    assert proxy.injected == 2
    assert documents["http://example.org/older-first"]["topic_source"] == "manual"
    assert "http://example.org/forum/17" not in documents
    assert counts["failed"] == 2
    assert any("forum/17" in row and "refused" in row for row in report)


def test_a_servers_refusal_is_one_line_and_credentials_stay_out_of_spark(
    cluster, crawl, server_url
):
    with fresh_name(server_url) as name, faults.faulty_proxy(server_url) as proxy:
        denial, tied = faults.error(403, "security_exception"), page_id("http://example.org/tied")
        proxy.inject(denial, on="_mget", holding=tied, times=None)
        login = ("--user", "crawler", "--password", PASSWORD)
        said = refused("index", "second.warc", *SPARK, "--index", f"{proxy.url}/{name}", *login)
        assert said == refused(
            "index", "second.warc", *HERE, "--index", f"{proxy.url}/{name}", *login
        )
    assert all("Authorization" in one.headers for one in proxy.seen)
    log = os.readlink(f"/proc/{cluster._gateway.proc.pid}/fd/2")  # noqa: PTH115
    with open(log) as logged:  # noqa: PTH123
        told = logged.read()
    assert name in told
    assert PASSWORD not in told + cluster.getConf().toDebugString()
    assert PASSWORD not in str(cluster._jvm.System.getenv())


def test_parquet_holds_the_documents_that_classify_prints(cluster, crawl):
    from pyspark.sql import SparkSession

    printed, report = with_report("classify", *crawl, *HERE)
    [counts], spread_report = with_report("classify", *crawl, *SPARK, "--out", "标注 100%")
    assert spread_report == report
    assert counts == {"read": len(printed) + 5, "labelled": len(printed), "skipped": 4, "failed": 1}
    table = SparkSession(cluster).read.parquet(os.path.abspath("标注 100%"))  # noqa: PTH100
    assert dict(table.dtypes) == columns(["genre", "topic"])
    rows = [row.asDict() for row in table.collect()]
    documents = [json.loads(row.pop("extra") or "{}") | row for row in rows]

    def place(document):
        return document["file"], document["offset"]

    assert sorted(documents, key=place) == sorted(printed, key=place)


def test_a_page_that_kills_its_parser_fails_alone(cluster, tmp_path):
    pages = [page(name, "Some text") for name in ("first", "poison", "third", "fourth")]
    crawl = Crawl.of([str(write_warc(tmp_path / "crawl.warc", pages))], ReadOptions())
    left_out = []
    tally = Tally(left_out.append)
    classify_to_parquet(cluster, crawl, DiesOnPoison(), str(tmp_path / "out"), tally)
    assert (tally.indexed, tally.failed) == (3, 1)
    assert [one.url for one in left_out] == ["http://example.org/poison"]


def test_one_file_is_spread_and_many_are_read_where_they_are(cluster, crawl):
    one = Crawl.of(["first.warc.gz"], ReadOptions()).spread(cluster).glom().map(len).collect()
    assert (sum(one), len(one)) == (40, 4)
    assert min(one) > 0
    many = Crawl.of([str(EXAMPLES / "crawl")], ReadOptions())
    assert b"Shuffled" not in many.spread(cluster).toDebugString()
    files = many.spread(cluster).map(lambda record: record.origin.file).collect()
    assert files == [file.path for file in many.files]


def test_a_crawl_that_executors_do_not_see_stops_the_run(cluster, crawl):
    elsewhere = replace(Crawl.of(["mirror"], ReadOptions()), folder="/nowhere")
    said = "^The executor on .* does not see /nowhere/mirror. Put the crawl on"
    with pytest.raises(GenrefacetError, match=said), spark_context(MASTER) as context:
        elsewhere.spread(context).count()


def test_knn_trains_the_same_model_file_of_two_levels(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLES / "startup")
    train = ("train", "labels.tsv", "pages", "--facet", "kind", "--method", "knn", "--json")
    here = invoke(*train, "--out", tmp_path / "here.model", *HERE)
    there = invoke(*train, "--out", tmp_path / "there.model", *SPARK)
    assert there.stdout == here.stdout
    assert (tmp_path / "there.model").read_bytes() == (tmp_path / "here.model").read_bytes()


def test_knn_scores_the_same(cluster, labelled):
    evaluate = ("evaluate", labelled, labelled, "--method", "knn", "--folds", 2, "--json")
    evaluate += ("--param", "weighting=tfidf", "--param", "k=100")
    scores = json.loads(invoke(*evaluate, *SPARK).stdout)
    assert scores == json.loads(invoke(*evaluate, *HERE).stdout)
    assert 0.4 < scores["topic"]["accuracy"] < 1


def test_knn_predicts_the_same_though_an_executor_dies_with_its_pages(cluster, labelled):
    sheet, paths, trainer = LabelSheet.read(labelled), [str(labelled)], Trainer("knn")
    sample = read_examples(sheet, paths).of("topic")
    folds = site_folds(sample.labels, sample.sites, 2)
    on_spark = labelled_pages_on_spark(MASTER, trainer, sheet, paths, ReadOptions())
    with on_spark as (spread, examples):
        held = examples.of("topic")
        assert not any(one.text or one.words for one in held.pages)
        kill_executors(cluster, 1)
        said = held_out_predictions(spread, held, folds)
    assert said == held_out_predictions(trainer, sample, folds)
