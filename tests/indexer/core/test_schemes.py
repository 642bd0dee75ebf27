import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.schemes import canonical_facet, canonical_label


@pytest.mark.parametrize("given", ["news", " NEWS ", "新闻"])
def test_a_genre_is_known_in_any_case_and_language(given):
    assert canonical_label("genre", given) == "news"


@pytest.mark.parametrize(("given", "nearest"), [("new", "news"), ("fqa", "faq")])
def test_an_unknown_genre_is_refused_with_the_nearest(given, nearest):
    with pytest.raises(InputError, match=f"Did you mean '{nearest}'"):
        canonical_label("genre", given)


def test_blanks_around_a_slash_are_no_part_of_a_label():
    assert canonical_label("kind", " startup / news") == "startup/news"


@pytest.mark.parametrize("name", ["url", "a=b", "", "genre_source"])
def test_a_facet_cannot_hide_a_field(name):
    with pytest.raises(InputError):
        canonical_facet(name)
