import subprocess
import sys

import pytest

from genrefacet.indexer.core.errors import InputError
from support.cli import COMMAND, run
from support.labelled import STARTUP
from support.relabelling import Admin

LABELS, PAGES = STARTUP / "labels.tsv", STARTUP / "pages"
NEW_PAGE = STARTUP / "new-pages" / "www.yunqi.example" / "meetup.html"
ALONE = ("--workers", 1)
USER = Admin(None)


def test_explain_a_file(kind_model):
    facets = USER.json("explain", NEW_PAGE, "--model", kind_model)["facets"]
    assert list(facets) == ["genre", "topic", "kind"]
    for likely in facets.values():
        assert likely[0]["confidence"] >= likely[1]["confidence"] >= likely[2]["confidence"]
        assert likely[0]["reasons"]
    best = facets["kind"][0]
    assert best["label"] == "startup/activity"
    assert "{div > span, strong => 活动地点}" in [reason["feature"] for reason in best["reasons"]]


def test_explain_a_page_of_the_index_with_its_models(kind_model, tmp_path):
    index = "--index", tmp_path / "index"
    url = "http://www.yunqi.example/meetup.html"
    run("index", STARTUP / "new-pages", "--model", kind_model, *index, *ALONE)
    run("relabel", "set", url, "--genre", "blog", *index)
    facets = USER.json("explain", url, "--facet", "kind", *index)["facets"]
    assert [likely[0]["label"] for likely in facets.values()] == ["startup/activity"]
    assert "genre is blog, by a correction" in USER.run("explain", url, *index).stdout
    with pytest.raises(InputError, match="URL or id, as"):
        USER.run("explain", f"{url}?{'x' * 5000}", *index)


@pytest.mark.parametrize(
    ("page", "message"),
    [(PAGES, "more than one page"), ("missing.html", "no file"), ("empty.html", "holds no page")],
)
def test_explain_refuses_what_is_not_one_page(page, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.html").touch()
    with pytest.raises(InputError, match=message):
        USER.run("explain", page)


def test_predicting_with_a_papers_method_needs_no_scikit_learn(kind_model):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "explain", NEW_PAGE]
    done = subprocess.run(
        [*command, "--model", kind_model], capture_output=True, text=True, check=True
    )
    assert "numpy" in done.stderr
    assert "sklearn" not in done.stderr
