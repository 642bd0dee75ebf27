import pytest

from genrefacet.indexer.core.location import Location
from support.foreign import FIELDS, Application
from support.proxying import models, page, proxying
from support.relabelling import Admin, model_file
from support.servers import ask, fresh_name

MAPPING = {"properties": {"place": {"type": "dense_vector", "dims": 2, "similarity": "l2_norm"}}}


@pytest.fixture(scope="session")
def indexes(server_url, tmp_path_factory):
    """Indexes of the same 50 pages: all, all but five, and none of them labelled."""
    folder = tmp_path_factory.mktemp("models")
    given = [f"--model={model_file(folder, model)}" for model in models()]
    late = {"enriched": (), "partly": (1, 2, 31, 44, 49), "plain": range(50)}
    with fresh_name(server_url) as name:
        for kind, numbers in late.items():
            url = f"{server_url}/{name}-{kind}"
            application = Application(url).create()
            ask("PUT", f"{url}/_mapping", MAPPING)  # OpenSearch refuses it, and does without
            application.put({str(number): page(number) for number in range(50)})
            if kind != "plain":
                Admin(Location(url)).json("enrich", "--workers=1", f"--fields={FIELDS}", *given)
            if kind == "partly":
                application.put({str(number): page(number) for number in numbers})
        yield {kind: f"{name}-{kind}" for kind in late}


@pytest.fixture(scope="session")
def proxy(server_url):
    with proxying(server_url) as address:
        yield address
