"""Gu et al.'s joint feature categorization: `sfc`, and CSS selectors paired with words."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...core.errors import InputError
from ...core.page import Page
from ...text.decoding import read_text_file
from . import zoned_bayes
from .joint_features import parse_rules
from .words import DATA
from .zoned_bayes import ZonedBayes, restore

__all__ = ["PARAMETERS", "READS_HTML", "check", "fit", "restore"]

GENRE_RULES = "genres"  # in place of a file's name: the rules that come with the package

PARAMETERS: Mapping[str, Any] = {**zoned_bayes.PARAMETERS, "rules": GENRE_RULES}
READS_HTML = True


def check(parameters: Mapping[str, Any]) -> None:
    zoned_bayes.check(parameters)
    _read_rules(parameters["rules"])


def fit(pages: Sequence[Page], labels: Sequence[str], parameters: Mapping[str, Any]) -> ZonedBayes:
    if not any(page.html for page in pages):
        raise InputError(
            "The method jfc matches CSS selectors, but these pages have no HTML. "
            "Use --method sfc, which reads their words alone."
        )
    return zoned_bayes.fit(pages, labels, parameters, _read_rules(parameters["rules"]))


def _read_rules(name: str) -> tuple[str, ...]:
    return parse_rules(read_text_file(DATA / "genres.rules" if name == GENRE_RULES else name), name)
