"""Floors for the shipped models' labels, on sites that they never saw."""

import pytest

from benchmarks import labels, whole_labels
from support.paths import needs_shared

pytestmark = needs_shared

MEASURES = ("accuracy", "macro-F1", "Chinese", "surest 70%")
# A few pages below what was measured: another processor's rounding may tip that many.
FLOORS = {
    "HTML": {"genre": (0.8, 0.735, 0.755, 0.925), "topic": (0.791, 0.741, 0.776, 0.914)},
    "URL, title, text": {
        "genre": (0.761, 0.69, 0.734, 0.901),
        "topic": (0.767, 0.717, 0.763, 0.879),
    },
    "URL, title, snippet": {
        "genre": (0.713, 0.652, 0.71, 0.847),
        "topic": (0.713, 0.64, 0.729, 0.838),
    },
}
GENRE_F1_FLOORS = {"faq": 0.84, "images": 0.66, "news": 0.91, "bulletin": 0.67, "error": 0.65}
UNIVERSITY_FLOORS = {"genre": 0.9, "topic": 0.92}


@pytest.fixture(scope="module")
def dev():
    return labels.dev_pages()


@pytest.mark.parametrize("given", FLOORS)
def test_the_floors_hold_on_unseen_sites(dev, given):
    for facet, outcome in labels.outcomes(dev, given).items():
        scores = outcome.scores()
        chinese, surest = outcome.scores("zh").accuracy, outcome.confident_accuracy()
        measured = scores.accuracy, scores.macro_f1, chinese, surest
        for measure, figure, floor in zip(MEASURES, measured, FLOORS[given][facet], strict=True):
            assert figure >= floor, f"{facet}: {measure}"
        assert scores.calibration_error <= 0.05, facet
        if (facet, given) == ("genre", "HTML"):
            for genre, floor in GENRE_F1_FLOORS.items():
                assert scores.per_class[genre].f1 >= floor, genre


def test_the_floors_hold_on_a_university_department():
    for facet, outcome in labels.outcomes(labels.university_pages()).items():
        assert outcome.scores().accuracy >= UNIVERSITY_FLOORS[facet], facet


def test_the_floors_hold_after_the_pass_over_whole_sites(tmp_path):
    """On the sites that are quickest to index. benchmarks/whole_labels.py has floors for all."""
    sites = ("manufacturer", "hospital", "tenders", "trade-catalogue", "hotels")
    cards = [card for site in sites for card in whole_labels.labelled_cards(site, tmp_path)]
    genre, topic = (whole_labels.outcome(cards, facet) for facet in labels.FACETS)
    alone = whole_labels.outcome(cards, "genre", alone=True)
    assert genre.scores().accuracy >= max(0.83, alone.scores().accuracy + 0.02)
    assert genre.confident_accuracy(0.5) >= 0.95
    assert topic.scores().accuracy >= 0.68
