"""What a model needs of the parser, which may have changed since the model was trained.

A model of an earlier release keeps working as long as the parser gives every number that it reads.
Its words need no such check: one that the analysis now spells otherwise is just an unknown word.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from ..core.errors import FormatVersionError
from ..core.page import Page
from ..core.records import RawPage
from ..page.parser import PAGE_VERSION, parse_pages
from ..text.analyzer import ANALYSIS_VERSION, Analyzer

# A feature's or signal's former name to its present one. A former name is never used again.
RENAMED_NUMBERS: Mapping[str, str] = {}

_NAMES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class InputVersions:
    """The versions of the page features and of the analysis that a model was trained on."""

    page: int = PAGE_VERSION
    analysis: int = ANALYSIS_VERSION

    def refuse_if_newer(self) -> None:
        for part, needed, known in (
            ("page features", self.page, PAGE_VERSION),
            ("text analysis", self.analysis, ANALYSIS_VERSION),
        ):
            if needed > known:
                raise FormatVersionError(
                    f"it was trained on version {needed} of the {part}, and this release has "
                    f"version {known}. Upgrade genrefacet, or train the model again."
                )


def page_numbers(page: Page) -> dict[str, float]:
    """The features and signals by their present names, also of a page that was stored long ago."""
    numbers = {**page.features, **page.signals}
    for former in RENAMED_NUMBERS.keys() & numbers.keys():
        numbers[RENAMED_NUMBERS[former]] = numbers.pop(former)
    return numbers


def present_names(trained_on: Iterable[str]) -> tuple[str, ...]:
    """What the parser now calls a model's numbers. Refuses a model that needs one that is gone."""
    names = tuple(RENAMED_NUMBERS.get(name, name) for name in trained_on)
    if gone := [f"'{name}'" for name in names if name not in _measured_names()]:
        more = f" and {len(gone) - _NAMES_SHOWN} more" if len(gone) > _NAMES_SHOWN else ""
        raise FormatVersionError(
            f"it reads {', '.join(gone[:_NAMES_SHOWN])}{more}, which this release does not "
            "measure on a page. Train the model again."
        )
    return names


@cache
def _measured_names() -> frozenset[str]:
    """The parser gives every page the same names, so it is asked, and no list can go stale."""
    [page] = parse_pages([RawPage("urn:page", title="page")], Analyzer(), "labels")
    assert isinstance(page, Page)
    return frozenset(page_numbers(page))
