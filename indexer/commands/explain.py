"""explain: a page's likeliest labels, and what spoke for each."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError, UnusablePageError
from ..core.labels import Label
from ..core.location import Location
from ..core.page import Page
from ..core.records import Failed, RawPage, Skipped
from .options import Json, Models, with_location
from .output import console, print_json, printable

if TYPE_CHECKING:
    from rich.text import Text

    from ..classify.labeller import Labeller, LikelyLabel

app = typer.Typer()

_SET_BY = {"manual": "a correction", "rule": "a rule"}


@dataclass(frozen=True, slots=True)
class _Subject:
    page: Page
    labeller: "Labeller"
    in_force: Mapping[str, Label] = field(default_factory=dict)


@app.command()
@with_location
def explain(
    page: Annotated[
        str, typer.Argument(metavar="PAGE", help="The URL or id of an indexed page, or a file.")
    ],
    location: Location,
    models: Models = None,
    facet: Annotated[
        str | None, typer.Option(metavar="NAME", help="One facet alone.", show_default="all")
    ] = None,
    json: Json = False,
) -> None:
    """Show a page's likeliest labels, with the words and features that spoke for each.

    Example:
        genrefacet explain https://example.org/news/1.html
        genrefacet explain saved.html --model kind.model --facet kind
    """
    from ..classify.labeller import likely_labels
    from ..classify.model_file import read_model

    given = {model.facet: model for model in map(read_model, models or ())}
    subject = _from_file(page) if _names_a_file(page) else _from_index(page, location)
    names = [facet.lower()] if facet else dict.fromkeys([*subject.labeller.facets, *given])
    chosen = {name: given.get(name) or subject.labeller.model(name) for name in names}
    explained = {name: likely_labels(one.classifier, subject.page) for name, one in chosen.items()}
    if json:
        facets = {name: [one.to_json() for one in likely] for name, likely in explained.items()}
        print_json({"url": subject.page.url, "title": subject.page.title, "facets": facets})
        return
    console().print(printable(subject.page.title), style="bold")
    console().print(printable(subject.page.url), style="dim", soft_wrap=True)
    for name, likely in explained.items():
        _print_facet(name, likely, subject.in_force.get(name))


def _names_a_file(page: str) -> bool:
    # Unlike Path.exists, this says no to a URL that is too long for a file's name.
    return os.path.exists(page)  # noqa: PTH110


def _from_file(path: str) -> _Subject:
    from ..classify.labeller import Labeller
    from ..page.parser import parse_page
    from ..sources.inputs import read_paths
    from ..text.analyzer import Analyzer

    records = list(islice(read_paths([path]), 2))
    if len(records) > 1:
        raise InputError(f"{path} holds more than one page. Index it, then give a page's URL.")
    reason = records[0].reason if records and isinstance(records[0], Skipped | Failed) else "empty"
    try:
        if records and isinstance(records[0], RawPage):
            return _Subject(parse_page(records[0], Analyzer()), Labeller())
    except UnusablePageError as error:
        reason = str(error)
    raise InputError(f"{path} holds no page ({reason}). Give an HTML file.")


def _from_index(page: str, location: Location) -> _Subject:
    from ..relabel.page_choice import named_pages
    from ..stores.foreign.foreign_factory import open_labelled
    from ..stores.shelved import stored_labeller

    if ":" not in page and page.lower().endswith((".html", ".htm")):
        raise InputError(f"There is no file {page}. Check the name, or give an indexed page's URL.")
    with open_labelled(location) as index:
        [key] = named_pages(index, [page])
        document = index.documents([key]).get(key)
        if document is None:
            raise InputError(f"'{page}' no longer has a title or text in {index.name}.")
        return _Subject(document.page, stored_labeller(index), document.card.labels)


def _print_facet(facet: str, likely: "list[LikelyLabel]", in_force: Label | None) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    heading = Text.assemble("\n", (facet, "bold"))
    if in_force and in_force.source in _SET_BY:
        heading.append(
            f" is {printable(in_force.value)}, by {_SET_BY[in_force.source]}. The model says:"
        )
    headers = (Text(f"{printable(one.label)} {one.confidence:.0%}", "cyan") for one in likely)
    table = Table(*(Column(header, overflow="fold") for header in headers), box=None)
    for row in zip_longest(*(map(_reason_cell, one.reasons) for one in likely), fillvalue=""):
        table.add_row(*row)
    console().print(heading)
    console().print(table)


def _reason_cell(reason: tuple[str, float]) -> "Text":
    from rich.text import Text

    feature, weight = reason
    return Text.assemble((f"+{weight:.2f} ", "dim"), printable(feature))
