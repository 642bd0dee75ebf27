"""The corrections and rules in force, and putting them on a page's card."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..core.document import Card
from ..core.labels import Prediction, winning_labels
from .patterns import Pattern, plain_url


@dataclass(frozen=True, slots=True)
class Correction:
    url: str
    labels: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Rule:
    id: int
    pattern: Pattern
    labels: Mapping[str, str]


@dataclass(frozen=True)
class Overrides:
    """Picklable, so that other processes and machines can label as the index's writer does."""

    corrections: Mapping[str, Correction] = field(default_factory=dict)  # by page id
    rules: tuple[Rule, ...] = ()  # weakest first
    assigned: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # facet, id, value

    def apply(self, card: Card) -> Card:
        """The card with the labels that should be in force; the same object if it has them."""
        correction = self.corrections.get(card.id)
        labels = winning_labels(
            self._predicted(card), self.ruled(card.url), correction.labels if correction else None
        )
        return card if labels == card.labels else replace(card, labels=labels)

    def ruled(self, url: str) -> dict[str, str]:
        """The labels that the rules give to a URL."""
        if not self.rules:
            return {}
        address = plain_url(url)
        by_host = self._rules_by_host
        labels: dict[str, str] = {}
        for position in sorted({*by_host.get(address.host, ()), *by_host.get("", ())}):
            rule = self.rules[position]
            if rule.pattern.matches(address):
                labels.update(rule.labels)
        return labels

    def _predicted(self, card: Card) -> Mapping[str, Prediction]:
        assigned = {
            facet: Prediction(values[card.id], 1.0)
            for facet, values in self.assigned.items()
            if card.id in values
        }
        return {**card.predictions, **assigned}

    @cached_property
    def _rules_by_host(self) -> dict[str, list[int]]:
        """So that a page is not tried against the rules of a thousand other sites."""
        positions: dict[str, list[int]] = {}
        for position, rule in enumerate(self.rules):
            positions.setdefault(rule.pattern.host, []).append(position)
        return positions
