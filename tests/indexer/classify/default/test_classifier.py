import random
from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify.default.classifier import PARAMETERS, check, fit, restore
from genrefacet.indexer.classify.labeller import predictions
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.page import Page
from support.labelled import page_of

SMALL = {"hidden": 8, "copies": False}


def said(classifier, *pages):
    return [one.value for one in predictions(classifier, pages)]


def test_two_pages_a_class_in_english_are_enough_to_label_chinese():
    texts = ["doctor hospit patient", "vaccin virus doctor", "footbal coach", "basketbal leagu"]
    classifier = fit(list(map(page_of, texts)), ["care", "care", "sport", "sport"], SMALL)
    assert said(classifier, page_of("医生 医院"), page_of("足球 联赛")) == ["care", "sport"]


def test_labels_that_mean_nothing_get_low_confidence():
    rng = random.Random(0)
    words = [f"w{number}x" for number in range(200)]
    pages = [page_of(" ".join(rng.sample(words, 15))) for _ in range(240)]
    classifier = fit(pages[:200], [rng.choice("ab") for _ in range(200)], SMALL)
    assert np.mean([one.confidence for one in predictions(classifier, pages[200:])]) < 0.6


def test_clear_labels_get_high_confidence_and_their_word_as_the_reason():
    pages = [page_of(f"{word} item{n % 7}") for word in ("zorp", "quux") for n in range(15)]
    classifier = fit(pages, ["z"] * 15 + ["q"] * 15, SMALL)
    page = page_of("item3 zorp")
    assert predictions(classifier, [page])[0].confidence > 0.9
    assert classifier.reasons(page, "z")[0][0] == "word 'zorp'"


def test_numbers_are_learnt_and_may_be_missing_or_new():
    def page(pictures):
        return page_of("same", has_html=True, signals={"pictures": pictures})

    classifier = fit([page(n) for n in (0, 1, 2, 30, 40, 50) * 3], [*"fffmmm"] * 3, SMALL)
    assert said(classifier, page(1), page(45)) == ["f", "m"]
    assert classifier.reasons(page(45), "m")[0][0] == "high pictures"
    assert classifier.probabilities([replace(page(1), signals={"new": 9})]).sum() == pytest.approx(
        1
    )


def test_a_second_network_and_a_second_layer_are_saved_and_checked():
    pages = [page_of("same", has_html=True, signals={"pictures": n}) for n in (0, 1, 40, 50) * 3]
    trained = fit(pages, [*"ffmm"] * 3, {**SMALL, "layers": 2, "number_units": 6})
    weights = trained.weights()
    restored = restore(trained.classes, weights)
    networks = restored.ensembles[0].networks
    assert [[len(bias) for bias in one.biases] for one in networks] == [[8, 4], [6, 3]]
    assert restored.probabilities(pages) == pytest.approx(trained.probabilities(pages), abs=1e-3)
    for name in ("0.middle", "0.number_first"):
        cut = replace(weights, arrays={**weights.arrays, name: weights.arrays[name][1:]})
        with pytest.raises(ValueError, match="does not fit"):
            restore(trained.classes, cut)


def test_pages_without_a_word_can_be_trained_on_and_labelled():
    classifier = fit([Page(f"urn:{n}") for n in range(4)], [*"aabb"], {"hidden": 4})
    assert classifier.probabilities([Page("")])[0] == pytest.approx([0.5, 0.5], abs=0.1)
    assert classifier.probabilities([]).shape == (0, 2)


def test_a_useless_parameter_is_refused():
    with pytest.raises(InputError, match="hidden cannot be 0"):
        check({**PARAMETERS, "hidden": 0})


@pytest.mark.parametrize(("with_html", "ensembles"), [(8, 2), (5, 2), (4, 1), (0, 1)])
def test_pages_with_and_without_html_may_be_mixed(with_html, ensembles):
    words = ["zorp", "quux"] * 4
    pages = [page_of(word, has_html=n < with_html) for n, word in enumerate(words)]
    classifier = fit(pages, words, {"hidden": 4})
    assert len(classifier.ensembles) == ensembles
    assert said(classifier, page_of("zorp", has_html=True), page_of("quux")) == ["zorp", "quux"]
