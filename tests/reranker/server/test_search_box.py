"""The box on a site of another origin, set up as docs/search-box.md says."""

import shlex
from textwrap import dedent

import httpx
import pytest
from playwright.sync_api import expect

from genrefacet.indexer.core.errors import InputError
from genrefacet.reranker.server.server_settings import read_origins
from support.browser import PICTURE, texts
from support.cli import refusal, started
from support.manual import code_blocks
from support.parts import served_folder


def example(manual, language, holding=""):
    blocks = code_blocks(manual, language)
    return dedent(next(block for block in blocks if holding in block)).strip()


def running(command, store, folder):
    return started(*shlex.split(command)[1:], "--index", store.name, "--port", "0", cwd=folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="module")
def site(folder):
    with served_folder(folder) as address:
        yield address.rstrip("/")


@pytest.fixture(scope="module")
def server(store, site, folder):
    command = example("search-box.md", "sh").replace("https://www.example.org", site)
    with running(f"{command} --admin-token sesame", store, folder) as (_, address):
        yield address


@pytest.fixture
def embed(visit, site, folder, server):
    def open_page(head="", body="{tag}", attributes="", server=server, encoding="utf-8", **context):
        tag = example("search-box.md", "html").replace("https://search.example.org", server)
        html = f'<!DOCTYPE html><meta charset="{encoding}">{head}<body>{body}'
        html = html.replace("{tag}", tag.replace("<script", f"<script {attributes}"))
        (folder / "index.html").write_text(html, encoding=encoding)
        page = visit(site, also=[server], **context).page
        page.goto("/")
        expect(page.get_by_role("combobox")).to_be_visible()
        return page

    return open_page


def search(page, words):
    page.get_by_role("combobox").last.fill(words)
    page.keyboard.press("Enter")
    expect(page.locator("h2")).to_be_focused()


def test_suggestions_and_grouped_results_by_keyboard_alone(embed, site):
    page = embed()
    field, dialog = page.get_by_role("combobox", name="Search").first, page.get_by_role("dialog")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("bird f")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_have_text("bird flu")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("heading", name="14 results")).to_be_focused()
    assert texts(page, ".tabs a") == ["All", "News 12", "Q&A 1", "Images 1"]
    assert "News" in texts(page, ".group h3")
    dialog.get_by_role("link", name="See all 12").press("Enter")
    expect(page.locator(".title")).to_have_count(10)
    dialog.get_by_role("link", name="Next").press("Enter")
    expect(page.locator(".title")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(field).to_be_focused()
    assert (dialog.count(), page.url) == (0, f"{site}/")

    search(page, "marsh")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("http://photos.example/marsh")


def test_colours_come_from_variables_and_other_styles_stay_apart(embed):
    styles = example("search-box.md", "css") + "a, input { color: red !important }"
    page = embed(f"<style>{styles}</style>", "<p class=notice>Hello</p>{tag}")
    search(page, "marsh")
    expect(page.locator(".title a")).to_have_css("color", "rgb(11, 107, 58)")
    expect(page.get_by_text("Hello")).to_have_css("text-align", "start")


def test_a_chinese_page_in_gbk_with_options_on_a_phone(embed):
    attributes = 'data-into="#here" data-options="site=zh.example"'
    phone = {"viewport": {"width": 320, "height": 600}, "encoding": "gbk"}
    page = embed("<html lang=zh-CN>{tag}", "首页<nav id=here></nav>", attributes, **phone)
    assert page.locator("#here").get_by_role("combobox", name="搜索").count() == 1
    search(page, "禽流感")
    assert texts(page, "h2, .title") == ["1 条结果", "禽流感疫情"]
    assert page.get_by_role("dialog").bounding_box()["width"] == 320
    search(page, "marsh")
    expect(page.locator("h2")).to_have_text("没有找到结果")


def test_it_runs_under_a_strict_policy_and_crawled_text_stays_text(embed, server):
    policy = f"default-src 'none'; script-src {server}; style-src {server}; connect-src {server}"
    policy += "; img-src data:"  # for the host page's own icon
    page = embed(
        f'<meta http-equiv=Content-Security-Policy content="{policy}"><link rel=icon href=data:,>'
    )
    search(page, "hostile")
    assert "<script>window.ran=1</script>" in page.inner_text(".title")
    assert page.locator("dialog :is(script, img, .title a)").count() == 0


def test_an_origin_that_is_not_allowed_is_sent_to_the_served_page(embed, address):
    page = embed(server=address)
    page.get_by_role("combobox").fill("marsh")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}/?q=marsh&ui=en")


def test_only_the_named_origin_may_search_and_none_may_correct(server, site):
    def allowed(origin):
        response = httpx.get(f"{server}/api/search?q=flu", headers={"Origin": origin})
        return response.headers.get("access-control-allow-origin")

    assert (allowed(site), allowed("http://other.example")) == (site, None)
    asking = {"Origin": site, "Access-Control-Request-Method": "POST"}
    for header, status in [("content-type", 200), ("authorization", 400)]:
        headers = asking | {"Access-Control-Request-Headers": header}
        assert httpx.options(f"{server}/api/admin/labels", headers=headers).status_code == status


def test_origins_are_read_as_a_browser_sends_them():
    given = ["HTTPS://Example.org:443/", "http://a.example:8080, *", "https://例子.example"]
    read = ("https://example.org", "http://a.example:8080", "*", "https://xn--fsqu00a.example")
    assert read_origins(given) == read
    for wrong in (
        "example.org",
        "https://example.org/docs",
        "https://*.example.org",
        "http://a..b",
    ):
        with pytest.raises(InputError, match="is not an origin"):
            read_origins([wrong])


def test_the_served_page_takes_a_title_a_logo_and_a_style_sheet(store, visit, tmp_path):
    command = example("web-page.md", "sh", "--logo")
    assert "Cannot read logo.svg" in refusal(*shlex.split(command)[1:], cwd=tmp_path)
    (tmp_path / "logo.svg").write_bytes(PICTURE.read_bytes())
    (tmp_path / "county.css").write_text(example("web-page.md", "css"), encoding="utf-8-sig")
    with running(command, store, tmp_path) as (_, address):
        page = visit(address).page
        page.goto("/?q=marsh")
        assert (page.title(), texts(page, ".brand")) == ("marsh – County search", ["County search"])
        assert page.locator(".brand img[src=logo]").evaluate("logo => logo.naturalWidth")
        expect(page.locator(".title a")).to_have_css("color", "rgb(11, 107, 58)")
