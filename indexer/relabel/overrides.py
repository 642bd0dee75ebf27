"""The corrections and rules in force, and putting them on a page's card."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..core.document import Card
from ..core.labels import Prediction, winning_labels
from .patterns import PageGroup, Pattern, PatternIndex, url_parts


@dataclass(frozen=True, slots=True)
class Correction:
    url: str
    labels: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Rule:
    id: int
    pattern: Pattern | PageGroup
    labels: Mapping[str, str]

    def to_json(self) -> dict[str, object]:
        return {"id": self.id, "pattern": self.pattern.text, "labels": self.labels}


@dataclass(frozen=True)
class Overrides:
    """Picklable, so that other processes and machines can label as the index's writer does."""

    corrections: Mapping[str, Correction] = field(default_factory=dict)  # by page id
    rules: tuple[Rule, ...] = ()  # oldest first
    assigned: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # facet, id, value

    def apply(self, card: Card) -> Card:
        """The card with the labels that should be in force; the same object if it has them."""
        correction = self.corrections.get(card.id)
        labels = winning_labels(
            self._predicted(card), self.ruled(card), correction.labels if correction else None
        )
        return card if labels == card.labels else replace(card, labels=labels)

    def ruled(self, card: Card) -> dict[str, str]:
        """Of two patterns the more specific wins. Of that one and the page's group, the newer."""
        if not self.rules:
            return {}
        winners: dict[str, int] = {}  # by facet, the position of a rule
        for position in sorted(self._index.matching(url_parts(card.url)), key=self._strength):
            winners.update(dict.fromkeys(self.rules[position].labels, position))
        if (position := self._groups.get(card.group)) is not None:
            for facet in self.rules[position].labels:
                winners[facet] = max(position, winners.get(facet, position))
        return {facet: self.rules[position].labels[facet] for facet, position in winners.items()}

    def group_labels(self, key: str) -> Mapping[str, str]:
        return self.rules[self._groups[key]].labels if key in self._groups else {}

    @property
    def strongest_first(self) -> list[Rule]:
        """The patterns, and then the groups, newest first."""
        positions = [*self._groups.values(), *sorted(self._patterns, key=self._strength)]
        return [self.rules[position] for position in reversed(positions)]

    def _predicted(self, card: Card) -> Mapping[str, Prediction]:
        assigned = {
            facet: Prediction(values[card.id], 1.0)
            for facet, values in self.assigned.items()
            if card.id in values
        }
        return {**card.predictions, **assigned}

    def _strength(self, position: int) -> tuple[int, int]:
        return self._patterns[position].fixed_characters, position

    @cached_property
    def _patterns(self) -> dict[int, Pattern]:
        scopes = enumerate(rule.pattern for rule in self.rules)
        return {position: scope for position, scope in scopes if isinstance(scope, Pattern)}

    @cached_property
    def _index(self) -> PatternIndex:
        return PatternIndex(self._patterns)

    @cached_property
    def _groups(self) -> dict[str, int]:
        scopes = enumerate(rule.pattern for rule in self.rules)
        return {scope.key: position for position, scope in scopes if isinstance(scope, PageGroup)}
