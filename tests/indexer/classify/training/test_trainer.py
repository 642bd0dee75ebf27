from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify.labeller import likely_labels
from genrefacet.indexer.classify.methods import METHOD_NAMES
from genrefacet.indexer.classify.training.adaptation import adapt
from genrefacet.indexer.classify.training.trainer import Trainer, learnable_labels, reads_html
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.page import Page
from support.labelled import sample_of, startup_sample


@pytest.mark.parametrize("method", METHOD_NAMES)
@pytest.mark.parametrize("separator", ["/", "-"])
def test_every_method_learns_saves_and_explains_one_level_or_two(method, separator):
    sample = startup_sample()
    sample = replace(sample, labels=tuple(one.replace("/", separator) for one in sample.labels))
    trainer = Trainer(method)
    model = trainer.train("kind", sample)
    assert model.method == ("two-level" if separator == "/" else method)
    assert reads_html(model) == (method in ("sfc", "jfc"))
    assert model.content == trainer.train("kind", sample).content

    pages = [*sample.pages, Page("urn:empty")]
    probabilities = model.classifier.probabilities(pages)
    assert probabilities == pytest.approx(trainer.fit(sample).probabilities(pages), abs=1e-3)
    assert probabilities.sum(axis=1) == pytest.approx(1, abs=1e-4)
    said = np.array(model.classifier.classes)[probabilities[:-1].argmax(axis=1)]
    assert np.mean(said == sample.labels) >= 0.9
    best = likely_labels(model.classifier, sample.pages[0])[0]
    assert best.label == said[0]
    assert best.reasons


def test_an_adapted_model_still_reads_the_html_that_its_base_did():
    sample = startup_sample()
    assert reads_html(adapt(Trainer("jfc").train("kind", sample), sample.pages, sample.labels))


@pytest.mark.parametrize(
    ("counts", "message"),
    [({"a": 50}, "only one class"), ({"a": 50, "b": 2}, "Too few examples.*'b' has 2")],
)
def test_labels_that_cannot_be_learnt_are_refused(counts, message):
    with pytest.raises(InputError, match=message):
        learnable_labels("kind", counts)


def test_a_rare_label_is_left_out_and_makes_no_second_level():
    sample = sample_of(["ball"] * 3 + ["bank"] * 3 + ["loan"], [*"aaabbb", "b/rare"])
    model = Trainer("knn").train("kind", sample)
    assert (model.method, model.classifier.classes) == ("knn", ("a", "b"))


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
