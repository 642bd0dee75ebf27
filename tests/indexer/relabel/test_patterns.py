import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.relabel.patterns import PatternIndex, parse_pattern, url_parts


def matches(pattern, url):
    return parse_pattern(pattern).matches(url_parts(url))


@pytest.mark.parametrize(
    ("pattern", "url"),
    [
        ("example.org/news/*", "https://example.org/news/2024/a.html"),
        ("example.org/news/*", "http://EXAMPLE.org:80/news/#top"),
        ("https://example.org:443/*", "https://example.org/a"),
        ("*://example.org/*", "ftp://example.org/a"),
        ("example.org", "https://example.org"),
        ("*.example.org/*", "https://www.example.org/"),
        ("*/forum/*", "https://example.org/en/forum/7"),
        ("*.PDF", "https://example.org/report.pdf"),
        ("example.org/view?id=*", "https://example.org/view?id=7"),
        ("example.org/a[1]/*", "https://example.org/a[1]/b"),
        ("example.org/新闻/*", "https://example.org/%E6%96%B0%E9%97%BB/1"),
        ("*/%e6%96%b0%e9%97%bb/*", "https://example.org/新闻/1"),
        ("*/%D0%C2%CE%C5/*", "https://example.org/%d0%c2%ce%c5/1"),
        ("例子.中国/*", "http://xn--fsqu00a.xn--fiqs8s/a"),
        ("*.例子.中国/*", "http://www.xn--fsqu00a.xn--fiqs8s/a"),
        ("*.xn--fsqu00a.xn--fiqs8s/*", "http://www.例子.中国/a"),
        ("localhost:8000/*", "http://localhost:8000/a"),
        ("intranet/*", "http://intranet/a"),
        ("file:///data/*", "file:///data/a.html"),
        ("urn:sha1:*", "urn:sha1:abc"),
        ("doc17", "doc17"),
        ("*", "anything"),
    ],
)
def test_matches(pattern, url):
    assert matches(pattern, url)
    assert parse_pattern(pattern).host in ("", url_parts(url).host)


@pytest.mark.parametrize(
    ("pattern", "url"),
    [
        ("https://example.org/*", "http://example.org/a"),
        ("example.org/*", "https://www.example.org/a"),
        ("example.org/*", "https://example.org.example.com/a"),
        ("example.org/news/", "https://example.org/news/a"),
        ("example.org/a?c", "https://example.org/abc"),
        ("example.org/ab*ba", "https://example.org/aba"),
        ("*.example.org/*", "https://www.xn--example-.org/a"),
        ("example.org/%2A", "https://example.org/a"),
    ],
)
def test_does_not_match(pattern, url):
    assert not matches(pattern, url)


@pytest.mark.timeout(20)
def test_a_pattern_that_would_make_a_regular_expression_backtrack():
    assert not matches("*a" * 500 + "*b", "https://example.org/" + "a" * 100_000)


@given(st.text("ab/*", max_size=7), st.text("ab/", max_size=9))
def test_agrees_with_a_regular_expression(pattern, path):
    expected = re.fullmatch(pattern.replace("*", ".*"), path) is not None
    assert matches(f"example.org/{pattern}", f"http://example.org/{path}") == expected


@pytest.mark.parametrize("pattern", ["", "  ", "https://"])
def test_an_empty_pattern_is_refused(pattern):
    with pytest.raises(InputError, match="empty"):
        parse_pattern(pattern)


@given(st.lists(st.text("ab./*", min_size=1, max_size=8), max_size=12), st.text("ab./", max_size=8))
def test_the_index_finds_just_the_patterns_that_match(texts, rest):
    address = url_parts(f"http://a.b/{rest}")
    patterns = dict(enumerate(map(parse_pattern, [*texts, "*.b/*", "*a.b*", "a.b/*", "*.a/*"])))
    expected = [key for key, pattern in patterns.items() if pattern.matches(address)]
    assert sorted(PatternIndex(patterns).matching(address)) == expected
