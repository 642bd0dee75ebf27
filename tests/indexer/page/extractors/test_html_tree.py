import pytest

from genrefacet.indexer.page.extractors.html_tree import tame
from support.pages import parse


@pytest.mark.parametrize(
    ("unit", "times"),
    [
        ("<font size=2>w ", 3000),
        ("<p><b id={}>w</p>", 3000),
        ("<div>w", 3000),
        ("<div>w", 30_000),
        ("<li><dd>w", 20_000),
        ("<body a{}>w ", 30_000),
    ],
)
def test_no_text_is_lost_however_deep(unit, times):
    page = parse("".join(map(unit.format, range(times))) + "<p>end")
    assert page.text.split() == ["w"] * times + ["end"]


def test_unclosed_formatting_is_not_copied_and_still_hides():
    html = "<i hidden>secret</i>" + "".join(map("<p><b id={}>w</p>".format, range(2000)))
    assert b"<b" not in tame(html.encode())
    assert "secret" not in parse(html).text


def test_deep_nesting_is_flattened():
    assert tame(b"<div>a" * 30_000) == b"<br>a" * 30_000


def test_surplus_attributes_are_dropped():
    html = "<a href=x " + " ".join(map("a{}=1".format, range(50_000))) + ">text</a>"
    assert len(tame(html.encode())) < 3000
    assert parse(html).text == "text"


@pytest.mark.parametrize(
    "html",
    [
        b"<div><b>a</b><br><li>b</div>" * 20_000,
        b"<script>" + b'"<div><b>a<\\/b><\\/div>",' * 20_000 + b"</script>",
        b"<svg>" + b'<path d="M0 0"/>' * 30_000 + b"</svg>",
    ],
    ids=["balanced", "script", "drawing"],
)
def test_large_ordinary_pages_are_untouched(html):
    assert tame(html) == html
