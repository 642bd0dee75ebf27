"""examples/proxy-search.html in a real browser, through the proxy."""

import pytest

from support.browser import Visit, chromium
from support.foreign import Application
from support.paths import EXAMPLES
from support.proxying import page, proxying
from support.servers import fresh_name

MARKUP = '<img src="/x" onerror="document.title=1"><b>bold</b>'
HOSTILE = {"link": "javascript:alert(1)", "headline": MARKUP, "body": f"diary walrus {MARKUP}"}


@pytest.fixture(scope="module")
def visit(server_url):
    with fresh_name(server_url) as name, proxying(server_url) as proxy, chromium() as browser:
        documents = {str(number): page(number) for number in range(18, 34)}
        Application(f"{server_url}/{name}").create().put(documents | {"hostile": HOSTILE})
        html = (EXAMPLES / "proxy-search.html").read_text(encoding="utf-8")
        html = html.replace("http://127.0.0.1:9280/site", f"{proxy}/{name}")
        visit = Visit(browser, proxy)
        visit.page.route(
            lambda url: "/search.html" in url,
            lambda route: route.fulfill(body=html, content_type="text/html"),
        )
        yield visit
        assert visit.errors == visit.elsewhere == []


def test_from_groups_into_one_genre_and_to_its_next_page(visit):
    from playwright.sync_api import expect

    tab = visit.page
    tab.goto("/search.html")
    tab.get_by_role("searchbox").fill("otter")
    tab.keyboard.press("Enter")
    expect(tab.locator("h2")).to_have_text(["news (12)", "shop (4)"])
    expect(tab.get_by_role("status")).to_have_text("16 found among the best 20")
    expect(tab.locator("mark")).to_have_text(["otter"] * 6)
    tab.get_by_role("link", name="news", exact=True).click()
    expect(tab.locator("article")).to_have_count(10)
    tab.get_by_role("link", name="Next page").click()
    expect(tab.locator("h3")).to_have_text(["river 28", "river 29"])


def test_crawled_text_stays_text(visit):
    from playwright.sync_api import expect

    tab = visit.page
    tab.goto("/search.html?q=walrus")
    expect(tab.locator("h3")).to_have_text(MARKUP)
    expect(tab.locator("article p")).to_contain_text("<img src=")
    expect(tab.locator("article").locator("img, b, a")).to_have_count(0)


def test_a_refusal_is_shown(visit):
    from playwright.sync_api import expect

    visit.page.goto("/search.html?q=otter&genre=<i>nwes")
    expect(visit.page.get_by_role("status")).to_contain_text("<i>nwes")
