import pytest

from genrefacet.indexer.classify.training.cross_validation import cross_validate, site_folds
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.errors import InputError
from support.labelled import sample_of


def test_each_page_is_held_out_once_and_with_its_whole_site():
    sites = [f"site{number % 7}" if number < 50 else "" for number in range(60)]
    folds = site_folds(["a", "b", "c"] * 20, sites, 5)
    assert len(folds) == 5
    assert sorted(index for fold in folds for index in fold) == list(range(60))
    for site in set(sites) - {""}:
        assert sum(any(sites[index] == site for index in fold) for fold in folds) == 1


@pytest.mark.parametrize(("sites", "folds"), [("x" * 24, 10), ([""] * 24, 10), ("xyz" * 8, 3)])
def test_one_site_is_split_by_page_and_few_sites_make_few_folds(sites, folds):
    assert len(site_folds(["a", "b"] * 12, list(sites), 10)) == folds


def test_what_only_tells_the_site_scores_well_by_page_but_not_by_site():
    sites = [f"site{number}" for number in range(8) for _ in range(6)]
    labels = ["ab"[int(site[-1]) % 2] for site in sites]
    by_page = cross_validate(Trainer("knn"), sample_of(sites, labels), folds=4)
    by_site = cross_validate(Trainer("knn"), sample_of(sites, labels, sites), folds=4)
    assert (by_page.by_site, by_page.scores.accuracy) == (False, 1)
    assert (by_site.by_site, by_site.scores.accuracy) == (True, 0.5)


def test_repeats_split_anew_but_the_same_on_every_run():
    labels, sites = ["a", "b"] * 10, [""] * 20
    first, again, other = (site_folds(labels, sites, 4, seed)[0].tolist() for seed in (0, 0, 1))
    assert first == again != other
    result = cross_validate(Trainer("knn"), sample_of(["ball", "bank"] * 10, labels), 4, repeats=3)
    assert (result.accuracies, result.scores.pages) == ((1, 1, 1), 20)


def test_a_label_of_one_page_counts_as_a_mistake():
    sample = sample_of(["ball", "bank"] * 6 + ["ball"], ["a", "b"] * 6 + ["rare"])
    scores = cross_validate(Trainer("knn"), sample, folds=3).scores
    assert (scores.per_class["rare"].recall, scores.accuracy) == (0, 12 / 13)


def test_a_site_for_each_label_cannot_be_cross_validated():
    sample = sample_of(["ball", "bank"] * 4, "ab" * 4, "xy" * 4)
    with pytest.raises(InputError, match="pages of several sites"):
        cross_validate(Trainer("knn"), sample)
