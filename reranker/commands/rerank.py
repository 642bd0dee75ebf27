"""The `rerank` command."""

import sys
from dataclasses import replace
from typing import Annotated, Any

import typer

from ...indexer.commands.common_options import Json, Models
from ...indexer.commands.filter_options import with_filters
from ...indexer.commands.output import print_json
from ...indexer.core.errors import InputError
from ...indexer.core.selection import Filters
from ..query.options import SearchOptions
from .shared_flags import with_search_options

app = typer.Typer()


@app.command()
@with_filters
@with_search_options(has_index=False)
def rerank(
    filters: Filters,
    options: SearchOptions,
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="What was searched for; or `query` in the input."),
    ] = None,
    fields: Annotated[
        str, typer.Option(metavar="ROLE=NAME,...", help="Such as url=link,text=page.body.")
    ] = "",
    models: Models = None,
    json: Json = False,
) -> None:
    """Group or blend another engine's hits, read as JSON from standard input.

    Takes a list of hits, a hit a line, or a whole Elasticsearch response. A hit without a genre is
    labelled from its HTML, text or snippet. Without --size, every hit comes back.

    Examples:
        genrefacet rerank 'bird flu' < hits.json
        curl -s 'localhost:9200/pages/_search?q=flu&size=100' | genrefacet rerank flu --json
    """
    from ...indexer.classify.labeller import Labeller
    from ...indexer.classify.model_file import read_model
    from ...indexer.core.fields import parse_fields
    from .. import pipeline
    from ..retrieve.given_hits import ROLES

    named = parse_fields(fields, ROLES)
    labeller = Labeller([read_model(path) for path in models or ()])
    given = _read_json()
    text = " ".join(query or ())
    if not text and isinstance(given, dict) and isinstance(given.get("query"), str):
        text = given["query"]
    options = replace(options, filters=filters)
    results = pipeline.rerank(text, given, options, labeller=labeller, fields=named)
    if json:
        _print_untouched(results.to_json())
    else:
        from .terminal import print_results, with_marks

        print_results(with_marks(results, options))


def _read_json() -> Any:
    """One JSON value, or one a line. Not by orjson, which would round an id of over 64 bits."""
    import json

    from ...indexer.text.decoding import decode_text
    from ..retrieve.given_hits import is_lone_hit

    text = "" if sys.stdin.isatty() else decode_text(sys.stdin.buffer.read()).strip()
    if not text:
        raise InputError("There are no hits on standard input. Pipe them in, or add < hits.json.")
    decoder, values, at = json.JSONDecoder(parse_constant=lambda _: None), [], 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            while text[at : at + 1].isspace():
                at += 1
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"Standard input is not JSON ({error}). Give a list of hits, or a hit a line."
        ) from None
    return values if len(values) > 1 or is_lone_hit(values[0]) else values[0]


def _print_untouched(value: Any) -> None:
    import json

    try:
        print_json(value)
    except TypeError:  # a huge integer or a lone surrogate, which only escaped JSON can carry
        sys.stdout.write(json.dumps(value) + "\n")
