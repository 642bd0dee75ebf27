import pytest

from genrefacet.indexer.core.location import Location
from support.faults import faulty_proxy
from support.foreign import Application, EnrichingAdmin


@pytest.fixture
def application(server_location):
    return Application(server_location.index)


@pytest.fixture
def admin(server_location, tmp_path):
    return EnrichingAdmin(server_location, tmp_path)


@pytest.fixture
def faults(server_url):
    with faulty_proxy(server_url) as proxy:
        yield proxy


@pytest.fixture
def unlucky_admin(faults, server_url, server_location, tmp_path):
    """One who reaches the server through `faults`."""
    return EnrichingAdmin(Location(server_location.index.replace(server_url, faults.url)), tmp_path)
