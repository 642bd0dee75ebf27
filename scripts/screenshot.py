"""Remake docs/images/search.png from the example crawl. Needs `chromium` on PATH.

python scripts/screenshot.py
"""

import random
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from playwright.sync_api import Route, sync_playwright

from genrefacet.indexer.core.location import Location
from genrefacet.indexer.stores.factory import open_store
from genrefacet.reranker.server.app import create_app
from genrefacet.reranker.server.listener import base_url, listen, server_for

ROOT = Path(__file__).parents[1]
OUT = ROOT / "docs" / "images" / "search.png"
QUERY = "bird+flu+photos"
PARCEL = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 120">'
    '<path d="M0 0h160v120H0z" fill="#eef1f5"/><path d="M80 24l36 16-36 16-36-16z" fill="#ecd0a0"/>'
    '<path d="M44 40l36 16v42L44 82z" fill="#d9b377"/>'
    '<path d="M116 40L80 56v42l36-16z" fill="#c29a5b"/></svg>'
)


def landscape(seed: str) -> str:
    """The example sites do not exist, so each of their photos is drawn here."""
    dice = random.Random(seed)
    hue, sun = dice.choice([18, 35, 195, 210, 330]), dice.randrange(25, 135)
    ridges = "".join(
        f'<path d="M0 120V{y}q40 {dice.randint(-24, 14)} 80 0t80 {dice.randint(-8, 8)}V120z" '
        f'fill="hsl({205 - depth * 18} 30% {62 - depth * 16}%)"/>'
        for depth, y in enumerate((70, 86, 104))
    )
    birds = "".join(
        f'<path d="M{dice.randrange(10, 135)} {dice.randrange(14, 48)}q4-4 7 1q3-5 7-1"/>'
        for _ in range(4)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 120">'
        f'<path d="M0 0h160v120H0z" fill="hsl({hue} 75% 84%)"/>'
        f'<circle cx="{sun}" cy="56" r="16" fill="#fff8e0"/>{ridges}'
        f'<g fill="none" stroke="#345" stroke-width="1.3">{birds}</g></svg>'
    )


def draw_picture(route: Route) -> None:
    url = route.request.url
    route.fulfill(
        body=landscape(url) if "/photos/" in url else PARCEL, content_type="image/svg+xml"
    )


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or sys.exit("chromium is not on PATH."),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page(viewport={"width": 1180, "height": 900}, device_scale_factor=1.5)
        page.route(lambda url: not url.startswith(f"{address}/"), draw_picture)
        page.goto(f"{address}/?q={QUERY}", wait_until="networkidle")
        page.screenshot(path=OUT)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        index = f"{folder}/index"
        command = [sys.executable, "-P", "-m", "genrefacet.cli", "index", "--index", index]
        subprocess.run([*command, ROOT / "examples" / "crawl"], check=True)
        with open_store(Location(index)) as store, listen("127.0.0.1", 0) as listener:
            server = server_for(create_app(store))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                photograph(base_url(listener))
            finally:
                server.should_exit = True
                thread.join()
    print(f"Wrote {OUT}")


if __name__ == "__main__":
    main()
