import pytest

from genrefacet.indexer.core.records import BOT_CHECK, REFRESH
from genrefacet.indexer.page.directives import asks_noindex
from support.pages import ENGLISH, parse


@pytest.mark.parametrize(
    ("rules", "asks"),
    [
        ("NOINDEX,follow", True),
        ("none", True),
        ("nofollow noindex", True),
        ("max-snippet:0, noindex", True),
        ("otherbot: nofollow\nnoindex", True),
        ("otherbot: nofollow, noindex", False),
        ("index, max-image-preview:none", False),
        ("noimageindex, noarchive", False),
    ],
)
def test_robots_rules(rules, asks):
    assert asks_noindex(rules) is asks


def test_any_robots_tag_counts_but_not_another_crawlers():
    assert parse("<meta name=robots content=all><meta name=ROBOTS content=noindex>a").noindex
    assert not parse("<meta name=googlebot-news content=noindex>a").noindex


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("0; url=/new", REFRESH),
        ("0;URL='http://example.com/'", REFRESH),
        ("0.0, new.html", REFRESH),
        ("30; url=/new", ""),
        ("0.5", ""),
        ("0", ""),
        ("0; url=/page#top", ""),
    ],
)
def test_only_an_instant_refresh_to_another_page_is_a_redirect(content, reason):
    assert parse(f'<meta http-equiv="Refresh" content="{content}">Moved').stand_in == reason


def test_a_refresh_for_browsers_without_scripts_is_no_redirect():
    assert not parse('<noscript><meta http-equiv=refresh content="0;url=/x"></noscript>a').stand_in


@pytest.mark.parametrize(
    "html",
    [
        "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue",
        "<title>Attention Required! | Cloudflare</title><h1>Sorry, you have been blocked</h1>",
        "<title>example.org</title><h1>example.org</h1><p>Verifying you are human.",
        "<h1>Please verify you are a human</h1><p>Press & Hold to confirm",
        "<title>Access Denied</title>You don't have permission on this server.<p>Reference #18.2f",
        "<title>安全验证</title><p>请向右拖动滑块完成拼图",
        "<title>提示</title><p>您的访问过于频繁，请输入验证码后继续。<input name=code>",
        "<title>example.org</title><script>var gokuProps = {}</script>",
    ],
)
def test_bot_checks(html):
    assert parse(html).stand_in == BOT_CHECK


@pytest.mark.parametrize(
    "html",
    [
        f"<title>Just a moment</title><h1>Just a moment</h1><p>{ENGLISH * 3}",
        f"<title>On captchas</title><p>Sites ask you to verify you are human. {ENGLISH * 5}",
        "<title>Write</title><input name=a><textarea></textarea>Confirm you are not a robot",
        "<title>登录</title><input type=password>请拖动滑块完成验证",
        "<title>安全检查</title><p>本周五对各实验室进行安全检查。",
    ],
)
def test_pages_that_only_resemble_them(html):
    assert parse(html).stand_in == ""


@pytest.mark.parametrize(
    ("url", "canonical", "is_alias"),
    [
        ("/a?ref=home", "/a", True),
        ("/a", "HTTP://example.org:80/a#top", False),
        ("/a?utm_source=feed", "", True),
        ("/a?id=3", "", False),
    ],
)
def test_an_alias_is_not_at_its_canonical_address(url, canonical, is_alias):
    page = parse(f'<link rel="Canonical" href="{canonical}">a', f"http://example.org{url}")
    assert page.is_alias is is_alias
