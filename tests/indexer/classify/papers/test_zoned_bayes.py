from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify.papers.zoned_bayes import tag_zones
from genrefacet.indexer.classify.training.examples import Sample
from genrefacet.indexer.classify.training.trainer import Trainer
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import parse_page
from genrefacet.indexer.text.analyzer import Analyzer
from support.labelled import page_of

# Worked out on paper, with N = 3 pages:
#
#   class  word  tf (1, 2)  idf (3)  w (3)   P(word | class) (6), for the top two words a class
#   sport  ball  4 + 1      ln 3.01  5.5097  6.5097 / (4 + 6.6116) = 0.6135
#          goal  1          ln 3.01  1.1019  2.1019 / 10.6116      = 0.1981
#          team  2          ln 1.51  0.8242
#   money  bank  4 + 4 + 1  ln 1.51  3.7090  4.7090 / (4 + 4.8109) = 0.5344
#          loan  1          ln 3.01  1.1019  2.1019 / 8.8109       = 0.2386
#          team  1          ln 1.51  0.4121
#
# The classes hold 4 and 5 words, so the priors (5) are 4/9 and 5/9.
WORKED = Sample(
    (
        page_of("team ball goal", title="ball", html="<p><b>team</b> ball goal"),
        page_of("loan team", title="bank", html="<p>loan team"),
        page_of("bank", title="bank", html="<p>bank"),
    ),
    ("sport", "money", "money"),
    ("", "", ""),
)
QUERY = page_of("ball bank team", html="<p>ball bank <b>team</b>")


def fitted(method="sfc", sample=WORKED, **changed):
    return Trainer(method, {"top_words": 2} | changed).fit(sample)


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "own.rules"
    path.write_text("b => team")
    return str(path)


def test_priors_and_likelihoods_are_those_of_equations_1_to_6():
    classifier = fitted()
    assert classifier.classes == ("money", "sport")
    assert classifier.words == ("ball", "bank", "goal", "loan")
    assert np.exp(classifier.log_priors) == pytest.approx([5 / 9, 4 / 9])
    expected = [[0.1135, 0.5344, 0.1135, 0.2386], [0.6135, 0.0942, 0.1981, 0.0942]]
    assert np.exp(classifier.log_likelihoods) == pytest.approx(np.array(expected), abs=1e-4)


def test_the_posterior_is_that_of_equation_4():
    # 5/9 x 0.1135 x 0.5344 against 4/9 x 0.6135 x 0.0942
    assert fitted().probabilities([QUERY])[0] == pytest.approx([0.5674, 0.4326], abs=2e-4)


def test_zone_weights_can_be_switched_off():
    # 5/9 x 1 x 2.2363 / 6.3383² against 4/9 x 3.2039 x 1 / 7.3058²
    probabilities = fitted(zone_weights=False).probabilities([QUERY])[0]
    assert probabilities == pytest.approx([0.5369, 0.4631], abs=2e-4)


def test_a_joint_feature_counts_once_and_turns_the_decision(rules):
    # 5/9 x 1 x 4.7090 x 1 / 9.8109³ against 4/9 x 6.5097 x 1 x 2 / 12.6116³
    classifier = fitted("jfc", rules=rules)
    assert classifier.probabilities([QUERY])[0] == pytest.approx([0.4899, 0.5101], abs=2e-4)
    assert [name for name, _ in classifier.reasons(QUERY, "sport")] == ["ball", "{b => team}"]


def test_without_html_jfc_reads_the_words_alone_and_sfc_is_unchanged(rules):
    stored = replace(QUERY, html=None)
    assert np.array_equal(fitted().probabilities([stored]), fitted().probabilities([QUERY]))
    # 5/9 x 4.7090 / 9.8109² against 4/9 x 6.5097 / 12.6116²
    assert fitted("jfc", rules=rules).probabilities([stored])[0, 0] == pytest.approx(
        0.599, abs=1e-3
    )


def test_jfc_will_not_train_on_text_alone():
    stripped = replace(WORKED, pages=tuple(replace(page, html=None) for page in WORKED.pages))
    with pytest.raises(InputError, match=r"no HTML.*sfc"):
        fitted("jfc", stripped)


def test_the_zones_of_a_parsed_page_are_those_of_table_1():
    html = """<title>孵化器</title><meta name="keywords" content="创业">
        <h2><b>活动</b></h2><p>欢迎<strong>报名</strong>，活动免费。</p>"""
    page = parse_page(RawPage("https://example.org/", html), Analyzer())
    head, emphasised, plain = tag_zones(page)
    assert head == {"孵化器": 1, "创业": 1}
    assert emphasised == {"活动": 1, "报名": 1}
    assert plain == {"欢迎": 1, "活动": 1, "免费": 1}
    assert tag_zones(replace(page, html=None))[1] == {"活动": 1}
