import numpy as np
import pytest

from genrefacet.indexer.classify.papers.genre_svm import class_words, min_max
from genrefacet.indexer.classify.training.examples import Sample
from genrefacet.indexer.classify.training.trainer import Trainer
from support.labelled import page_of, startup_sample


def asking(question_marks):
    return page_of("", features={"question_marks": question_marks, "url_depth": 2})


def test_scaling_is_that_of_equation_5():
    values = np.array([[10, 3], [15, 3], [30, 3], [50, 9], [0, 0]])
    scaled = min_max(values, least=np.array([10, 3]), most=np.array([30, 3]))
    assert scaled.tolist() == [[0, 0], [0.25, 0], [1, 0], [1, 0], [0, 0]]


def test_the_boundary_lies_midway_between_the_nearest_pages():
    # Worked out on paper: 0, 10, 30 and 80 scale to 0, 1/8, 3/8 and 1. The support vectors are
    # 1/8 and 3/8, so the widest margin is 8x - 2, which is 0 at x = 1/4, or 20 question marks.
    sample = Sample(tuple(map(asking, [0, 10, 30, 80])), ("news", "news", "faq", "faq"), ("",) * 4)
    classifier = Trainer("genre-svm", {"c": 1e4}).fit(sample)
    faq = classifier.probabilities([asking(19), asking(20), asking(21)])[:, 0]
    assert faq[0] < 0.45 < 0.55 < faq[2]
    assert faq[1] == pytest.approx(0.5, abs=0.03)
    assert [name for name, _ in classifier.reasons(asking(70), "faq")] == ["high question_marks"]
    assert [name for name, _ in classifier.reasons(asking(1), "news")] == ["low question_marks"]


def test_a_classs_words_are_those_frequent_in_it_and_not_elsewhere():
    # For shop: cart 3/3 - 0/2, price 3/3 - 1/2, page 3/3 - 2/2; sock stands on one page alone.
    shop = [{"cart", "price", "page", "the"}] * 2 + [{"cart", "price", "page", "sock"}]
    news = [{"said", "page", "price"}, {"said", "page"}]
    labels = ["shop"] * 3 + ["news"] * 2
    assert class_words(shop + news, labels, 5) == {"news": ("said",), "shop": ("cart", "price")}
    assert class_words(shop + news, labels, 1)["shop"] == ("cart",)


def test_every_kind_of_feature_in_the_paper_is_used():
    sample = startup_sample()
    labels = tuple(label.rpartition("/")[2] for label in sample.labels)
    names = Trainer("genre-svm").fit(Sample(sample.pages, labels, sample.sites)).features.names
    assert set(names) >= {
        *("url_depth", "domain_edu", "url_shop_words", "url_words:news"),
        *("image_tag_ratio", "text_link_ratio", "links_per_kb"),
        *("question_marks", "numbered_paragraphs", "han_characters", "mean_paragraph_length"),
        *("datelines", "faq_word_ratio", "knowledge_word_ratio", "class_words:news"),
    }
