"""Training a facet: a method with its parameters, and labels that are enough to learn from."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import InputError, did_you_mean
from .. import two_level
from ..correction_layer import CorrectionLayer
from ..methods import ADAPTED, DEFAULT, METHOD_NAMES, TWO_LEVEL, Classifier, Method, method_named
from ..model_file import Model, make_model
from .examples import Sample

FEWEST_PAGES = 3  # of a label that is to be learnt

_SWITCHES = {"true": True, "on": True, "yes": True, "1": True}
_SWITCHES |= {"false": False, "off": False, "no": False, "0": False}
_WRAPPERS = {
    TWO_LEVEL: "labels written parent/child train two levels",
    ADAPTED: "'genrefacet relabel retrain' adapts a model",
}


@dataclass(frozen=True, slots=True)
class Trainer:
    """A method, and the parameters that differ from its defaults.

    Besides the names of `methods.Method`, a method may have `check(parameters)`, which refuses
    bad values before any page is read, and `READS_HTML`, if it needs `Page.html`.
    """

    method: str = DEFAULT
    changed: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_options(cls, method: str, assignments: Iterable[str] = ()) -> "Trainer":
        """From --method and each --param NAME=VALUE."""
        if method in _WRAPPERS:
            raise InputError(
                f"'{method}' is not a method to choose: {_WRAPPERS[method]}. "
                f"Use one of: {', '.join(METHOD_NAMES)}."
            )
        module = method_named(method)
        trainer = cls(method, dict(parse_parameter(method, given) for given in assignments))
        if check := getattr(module, "check", None):
            check(trainer.parameters)
        return trainer

    @property
    def parameters(self) -> dict[str, Any]:
        return {**method_named(self.method).PARAMETERS, **self.changed}

    @property
    def reads_html(self) -> bool:
        return getattr(method_named(self.method), "READS_HTML", False)

    @property
    def fitter(self) -> Method:
        return method_named(self.method)

    def fit(self, sample: Sample) -> Classifier:
        if two_level.has_levels(sample.labels):
            settings = {"method": self.method, "parameters": self.parameters}
            return two_level.fit(sample.pages, sample.labels, settings, self.fitter)
        return self.fitter.fit(sample.pages, sample.labels, self.parameters)

    def train(self, facet: str, sample: Sample) -> Model:
        """The labels that have too few pages are left out."""
        sample = sample.with_labels(learnable_labels(facet, Counter(sample.labels)))
        method = TWO_LEVEL if two_level.has_levels(sample.labels) else self.method
        return make_model(facet, method, self.fit(sample))


def reads_html(model: Model) -> bool:
    """Whether the model does better with Page.html, which is too large to keep for nothing."""
    method, classifier = model.method, model.classifier
    while isinstance(classifier, CorrectionLayer):
        method, classifier = classifier.base_method, classifier.base
    if isinstance(classifier, two_level.TwoLevelClassifier):
        method = classifier.method
    return Trainer(method).reads_html


def learnable_labels(facet: str, counts: Mapping[str, int]) -> list[str]:
    """The labels that have enough pages. There must be two."""
    if len(counts) == 1:
        raise InputError(
            f"There is only one class: every page's {facet} is '{next(iter(counts))}'. "
            "Label some pages with a second one, such as 'other'."
        )
    enough = sorted(label for label, count in counts.items() if count >= FEWEST_PAGES)
    if len(enough) < 2:
        commonest = ", ".join(f"'{label}' has {n}" for label, n in Counter(counts).most_common(3))
        raise InputError(
            f"Too few examples to learn '{facet}': {commonest}. Two labels need at least "
            f"{FEWEST_PAGES} pages each, and a few dozen to be of use. Label more pages."
        )
    return enough


def parse_parameter(method: str, assignment: str) -> tuple[str, Any]:
    """From --param NAME=VALUE: the name, and the value in the type of its default."""
    defaults = method_named(method).PARAMETERS
    name, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise InputError(f"--param {assignment} has no value. Write it as NAME=VALUE.")
    if name not in defaults:
        known = ", ".join(f"{key}={_spelt(value)}" for key, value in defaults.items())
        raise InputError(
            f"The method {method} has no parameter '{name}'. {did_you_mean(name, defaults)}"
            + (f"Its parameters and their defaults: {known}." if known else "Leave out --param.")
        )
    return name, _typed(name, text, defaults[name])


def _typed(name: str, text: str, default: Any) -> Any:
    if isinstance(default, bool):
        if text.lower() not in _SWITCHES:
            raise InputError(f"The parameter {name} is a switch, not '{text}'. Use true or false.")
        return _SWITCHES[text.lower()]
    if not isinstance(default, int | float):
        return text
    try:
        number = type(default)(text)
    except ValueError:
        number = math.nan
    if not 0 <= number < 2**31:
        kind = "whole number" if isinstance(default, int) else "number"
        raise InputError(
            f"The parameter {name} cannot be '{text}'. Give a positive {kind}, such as {default}."
        )
    return number


def _spelt(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
