import pytest

from genrefacet.indexer.core.location import Location
from support.documents import filled_store, make_document
from support.relabelling import Admin


def site_pages():
    return [
        make_document("https://a.example/news/1", "Flood", "river flood warning", confidence=0.9),
        make_document("https://a.example/news/2", "禽流感", "禽流感疫情通报", confidence=0.4),
        make_document("https://a.example/help/1", "Help", "reset a password", genre="knowledge"),
        make_document("https://b.example/", "Home", "flood pumps", genre="shop", confidence=0.6),
    ]


@pytest.fixture
def store(location):
    with filled_store(location, site_pages()) as store:
        yield store


@pytest.fixture
def admin(store, location):
    return Admin(location)


@pytest.fixture
def local_admin(tmp_path):
    """For what does not depend on the store."""
    location = Location(str(tmp_path / "local"))
    with filled_store(location, site_pages()):
        return Admin(location)
