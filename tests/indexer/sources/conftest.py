import pytest

from support.crawls import as_bytes
from support.reading import Reading


@pytest.fixture
def read(tmp_path):
    """Reads some content from a file whose name, unless given, says nothing."""

    def read(content, name="input", **options):
        (tmp_path / name).write_bytes(as_bytes(content))
        return Reading(tmp_path / name, **options)

    return read
