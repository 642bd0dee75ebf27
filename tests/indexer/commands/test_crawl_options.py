from support.cli import refusal, run_lines


def test_the_options_reach_the_readers(tmp_path):
    (tmp_path / "a.html").write_text("<p>Bird flu has returned.")
    (tmp_path / "b.csv").write_text("where,story\n/b,Markets rose today.\n")
    options = ["--base-url", "https://example.org/docs", "--fields", "url=where,text=story"]
    documents = run_lines("classify", tmp_path, *options, "--max-page-mb", 1, "--workers", 1)
    assert [document["url"] for document in documents] == [
        "https://example.org/docs/a.html",
        "https://example.org/b",
    ]


def test_a_base_url_without_a_scheme_is_refused(tmp_path):
    assert "is not a whole URL" in refusal("classify", tmp_path, "--base-url", "example.org")
