"""Fixtures for the real servers."""

import pytest

from genrefacet.indexer.stores.location import Location


@pytest.fixture(params=["embedded"])
def location(tmp_path):
    """Where no index is yet, once for each kind of store."""
    return Location(str(tmp_path / "index"))


@pytest.fixture(scope="module", params=["embedded"])
def module_location(tmp_path_factory):
    """As `location`, for an index that the tests of one module share."""
    return Location(str(tmp_path_factory.mktemp("shared") / "index"))
