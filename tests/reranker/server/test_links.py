import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.reranker.server.links import check_template, link_to, readable_url

REPLAY = "https://archive.example/web/{timestamp}/{url}"
URL = "http://a.example/?x={url}&y=1"


@pytest.mark.parametrize(
    "url", ["javascript:1", " javascript:1//http://a", "data:text/html,a", "//a", "file:///a", ""]
)
def test_only_web_urls_are_links(url):
    assert link_to(url) is None
    assert link_to(url, REPLAY) is None


def test_a_template_leads_to_the_capture_or_else_to_the_latest():
    when = "2024-05-01T10:20:30Z"
    assert link_to(URL, REPLAY, when) == f"https://archive.example/web/20240501102030/{URL}"
    assert link_to(URL, REPLAY) == f"https://archive.example/web/{URL}"
    assert link_to(URL, REPLAY, when, image=True).endswith(f"/20240501102030im_/{URL}")
    assert link_to("http://a/?b&c", "/r?u={url_encoded}") == "/r?u=http%3A%2F%2Fa%2F%3Fb%26c"


@pytest.mark.parametrize(
    "template",
    ["", "https://a.example/", "https://a.example/{link}", "javascript:{url}", "https://a{url}"],
)
def test_a_template_must_fix_the_host_and_hold_the_url(template):
    with pytest.raises(InputError, match="link template"):
        check_template(template)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://a.example/", "a.example"),
        ("http://a.example/%E7%A6%BD", "a.example/禽"),
        ("http://a.example/%C7%DD", "a.example/%C7%DD"),
        ("http://a.example/%E2%80%AEx", "a.example/%E2%80%AEx"),
    ],
)
def test_urls_are_decoded_only_where_that_reads_true(url, shown):
    assert readable_url(url) == shown
