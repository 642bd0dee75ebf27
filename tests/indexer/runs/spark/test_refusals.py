"""What --spark refuses before any cluster starts."""

import os
import sys

import pytest

from support.cli import refusal, refused
from support.paths import EXAMPLES
from support.spark import require_spark

CRAWL = EXAMPLES / "crawl"
STARTUP = (EXAMPLES / "startup" / "labels.tsv", EXAMPLES / "startup" / "pages", "--facet", "kind")
SPARK = ("--spark", "local[1]")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("index", CRAWL, *SPARK), "cannot share the embedded index"),
        (("classify", "-", *SPARK, "--out", "out"), "cannot read standard input"),
        (("classify", CRAWL, *SPARK), "Add --out DIR"),
        (("classify", CRAWL, "--out", "out"), "--out is for --spark"),
        (("classify", CRAWL, "--spark", "cluster", "--out", "out"), "not a Spark master"),
        (("classify", CRAWL, "--spark", "", "--out", "out"), "not a Spark master"),
        (("train", *STARTUP, "--out", "out", *SPARK), "Add --method knn"),
        (("evaluate", *STARTUP, *SPARK), "Add --method knn"),
        (("evaluate", *STARTUP, "--method", "sfc", *SPARK), "Add --method knn"),
    ],
)
def test_a_refusal_is_one_line_and_makes_nothing(arguments, said, tmp_path):
    assert said in refused(*arguments)
    assert not list(tmp_path.iterdir())


def test_a_pipe_is_refused():
    os.mkfifo("pipe")
    assert "cannot read pipe" in refused("classify", "pipe", *SPARK, "--out", "out")


def test_without_java_or_the_extra_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setitem(sys.modules, "pyspark", None)
    said = refused("classify", CRAWL, *SPARK, "--out", "out")
    assert "pip install 'pyspark>=4'" in said
    assert "Java 17" in said


@pytest.mark.parametrize("out", ["mine", "mine/notes.txt", "mine/notes.txt/below"])
def test_someones_folder_is_left_alone(out, tmp_path):
    require_spark()
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").write_text("mine")
    assert "--out" in refused("classify", CRAWL, *SPARK, "--out", out)
    assert [file.read_text() for file in (tmp_path / "mine").iterdir()] == ["mine"]


def test_a_java_that_does_not_start_gets_one_line_and_its_log_is_kept(tmp_path):
    require_spark()
    environment = os.environ | {"SPARK_LAUNCHER_OPTS": "-XX:NoSuchOption", "TMPDIR": str(tmp_path)}
    said = refusal("classify", CRAWL, *SPARK, "--out", "out", env=environment)
    [log] = tmp_path.iterdir()
    assert said.startswith("Error: Spark did not start: Unrecognized VM option")
    assert said.endswith(str(log))
