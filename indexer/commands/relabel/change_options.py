"""Options that the relabel commands share: which labels to give, and which pages to choose."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer

from ...core.errors import InputError
from ...core.schemes import GENRE, TOPIC, canonical_facet, canonical_label, schemes
from ...relabel.changes import login_name
from ...relabel.page_choice import Choice
from ...text.filters import build_filters
from ..common_options import DryRun, Json, Yes, option_group
from ..filter_options import check_whole_sites

New = Annotated[
    bool, typer.Option("--new", help="Accept a facet or label that the index does not have yet.")
]
ChangeNumber = Annotated[
    int | None,
    typer.Argument(metavar="[CHANGE]", help="Its number in the history.", show_default=False),
]
HistorySize = Annotated[
    int, typer.Option(min=1, metavar="N", help="How many of the latest changes.")
]
Who = Annotated[
    str | None,
    typer.Option(
        envvar="GENREFACET_WHO",
        metavar="NAME",
        help="The name that the history shows.",
        show_default="your login name",
    ),
]


@dataclass(frozen=True, slots=True)
class ChangeOptions:
    """How a change is to be made and reported."""

    who: str
    yes: bool
    dry_run: bool
    json: bool


def _change_options(
    yes: Yes = False, dry_run: DryRun = False, who: Who = None, json: Json = False
) -> ChangeOptions:
    return ChangeOptions(who or login_name(), yes, dry_run, json)


def _label_option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Labels to give")


def _labels(
    genre: Annotated[str | None, _label_option("--genre", "GENRE", "Such as news or 新闻.")] = None,
    topic: Annotated[str | None, _label_option("--topic", "TOPIC", "Such as health.")] = None,
    label: Annotated[
        list[str] | None,
        _label_option("--label", "FACET=VALUE", "For any facet, such as kind=course."),
    ] = None,
) -> dict[str, str]:
    given = [(GENRE, genre), (TOPIC, topic), *map(_split_label, label or ())]
    labels: dict[str, str] = {}
    for facet, value in given:
        if value is not None:
            value = canonical_label(facet, value)
            if labels.setdefault(facet, value) != value:
                raise InputError(f"A page has one {facet}. Give '{labels[facet]}' or '{value}'.")
    if not labels:
        raise InputError("No label was given. Add --genre, --topic or --label FACET=VALUE.")
    return labels


def _split_label(given: str) -> tuple[str, str]:
    facet, sign, value = given.partition("=")
    if not sign:
        raise InputError(
            f"Cannot read the label '{given}'. Write FACET=VALUE, such as kind=course."
        )
    return canonical_facet(facet), value


def _choice_option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Pages to choose")


def _choice(
    query: Annotated[
        str | None, _choice_option("--query", "QUERY", "Pages that match it, as in `search`.")
    ] = None,
    pattern: Annotated[
        str | None,
        _choice_option("--pattern", "PATTERN", "URLs like 'example.org/news/*'; * is any text."),
    ] = None,
    conditions: Annotated[
        list[str] | None,
        _choice_option("--filter", "CONDITION", "Such as genre=blog or section=News."),
    ] = None,
    site: Annotated[
        list[str] | None, _choice_option("--site", "SITE", "A host or its end.")
    ] = None,
    lang: Annotated[list[str] | None, _choice_option("--lang", "CODE", "Such as zh.")] = None,
) -> Choice:
    if any(not given.strip(" ,") for given in (*(conditions or ()), *(site or ()), *(lang or ()))):
        # A blank filter passes every page, which an unset shell variable must not bring about.
        raise InputError("--filter, --site or --lang is empty. Give it a value, or leave it out.")
    check_whole_sites(site, conditions, "use --pattern")
    given = [("query", query), ("pattern", pattern), *(("filter", c) for c in conditions or ())]
    given += [*(("site", name) for name in site or ()), *(("lang", code) for code in lang or ())]
    wording = ", ".join(f"{name} {value}" for name, value in given if value is not None)
    return Choice(query, build_filters(filter=conditions, site=site, lang=lang), pattern, wording)


with_change_options = option_group("options", _change_options)
with_labels = option_group("labels", _labels)
with_choice = option_group("choice", _choice)


def label_flag(facet: str) -> str:
    """How a label of this facet is typed, for a hint."""
    return f"--{facet} LABEL" if facet in schemes() else f"--label {facet}=LABEL"
