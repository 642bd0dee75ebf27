import pytest

from genrefacet.indexer.classify.labeller import predictions, shipped_model
from genrefacet.indexer.classify.model_file import load_model
from genrefacet.indexer.classify.training.adaptation import adapt
from genrefacet.indexer.classify.training.trainer import Trainer
from support.labelled import page_of, startup_sample

SPORT = "footbal coach leagu match goal"
HEALTH = "doctor hospit patient vaccin virus"


def pages(words, site, numbers=range(10)):
    return [page_of(f"{words} item{n}", url=f"https://{site}/{n}") for n in numbers]


def said(model, tested):
    return {one.value for one in predictions(model.classifier, tested)}


@pytest.mark.parametrize("label", ["jobs", "a label that the model lacks"])
def test_corrections_of_one_class_change_their_site_and_no_other(label):
    base = shipped_model("topic")
    model = load_model(adapt(base, pages(SPORT, "club.test"), [label] * 10).content, "x")
    assert said(model, pages(SPORT, "www.club.test", range(20, 25))) == {label}
    elsewhere = pages(SPORT, "other.test")
    assert said(model, elsewhere) == said(base, elsewhere) == {"sports"}
    reasons = model.classifier.reasons(pages(SPORT, "club.test")[0], label)
    assert reasons[0][0] == "corrections on this site"


def test_unlike_pages_of_the_corrected_site_keep_their_label():
    model = adapt(shipped_model("topic"), pages(SPORT, "club.test", range(5)), ["jobs"] * 5)
    assert said(model, pages(HEALTH, "club.test")) == {"health"}


def test_what_many_sites_agree_on_reaches_a_new_site():
    corrected = [
        page
        for site in range(20)
        for words in (SPORT, HEALTH)
        for page in pages(words, f"site{site}.test", range(1))
    ]
    model = adapt(shipped_model("topic"), corrected, ["jobs", "health"] * 20)
    column, new = model.classifier.classes.index("jobs"), pages(SPORT, "new.test")
    assert model.classifier.probabilities(new)[:, column].min() > 0.2
    assert said(model, pages(HEALTH, "new.test")) == {"health"}


def test_a_model_of_any_method_adapts():
    base = Trainer("sfc").train("kind", startup_sample())
    model = adapt(base, pages(SPORT, "club.test"), ["sport"] * 10)
    assert said(model, pages(SPORT, "club.test", [99])) == {"sport"}
    assert adapt(base, [], []) is base
