"""A URL's parameters as the options of a search."""

from collections.abc import Iterable

_REPEATABLE = frozenset({"genre", "topic", "site", "lang", "filter"})


def by_name(parameters: Iterable[tuple[str, str]]) -> dict[str, str | list[str]]:
    """A filter keeps all its values, and any other parameter its last."""
    single: dict[str, str] = {}
    repeated: dict[str, list[str]] = {}
    for name, value in parameters:
        if name in _REPEATABLE:
            repeated.setdefault(name, []).append(value)
        else:
            single[name] = value
    return {**single, **repeated}
