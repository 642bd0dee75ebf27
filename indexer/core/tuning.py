"""What admins have set to steer an index's searches: synonyms, pins, boosts and group names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

Kind = Literal["synonyms", "pin", "boost", "hide", "rename"]
Value = bool | float | str


class Setting(NamedTuple):
    """A later setting replaces one with the same `key`.

    | kind     | subject                      | detail           | value      |
    | synonyms | a line in Solr's format      |                  | True       |
    | pin      | a query                      | the page's URL   | True       |
    | boost    | a URL pattern or FACET=LABEL |                  | the factor |
    | hide     | FACET=LABEL                  |                  | True       |
    | rename   | FACET=LABEL                  | a language or "" | the name   |
    """

    kind: Kind
    subject: str
    detail: str = ""
    value: Value | None = True  # in the log, None takes the setting away

    @property
    def key(self) -> tuple[str, str, str]:
        return self.kind, self.subject, self.detail

    @property
    def label(self) -> tuple[str, str] | None:
        """The facet and the label, if the subject is one."""
        facet, sign, label = self.subject.partition("=")
        return (facet, label) if sign and facet.replace("-", "_").isidentifier() else None

    @property
    def wording(self) -> str:
        """What it does, without its kind."""
        if self.kind == "pin":
            return f"{self.subject} → {self.detail}"
        if self.kind == "boost" and self.value is not None:
            return f"{self.subject} × {self.value:g}"
        subject = f"{self.subject} ({self.detail})" if self.detail else self.subject
        return f"{subject} → {self.value}" if self.kind == "rename" and self.value else subject

    def to_json(self) -> dict[str, Any]:
        names = JSON_NAMES[self.kind]
        return {"kind": self.kind} | {n: v for n, v in zip(names, self[1:], strict=True) if n}


# What a setting's subject, detail and value are called in an export and over HTTP.
JSON_NAMES: dict[Kind, tuple[str, str, str]] = {
    "synonyms": ("words", "", ""),
    "pin": ("query", "page", ""),
    "boost": ("pattern", "", "factor"),
    "hide": ("group", "", ""),
    "rename": ("group", "lang", "name"),
}


@dataclass(frozen=True, eq=False)
class Tuning:
    settings: Mapping[int, Setting]  # by id, oldest first

    def __bool__(self) -> bool:
        return bool(self.settings)

    def of(self, kind: Kind) -> list[Setting]:
        return self._by_kind.get(kind, [])

    @cached_property
    def hidden(self) -> dict[str, tuple[str, ...]]:
        """By facet, the labels whose pages are left out."""
        hidden: dict[str, tuple[str, ...]] = {}
        for facet, label in filter(None, (setting.label for setting in self.of("hide"))):
            hidden[facet] = (*hidden.get(facet, ()), label)
        return hidden

    def name(self, facet: str, label: str, lang: str = "") -> str | None:
        """What a group was renamed to, for readers of this language or else for all."""
        subject = f"{facet}={label}"
        return self._names.get((subject, lang)) or self._names.get((subject, ""))

    def rows(self) -> Iterator[dict[str, Any]]:
        return ({"id": id, **setting.to_json()} for id, setting in self.settings.items())

    @cached_property
    def _names(self) -> dict[tuple[str, str], str]:
        return {(one.subject, one.detail): str(one.value) for one in self.of("rename")}

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Setting]]:
        by_kind: dict[Kind, list[Setting]] = {}
        for setting in self.settings.values():
            by_kind.setdefault(setting.kind, []).append(setting)
        return by_kind


NO_TUNING = Tuning({})
