"""The `filter_path` parameter. The upstream cannot apply it to an answer that we put together."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any

Pattern = tuple[str, ...]

_ANY_DEPTH = "**"
_NOTHING = object()


def filtered(answer: dict[str, Any], filter_path: str) -> Any:
    given = [each.strip() for each in filter_path.split(",") if each.strip()]
    excludes = [tuple(each[1:].split(".")) for each in given if each.startswith("-")]
    includes = [tuple(each.split(".")) for each in given if not each.startswith("-")]
    kept = _kept(answer, excludes, including=False)
    if includes:
        kept = _kept(kept, includes, including=True)
    return {} if kept is _NOTHING else kept


def _kept(value: Any, patterns: Sequence[Pattern], *, including: bool) -> Any:
    """What is left of a value. An object or array that loses all its members goes too."""
    if () in patterns:
        return value if including else _NOTHING
    if not (patterns and value and isinstance(value, dict | list)):
        return _NOTHING if including else value
    if isinstance(value, list):
        items = (_kept(each, patterns, including=including) for each in value)
        return [each for each in items if each is not _NOTHING] or _NOTHING
    members = {
        key: _kept(each, _below(patterns, key), including=including) for key, each in value.items()
    }
    return {key: each for key, each in members.items() if each is not _NOTHING} or _NOTHING


def _below(patterns: Sequence[Pattern], key: str) -> list[Pattern]:
    """What is left to match of each pattern inside the member `key`."""
    left = []
    for pattern in patterns:
        if pattern[0] == _ANY_DEPTH:
            left += [pattern, *_below([pattern[1:]], key)] if pattern[1:] else [()]
        elif fnmatchcase(key, pattern[0]):
            left.append(pattern[1:])
    return list(dict.fromkeys(left))
