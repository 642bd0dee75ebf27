"""train, evaluate and explain."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from genrefacet.indexer.classify.model_file import read_model
from genrefacet.indexer.commands.models import app
from genrefacet.indexer.core.errors import InputError
from support.cli import COMMAND, refusal, run
from support.labelled import STARTUP
from support.paths import EXAMPLES, ROOT

LABELS, PAGES = STARTUP / "labels.tsv", STARTUP / "pages"
NEW_PAGE = STARTUP / "new-pages" / "www.yunqi.example" / "meetup.html"
ALONE = ("--workers", 1)


def call(*arguments):
    """In this process, which is many times faster. Returns the exit status."""
    return app([*map(str, arguments)], standalone_mode=False) or 0


@pytest.fixture
def printed(capsys):
    def json_of(*arguments):
        capsys.readouterr()
        assert call(*arguments, "--json") == 0
        return json.loads(capsys.readouterr().out)

    return json_of


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "kind.model"
    rules = f"rules={STARTUP / 'startup.rules'}"
    options = "--facet", "kind", "--method", "jfc", "--param", rules
    run("train", LABELS, PAGES, *options, "--out", path, "--workers", 2)
    return path


def test_train_says_what_it_learnt_from(printed, tmp_path):
    labels = tmp_path / "labels.tsv"
    extra = "http://www.yunqi.example/join.html\trare\nhttp://gone.example/\tother\n"
    labels.write_text(LABELS.read_text() + extra)
    options = "--facet", "Kind", "--method", "knn", "--param", "k=3", "--out", tmp_path / "out"
    summary = printed("train", labels, PAGES, STARTUP / "new-pages", *options, *ALONE)
    assert summary["parameters"]["k"] == 3
    assert (summary["facet"], summary["pages"], summary["sites"]) == ("kind", 20, 4)
    assert (summary["left_out"], summary["unmatched"]) == ({"rare": 1}, 1)
    assert summary["classes"] == dict.fromkeys(read_model(tmp_path / "out").classifier.classes, 4)


def test_a_damaged_input_gives_a_model_and_status_1(tmp_path, capsys):
    damaged = tmp_path / "cut.jsonl"
    damaged.write_text('{"url": "urn:a", "text": "whole"}\n{"url": "urn:b", "te')
    options = "--facet", "kind", "--method", "sfc", "--out", tmp_path / "out"
    assert call("train", LABELS, PAGES, damaged, *options, *ALONE) == 1
    assert "cut.jsonl" in capsys.readouterr().err
    assert read_model(tmp_path / "out").facet == "kind"


@pytest.mark.parametrize(
    ("out", "cause"),
    [("no/folder", "No such file"), (".", "a folder"), ("labels.tsv", "also an input")],
)
def test_an_unwritable_out_is_found_before_any_page_is_read(tmp_path, out, cause):
    labels = shutil.copy(LABELS, tmp_path)
    with pytest.raises(InputError, match=f"Cannot write .*{cause}"):
        call("train", labels, tmp_path / "missing", "--facet", "kind", "--out", tmp_path / out)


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
    assert f"Cannot write {out}" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_evaluate_scores_every_column_that_has_a_model(printed, model, tmp_path):
    labels = tmp_path / "labels.tsv"
    rows = [f"{line}\tnews\tmine" for line in LABELS.read_text().splitlines()[1:]]
    labels.write_text("\n".join(["url\tkind\tgenre\tnote", *rows]))
    scores = printed("evaluate", labels, PAGES, "--model", model, *ALONE)
    assert list(scores) == ["genre", "kind"]
    assert (scores["kind"]["accuracy"], scores["kind"]["macro_f1"]) == (1, 1)
    assert scores["genre"]["per_class"]["news"]["support"] == 20
    assert list(printed("evaluate", labels, PAGES, "--facet", "genre", *ALONE)) == ["genre"]


def test_evaluate_cross_validates_by_site_and_writes_a_report(printed, tmp_path, capsys):
    arguments = "evaluate", LABELS, PAGES, "--method", "knn", "--repeats", 2, *ALONE
    scores = printed(*arguments)["kind"]
    assert (scores["folds"], scores["by_site"], len(scores["repeat_accuracies"])) == (4, True, 2)

    call(*arguments, "--report", tmp_path / "report.html")
    shown = capsys.readouterr().out
    assert f"kind: accuracy {scores['accuracy']:.3f}" in shown
    assert re.search(r"startup/news +[\d.]+ +[\d.]+ +[\d.]+ +4", shown)
    assert "4 folds, split by site" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no model for any column"),
        (["--facet", "kind"], "no model for the facet 'kind'"),
        (["--facet", "genre"], "no column 'genre'"),
        (["--model", "kind.model", "--folds", 5], "Leave out one or the other"),
        (["--folds", 5, "--report", "no/folder/report.html"], "Cannot write"),
    ],
)
def test_evaluate_refuses_what_it_cannot_score(options, message):
    with pytest.raises(InputError, match=message):
        call("evaluate", LABELS, PAGES, *options)


def test_explain_a_file(printed, model):
    facets = printed("explain", NEW_PAGE, "--model", model)["facets"]
    assert list(facets) == ["genre", "topic", "kind"]
    for likely in facets.values():
        assert likely[0]["confidence"] >= likely[1]["confidence"] >= likely[2]["confidence"]
        assert likely[0]["reasons"]
    best = facets["kind"][0]
    assert best["label"] == "startup/activity"
    assert "{div > span, strong => 活动地点}" in [reason["feature"] for reason in best["reasons"]]


def test_explain_a_page_of_the_index_with_its_models(printed, model, tmp_path, capsys):
    index = "--index", tmp_path / "index"
    url = "http://www.yunqi.example/meetup.html"
    run("index", STARTUP / "new-pages", "--model", model, *index, *ALONE)
    run("relabel", "set", url, "--genre", "blog", *index)
    facets = printed("explain", url, "--facet", "kind", *index)["facets"]
    assert [likely[0]["label"] for likely in facets.values()] == ["startup/activity"]
    call("explain", url, *index)
    assert "genre is blog, by a correction" in capsys.readouterr().out
    with pytest.raises(InputError, match="URL or id, as"):
        call("explain", f"{url}?{'x' * 5000}", *index)


@pytest.mark.parametrize(
    ("page", "message"),
    [(PAGES, "more than one page"), ("missing.html", "no file"), ("empty.html", "holds no page")],
)
def test_explain_refuses_what_is_not_one_page(page, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.html").touch()
    with pytest.raises(InputError, match=message):
        call("explain", page)


def test_predicting_with_a_papers_method_needs_no_scikit_learn(model):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "explain", NEW_PAGE]
    done = subprocess.run([*command, "--model", model], capture_output=True, text=True, check=True)
    assert "numpy" in done.stderr
    assert "sklearn" not in done.stderr


@pytest.mark.parametrize(
    "manual",
    [ROOT / "docs" / "own-facets.md", STARTUP / "README.md"],
    ids=["own-facets", "startup"],
)
def test_the_manuals_commands_run(manual, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    blocks = re.findall(r"```sh\n(.*?)```", manual.read_text(), re.DOTALL)
    script = "\n".join([f'genrefacet() {{ {shlex.join(COMMAND)} "$@"; }}', *blocks])
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "startup/activity" in done.stdout
