"""The commands of docs/first-search.md, as written, as far as the page in a browser."""

import re
import shlex
import subprocess

from support.browser import Visit, chromium
from support.cli import COMMAND, run
from support.paths import EXAMPLES, ROOT


def test_from_a_mirror_to_a_search_page(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    manual = (ROOT / "docs" / "first-search.md").read_text(encoding="utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)).splitlines()
    *steps, serve = (shlex.split(line.replace("8000", "0"))[1:] for line in lines)
    printed = "".join(run(*step, cwd=tmp_path).stdout for step in steps)
    assert "图集 (images)" in printed
    with subprocess.Popen([*COMMAND, *serve], cwd=tmp_path, stderr=subprocess.PIPE) as server:
        try:
            address = re.search(r"http://127.0.0.1:\d+", server.stderr.readline().decode())[0]
            with chromium() as browser:
                page = Visit(browser, address).page
                page.goto("/?q=bird+flu")
                assert "Bird flu: frequently asked questions" in page.inner_text("main")
        finally:
            server.terminate()
