import numpy as np

from genrefacet.indexer.classify.default.augmentation import grafted_articles
from genrefacet.indexer.classify.default.training_set import training_set
from genrefacet.indexer.classify.default.word_table import LATEST_TABLE, word_table
from genrefacet.indexer.core.page import Page


def article(number, lang="en", prose=1.0, has_html=True):
    words = {"main": f"story{number}", "menus": f"menu{number}"}
    signals = {"main_long_share": prose}
    return Page(
        f"http://site{number}.example/", lang=lang, words=words, signals=signals, has_html=has_html
    )


def test_an_article_keeps_its_text_and_takes_a_template_of_its_fold_and_language():
    pages = [article(n, "zh" if n % 3 else "en") for n in range(60)]
    grafts = dict(grafted_articles(pages, [n % 2 for n in range(60)]))
    assert len(grafts) > 45
    for place, page in grafts.items():
        host = int(page.words["menus"].removeprefix("menu"))
        assert page.words["main"] == f"story{place}"
        assert host != place
        assert (host % 2, pages[host].lang) == (place % 2, page.lang)


def test_listings_and_pages_without_html_are_left_alone():
    pages = [article(n, prose=0.1) for n in range(10)] + [
        article(n, has_html=False) for n in range(10)
    ]
    assert not list(grafted_articles(pages, [0] * 20))


def test_grafts_change_neither_a_class_s_weight_nor_the_vocabulary():
    versions = [[article(n, prose=n % 2)] for n in range(80)]
    labels = ["listing", "story"] * 40
    plain, grafted = (
        training_set(versions, labels, word_table(LATEST_TABLE), 100, grafts)
        for grafts in (False, True)
    )
    assert grafted.grafted.sum() > 20
    assert np.allclose(grafted.targets(0.45).sum(axis=0), plain.targets(0.45).sum(axis=0))
    assert np.array_equal(grafted.vocabulary.keys, plain.vocabulary.keys)
