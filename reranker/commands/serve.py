"""The `serve` command."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ...indexer.commands.common_options import with_location
from ...indexer.commands.output import counted, tell
from ...indexer.core.limits import (
    MAX_BODY_BYTES,
    MAX_QUERY_CHARACTERS,
    MEGABYTE,
    QUERY_LOG_DAYS,
    SEARCH_SECONDS,
)
from ...indexer.core.location import Location
from ..query.options import SearchOptions
from .shared_flags import (
    LOOPBACK,
    AccessLog,
    CuesFile,
    Host,
    MaxQueryCharacters,
    Port,
    ReturnFields,
    ServerWorkers,
    load_named_cross_encoder,
    with_neural_defaults,
)

app = typer.Typer()


def _page_option(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Web page", **more)


@app.command()
@with_location
@with_neural_defaults
def serve(
    location: Location,
    defaults: SearchOptions,
    host: Host = LOOPBACK,
    port: Port = 8000,
    workers: ServerWorkers = 1,
    access_log: AccessLog = False,
    create: Annotated[
        bool, typer.Option("--create", help="Make the index if there is none, to fill over HTTP.")
    ] = False,
    cues: CuesFile = None,
    return_fields: ReturnFields = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ORIGIN",
            help="Let this site's pages search, as the search box does. Repeatable; * for any.",
        ),
    ] = None,
    title: Annotated[
        str, _page_option("The name at the top of the page.", metavar="TEXT")
    ] = "genrefacet",
    logo: Annotated[
        Path | None, _page_option("A picture to stand before the name.", metavar="FILE")
    ] = None,
    stylesheet: Annotated[
        Path | None, _page_option("CSS to load after the page's own.", metavar="FILE")
    ] = None,
    thumbnails: Annotated[
        bool, _page_option("Show pictures, which load from the crawled sites.")
    ] = True,
    link_template: Annotated[
        str | None,
        _page_option("Link to a replay service, with {url} and {timestamp}.", metavar="URL"),
    ] = None,
    admin_token: Annotated[
        str | None,
        _page_option(
            "Let whoever has this token use the console, and add and delete pages.",
            metavar="TOKEN",
            envvar="GENREFACET_ADMIN_TOKEN",
        ),
    ] = None,
    log_queries: Annotated[
        bool, typer.Option("--log-queries", help="Log searches and clicks, for `queries`.")
    ] = False,
    log_days: Annotated[
        int, typer.Option(metavar="N", min=1, max=3650, help="How long those are kept.")
    ] = QUERY_LOG_DAYS,
    max_body_mb: Annotated[
        int, typer.Option(metavar="N", min=1, help="The largest request body.")
    ] = (MAX_BODY_BYTES // MEGABYTE),
    max_query_characters: MaxQueryCharacters = MAX_QUERY_CHARACTERS,
    search_timeout: Annotated[
        int,
        typer.Option(
            metavar="SECONDS", min=1, max=3600, help="How long a search waits for a cluster."
        ),
    ] = SEARCH_SECONDS,
) -> None:
    """Serve the search page and the HTTP API.

    Examples:
        genrefacet serve
        genrefacet serve --port 8080 --no-thumbnails
        genrefacet serve --allow-origin https://www.example.org --title 'Example search'
        genrefacet serve --link-template 'https://archive.example/web/{timestamp}/{url}'
    """
    from ...indexer.relabel.labelled_writer import catch_up
    from ...indexer.semantic.vector_pass import warn_of_missing_vectors
    from ...indexer.stores.factory import open_store
    from ...indexer.stores.protocol import page_count
    from ...indexer.stores.record_fields import field_names
    from ..query.cues import load_cues
    from ..server.app import answer_requests
    from ..server.branding import read_branding
    from ..server.listener import base_url, listen
    from ..server.processes import answer_until_stopped, try_loading
    from ..server.server_settings import ServerSettings, read_origins

    settings = ServerSettings(
        access_log=access_log,
        thumbnails=thumbnails,
        link_template=link_template,
        admin_token=admin_token,
        defaults=replace(
            defaults,
            cues=cues,
            return_fields=field_names(return_fields),
            max_query_characters=max_query_characters,
        ),
        max_body_bytes=max_body_mb * MEGABYTE,
        search_seconds=search_timeout,
        allowed_origins=read_origins(allow_origin or ()),
        query_log_days=log_days if log_queries else None,
        branding=read_branding(title, logo, stylesheet),
    )
    load_cues(cues)  # so that a bad file stops the command, not each request
    with listen(host, port) as listener:
        with open_store(location, create=create) as store:
            catch_up(store)
            warn_of_missing_vectors(store)
            pages = counted(page_count(store), "page")
        try_loading(partial(_load_models, location, defaults), workers)
        tell(f"Serving {pages} of {store.name} at {base_url(listener)}/ (Ctrl-C stops).")
        if admin_token:
            tell(f"The console is at {base_url(listener)}/admin")
        answer_until_stopped(partial(answer_requests, location, settings), listener, workers)


def _load_models(location: Location, defaults: SearchOptions) -> None:
    from ...indexer.semantic.index_encoder import stored_encoder
    from ...indexer.stores.factory import open_store
    from ...indexer.stores.shelved import stored_labeller

    load_named_cross_encoder(defaults)
    with open_store(location) as store:
        stored_labeller(store)
        if encoder := stored_encoder(store):
            encoder.load()
