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
        "May 1, 2024 4:30 PM +08:00",
        "1 May 2024 04:30:00 EDT",
        "1. Mai 2024, 08:30",
        "01.05.2024 08:30",
        "2024年5月1日 上午8时30分",
        "45413.3541666667",
        1714552200,
        "1714552200000",
    ],
)
def test_every_spelling_gives_utc(given):
    assert capture_time(given) == "2024-05-01T08:30:00Z"


@pytest.mark.parametrize("given", ["14 March 2025", "14/3/2025", "二〇二五年三月十四日"])
def test_a_day_alone_is_read_as_a_page_s_date_is(given):
    assert capture_time(given) == "2025-03-14T00:00:00Z"


@pytest.mark.parametrize("given", ["1/5/2024", "2024-02-30", "1970-01-01", "9999-01-01", "", None])
def test_an_ambiguous_or_impossible_time_is_unknown(given):
    assert capture_time(given) is None
