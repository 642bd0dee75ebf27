"""The entries of an index's log: one for each change, however many pages it touches."""

import getpass
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..core.errors import FormatVersionError
from ..core.timestamps import utc_timestamp
from ..core.tuning import Setting
from .patterns import GROUP_PREFIX

LOG_VERSION = 2  # an entry that needs neither groups nor tuning is still written as version 1

Action = Literal[
    "set", "unset", "import", "rule add", "rule remove", "assign", "undo", "redo",
    "retrain", "predict", "tune",
]  # fmt: skip
Labels = Mapping[str, str | None]  # by facet; None takes the label away


class Edit(NamedTuple):
    """What a change does to one page or one rule, and the labels that it found there."""

    subject: str  # a page's URL, or a rule's pattern or group
    labels: Labels
    before: Labels


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


@dataclass(frozen=True, slots=True)
class Change:
    action: Action
    who: str = field(default_factory=login_name)
    when: str = field(default_factory=utc_timestamp)
    note: str = ""  # how the pages were chosen, or which file was read
    pages: Mapping[str, Edit] = field(default_factory=dict)  # corrections, by page id
    rules: tuple[Edit, ...] = ()
    assigned: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # facet, id, value
    target: int = 0  # the number of the change that is undone or redone
    tuning: tuple[Setting, ...] = ()
    request: str = ""  # chosen by a client, so that a request which is sent again is logged once

    @property
    def can_be_undone(self) -> bool:
        return bool(self.pages or self.rules or self.assigned or self.tuning)

    @property
    def is_empty(self) -> bool:
        return not (self.can_be_undone or self.target)

    def to_entry(self) -> dict[str, Any]:
        is_new = self.tuning or any(edit.subject.startswith(GROUP_PREFIX) for edit in self.rules)
        optional = {"tuning": [list(one) for one in self.tuning], "request": self.request}
        return {
            "version": LOG_VERSION if is_new else 1,
            "action": self.action,
            "who": storable_text(self.who),
            "when": self.when,
            "note": storable_text(self.note),
            "pages": {page: list(edit) for page, edit in self.pages.items()},
            "rules": [list(edit) for edit in self.rules],
            "assigned": self.assigned,
            "target": self.target,
        } | {name: value for name, value in optional.items() if value}


def storable_text(typed: str) -> str:
    """A byte that is not UTF-8 reaches us from a shell as a surrogate, which JSON cannot hold."""
    return typed.encode(errors="replace").decode()


def read_change(entry: Mapping[str, Any], index_name: str) -> Change:
    if entry.get("version") not in range(1, LOG_VERSION + 1):
        raise FormatVersionError(
            f"The corrections of {index_name} have format version {entry.get('version')}, and "
            f"this release reads versions up to {LOG_VERSION}. Use the release that wrote them."
        )
    return Change(
        entry["action"],
        entry["who"],
        entry["when"],
        entry["note"],
        {page: Edit(*edit) for page, edit in entry["pages"].items()},
        tuple(Edit(*edit) for edit in entry["rules"]),
        entry["assigned"],
        entry["target"],
        tuple(Setting(*setting) for setting in entry.get("tuning", ())),
        entry.get("request", ""),
    )
