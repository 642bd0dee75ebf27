import shutil

import pytest

from genrefacet.indexer.classify.model_file import read_model
from genrefacet.indexer.core.errors import InputError
from support.cli import refusal, run
from support.labelled import STARTUP
from support.relabelling import Admin

LABELS, PAGES = STARTUP / "labels.tsv", STARTUP / "pages"
ALONE = ("--workers", 1)
USER = Admin(None)


def test_train_says_what_it_learnt_from(tmp_path):
    labels = tmp_path / "labels.tsv"
    extra = "http://www.yunqi.example/join.html\trare\nhttp://gone.example/\tother\n"
    labels.write_text(LABELS.read_text() + extra)
    options = "--facet", "Kind", "--method", "knn", "--param", "k=3", "--out", tmp_path / "out"
    summary = USER.json("train", labels, PAGES, STARTUP / "new-pages", *options, *ALONE)
    assert summary["parameters"]["k"] == 3
    assert (summary["facet"], summary["pages"], summary["sites"]) == ("kind", 20, 4)
    assert (summary["left_out"], summary["unmatched"]) == ({"rare": 1}, 1)
    assert summary["classes"] == dict.fromkeys(read_model(tmp_path / "out").classifier.classes, 4)


def test_a_damaged_input_gives_a_model_and_status_1(tmp_path):
    damaged = tmp_path / "cut.jsonl"
    damaged.write_text('{"url": "urn:a", "text": "whole"}\n{"url": "urn:b", "te')
    options = "--facet", "kind", "--method", "sfc", "--out", tmp_path / "out"
    assert (
        "cut.jsonl" in USER.run("train", LABELS, PAGES, damaged, *options, *ALONE, status=1).stderr
    )
    assert read_model(tmp_path / "out").facet == "kind"


@pytest.mark.parametrize(
    ("out", "cause"),
    [("no/folder", "No such file"), (".", "a folder"), ("labels.tsv", "also an input")],
)
def test_an_unwritable_out_is_found_before_any_page_is_read(tmp_path, out, cause):
    labels = shutil.copy(LABELS, tmp_path)
    with pytest.raises(InputError, match=f"Cannot write .*{cause}"):
        USER.run("train", labels, tmp_path / "missing", "--facet", "kind", "--out", tmp_path / out)


def test_a_refused_training_leaves_the_old_model(tmp_path):
    out = tmp_path / "kind.model"
    out.write_text("old")
    message = refusal("train", LABELS, STARTUP / "new-pages", "--facet", "kind", "--out", out)
    assert "matches a page" in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_full_disk_leaves_the_old_model(tmp_path):
    resource = pytest.importorskip("resource")
    out = tmp_path / "kind.model"
    out.write_text("old")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    options = "--facet", "kind", "--method", "knn", "--out", out, *ALONE
    done = run("train", LABELS, PAGES, *options, status=2, preexec_fn=limit_files)
    assert f"Cannot write {out}: File too large. Make room" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
