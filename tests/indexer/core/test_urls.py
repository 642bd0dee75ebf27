import pytest

from genrefacet.indexer.core.urls import host_of, host_suffixes, id_for, page_id, site_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("http://example.org/a", "http://EXAMPLE.org:80/a#top"),
        ("https://example.org/", "HTTPS://example.org:443"),
        ("http://example.org/新闻", "http://example.org/%e6%96%b0%E9%97%BB"),
        ("http://example.org/~me/a-b", "http://example.org/%7eme/%61%2Db"),
        ("http://例子.中国/a", "http://XN--fsqu00a.xn--fiqs8s/a"),
        ("http://例子。中国/a", "http://%E4%BE%8B%E5%AD%90.中国/a"),
        ("http://BU\u0308CHER.example/", "http://xn--bcher-kva.example/"),
        ("http://faß.example/", "http://xn--fa-hia.example/"),
    ],
)
def test_spellings_of_one_url_are_one_page(one, other):
    assert page_id(one) == page_id(other)


@pytest.mark.parametrize(
    "other",
    [
        "http://example.org/A",
        "http://example.org:8080/a",
        "http://example.org/a?p=2",
        "http://example.org/%2Fa",
        "http://example.org/%2561",
        "http://xn--example-.org/a",
    ],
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
        ("http://www.例子.公司.cn/", "www.xn--fsqu00a.xn--55qx5d.cn", "xn--fsqu00a.xn--55qx5d.cn"),
        ("http://a／b.example/", "a／b.example", "a／b.example"),
        ("http://%D0%C2.example/", "%d0%c2.example", "%d0%c2.example"),
    ],
)
def test_host_and_site(url, host, site):
    assert (host_of(url), site_of(host_of(url))) == (host, site)


def test_host_suffixes():
    assert list(host_suffixes("a.example.org")) == ["a.example.org", "example.org", "org"]
