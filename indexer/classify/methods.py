"""The classification methods by name. Each is imported only when it is asked for."""

from importlib import import_module
from typing import cast

from ..core.errors import InputError, did_you_mean
from .protocol import Method

DEFAULT = "default"
TWO_LEVEL = "two-level"
ADAPTED = "adapted"

_MODULES = {
    DEFAULT: ".default",
    "genre-svm": ".papers.genre_svm",
    "sfc": ".papers.sfc",
    "jfc": ".papers.jfc",
    "knn": ".papers.knn",
    TWO_LEVEL: ".two_level",
    ADAPTED: ".adapted",
}
# What --method offers. The other two wrap any of these, and are never chosen by name.
METHOD_NAMES = tuple(name for name in _MODULES if name not in (TWO_LEVEL, ADAPTED))


def is_method(name: str) -> bool:
    return name in _MODULES


def method_named(name: str) -> Method:
    if not is_method(name):
        raise InputError(
            f"Unknown method '{name}'. {did_you_mean(name, METHOD_NAMES)}"
            f"Use one of: {', '.join(METHOD_NAMES)}."
        )
    return cast(Method, import_module(_MODULES[name], __package__))
