from genrefacet.indexer.core.location import Location
from support.browser import follow, serving, texts
from support.documents import filled_store

QUERY = "/?q=bird+flu"


def test_search_tabs_facets_views_dates_and_pages_work_without_javascript(visit, address):
    page = visit(address, java_script_enabled=False).page
    page.goto("/")
    assert "16 pages" in page.inner_text("main")
    page.get_by_role("searchbox").fill("bird flu")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}{QUERY}")
    tabs = ["All 14", "News 12", "Q&A 1", "Images 1"]
    assert texts(page, ".tabs a") == tabs

    follow(page, "See all 12")
    assert (texts(page, ".tabs a"), texts(page, ".tabs [aria-current]")) == (tabs, ["News 12"])
    first = texts(page, ".title")
    follow(page, "Next")
    assert (len(first), len({*first, *texts(page, ".title")})) == (10, 12)

    follow(page, "Health", "[data-facet=topic]")
    follow(page, "story/long", "[data-facet=kind]")
    follow(page, "Plain list")
    follow(page, "Newest")
    page.get_by_label("To", exact=True).fill("2025-10-31")
    with page.expect_navigation():
        page.get_by_role("button", name="Apply").click()
    newest_first = ["Bird flu report 9", "Bird flu report 7", "Bird flu report 5"]
    assert texts(page, ".title") == newest_first

    elsewhere = visit(address).page
    elsewhere.goto(page.url)
    assert texts(elsewhere, ".title") == newest_first
    follow(elsewhere, "Health", ".chips")
    assert texts(elsewhere, "h1") == ["6 results"]


def test_each_genre_is_drawn_to_suit_it(visit, address):
    tab = visit(address)
    page = tab.page
    page.goto(f"{QUERY}&sort=date")
    news = ".group[data-genre=news] .hit:first-child"
    assert texts(page, f"{news} :is(.source, time)") == ["news.paper11.example", "2025-12-15"]
    page.locator(".strip").scroll_into_view_if_needed()
    page.wait_for_selector("img[src*=gone]", state="detached")
    assert page.locator(".strip img").get_attribute("src") == "http://photos.example/1.jpg"
    assert tab.elsewhere
    assert not any(request.headers.get("referer") for request in tab.elsewhere)
    page.goto("/?q=eggs")
    assert texts(page, ".answer > *") == ["Are eggs safe?", "Cooked eggs are."]
    assert texts(page, ".answer mark") == ["eggs", "eggs"]


def test_crawled_and_typed_text_stays_text(visit, address):
    page = visit(address).page
    for parameters in ("q=hostile", "q=hostile&group_by=kind", "q=hostile+'\"><b id=injected>"):
        response = page.goto(f"/?{parameters}")
        assert "<script>window.ran=1</script>" in page.inner_text(".title")
        assert page.locator("#injected, main script, main img, .title a").count() == 0
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert page.goto("/?q=a&genre=<b id=injected>").status == 400
    assert "Unknown genre '<b id=injected>'" in page.inner_text("main")


def test_the_language_follows_the_browser_until_it_is_switched(visit, address):
    page = visit(address, locale="zh-CN").page
    page.goto("/?q=禽流感")
    assert texts(page, ".tabs a") == ["全部 1", "新闻 1"]
    assert texts(page, ".title mark") == ["禽流感"]
    follow(page, "English")
    follow(page, "News", ".tabs")
    with page.expect_navigation():
        page.get_by_role("button", name="Search").click()
    assert (page.get_attribute("html", "lang"), texts(page, "h1")) == ("en", ["1 result"])


def test_the_keyboard(visit, address):
    page = visit(address).page
    page.goto(f"{QUERY}&view=flat")
    page.keyboard.press("Tab")
    assert texts(page, ":focus") == ["Skip to the results"]
    page.keyboard.type("jjjk")
    assert texts(page, ":focus") == texts(page, ".title")[1:2]
    with page.expect_navigation():
        page.keyboard.press("n")
    assert page.url.endswith("page=2")
    page.keyboard.type("/junk")
    assert page.get_by_role("combobox").input_value() == "junk"


def test_a_phone_needs_no_sideways_scrolling_and_folds_the_filters(visit, address):
    page = visit(address, viewport={"width": 320, "height": 640}, color_scheme="dark").page
    for path in ("/", "/?q=hostile&view=blend", "/?q=zebra", QUERY):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 21, 28)"
    health = page.locator("[data-facet=topic]").get_by_text("Health")
    assert not health.is_visible()
    page.get_by_text("Filters").click()
    assert health.is_visible()


def test_dead_ends_offer_a_way_on(visit, address, tmp_path):
    page = visit(address).page
    for path, way in [("&topic=autos", "Clear the filters"), ("&page=9", "Go to the first page")]:
        page.goto(f"{QUERY}{path}&utm_source=mail")
        follow(page, way)
        assert page.url == f"{address}{QUERY}"
    page.goto("/?q=zzz&genre=news")  # no filter is to blame
    assert page.get_by_text("Search menus and footers too").is_visible()
    page.goto("/?q=zebra")
    assert "Check the spelling" in page.inner_text("main")
    with filled_store(Location(str(tmp_path / "empty")), []) as empty, serving(empty) as other:
        page = visit(other).page
        page.goto("/")
        assert "no pages yet" in page.inner_text("main")


def test_no_thumbnails_and_replay_links(visit, store):
    template = "https://archive.example/web/{timestamp}/{url}"
    with serving(store, thumbnails=False, link_template=template) as address:
        tab = visit(address)
        response = tab.page.goto("/?q=marsh")
        assert (tab.page.locator("main img").count(), tab.elsewhere) == (0, [])
        assert "img-src 'self';" in response.headers["content-security-policy"]
        assert texts(tab.page, ".captured") == ["Captured 2026-01-02"]
        follow(tab.page, "Bird flu survey")
        replay = "https://archive.example/web/20260102030405/http://photos.example/marsh"
        assert tab.page.url == replay

        tab.page.goto("/")
        tab.page.get_by_role("combobox").fill("bird flu surv")
        tab.page.get_by_role("option", name="photos.example").click()
        tab.page.wait_for_url("https://archive.example/web/http://photos.example/marsh")
