import pytest

from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.errors import InputError


def test_parameters_take_the_types_of_their_defaults():
    assert Trainer.from_options("knn", ["k=7", "weighting = tfidf"]).parameters == {
        "k": 7,
        "weighting": "tfidf",
        "min_pages": 2,
    }
    assert Trainer.from_options("sfc", ["zone_weights=Off"]).changed == {"zone_weights": False}
    assert Trainer.from_options("genre-svm", ["c=0.5"]).changed == {"c": 0.5}


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("kn", [], "Unknown method 'kn'. Did you mean 'knn'"),
        ("two-level", [], "labels written parent/child"),
        ("adapted", [], "relabel retrain"),
        ("knn", ["k"], "NAME=VALUE"),
        ("knn", ["weight=1"], "no parameter 'weight'. Did you mean 'weighting'.*k=15"),
        ("knn", ["k=1.5"], "whole number"),
        ("knn", ["k=-1"], "whole number"),
        ("knn", ["k=0"], "above 0"),
        ("knn", ["weighting=bm25"], "icif or tfidf"),
        ("genre-svm", ["c=nan"], "positive number"),
        ("sfc", ["zone_weights=maybe"], "true or false"),
        ("jfc", ["rules=missing.rules"], "missing.rules"),
    ],
)
def test_a_wrong_method_or_parameter_is_refused(method, given, message):
    with pytest.raises(InputError, match=message):
        Trainer.from_options(method, given)
