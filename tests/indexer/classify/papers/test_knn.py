import pickle
import random
from collections import Counter
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.classify.papers import knn
from genrefacet.indexer.classify.papers.neighbours import merge, search, vote
from genrefacet.indexer.classify.papers.term_weights import ClassStatistics, TermWeights
from genrefacet.indexer.classify.training.cross_validation import cross_validate
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.errors import InputError
from support.labelled import page_of, sample_of

# Worked out on paper, with M = 4 documents in 2 classes:
#
#   word   IDF (2)  ICIF (4)  ADFIC-ICF in sport (5)  W in sport (6)
#   ball   ln 4/2   ln 3      3/2 ln 2                0.7917
#   team   ln 4/1   ln 3      1/2 ln 1.5              0.3088
#   news   ln 4/2   ln 2      1/2 ln 1.5              0.0974
#
# and likewise bank, loan and news in money.
WORKED = sample_of(
    ["ball ball team", "ball news", "bank bank news", "bank loan"],
    ["sport", "sport", "money", "money"],
)
QUERY = page_of("ball news news")


def fitted(sample=WORKED, **changed):
    return Trainer("knn", {"k": 3, "min_pages": 1} | changed).fit(sample)


def test_weights_are_those_of_equation_6():
    terms = fitted().terms
    weights = terms.within_class[terms.classes.index("sport")] * terms.overall
    expected = {"ball": 0.7917, "bank": 0, "loan": 0, "news": 0.0974, "team": 0.3088}
    assert dict(zip(terms.vocabulary, weights, strict=True)) == pytest.approx(expected, abs=1e-4)


def test_cosines_and_vote_are_those_of_equations_7_to_10():
    # The query is ball 1 ln2 ln3, news 2 ln2 ln2: (0.6211, 0.7837) at length 1. The documents
    # are (ball 0.9925, news 0.1221), (ball 0.9317, team 0.3633) and (bank 0.9925, news 0.1221).
    classifier = fitted()
    queries = classifier.terms.weigh_unlabelled([knn.words_of(QUERY)])
    cosines = search(classifier.block, queries, 4).similarities[0]
    assert cosines == pytest.approx([0.7121, 0.5786, 0.0957, 0], abs=2e-4)
    assert classifier.probabilities([QUERY])[0] == pytest.approx([0.0690, 0.9310], abs=2e-4)
    assert fitted(k=2).probabilities([QUERY])[0].tolist() == [0, 1]


def test_plain_tfidf_is_that_of_equation_3():
    # The query is (1, 2)/√5. The documents are (1, 1)/√2, (ball 1, team 1)/√2, (bank 2, news 1)/√5.
    sport, money = 3 / 10**0.5 + 1 / 10**0.5, 2 / 5
    probabilities = fitted(weighting="tfidf").probabilities([QUERY])[0]
    assert probabilities == pytest.approx(np.array([money, sport]) / (money + sport))


def test_reasons_share_out_the_similarity_to_a_class():
    reasons = dict(fitted().reasons(QUERY, "sport"))
    assert reasons == pytest.approx({"ball": 0.6164 + 0.5786, "news": 0.0957}, abs=3e-4)


def test_a_page_with_no_known_word_gets_the_class_shares():
    probabilities = fitted(WORKED.take([0, 1, 2])).probabilities([page_of("zebra"), page_of("")])
    assert probabilities == pytest.approx(np.array([[1 / 3, 2 / 3]] * 2))


def test_stop_words_numbers_and_rare_words_are_dropped():
    sample = sample_of(["the 的 7 ball team", "the 的 7 ball", "bank"], ["a", "a", "b"])
    assert fitted(sample, min_pages=2).terms.vocabulary == ["ball"]
    with pytest.raises(InputError, match="lower --param min_pages"):
        fitted(sample, min_pages=3)


def noise(seed=0):
    """Random words under random labels: there is nothing to learn."""
    chance = random.Random(seed)
    words = [f"w{number}" for number in range(400)]
    texts = [" ".join(chance.choices(words, k=30)) for _ in range(240)]
    return sample_of(texts, [chance.choice("abcd") for _ in texts])


def test_a_test_documents_label_does_not_leak_into_its_weights():
    sample = noise()
    assert cross_validate(Trainer("knn"), sample, folds=4).scores.accuracy < 0.35

    # The control: equation 6 with the test documents' true classes finds order in the noise.
    classifier, tested = Trainer("knn").fit(sample.take(range(180))), sample.take(range(180, 240))
    documents = [knn.words_of(page) for page in tested.pages]
    leaking = classifier.terms.weigh_labelled(documents, tested.labels)
    said = vote(search(classifier.block, leaking, 15), np.ones(4)).argmax(axis=1)
    assert np.mean(np.array(classifier.classes)[said] == tested.labels) > 0.6


def test_a_prediction_does_not_depend_on_the_other_test_documents():
    sample = noise()
    classifier, pages = fitted(sample.take(range(200))), sample.pages[200:]
    alone = [classifier.probabilities([replace(page, url="urn:x")])[0] for page in pages]
    assert np.array_equal(classifier.probabilities(pages), alone)


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["ball", "bank", "news", "team"]), min_size=1, max_size=3),
            st.sampled_from("abc"),
            st.integers(0, 3),
        ),
        min_size=2,
        max_size=25,
    ),
    st.permutations(range(4)),
)
def test_any_partition_gives_the_same_neighbours_even_among_ties(rows, order):
    sample = sample_of([" ".join(words) for words, _, _ in rows], [label for _, label, _ in rows])
    parts = [sample.take(i for i, row in enumerate(rows) if row[2] == part) for part in order]
    documents = [[knn.words_of(page) for page in part.pages] for part in parts]
    statistics = map(ClassStatistics.of, documents, [part.labels for part in parts])
    shipped = pickle.loads(pickle.dumps(list(statistics)))
    terms = TermWeights.of(reduce(ClassStatistics.merge, shipped), "icif", 1)
    queries = terms.weigh_unlabelled([Counter(ball=1), Counter(bank=2, news=1, team=1)])
    blocks = (
        knn.block_of(terms, [page.url for page in part.pages], own, part.labels)
        for part, own in zip(parts, documents, strict=True)
    )
    merged = reduce(merge, (search(block, queries, 3) for block in blocks))

    for spread, whole in zip(merged, search(fitted(sample).block, queries, 3), strict=True):
        assert np.array_equal(spread, whole)
