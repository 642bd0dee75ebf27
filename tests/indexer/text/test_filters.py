from datetime import date

import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.selection import Filters, Range
from genrefacet.indexer.text.filters import both, build_filters


def test_values_are_taken_as_people_write_them():
    filters = build_filters(
        genre=["News,问答", "news"], topic="", site="https://WWW.Example.org/a", lang="zh-CN"
    )
    assert filters == Filters({"genre": ("news", "faq")}, ("www.example.org/a",), ("zh",))


def test_a_year_or_month_covers_all_its_days():
    filters = build_filters(since="2023", until="2024-02")
    assert (filters.since, filters.until) == ("2023-01-01", "2024-02-29")
    assert build_filters(since=date(2024, 5, 1)).since == "2024-05-01"


def test_conditions_name_facets_and_features():
    filters = build_filters(filter=["Kind = a, b", "genre=faq", "x>=0.5", "features.y=2"])
    assert filters.labels == {"genre": ("faq",), "kind": ("a, b",)}
    assert filters.ranges == (Range("x", low=0.5), Range("y", 2, 2))


def test_a_strict_comparison_leaves_its_bound_out():
    above, below = build_filters(filter=["x>3", "x<3"]).ranges
    assert 2.999 < below.high < 3 < above.low < 3.001


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"genre": "newz"}, "Did you mean 'news'"),
        ({"genre": 3}, "a string or a list"),
        ({"lang": "chinese"}, "two-letter"),
        ({"site": "a b"}, "not a site"),
        ({"since": "2024-02-30"}, "not a date"),
        ({"since": "2025", "until": "2024"}, "Swap"),
        ({"filter": "kind"}, "FACET=VALUE"),
        ({"filter": "x>=nan"}, "not a number"),
    ],
)
def test_a_bad_value_is_refused_with_a_remedy(given, message):
    with pytest.raises(InputError, match=message):
        build_filters(**given)


def test_both_keeps_what_passes_each():
    one = Filters({"kind": ("a", "b")}, since="2020-01-01")
    other = Filters({"kind": ("a/x", "c")}, since="2021-01-01", langs=("en",))
    assert both(one, other) == Filters({"kind": ("a/x",)}, since="2021-01-01", langs=("en",))
    assert both(one, Filters({"kind": ("ab",)})) is None
