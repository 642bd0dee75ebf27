"""The classification methods by name. Each is imported only when it is asked for."""

from importlib import import_module
from typing import cast

from ..core.errors import InputError, did_you_mean
from .protocol import Method

DEFAULT = "default"
TWO_LEVEL = "two-level"

_MODULES = {
    DEFAULT: ".default",
    "genre-svm": ".papers.genre_svm",
    "sfc": ".papers.sfc",
    "jfc": ".papers.jfc",
    "knn": ".papers.knn",
    TWO_LEVEL: ".two_level",
}
# What --method offers. Two levels follow from the labels, and wrap any of these.
METHOD_NAMES = tuple(name for name in _MODULES if name != TWO_LEVEL)


def is_method(name: str) -> bool:
    return name in _MODULES


def method_named(name: str) -> Method:
    if not is_method(name):
        raise InputError(
            f"Unknown method '{name}'. {did_you_mean(name, METHOD_NAMES)}"
            f"Use one of: {', '.join(METHOD_NAMES)}."
        )
    return cast(Method, import_module(_MODULES[name], __package__))
