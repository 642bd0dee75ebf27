import pytest

from genrefacet.indexer.core.selection import Selection
from genrefacet.indexer.core.urls import page_id
from genrefacet.indexer.relabel.transactions import assign_facet
from support.browser import TOKEN, go_as_admin, serving, sign_in, wait_for_status


@pytest.fixture
def page(visit, own_store):
    with serving(own_store, admin_token=TOKEN) as address:
        yield visit(address).page


def corrected(store):
    return {
        card.url: {f: label.value for f, label in card.labels.items() if label.source == "manual"}
        for card in store.scan_cards(Selection())
        if any(label.source == "manual" for label in card.labels.values())
    }


def test_the_queue_takes_one_key_a_decision_and_undoes_it(page, own_store):
    page.goto("/review")
    sign_in(page, "wrong")
    page.get_by_text("That token is wrong.").wait_for()
    sign_in(page)
    page.locator("#item").wait_for()
    assert "<script>" in page.inner_text("#title")
    assert not page.is_visible("#open")
    urls = []
    for key in "s2y4u":  # skip, knowledge, confirm, images, undo
        urls.append(page.inner_text("#url"))
        page.keyboard.press(key)
    wait_for_status(page, "Undone.")
    assert corrected(own_store) == {urls[1]: {"genre": "knowledge"}, urls[2]: {"genre": "news"}}
    assert (page.inner_text("#url"), page.inner_text("#reviewed")) == (urls[3], "2")
    page.keyboard.type("s" * 13)
    page.get_by_text("Nothing is left to review.").wait_for()
    assert TOKEN not in page.url
    assert page.context.cookies() == []


def test_a_decision_that_was_not_saved_comes_back(page, own_store):
    page.goto("/review?facet=topic")
    sign_in(page)
    page.locator("#item").wait_for()
    first = page.inner_text("#url")
    page.route("**/api/admin/labels", lambda route: route.abort())
    page.keyboard.press("1")
    wait_for_status(page, "cannot be reached")
    assert (page.inner_text("#url"), page.inner_text("#reviewed")) == (first, "0")
    assert corrected(own_store) == {}


def test_a_visitor_sees_none_of_the_admin_s_controls(page):
    controls = page.locator(".correct, .origin, .label-all")
    page.goto("/?q=bird+flu")
    assert {control.is_visible() for control in controls.all()} == {False}
    go_as_admin(page, "/?q=bird+flu")
    assert {control.is_visible() for control in controls.all()} == {True}


def test_a_hit_is_corrected_in_place(page, own_store):
    url = "http://help.example/faq"
    assign_facet(own_store, "kind", {page_id("http://zh.example/1"): "brief"})
    go_as_admin(page, "/?q=bird+flu")
    page.locator(f"[data-page='{page_id(url)}']").get_by_role("button", name="Relabel").click()
    page.select_option("select[name=genre]", "blog")
    page.select_option("select[name=kind]", "brief")
    page.get_by_role("button", name="Save").click()
    wait_for_status(page, "Saved.")
    assert "Bird flu questions" in page.inner_text(".group[data-genre=blog]")
    assert corrected(own_store) == {url: {"genre": "blog", "kind": "brief"}}
    page.get_by_role("button", name="Undo").click()
    wait_for_status(page, "Undone.")
    assert corrected(own_store) == {}
