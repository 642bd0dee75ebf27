"""The facets and labels that an index knows, and refusing those that look like slips."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property

from ..core.errors import InputError, did_you_mean
from ..core.labels import Spelling, lineage
from ..core.schemes import canonical_facet, schemes, storable_label
from ..stores.labelled_index import LabelledIndex
from ..stores.shelved import current_models, stored_labeller
from .ledger import Ledger, read_ledger

_LOOKS_LIKE_A_SLIP = 0.8  # difflib's ratio
_LABELS_NAMED = 12


class KnownLabels:
    """Genre and topic have fixed labels. Another facet has its model's, and those in use."""

    def __init__(self, index: LabelledIndex, ledger: Ledger | None = None) -> None:
        self._index = index
        self._ledger = ledger
        self._labels: dict[str, list[str]] = {}

    @cached_property
    def facets(self) -> list[str]:
        return [*schemes(), *sorted({*self._modelled, *self._in_use} - {*schemes()})]

    def labels(self, facet: str) -> list[str]:
        if facet in schemes():
            return list(schemes()[facet])
        if facet not in self._labels:
            values = set(self._in_use.get(facet, ()))
            if facet in self._modelled:
                values.update(stored_labeller(self._index).model(facet).classifier.classes)
            self._labels[facet] = sorted({part for value in values for part in lineage(value)})
        return self._labels[facet]

    def known_facet(self, given: str) -> str:
        facet = canonical_facet(given)
        if facet in schemes() or facet in self.facets:
            return facet
        raise InputError(
            f"Unknown facet '{given}'. {did_you_mean(facet, self.facets)}"
            f"Use one of: {', '.join(self.facets)}."
        )

    def checked(self, labels: Mapping[str, str], *, new: bool = False) -> dict[str, str]:
        """The labels in their stored spelling. `new` accepts any for a user's own facet."""
        facets = {self._facet(facet, new): value for facet, value in labels.items()}
        return {facet: self._label(facet, value, new) for facet, value in facets.items()}

    def _facet(self, given: str, new: bool) -> str:
        facet = canonical_facet(given)
        if new or facet in schemes() or facet in self.facets:
            return facet
        if nearest := get_close_matches(facet, self.facets, 1, _LOOKS_LIKE_A_SLIP):
            raise InputError(
                f"Unknown facet '{given}'. Did you mean '{nearest[0]}'? If not, add --new."
            )
        return facet

    def _label(self, facet: str, given: str, new: bool) -> str:
        value = storable_label(facet, given)
        if facet in schemes():
            return value
        known = self.labels(facet)
        if new or value in known:
            return value
        if (value := Spelling(known).of(value)) in known:
            return value
        if facet in self._modelled or get_close_matches(value, known, 1, _LOOKS_LIKE_A_SLIP):
            listed = ", ".join(known[:_LABELS_NAMED]) + (", …" if known[_LABELS_NAMED:] else "")
            raise InputError(
                f"Unknown {facet} '{value}'. {did_you_mean(value, known)}"
                f"Use one of: {listed}; or add --new."
            )
        return value

    @cached_property
    def _modelled(self) -> set[str]:
        return set(current_models(self._index))

    @cached_property
    def _in_use(self) -> dict[str, set[str]]:
        overrides = (self._ledger or read_ledger(self._index)).overrides
        values = {facet: set(pages.values()) for facet, pages in overrides.assigned.items()}
        for override in (*overrides.corrections.values(), *overrides.rules):
            for facet, value in override.labels.items():
                values.setdefault(facet, set()).add(value)
        return values
