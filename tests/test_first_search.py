"""The commands of docs/first-search.md, as written, as far as the page in a browser."""

import re
import shlex
import shutil
import subprocess

import pytest

from support.browser import Visit, chromium
from support.cli import invoke, run, run_lines, started
from support.manual import code_blocks
from support.parts import missing, served_folder
from support.paths import EXAMPLES, ROOT

MANUAL = "".join(
    (ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("first-search.md", "inputs.md")
)


@pytest.fixture
def site():
    with served_folder(EXAMPLES / "crawl/www.county.example") as address:
        yield address


def test_both_ways_to_crawl_give_the_same_pages(site, tmp_path):
    if not shutil.which("wget"):
        missing("wget is not on PATH; install it, as with 'apt-get install wget'")
    for command in re.findall(r"^(wget .*) https:", MANUAL, re.MULTILINE):
        # Its status is 8, since some of the site's links are dead.
        subprocess.run([*shlex.split(command), "--quiet", "--no-proxy", site], cwd=tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"mirror", "crawl.warc.gz"}
    mirrored, archived = (
        {page["url"] for page in run_lines("classify", path, "--workers", 1)}
        for path in tmp_path.iterdir()
    )
    assert f"{site}health/bird-flu-faq.html" in mirrored
    assert mirrored == archived


def test_the_chinese_tutorial_s_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    *steps, _ = "".join(code_blocks("first-search.zh.md", "sh")).splitlines()
    printed = "".join(invoke(*shlex.split(step)[1:]).stdout for step in steps)
    assert "17 pages for 禽流感" in printed
    assert '"corrected":"禽流感"' in printed


def test_from_a_mirror_to_a_search_page(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    lines = "".join(code_blocks("first-search.md", "sh")).splitlines()
    *steps, serve = (shlex.split(line.replace("8000", "0"))[1:] for line in lines)
    printed = "".join(run(*step, cwd=tmp_path).stdout for step in steps)
    assert "Q&A (faq)" in printed
    with started(*serve, cwd=tmp_path) as (_, address), chromium() as browser:
        page = Visit(browser, address).page
        page.goto("/?q=bird+flu")
        assert "Bird flu: frequently asked questions" in page.inner_text("main")
