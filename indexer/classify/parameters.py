"""A method's settings, from --param NAME=VALUE."""

import math
from typing import Any

from ..core.errors import InputError, did_you_mean
from .methods import method_named

_SWITCHES = {"true": True, "on": True, "yes": True, "1": True}
_SWITCHES |= {"false": False, "off": False, "no": False, "0": False}


def parse_parameter(method: str, assignment: str) -> tuple[str, Any]:
    """The name, and the value in the type of its default."""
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
