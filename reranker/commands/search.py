"""The `search` command."""

from dataclasses import replace
from typing import Annotated

import typer

from ...indexer.commands.common_options import Json, with_location
from ...indexer.commands.filter_options import with_filters
from ...indexer.commands.output import print_json
from ...indexer.core.location import Location
from ...indexer.core.selection import Filters
from ..query.options import SearchOptions
from .shared_flags import ReturnFields, with_search_options

app = typer.Typer()


@app.command()
@with_location
@with_filters
@with_search_options(has_index=True)
def search(
    location: Location,
    filters: Filters,
    options: SearchOptions,
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY",
            help='Words or a question, with "a phrase", -word, site:, genre:, topic: or lang:.',
        ),
    ] = None,
    return_fields: ReturnFields = None,
    json: Json = False,
) -> None:
    """Search the index, and show the best pages of each genre.

    Examples:
        genrefacet search 禽流感
        genrefacet search 'bird flu photos' --view blend
        genrefacet search '"bird flu" -vaccine' --genre news --sort date
    """
    from ...indexer.relabel.pending import is_behind
    from ...indexer.semantic.index_encoder import stored_encoder
    from ...indexer.stores.factory import open_store
    from ...indexer.stores.record_fields import field_names
    from ...indexer.stores.shelved import query_analyzer
    from ...indexer.stores.stored_tuning import stored_tuning
    from .. import pipeline

    options = replace(options, filters=filters, return_fields=field_names(return_fields))
    with open_store(location) as store:
        if is_behind(store):
            from ...indexer.relabel.labelled_writer import catch_up

            catch_up(store)
        options = options.under(stored_tuning(store.shelf))
        text, encoder = " ".join(query or ()), stored_encoder(store)
        if encoder and options.semantic:
            from ...indexer.semantic.vector_pass import warn_of_missing_vectors

            warn_of_missing_vectors(store)
        results = pipeline.search(store, query_analyzer(store), text, options, encoder)
    if json:
        print_json(results.to_json())
    else:
        from .terminal import print_results

        print_results(results, advice=_advice(options))


def _advice(options: SearchOptions) -> str:
    """What to try when nothing matches."""
    if options.filters != Filters():
        return "Try other words, or leave out a filter."
    menus = "" if options.everywhere else ", or --everywhere to match menus and footers too"
    return f"Try other words{menus}."
