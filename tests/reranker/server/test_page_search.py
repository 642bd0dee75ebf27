"""What the page says of a search is true, and each of its links leads where it says."""

import pytest

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.core.media_types import PDF
from support.browser import follow, serving, texts
from support.documents import filled_store, make_document
from support.servers import fresh_name

REPRINTED = 0x1234_5678_9ABC_DEF0


def _documents():
    def page(path, title, text, **more):
        return make_document(f"http://{path}", title, text, **more)

    for n in range(75):
        topic = ("health", "society", "environment")[n % 3]
        yield page(f"paper.example/{n}", f"Report {n}", f"Otter number {n}.", topic=topic)
    yield page("zoo.example/nl", "Otter nieuws", "Een otter.", lang="nl", topic="travel")
    yield page("zoo.example/plan.pdf", "Otter plan", "An otter.", media_type=PDF, topic="travel")
    yield page("a.example/1", "Heron diary", "A heron.", genre="blog", published="2025-06-01")
    yield page("a.example/2", "Marsh", "A heron at dawn.", genre="images", published="2020-06-01")
    yield page("b.example/1", "奖学金通知", "奖学金名单", signature=REPRINTED)
    yield page("c.example/1", "转载", "奖学金名单", signature=REPRINTED, genre="other")
    yield page("d.example/1", "Ferry winter timetable", "Ferry winter timetable.", genre="form")
    for n in range(4):
        yield page(f"d.example/n{n}", f"Harbour {n}", "The ferry has a timetable for winter too.")
    yield page("e.example/1", "Walrus " + "and so on " * 300, "Tusks.")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with filled_store(Location(str(tmp_path_factory.mktemp("web") / "i")), _documents()) as store:
        yield store


@pytest.fixture
def page(visit, address):
    return visit(address).page


def test_a_cue_is_named_with_a_way_to_search_as_typed(page):
    page.goto("/?q=heron+photos")
    assert texts(page, "h1") == ["2 results · Images first"]
    assert texts(page, ".cue span") == ["“photos” was read as the genre Images."]
    page.goto("/?q=walrus+photos")
    assert texts(page, "h1") == ["1 result"]
    assert "but no result is of that genre" in page.inner_text(".cue")
    follow(page, "Search for the words as typed")
    assert (texts(page, ".cue"), texts(page, ".relaxed s")) == ([], ["photos"])
    page.get_by_role("combobox").fill("heron photos")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert texts(page, ".cue")  # "as typed" held for the one query


@pytest.mark.parametrize("arranged", ["sort=date", "group_by=topic", "view=flat", "genre=blog"])
def test_the_heading_claims_no_order_that_the_results_lack(page, arranged):
    page.goto(f"/?q=heron+photos&{arranged}")
    assert "first" not in page.inner_text("h1")
    assert "“photos”" in page.inner_text(".cue")


def test_a_respelt_query_can_be_searched_as_typed_and_back(page):
    page.goto("/?q=timtable")
    assert texts(page, ".corrected span") == ["Showing results for timetable"]
    follow(page, "Search instead for timtable")
    assert texts(page, "h1, .corrected") == ["0 results", "Did you mean timetable"]
    follow(page, "timetable")
    assert (page.url.endswith("/?q=timetable"), texts(page, "h1")) == (True, ["5 results"])


def test_similar_pages_open_under_their_hit_and_every_tab_has_its_group(page):
    page.goto("/?q=奖学金")
    assert texts(page, ".tabs a") == ["All 2", "News 1", "Other 1"]
    groups = [group.get_attribute("data-genre") for group in page.locator(".group").all()]
    assert groups == ["news", "other"]
    page.get_by_text("+1 similar page").click()
    copy = page.get_by_role("link", name="转载")
    assert (copy.is_visible(), copy.get_attribute("href")) == (True, "http://c.example/1")
    follow(page, "Other", ".absorbed")
    assert texts(page, ".title") == ["转载"]


def test_the_best_matches_stand_above_the_groups_and_only_there(page, client):
    query = "q=ferry+winter+timetable"
    top = [hit["title"] for hit in client.get(f"/api/search?{query}").json()["top"]]
    page.goto(f"/?{query}")
    assert texts(page, ".best .title") == top
    titles = texts(page, ".title")
    assert (titles[0], len(titles)) == ("Ferry winter timetable", len(set(titles)))
    assert page.locator(".group").count() == len(texts(page, ".tabs a")) - 1


def test_no_results_are_put_down_to_their_real_cause(page):
    page.goto("/?q=xqzzyv&genre=blog&topic=health")
    assert "Check the spelling" in page.inner_text(".notice")
    page.goto("/?q=timtable&genre=blog&topic=society")
    assert "5 pages match your search, but the filters" in page.inner_text(".notice")
    assert "timetable" in page.inner_text(".corrected")
    follow(page, "Genre: Blogs", ".chips")
    assert texts(page, "h1") == ["5 results"]


def test_back_shows_the_first_query_in_the_field(page):
    field = page.get_by_role("combobox")
    page.goto("/?q=heron")
    field.fill("otter")
    with page.expect_navigation():
        field.press("Enter")
    page.go_back()
    assert field.input_value() == "heron"
    # Playwright turns off the cache that keeps a whole page for Back, so we stand in for it.
    field.fill("otter")
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    assert field.input_value() == "heron"


def test_reversed_dates_get_a_message_beside_them_and_the_search_stays(visit, address):
    page = visit(address, locale="zh-CN", viewport={"width": 360, "height": 640}).page
    page.goto("/?q=heron")
    page.locator(".filters > summary").click()
    page.get_by_label("从").fill("2025-01-01")
    page.get_by_label("至").fill("2024-01-01")
    with page.expect_navigation():
        page.get_by_role("button", name="确定").click()
    assert texts(page, ".dates [role=alert]") == ["开始日期晚于结束日期，因此未按日期筛选。"]
    assert page.get_by_role("alert").is_visible()
    assert (texts(page, "h1"), texts(page, ".chips")) == (["2 条结果"], [])
    assert page.get_by_label("从").input_value() == "2025-01-01"
    page.goto("/?q=heron&since=yesterday")
    assert "无法识别日期" in page.inner_text(".dates")


def test_several_values_of_a_facet_at_once(page):
    page.goto("/?q=otter")
    topics = texts(page, "[data-facet=topic] a")
    follow(page, "Health", "[data-facet=topic]")
    assert texts(page, "[data-facet=topic] a") == topics
    follow(page, "Travel", "[data-facet=topic]")
    assert texts(page, "h1") == ["27 results"]
    assert texts(page, "[data-facet=lang] a") == ["English 26", "Dutch 1"]
    assert texts(page, "[data-facet=media_type] a") == ["Web page 26", "PDF 1"]
    follow(page, "PDF", "[data-facet=media_type]")
    assert (texts(page, ".title"), texts(page, ".media-type")) == (["Otter plan"], ["PDF"])
    follow(page, "Web page", "[data-facet=media_type]")
    follow(page, "Travel", "[data-facet=topic]")
    assert texts(page, "h1") == ["25 results"]


def test_page_numbers_lead_to_pages_that_exist(page):
    page.goto("/?q=otter&view=flat")
    assert " ".join(texts(page, ".pager > *")) == "1 2 3 4 5 … Next"
    for number in (5, 7, 8):
        follow(page, f"Page {number}", ".pager")
    assert " ".join(texts(page, ".pager > *")) == "Previous 1 … 4 5 6 7 8"
    assert (texts(page, ".pager [aria-current]"), len(texts(page, ".title"))) == (["8"], 7)


def test_a_long_title_is_cut_to_two_lines(visit, address):
    page = visit(address, viewport={"width": 360, "height": 640}).page
    page.goto("/?q=walrus")
    assert page.locator(".title").bounding_box()["height"] < 50
    assert len(page.inner_text(".title")) <= 200


def test_a_cluster_counts_each_facet_without_its_own_filter_too(server_url, visit):
    with (
        fresh_name(server_url) as name,
        filled_store(Location(f"{server_url}/{name}"), _documents()) as store,
        serving(store) as address,
    ):
        page = visit(address).page
        page.goto("/?q=otter&topic=travel&genre=news&lang=en")
        assert texts(page, "[data-facet=lang] a") == ["English 1", "Dutch 1"]
        assert len(texts(page, "[data-facet=topic] a")) == 4
