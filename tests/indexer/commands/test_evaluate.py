import re

import pytest

from genrefacet.indexer.core.errors import InputError
from support.labelled import STARTUP
from support.relabelling import Admin

LABELS, PAGES = STARTUP / "labels.tsv", STARTUP / "pages"
ALONE = ("--workers", 1)
USER = Admin(None)


def test_evaluate_scores_every_column_that_has_a_model(kind_model, tmp_path):
    labels = tmp_path / "labels.tsv"
    rows = [f"{line}\tnews\tmine" for line in LABELS.read_text().splitlines()[1:]]
    labels.write_text("\n".join(["url\tkind\tgenre\tnote", *rows]))
    scores = USER.json("evaluate", labels, PAGES, "--model", kind_model, *ALONE)
    assert list(scores) == ["genre", "kind"]
    assert (scores["kind"]["accuracy"], scores["kind"]["macro_f1"]) == (1, 1)
    assert scores["genre"]["per_class"]["news"]["support"] == 20
    assert list(USER.json("evaluate", labels, PAGES, "--facet", "genre", *ALONE)) == ["genre"]


def test_evaluate_cross_validates_by_site_and_writes_a_report(tmp_path):
    arguments = "evaluate", LABELS, PAGES, "--method", "knn", "--repeats", 2, *ALONE
    scores = USER.json(*arguments)["kind"]
    assert (scores["folds"], scores["by_site"], len(scores["repeat_accuracies"])) == (4, True, 2)

    shown = USER.run(*arguments, "--report", tmp_path / "report.html").stdout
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
        USER.run("evaluate", LABELS, PAGES, *options)


def test_labels_in_another_case_than_the_models_are_right(kind_model, tmp_path):
    labels = tmp_path / "labels.tsv"
    labels.write_text(LABELS.read_text().replace("startup/", "Startup / "))
    scores = USER.json("evaluate", labels, PAGES, "--model", kind_model, *ALONE)
    assert scores["kind"]["accuracy"] == 1
