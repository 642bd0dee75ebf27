"""The manual matches the product."""

import re

import pytest

from scripts.command_reference import PAGE, commands, options, reference
from support.paths import ROOT
from support.relabelling import Admin

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_reference_has_every_command_and_option():
    written = PAGE.read_text(encoding="utf-8")
    assert written == reference(), "run python -m scripts.command_reference"
    for name, command in commands():
        assert f"\n## {name}\n" in written
        assert "genrefacet " in command.help, f"{name} has no example"
        for option in options(command):
            assert option.help, f"{name} {option.opts} has no help"
            assert option.opts[0].islower()
            assert f"`{option.opts[0]}" in written


def test_help_cuts_no_name_short_in_a_narrow_terminal(monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 80)
    for name, _ in commands():
        assert not re.findall(r"\S+…", Admin(None).run(*name.split(), "--help").stdout), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme
    ] == []
