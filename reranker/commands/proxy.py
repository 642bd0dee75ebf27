"""The `proxy` command."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from ...indexer.commands.common_options import Models
from ...indexer.commands.output import tell
from ..query.options import SearchOptions, build_options
from .shared_flags import (
    LOOPBACK,
    AccessLog,
    CuesFile,
    Host,
    Port,
    ServerWorkers,
    load_named_cross_encoder,
    with_neural_defaults,
)

app = typer.Typer()

WINDOW = 100


@app.command()
@with_neural_defaults
def proxy(
    defaults: SearchOptions,
    upstream: Annotated[
        str, typer.Option(metavar="URL", help="The server, as http(s)://host:port.")
    ],
    host: Host = LOOPBACK,
    port: Port = 9280,
    workers: ServerWorkers = 1,
    access_log: AccessLog = False,
    fields: Annotated[
        str | None,
        typer.Option(
            metavar="url=A,title=B,text=C", help="Where the page is in documents without labels."
        ),
    ] = None,
    view: Annotated[
        str | None,
        typer.Option(
            "--view", metavar="VIEW", help="Rerank every search so: groups, blend or flat."
        ),
    ] = None,
    window: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="How many top hits are reranked.")
    ] = WINDOW,
    models: Models = None,
    cues: CuesFile = None,
    ca_cert: Annotated[
        str | None,
        typer.Option(metavar="FILE", envvar="GENREFACET_CA_CERT", help="A private CA, as PEM."),
    ] = None,
) -> None:
    """Stand in front of Elasticsearch or OpenSearch, and group its results by genre.

    A search with "ext": {"genrefacet": {"view": "groups"}} comes back reranked, with groups and
    counts added. Every other request passes through.

    Examples:
        genrefacet proxy --upstream http://127.0.0.1:9200
        genrefacet proxy --upstream http://127.0.0.1:9200 --view blend
        genrefacet proxy --upstream https://search.example:9200 --fields title=headline,text=body
    """
    from ...indexer.classify.labeller import Labeller
    from ...indexer.classify.model_file import read_model
    from ...indexer.core.fields import read_fields
    from ..proxy.http_server import relay_requests
    from ..proxy.proxy_settings import ProxySettings
    from ..proxy.upstream import Upstream
    from ..query.cues import load_cues
    from ..server.listener import base_url, listen
    from ..server.processes import answer_until_stopped, try_loading

    server = Upstream(upstream, ca_cert)
    view = view or ("flat" if defaults.neural else None)
    settings = ProxySettings(
        window,
        replace(build_options({"view": view}, defaults), cues=cues),
        always=view is not None,
        fields=read_fields(fields) if fields else None,
        labeller=Labeller([read_model(path) for path in models or ()]),
    )
    load_cues(cues)  # so that a bad file stops the command, not each worker
    try_loading(partial(load_named_cross_encoder, defaults), workers)
    with listen(host, port) as listener:
        tell(f"Standing in front of {server.url} at {base_url(listener)}/ (Ctrl-C stops).")
        work = partial(relay_requests, upstream, ca_cert, settings, access_log)
        answer_until_stopped(work, listener, workers)
