"""No decision is lost, and "Saved" and the count mean that the log has it. On both stores."""

import time

import pytest
from playwright.sync_api import expect

from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.labelled_writer import labelled_writer
from genrefacet.indexer.relabel.ledger import read_ledger
from support.browser import TOKEN, go_as_admin, serving, sign_in, wait_for_status

FAQ, PHOTOS = "http://help.example/faq", "http://photos.example/marsh"
LABELS = "**/api/admin/labels"


@pytest.fixture
def address(either_store):
    with serving(either_store, admin_token=TOKEN) as address:
        yield address


@pytest.fixture
def review(visit, address):
    def opened(path="/review", name="", **context):
        page = visit(address, **context).page
        page.goto(path)
        sign_in(page, name=name)
        page.locator("#item").wait_for()
        return page

    return opened


@pytest.fixture
def logged(either_store):
    """URL to genre, as the log has it."""
    return lambda: {
        one.url: one.labels["genre"]
        for one in read_ledger(either_store).overrides.corrections.values()
    }


def decide(page, keys):
    """The URLs of the pages that were shown."""
    urls = []
    for key in keys:
        urls.append(page.inner_text("#url"))
        page.keyboard.press(key)
    return urls


def reviewed(page, count):
    expect(page.locator("#reviewed")).to_have_text(str(count))


def held(page, pattern):
    """Requests that get no answer until the test lets them go on."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes


def until(page, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)


def relabel(page, url):
    page.locator(f"[data-page='{page_id(url)}'] .correct").first.click()


def save_as(page, genre):
    page.select_option("select[name=genre]", genre)
    page.get_by_role("button", name="Save").click()


@pytest.mark.parametrize("leaving", ["sign out", "reload"])
def test_quick_decisions_during_a_run_outlast_leaving(review, either_store, logged, leaving):
    page, before = review(), read_ledger(either_store).last
    with labelled_writer(either_store):
        urls = decide(page, "2" * 15)
        if leaving == "reload":
            page.reload()
            reviewed(page, 15)
        else:
            page.get_by_role("button", name="Sign out").click()
            page.get_by_role("textbox", name="Admin token").wait_for()
        assert logged() == dict.fromkeys(urls, "knowledge")
        assert read_ledger(either_store).last == before + 15


def test_a_hung_server_counts_nothing_and_loses_nothing(review, logged):
    page = review()
    held(page, LABELS)
    urls = decide(page, "2" * 8)
    expect(page.locator("#saving")).to_have_text("Saving 8…")
    assert (page.inner_text("#reviewed"), logged()) == ("0", {})
    assert "Saved" not in page.inner_text("#status")
    page.route(LABELS, lambda route: route.continue_())
    page.reload()
    reviewed(page, 8)
    assert logged() == dict.fromkeys(urls, "knowledge")


def test_a_hit_is_set_back_during_a_run(visit, address, either_store, logged):
    page = visit(address).page
    go_as_admin(page, "/?q=clinic")
    with labelled_writer(either_store):
        for genre in ("blog", "faq"):
            relabel(page, FAQ)
            with page.expect_navigation():
                save_as(page, genre)
            wait_for_status(page, "Saved.")
            assert logged() == {FAQ: genre}


def test_two_admins_are_given_other_pages_and_told_of_a_clash(review, logged):
    mei, tom = review("/review?q=clinic", "Mei"), review("/review?q=clinic", "Tom")
    decide(mei, "2")
    reviewed(mei, 1)
    decide(tom, "4")
    wait_for_status(tom, "Mei has decided this meanwhile")
    assert (tom.inner_text("#reviewed"), tom.is_disabled("#undo")) == ("0", True)
    assert logged() == {FAQ: "knowledge"}
    for page in (mei, tom):
        page.goto("/review")
        page.locator("#item").wait_for()
    assert set(decide(mei, "sssss")).isdisjoint(decide(tom, "sssss"))


@pytest.mark.parametrize("arrived", [False, True])
def test_an_undo_that_is_tried_again_takes_back_the_same(review, logged, arrived):
    def fail(route):
        if arrived:
            route.fetch()
        route.abort()

    page = review()
    first, second = decide(page, "24")
    reviewed(page, 2)
    page.route("**/api/admin/undo", fail, times=1)
    page.keyboard.press("u")
    wait_for_status(page, "Not undone")
    page.keyboard.press("u")
    reviewed(page, 1)
    assert (logged(), page.inner_text("#url")) == ({first: "knowledge"}, second)
    assert "Not undone" not in page.inner_text("#status")


def test_a_double_click_or_a_held_key_decides_once(review, logged):
    page = review()
    page.dblclick("#confirm")
    reviewed(page, 1)
    page.wait_for_timeout(350)
    for count, key in enumerate(("Enter", "y"), 2):
        for _ in range(3):
            page.keyboard.down(key)
            page.wait_for_timeout(350 * (key == "Enter"))
        page.keyboard.up(key)
        reviewed(page, count)
    expect(page.locator("#saving")).to_be_empty()
    assert len(logged()) == 3


def test_on_a_slow_line_only_the_last_hit_is_changed(visit, address, logged):
    page = visit(address).page
    go_as_admin(page, "/?q=bird+flu")
    slow = held(page, "**/api/admin/facets")
    relabel(page, FAQ)
    until(page, lambda: slow)
    relabel(page, PHOTOS)
    until(page, lambda: slow[1:])
    for route in slow:
        route.continue_()
    with page.expect_navigation():
        save_as(page, "blog")
    wait_for_status(page, "Saved.")
    assert logged() == {PHOTOS: "blog"}
    origins = [page.inner_text(f"[data-page='{page_id(url)}'] .origin") for url in (FAQ, PHOTOS)]
    assert origins == ["by the model", "by an admin"]


def test_a_failure_stays_in_sight_when_the_next_save_succeeds(review, logged):
    page = review()
    routes = held(page, LABELS)
    first, second = decide(page, "24")
    until(page, lambda: routes[1:])
    routes[0].abort()
    wait_for_status(page, "Not saved")
    routes[1].continue_()
    reviewed(page, 1)
    expect(page.locator(".failure")).to_be_in_viewport()
    assert (page.inner_text("#url"), logged()) == (first, {second: "images"})


def test_on_a_phone_the_buttons_stay_put_and_uncovered(review):
    page = review(viewport={"width": 375, "height": 800}, has_touch=True)
    places = []
    for count in range(1, 4):
        boxes = "all => all.map(one => one.getBoundingClientRect().toJSON())"
        places.append(page.locator("#item button").evaluate_all(boxes))
        decide(page, "y")
        reviewed(page, count)
    status = page.locator("#status").bounding_box()
    assert places[0] == places[1] == places[2]
    assert all(status["y"] + status["height"] < box["y"] < box["bottom"] < 800 for box in places[0])
