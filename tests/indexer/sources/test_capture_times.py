import pytest

from genrefacet.indexer.sources.capture_times import capture_time


@pytest.mark.parametrize(
    "given",
    [
        "2024-05-01T08:30:00.5Z",
        "2024-05-01 16:30:00+08:00",
        "2024/5/1 8:30",
        "20240501083000",
        "Wed, 1 May 2024 08:30:00 GMT",
        1714552200,
        "1714552200000",
    ],
)
def test_every_spelling_gives_utc(given):
    assert capture_time(given) == "2024-05-01T08:30:00Z"


@pytest.mark.parametrize("given", ["1/5/2024", "2024-02-30", "1970-01-01", "9999-01-01", "", None])
def test_an_ambiguous_or_impossible_time_is_unknown(given):
    assert capture_time(given) is None
