import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify.default import features
from genrefacet.indexer.classify.labeller import SHIPPED, Labeller, shipped_model
from genrefacet.indexer.classify.model_file import make_model
from genrefacet.indexer.classify.training.adaptation import adapt
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.page import Page
from genrefacet.indexer.core.schemes import schemes
from support.labelled import startup_sample


def test_the_shipped_models_know_every_label_and_fit_their_allowance():
    for facet, labels in schemes().items():
        assert set(shipped_model(facet).classifier.classes) == set(labels)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 35_000_000


def test_a_prediction_does_not_depend_on_the_batch():
    pages = [*startup_sample().pages, Page("")]
    assert Labeller().predict(pages) == [Labeller().predict([page])[0] for page in pages]
    classifier = shipped_model("genre").classifier
    assert np.array_equal(
        classifier.probabilities(pages)[3], classifier.probabilities(pages[3:4])[0]
    )
    assert Labeller().predict([]) == []


def test_pages_with_one_url_are_read_apart():
    pages = [replace(page, url="urn:same") for page in startup_sample().pages[:2]]
    first, second = Labeller().predict(pages)
    assert first != second


def test_a_page_is_read_once_however_many_models_ask(monkeypatch):
    pages = startup_sample().pages[:3]
    labeller = Labeller([adapt(shipped_model("genre"), pages, ["faq"] * 3)])
    read, count_terms = [], features.count_terms
    monkeypatch.setattr(features, "count_terms", lambda p: read.append(p) or count_terms(p))
    labeller.predict(pages)
    assert read == list(pages)


def test_given_models_add_facets_and_replace_shipped_ones():
    topics = shipped_model("topic").classifier
    labeller = Labeller([make_model(facet, "default", topics) for facet in ("kind", "genre")])
    labeller = pickle.loads(pickle.dumps(labeller))
    (said,) = labeller.predict(startup_sample().pages[:1])
    assert tuple(said) == labeller.facets == ("genre", "topic", "kind")
    assert said["genre"] == said["kind"] == said["topic"]
    assert said["kind"].confidence >= said["kind"].runner_up_confidence > 0
    assert labeller.fingerprint != Labeller().fingerprint
    assert Labeller([shipped_model("genre")]).fingerprint == Labeller().fingerprint


def test_an_unknown_facet_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'genre'"):
        Labeller().model("genres")


def test_predicting_imports_neither_scipy_nor_scikit_learn():
    program = """
import sys
from genrefacet.indexer.classify.default import features
from genrefacet.indexer.classify.training.adaptation import adapt
from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.core.page import Page
Labeller().predict([Page("urn:1")])
print(sorted({"scipy", "sklearn"} & set(sys.modules)))
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "[]\n", run.stderr
