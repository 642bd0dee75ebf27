"""Labels, and which one wins: a correction beats a rule, which beats the model."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

Source = Literal["model", "rule", "manual"]


@dataclass(frozen=True, slots=True)
class Prediction:
    value: str
    confidence: float
    runner_up: str = ""
    runner_up_confidence: float = 0.0


@dataclass(frozen=True, slots=True)
class Label:
    value: str
    confidence: float
    source: Source = "model"


def winning_labels(
    predictions: Mapping[str, Prediction],
    ruled: Mapping[str, str] | None = None,
    corrected: Mapping[str, str] | None = None,
) -> dict[str, Label]:
    """The label in force for each facet."""
    labels = {facet: Label(said.value, said.confidence) for facet, said in predictions.items()}
    labels.update((facet, Label(value, 1.0, "rule")) for facet, value in (ruled or {}).items())
    labels.update(
        (facet, Label(value, 1.0, "manual")) for facet, value in (corrected or {}).items()
    )
    return labels


def label_fields(labels: Mapping[str, Label]) -> dict[str, Any]:
    """Labels in their public form: `<facet>`, `<facet>_confidence` and `<facet>_source`."""
    fields: dict[str, Any] = {}
    for facet, label in labels.items():
        fields[facet] = label.value
        fields[f"{facet}_confidence"] = round(label.confidence, 4)
        fields[f"{facet}_source"] = label.source
    return fields


def lineage(value: str) -> Iterator[str]:
    """`parent`, then `parent/child`: every value by which a filter finds this label."""
    parts = value.split("/")
    return ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1))


class Spelling:
    """`Event` and `ｅｖｅｎｔ` are one label, and `Event/talk` and `event/fair` have one parent."""

    def __init__(self, known: Iterable[str]) -> None:
        """Of two spellings in `known`, the first stands for both."""
        self._last_levels: dict[tuple[str, ...], str] = {}
        for label in known:
            for value in lineage(label):
                self._last_levels.setdefault(_folded(value), value.rpartition("/")[2])

    def of(self, label: str) -> str:
        levels = zip(lineage(label), label.split("/"), strict=True)
        return "/".join(self._last_levels.get(_folded(value), level) for value, level in levels)


def _folded(label: str) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFKC", level).casefold() for level in label.split("/"))
