from urllib.parse import unquote_plus

import pytest
from playwright.sync_api import expect

from support.browser import texts


@pytest.fixture
def page(visit, address):
    page = visit(address).page
    page.goto("/")
    return page


def test_suggestions_are_chosen_by_keyboard(page):
    field = page.get_by_role("combobox")
    field.press_sequentially("bird flu que")
    expect(page.get_by_role("option").first).to_have_text("bird flu questions")
    expect(page.get_by_role("option")).to_have_count(2)
    field.press("ArrowDown")
    active = page.locator(f"#{field.get_attribute('aria-activedescendant')}")
    assert (field.input_value(), active.get_attribute("aria-selected")) == (
        "bird flu questions",
        "true",
    )
    field.press("Escape")
    assert (field.input_value(), field.get_attribute("aria-expanded")) == ("bird flu que", "false")
    field.press("ArrowDown")
    expect(field).to_have_attribute("aria-expanded", "true")
    field.press("ArrowDown")
    field.press("Enter")
    page.wait_for_url("**/?q=bird+flu+questions")

    field.fill("bird flu que")
    expect(field).to_have_attribute("aria-expanded", "true")
    field.press("ArrowUp")
    field.press("Enter")
    page.wait_for_url("http://help.example/faq")


def test_an_input_method_keeps_its_keys_and_its_result_is_completed(page):
    asked = []
    page.on("request", lambda request: asked.append(unquote_plus(request.url.partition("?")[2])))
    field, keyboard = page.get_by_role("combobox"), page.context.new_cdp_session(page)

    def compose(text):
        end = len(text)
        keyboard.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": end, "selectionEnd": end}
        )

    field.focus()
    compose("qin'liu")
    page.wait_for_timeout(300)
    keyboard.send("Input.insertText", {"text": "禽流"})
    expect(page.get_by_role("option").first).to_have_text("禽流感")
    assert list(filter(None, asked)) == ["q=禽流"]
    field.dispatch_event("keydown", {"key": "ArrowDown", "keyCode": 229})  # as Safari sends it
    assert field.get_attribute("aria-activedescendant") is None
    page.get_by_role("option").first.click()
    expect(page.locator(".title")).to_have_text("禽流感疫情")


def test_a_slow_answer_never_replaces_a_later_one(page):
    held = []
    page.route("**/api/suggest?q=bir", lambda route: held.append(route))
    field = page.get_by_role("combobox")
    with page.expect_request("**/api/suggest?q=bir"):
        field.fill("bir")
    field.fill("禽")
    expect(page.get_by_role("option").first).to_contain_text("禽流感")
    held[0].fulfill(json={"suggestions": [{"text": "bird", "url": None}]})
    page.wait_for_timeout(200)
    assert "bird" not in texts(page, "[role=option]")


def test_a_suggestion_stays_text_and_leads_only_to_the_web(page):
    markup = "<img src=x><b id=injected>"
    offered = [{"text": markup, "url": url} for url in (None, "javascript:1", f"http://a/{markup}")]
    page.route("**/api/suggest*", lambda route: route.fulfill(json={"suggestions": offered}))
    page.get_by_role("combobox").fill("a")
    expect(page.locator("[role=option] bdi")).to_have_text([markup, markup])
    assert page.locator("#injected").count() == 0
