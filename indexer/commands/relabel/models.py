"""relabel retrain and predict."""

from typing import TYPE_CHECKING, Annotated

import typer

from ...core.location import Location
from ...core.schemes import canonical_facet
from ...relabel.changes import Change
from ..common_options import Models, Wait, with_location
from ..output import counted, print_json, progress, tell
from .change_options import ChangeOptions, with_change_options
from .confirmation import opened

if TYPE_CHECKING:
    from ...relabel.retraining import Retraining

app = typer.Typer()


@app.command()
@with_location
@with_change_options
def retrain(
    location: Location,
    options: ChangeOptions,
    facet: Annotated[
        list[str] | None,
        typer.Option(
            "--facet", metavar="FACET", help="Only this facet.", show_default="all corrected"
        ),
    ] = None,
    wait: Wait = 0,
) -> None:
    """Adapt the index's models to its corrections, unless that makes them worse.

    Needs neither the crawl nor a corpus. Later index runs use the new models, and
    `relabel predict` applies them to the pages that are indexed now.

    Example:
        genrefacet relabel retrain && genrefacet relabel predict
    """
    from ...relabel.retraining import adopt, try_retraining

    facets = list(dict.fromkeys(map(canonical_facet, facet or ())))
    with opened(location, finish=not options.dry_run) as (index, _):
        with progress("Retraining facets") as shown:
            results = try_retraining(index, facets, shown)
        better = any(result.adapted for result in results)
        if better and not options.dry_run:
            adopt(index, results, options.who, wait)
    if options.json:
        print_json({result.facet: result.to_json() for result in results})
    for result in results:
        tell(_verdict(result))
    if options.dry_run:
        tell("Nothing was changed: this was a dry run.")
    elif better:
        tell("Saved. Run 'genrefacet relabel predict' to label the indexed pages with it.")


@app.command()
@with_location
@with_change_options
def predict(
    location: Location,
    options: ChangeOptions,
    model: Models = None,
    shipped: Annotated[
        bool, typer.Option("--shipped", help="Go back to the shipped genre and topic models.")
    ] = False,
    wait: Wait = 0,
) -> None:
    """Label the whole index again with its current models, or with others.

    Corrections and rules stay in force. The index keeps a model given here, and later runs use it.

    Examples:
        genrefacet relabel predict
        genrefacet relabel predict --model kind.model --dry-run
    """
    from ...classify.model_file import read_model
    from ...relabel.model_updates import foresee_predict
    from ...runs.predict import predict_and_revise

    given = [read_model(path) for path in model or ()]
    names = [*(["the shipped models"] if shipped else []), *(path.name for path in model or ())]
    change = Change(
        "predict", options.who, note=f"with {', '.join(names or ['the current models'])}"
    )
    with opened(location, finish=False) as (index, _), progress("Predicting") as shown:
        if options.dry_run:
            done = foresee_predict(index, given, shipped=shipped, progress=shown)
        else:
            done = predict_and_revise(
                index, change, given, shipped=shipped, wait=wait, progress=shown
            )
    if options.json:
        print_json({"changed": done.changed, "predicted": done.predicted})
    pages = counted(done.predicted, "page")
    if not done.predicted:
        tell("Nothing to change: these models have labelled every page.")
    elif options.dry_run:
        tell(f"{done.changed:,} of {pages} would change. Nothing was changed: this was a dry run.")
    else:
        tell(f"Labelled {pages} again, and {done.changed:,} changed.")


def _verdict(result: "Retraining") -> str:
    start = f"{result.facet}: {counted(result.corrections, 'corrected page')}"
    if result.before is None:
        return f"{start}, too few to learn from."
    figures = f"held-out accuracy {result.before:.1%} before, {result.after:.1%} after"
    ending = "" if result.adapted else " The new model is worse, so the old one stays."
    return f"{start}, {figures}.{ending}"
