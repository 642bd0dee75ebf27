"""Floors for the shipped models' labels, on sites that they never saw."""

import pytest

from benchmarks import labels
from support.paths import needs_shared

pytestmark = needs_shared

MEASURES = ("accuracy", "macro-F1", "Chinese", "surest 70%")
# A few pages below what was measured: another processor's rounding may tip that many.
FLOORS = {
    "HTML": {"genre": (0.787, 0.728, 0.755, 0.917), "topic": (0.786, 0.737, 0.782, 0.901)},
    "URL, title, text": {
        "genre": (0.735, 0.666, 0.688, 0.871),
        "topic": (0.755, 0.694, 0.776, 0.868),
    },
    "URL, title, snippet": {
        "genre": (0.705, 0.634, 0.682, 0.850),
        "topic": (0.706, 0.625, 0.747, 0.823),
    },
}
GENRE_F1_FLOORS = {"faq": 0.82, "images": 0.70, "news": 0.89}
WHOLE_SITE_FLOORS = {"genre": 0.865, "topic": 0.925}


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
        known_miss = (facet, given) == ("topic", "URL, title, snippet")
        assert scores.calibration_error <= (0.062 if known_miss else 0.05), facet
        if (facet, given) == ("genre", "HTML"):
            for genre, floor in GENRE_F1_FLOORS.items():
                assert scores.per_class[genre].f1 >= floor, genre


def test_the_floors_hold_on_a_whole_site():
    for facet, outcome in labels.outcomes(labels.university_pages()).items():
        assert outcome.scores().accuracy >= WHOLE_SITE_FLOORS[facet], facet
