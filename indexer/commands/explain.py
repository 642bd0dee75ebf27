"""explain: a page's likeliest labels, and what spoke for each."""

from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.labels import Label
from ..core.location import Location
from .common_options import Json, Models, with_location
from .output import console, print_json, printable

if TYPE_CHECKING:
    from rich.text import Text

    from ..classify.labeller import LikelyLabel

app = typer.Typer()

_SET_BY = {"manual": "a correction", "rule": "a rule"}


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
    from ..runs.explain import page_to_explain

    given = {model.facet: model for model in map(read_model, models or ())}
    subject = page_to_explain(page, location)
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


def _print_facet(facet: str, likely: "list[LikelyLabel]", in_force: Label | None) -> None:
    from rich.table import Column, Table
    from rich.text import Text

    heading = Text.assemble("\n", (facet, "bold"))
    if in_force and in_force.source in _SET_BY:
        heading.append(
            f" is {printable(in_force.value)}, by {_SET_BY[in_force.source]}. The model says:"
        )
    elif in_force and in_force.value != likely[0].label:
        heading.append(f" is {printable(in_force.value)} in the index. The page alone gives:")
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
