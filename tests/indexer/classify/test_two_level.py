import pytest

from genrefacet.indexer.classify.training.evaluation import evaluate_classifier
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.classify.training.trainer import Trainer
from support.labelled import page_of, sample_of
from support.paths import SHARED, needs_shared


def restored(texts_by_label):
    labels = [label for label in texts_by_label for _ in range(3)]
    sample = sample_of([texts_by_label[label] for label in labels], labels)
    return Trainer("knn").train("kind", sample).classifier


def chances(classifier, words):
    return dict(zip(classifier.classes, classifier.probabilities([page_of(words)])[0], strict=True))


def test_a_labels_probability_is_its_parents_times_its_own():
    classifier = restored({"sport/golf": "ball club", "sport/polo": "ball horse", "other": "bank"})
    words = "ball club club horse bank"
    parents, children = (
        chances(classifier.parents, words),
        chances(classifier.children["sport"], words),
    )
    assert 0 < parents["other"] < 1
    assert chances(classifier, words) == pytest.approx({
        "other": parents["other"],
        "sport/golf": parents["sport"] * children["sport/golf"],
        "sport/polo": parents["sport"] * children["sport/polo"],
    })  # fmt: skip
    assert {word for word, _ in classifier.reasons(page_of(words), "sport/golf")} >= {
        "ball",
        "club",
    }


@pytest.mark.parametrize(
    "labels",
    [
        ("a/x", "a/y", "a/z"),
        ("a/x", "b/x", "c/x"),
        ("a", "a/x", "b"),
        ("a/x/1", "a/x/2", "b"),
        ("/x", "/y", "b/"),
    ],
)
def test_any_shape_of_scheme_is_learnt(labels):
    words = dict(zip(labels, ["ball", "bank", "horse"], strict=True))
    classifier = restored(words)
    for label, word in words.items():
        assert chances(classifier, word)[label] == pytest.approx(1)


@needs_shared
def test_a_real_facet_of_two_levels_holds_on_other_universities():
    files = (SHARED / "facets" / f"webkb-{split}" for split in ("train", "dev"))
    train, dev = (read_examples(f"{file}.tsv", [f"{file}.warc.zst"]).of("kind") for file in files)
    classifier = Trainer().train("kind", train).classifier
    assert evaluate_classifier(classifier, dev.pages, dev.labels).macro_f1 >= 0.81
