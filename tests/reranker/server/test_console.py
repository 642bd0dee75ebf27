"""Each screen of the console, in a browser."""

import json

import httpx
import pytest
from playwright.sync_api import expect

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from support.blog import ROOT, blog
from support.browser import TOKEN, serving, sign_in, wait_for_status
from support.relabelling import Admin

MARKUP = "<img src=x onerror=alert()>"
SCREENS = ("overview", "groups", "rules", "tuning", "searches", "judge", "history")


@pytest.fixture
def admin(tmp_path):
    records = [{"url": page.url, "html": page.html} for page in blog()]
    records.append({"url": f"{ROOT}/empty", "html": "<!-- -->"})
    (crawl := tmp_path / "crawl.jsonl").write_text("\n".join(map(json.dumps, records)))
    admin = Admin(Location(str(tmp_path / "index")))
    admin.run("index", crawl, "--workers", 1, "--report", tmp_path / "report")
    return admin


@pytest.fixture
def tab(visit, admin):
    with (
        open_store(admin.location) as store,
        serving(store, admin_token=TOKEN, query_log_days=30) as address,
    ):
        tab = visit(address)
        tab.page.goto("/admin")
        sign_in(tab.page, name="Mei")
        tab.page.locator(".figures").wait_for()
        yield tab


def section(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading, exact=True))


def press(part, name):
    part.get_by_role("button", name=name, exact=True).first.click()


def given(admin, genre, source):
    return sum(label == (genre, source) for label in admin.labels().values())


def test_labels_are_given_by_group_pattern_and_search_and_undone(tab, admin):
    page = tab.page
    assert f"{ROOT.removeprefix('http://')}/empty" in section(page, "The last run").inner_text()
    page.get_by_role("link", name="Check the labels by group").click()
    group = page.locator(".page-group").first
    expect(group.locator(".samples li")).to_have_count(3)
    group.get_by_role("combobox").select_option("faq")
    press(group, "Apply")
    expect(group).to_contain_text("12 pages, and later ones")
    assert given(admin, "faq", "rule") == 12

    page.get_by_role("link", name="Rules").click()
    rule = section(page, "All pages under a pattern")
    rule.get_by_role("textbox").fill("*/news/1*")
    rule.locator("[name=label]").select_option("shop")
    press(rule, "Preview")
    expect(rule).to_contain_text("3 pages would change")
    assert given(admin, "shop", "rule") == 0
    press(rule, "Label 3 pages")
    expect(section(page, "Rules in force").locator("li")).to_have_count(2)

    page.goto("/?q=bulletin&genre=faq")
    page.get_by_role("link", name="Label all results").click()
    results = section(page, "All results of a search")
    results.locator("[name=label]").select_option("form")
    press(results, "Preview")
    press(results, "Label 9 pages")
    wait_for_status(page, "Saved.")

    page.get_by_role("link", name="History").click()
    changes = section(page, "Changes").locator("li")
    expect(changes).to_have_count(3)
    assert "Mei" in changes.nth(1).inner_text()
    press(changes.nth(1), "Undo")
    expect(changes).to_have_count(4)
    assert (given(admin, "faq", "rule"), given(admin, "form", "manual")) == (3, 9)
    press(page, "Retrain")
    expect(page.locator(".bars .after")).to_contain_text("100%")
    press(page, "Apply it to the indexed pages")
    wait_for_status(page, "Labelled 13 pages again")


def test_a_groups_label_whose_answer_was_lost_is_logged_once_and_teaches_no_model(tab, admin):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = tab.page
    page.goto("/admin#groups")
    group = page.locator(".page-group").first
    group.get_by_role("combobox").select_option("faq")
    page.route("**/api/admin/groups", lose_the_answer, times=1)
    press(group, "Apply")
    page.locator(".failure").wait_for()
    press(group, "Apply")
    expect(group).to_contain_text("12 pages, and later ones")
    assert len(admin.relabel("history")["changes"]) == 1

    page.goto("/admin#history")
    press(page, "Retrain")
    expect(page.locator("main")).to_contain_text("Too few pages are corrected")
    assert page.locator(".failure").count() == 0


def test_a_search_that_found_nothing_is_mended_and_judged(tab, admin, tmp_path):
    page = tab.page
    for query in ("cymbidium", "zzyzx", MARKUP):
        assert httpx.get(f"{tab.address}/api/search", params={"q": query}).json()["total"] == 0
    page.goto("/?q=shade")
    with page.expect_request("**/api/click") as click:
        page.locator(".title a").first.click(modifiers=["Control"])
    assert click.value.post_data_json["position"] == 1
    click.value.response()

    page.goto("/admin#searches")
    empty = section(page, "Found nothing")
    expect(empty).to_contain_text(MARKUP)
    expect(section(page, "Clicks by genre").locator("li")).to_have_count(1)
    empty.locator("li", has_text="cymbidium").get_by_role("link", name="Synonym").click()
    expect(page.locator("textarea")).to_be_focused()
    page.keyboard.type("orchid")
    press(section(page, "Synonyms"), "Add")
    trial = section(page, "Try a search")
    expect(trial).to_contain_text("Bulletin 0")

    page.go_back()
    empty.locator("li", has_text="zzyzx").get_by_role("link", name="Pin").click()
    trial.get_by_role("searchbox").fill("shade")
    press(trial, "Search")
    press(trial, "Pin")
    expect(section(page, "Pins")).to_contain_text("zzyzx → www.garden.example/news/0.html")
    genre = admin.labels()[f"{ROOT}/news/0.html"][0]
    groups = section(page, "Groups of results")
    groups.locator("[name=group]").select_option(f"genre={genre}")
    groups.get_by_label("New name").fill(MARKUP)
    press(groups, "Rename")
    expect(groups.locator("li")).to_have_count(1)
    assert admin.json("queries")["searches"] == 4
    page.goto("/?q=zzyzx")
    assert MARKUP in page.inner_text("nav.tabs")

    judged = {"query": "cymbidium", "relevant": [f"{ROOT}/news/0.html"]}
    (tmp_path / "judged.jsonl").write_text(json.dumps(judged), "utf-16")
    page.goto("/admin#judge")
    page.set_input_files("[name=queries]", tmp_path / "judged.jsonl")
    page.select_option("[name=against]", "tuned=false")
    press(page, "Score")
    expect(page.locator("main")).to_contain_text("better on 0 and worse on 1")


def test_every_screen_is_in_chinese_fits_a_phone_and_loads_from_no_other_host(tab):
    page = tab.page
    httpx.get(f"{tab.address}/api/search", params={"q": "w" * 200})
    page.set_viewport_size({"width": 360, "height": 700})
    for screen in SCREENS:
        page.goto(f"/admin?ui=zh#{screen}")
        expect(page.locator("h1")).to_have_text(page.inner_text(f".tabs [href='#{screen}']"))
        assert not page.inner_text("h1").isascii()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, screen
        assert page.locator(".failure").count() == 0
    assert tab.elsewhere == []
