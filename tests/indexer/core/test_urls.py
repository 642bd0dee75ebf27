import pytest

from genrefacet.indexer.core.urls import host_of, host_suffixes, id_for, page_id, site_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("http://example.org/a", "http://EXAMPLE.org:80/a#top"),
        ("https://example.org/", "HTTPS://example.org:443"),
        ("http://example.org/新闻", "http://example.org/%e6%96%b0%E9%97%BB"),
    ],
)
def test_spellings_of_one_url_are_one_page(one, other):
    assert page_id(one) == page_id(other)


@pytest.mark.parametrize(
    "other", ["http://example.org/A", "http://example.org:8080/a", "http://example.org/a?p=2"]
)
def test_other_urls_are_other_pages(other):
    assert page_id("http://example.org/a") != page_id(other)


def test_a_page_is_named_by_url_or_id():
    assert id_for(page_id("urn:x:1")) == id_for("urn:x:1")


@pytest.mark.parametrize(
    ("url", "host", "site"),
    [
        ("http://me:pw@News.Example.co.uk:81/a", "news.example.co.uk", "example.co.uk"),
        ("http://127.0.0.1/", "127.0.0.1", "127.0.0.1"),
        ("http://[broken/", "[broken", "[broken"),
        ("urn:sha1:abc", "", ""),
    ],
)
def test_host_and_site(url, host, site):
    assert (host_of(url), site_of(host_of(url))) == (host, site)


def test_host_suffixes():
    assert list(host_suffixes("a.example.org")) == ["a.example.org", "example.org", "org"]
