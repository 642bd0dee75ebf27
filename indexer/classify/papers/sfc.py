"""Gu et al.'s single feature categorization: naive Bayes on words weighted by tag zone."""

from collections.abc import Mapping
from typing import Any

from .words import require_positive
from .zoned_bayes import fit, restore

__all__ = ["PARAMETERS", "READS_HTML", "check", "fit", "restore"]

PARAMETERS: Mapping[str, Any] = {"top_words": 45, "zone_weights": True}
READS_HTML = True  # for the emphasis zone, which only training weights


def check(parameters: Mapping[str, Any]) -> None:
    require_positive(parameters, "top_words")
