"""The labels that the pass over a site revises."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.data import data_file
from genrefacet.indexer.classify.labeller import Labeller, shipped_model
from genrefacet.indexer.classify.second_stage.forest import fit_forest, restore_forest
from genrefacet.indexer.classify.second_stage.reviser import TOPICS
from genrefacet.indexer.classify.second_stage.stage import shipped_reviser, site_reader
from genrefacet.indexer.classify.training.adaptation import adapt
from genrefacet.indexer.core.document import Card, Document
from genrefacet.indexer.core.labels import Prediction
from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.site.survey import in_context
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.text.analyzer import Analyzer
from support.blog import ROOT, blog, post
from support.paths import needs_shared
from support.relabelling import Admin, word_model

ANALYZER = Analyzer()


def site(raws, labeller):
    pages = [parse_page(raw, ANALYZER) for raw in raws]
    said = labeller.predict(pages)
    cards = [
        Card(page_id(page.url), page.url, own, {}) for page, own in zip(pages, said, strict=True)
    ]
    return in_context(list(map(Document, cards, pages)), ANALYZER)


def revised(raws, labeller):
    documents = site(raws, labeller)
    return labeller.for_site(documents)(documents)


def test_a_page_that_the_model_misread_follows_the_pages_built_like_it():
    documents = site(blog(20), Labeller())

    def said(document, value, runner_up):
        genre = replace(
            document.card.predictions["genre"],
            value=value,
            confidence=0.55,
            runner_up=runner_up,
            runner_up_confidence=0.4,
        )
        predictions = {**document.card.predictions, "genre": genre}
        return replace(document, card=replace(document.card, predictions=predictions))

    odd = said(documents[1], "knowledge", "blog")
    for peers in ("blog", "knowledge"):
        sample = [odd, *(said(one, peers, "news") for one in documents[2:])]
        assert Labeller().for_site(sample)([odd])[0]["genre"].value == peers


def test_the_less_prose_a_page_has_the_more_its_site_decides_its_topic():
    def said(document, topic, runner_up, confidence):
        one = Prediction(topic, confidence, runner_up, 0.98 - confidence)
        predictions = {"genre": Prediction("news", 0.9, "blog", 0.1), "topic": one}
        return replace(document, card=replace(document.card, predictions=predictions))

    _, page, *others = site(blog(20), Labeller())
    sample = [said(one, "travel", "health", 0.9) for one in others]

    def sports_to_travel(text):
        context = replace(page.context, main_text=text, side_text="")
        odd = said(replace(page, context=context), "sports", "travel", 0.9)
        [chances] = shipped_reviser().probabilities(reader.evidence([odd]))["topic"]
        return chances[TOPICS.index("sports")] / chances[TOPICS.index("travel")]

    reader = site_reader(sample, lambda documents: [one.card.predictions for one in documents])
    assert sports_to_travel("The match went to extra time. " * 200) > 1 > sports_to_travel("Photo")


def test_neither_the_sample_s_order_nor_the_batch_matters():
    documents = site(blog(40), Labeller())
    singly = Labeller().for_site(documents[::-1])
    assert Labeller().for_site(documents)(documents) == [singly([one])[0] for one in documents]


def test_a_small_site_and_a_page_without_html_keep_their_labels():
    assert Labeller().for_site(site(blog(5), Labeller())) is None
    *pages, text = revised([*blog(), RawPage(f"{ROOT}/notes.txt", text="Orchids")], Labeller())
    assert all(set(said) == {"genre", "topic"} for said in pages)
    assert text == {}


def test_a_user_s_own_model_is_not_revised_and_changes_no_other_facet():
    own = Labeller([word_model("genre", soil="shop", engine="news")])
    expected = [{"topic": said["topic"]} for said in revised(blog(), Labeller())]
    assert revised(blog(), own) == expected


@pytest.mark.parametrize("label", ["official", "diary"])
def test_what_corrections_taught_outlasts_the_revision(label):
    corrected = [parse_page(post(number), ANALYZER) for number in range(100, 110)]
    retrained = Labeller([adapt(shipped_model("genre"), corrected, [label] * len(corrected))])
    assert label not in {said["genre"].value for said in revised(blog(), Labeller())}
    assert {said["genre"].value for said in revised(blog(), retrained)[1:]} == {label}


def test_retraining_reaches_the_uncorrected_pages_of_an_index(location):
    with open_store(location, create=True) as store:
        index_records(store, blog(16), IndexOptions(workers=1))
    admin = Admin(location)
    admin.relabel("set", *(post(number).url for number in range(10)), "--genre", "official")
    admin.relabel("retrain")
    admin.relabel("predict")
    with open_store(location) as store:
        cards = {card.url: card for card in store.scan_cards(Selection())}
    for number in range(10, 16):
        card = cards[post(number).url]
        assert (card.labels["genre"].value, card.labels["genre"].source) == ("official", "model")
        assert set(card.unrevised) == {"genre", "topic"}


@needs_shared
def test_predict_counts_the_labels_that_differ_once_the_pass_is_over(tmp_path):
    admin = Admin(Location(str(tmp_path / "index")))
    admin.run("index", data_file("whole/manufacturer.warc.zst"), "--workers=1")
    first = admin.all_labels()
    products = [url for url, (genre, _) in admin.labels().items() if genre == "product"]
    admin.relabel("set", *products[:10], "--genre", "product")
    admin.relabel("retrain")
    for options in ((), ("--shipped",)):
        before = admin.all_labels()
        counts = admin.relabel("predict", *options)
        changed = sum(labels != before[url] for url, labels in admin.all_labels().items())
        assert counts == {"changed": changed, "predicted": len(first)}
    assert {url for url, own in admin.all_labels().items() if own != first[url]} == {*products[:10]}


def test_a_saved_forest_reads_what_only_two_columns_together_show():
    rows = np.random.default_rng(0).normal(size=(600, 2)).astype(np.float32)
    labels = (rows[:, 0] * rows[:, 1] > 0) * 2  # no row has the class between
    grown = fit_forest(rows[:500], np.eye(3)[labels[:500]], trees=20, fewest=2)
    chances = restore_forest(grown.arrays()).probabilities(rows[500:])
    assert np.mean(chances.argmax(axis=1) == labels[500:]) > 0.9
    assert np.allclose(chances.sum(axis=1), 1)
