"""The web server in a thread, and headless Chromium that reaches no other host."""

import shutil
from contextlib import contextmanager

import httpx

from genrefacet.reranker.server.app import create_app
from genrefacet.reranker.server.listener import server_for
from genrefacet.reranker.server.server_settings import ServerSettings

from .parts import in_a_thread, missing
from .paths import ROOT

TOKEN = "open-sesame"
PICTURE = ROOT / "reranker" / "server" / "static" / "icon.svg"


def serving(store, **settings):
    return in_a_thread(server_for(create_app(store, ServerSettings(**settings))))


@contextmanager
def client_of(store, **settings):
    """An HTTP client of a server on this store. It sends the admin token, if there is one."""
    token = settings.get("admin_token")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with (
        serving(store, **settings) as address,
        httpx.Client(base_url=address, headers=headers, timeout=60) as client,
    ):
        yield client


def sign_in(page, token=TOKEN, name=""):
    page.get_by_role("textbox", name="Your name").fill(name)
    page.get_by_role("textbox", name="Admin token").fill(token)
    page.keyboard.press("Enter")


def go_as_admin(page, path):
    page.goto("/admin")
    sign_in(page)
    page.locator(".figures").wait_for()
    page.goto(path)


def wait_for_status(page, text):
    page.get_by_role("status").filter(has_text=text).wait_for()


@contextmanager
def chromium():
    """The system's browser: Playwright downloads none."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing("chromium is not on PATH; install it, as with 'apt-get install chromium'")
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        missing("playwright is not installed; install the 'test' extra")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        # Names do not resolve, so the browser's own background requests go nowhere either.
        arguments = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=path, args=arguments)
        yield browser
        browser.close()


class Visit:
    """A browser tab on one server and those in `also`. Other hosts are noted and answered here."""

    def __init__(self, browser, address, also=(), **context):
        self.address = address
        self.elsewhere = []
        self.errors = []  # of scripts, and breaches of the content security policy
        self.context = browser.new_context(base_url=address, **context)
        ours = tuple(f"{one}/" for one in (address, *also))
        self.context.route(lambda url: not url.startswith(ours), self._answer)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def _answer(self, route):
        self.elsewhere.append(route.request)
        if "gone" in route.request.url:
            route.fulfill(status=404)
        elif route.request.resource_type == "image":
            route.fulfill(path=PICTURE)
        else:
            route.fulfill(body="Another site", content_type="text/html")

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def follow(page, name, within="body", **how):
    with page.expect_navigation():
        page.locator(within).get_by_role("link", name=name, **how).click()
