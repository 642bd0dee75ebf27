import os

import pytest

from benchmarks.synthetic_sites import SHAPES, synthetic_site
from support.cli import run, run_json
from support.crawls import write_jsonl
from support.relabelling import Admin

CLUSTER = ("cluster", "crawl.jsonl", "--workers", 1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    made = list(synthetic_site(SHAPES["dated blog"], 120))
    write_jsonl(folder / "crawl.jsonl", [{"url": raw.url, "html": raw.html} for raw, _ in made])
    rows = "".join(f"{raw.url}\t{section}\n" for raw, section in made)
    (folder / "truth.tsv").write_text(f"url\tsection\n{rows}")
    return folder


@pytest.fixture
def admin(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return Admin(None)


def test_sections_are_printed_scored_and_drawn(admin, folder):
    done = admin.run(*CLUSTER, "--truth", "truth.tsv", "--report", "map.html")
    assert "in 8 sections" in done.stdout
    assert "Recipes" in done.stdout
    assert done.stdout.split()[-1] == "1.000"
    assert "<svg" in (folder / "map.html").read_text(encoding="utf-8")


def test_a_saved_section_groups_filters_and_is_labelled_whole(admin):
    admin.run("index", "crawl.jsonl", "--workers", 1)
    saved = admin.json("cluster", "--site", "site.example", "--save")
    # Another process, so that the order of sets differs.
    from_crawl = run_json(*CLUSTER, env=os.environ | {"PYTHONHASHSEED": "2"})
    for one, other in zip(saved["clusters"], from_crawl["clusters"], strict=True):
        assert one | {"genres": None} == other | {"genres": None}  # the index revises the genres
    sizes = {cluster["name"]: len(cluster["urls"]) for cluster in saved["clusters"]}
    assert admin.json("search", "example", "--group-by", "section")["facets"]["section"] == sizes
    changed = admin.relabel("set", "--filter", "section=Recipes", "--genre", "faq", "--yes")
    assert changed["changed"] == sizes["Recipes"]
    assert "no page of other.example" in admin.refusal("cluster", "--site", "other.example")


def test_failed_input_is_counted_and_titles_cannot_drive_the_terminal(tmp_path):
    crawl = tmp_path / "crawl.jsonl"
    write_jsonl(crawl, [{"url": "http://example.org/", "title": "\x1b[2J[b]Hi", "text": "Hello"}])
    crawl.write_bytes(crawl.read_bytes() + b"\n{broken\n")
    done = run("cluster", crawl, "--workers", 1, status=1)
    assert "1 page in 1 section" in done.stdout
    assert "[b]Hi" in done.stdout
    assert "\x1b" not in done.stdout
    assert "failed" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "--site"),
        (("crawl.jsonl", "--resolution", "0"), "Try 0.5"),
        (("crawl.jsonl", "--report", "crawl.jsonl"), "also an input"),
        (("crawl.jsonl", "--site", "other.example"), "no page of other.example"),
    ],
)
def test_refusals(admin, arguments, complaint):
    assert complaint in admin.refusal("cluster", *arguments, "--workers", 1)
