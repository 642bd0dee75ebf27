from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify.likely_labels import likely_labels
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
