"""The shipped models against the figures that docs/models.md gives for them."""

import re

import pytest

from benchmarks import labels
from support.paths import ROOT, needs_shared

pytestmark = needs_shared

SLACK = 0.003  # a few pages, which another processor's rounding or a parser's release may tip


def documented(*first_cells):
    card = (ROOT / "docs" / "models.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"^\| {re.escape(' | '.join(first_cells))} \|(.*)", card, re.MULTILINE)
    return [float(figure) for figure in re.findall(r"\d\.\d+", row)]


@pytest.fixture(scope="module")
def dev():
    return labels.dev_pages()


@pytest.mark.parametrize("given", ["HTML", "URL, title, text", "URL, title, snippet"])
def test_the_figures_hold_on_unseen_sites(dev, given):
    for facet, outcome in labels.outcomes(dev, given).items():
        accuracy, macro_f1, chinese, _, _, surest, calibration = documented(facet, given)
        scores = outcome.scores()
        assert scores.accuracy >= accuracy - SLACK
        assert scores.macro_f1 >= macro_f1 - 2 * SLACK
        assert outcome.scores("zh").accuracy >= chinese - 2 * SLACK
        assert outcome.confident_accuracy() >= surest - SLACK
        known_miss = (facet, given) == ("topic", "URL, title, snippet")
        assert scores.calibration_error <= (calibration + SLACK if known_miss else 0.05)
        if (facet, given) == ("genre", "HTML"):
            for genre in ("faq", "images", "news"):
                assert scores.per_class[genre].f1 >= documented(f"`{genre}`")[0] - 0.02


def test_the_figures_hold_on_a_whole_site():
    for facet, outcome in labels.outcomes(labels.university_pages()).items():
        assert outcome.scores().accuracy >= documented(facet, "200")[0] - 0.01
