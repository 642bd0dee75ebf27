import os

import pytest

from benchmarks.synthetic_sites import SHAPES, synthetic_site
from support.cli import refusal, run, run_json
from support.crawls import write_jsonl


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    made = list(synthetic_site(SHAPES["dated blog"], 120))
    write_jsonl(folder / "crawl.jsonl", [{"url": raw.url, "html": raw.html} for raw, _ in made])
    rows = "".join(f"{raw.url}\t{section}\n" for raw, section in made)
    (folder / "truth.tsv").write_text(f"url\tsection\n{rows}")
    return folder


def test_sections_are_printed_scored_and_drawn(folder):
    done = run("cluster", "crawl.jsonl", "--truth", "truth.tsv", "--report", "map.html", cwd=folder)
    assert "in 8 sections" in done.stdout
    assert "Recipes" in done.stdout
    assert done.stdout.split()[-1] == "1.000"
    assert "<svg" in (folder / "map.html").read_text(encoding="utf-8")


def test_a_saved_section_groups_filters_and_is_labelled_whole(folder):
    def seeded(seed):
        return {"cwd": folder, "env": os.environ | {"PYTHONHASHSEED": seed}}

    run("index", "crawl.jsonl", "--workers", 1, cwd=folder)
    saved = run_json("cluster", "--site", "site.example", "--save", **seeded("1"))
    assert saved == run_json("cluster", "crawl.jsonl", "--workers", 1, **seeded("2"))
    sizes = {cluster["name"]: len(cluster["urls"]) for cluster in saved["clusters"]}
    found = run_json("search", "example", "--group-by", "section", cwd=folder)
    assert found["facets"]["section"] == sizes
    chosen = ("--filter", "section=Recipes")
    changed = run_json("relabel", "set", *chosen, "--genre", "faq", "--yes", cwd=folder)
    assert changed["changed"] == sizes["Recipes"]
    assert "no page of other.example" in refusal("cluster", "--site", "other.example", cwd=folder)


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
def test_refusals(folder, arguments, complaint):
    assert complaint in refusal("cluster", *arguments, cwd=folder)
