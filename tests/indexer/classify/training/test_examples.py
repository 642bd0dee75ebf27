import gzip
import json

import pytest

from genrefacet.indexer.classify.training import examples as joining
from genrefacet.indexer.classify.training.examples import read_examples
from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.records import RawPage


@pytest.fixture
def join(tmp_path):
    def read(labels, records, **options):
        (tmp_path / "labels.csv").write_text(labels)
        (tmp_path / "crawl.jsonl").write_text("\n".join(map(json.dumps, records)))
        return read_examples(tmp_path / "labels.csv", [str(tmp_path / "crawl.jsonl")], **options)

    return read


def record(url, html="<p>words</p>"):
    return {"url": url, "html": html}


def test_labels_find_their_pages_however_the_url_is_spelt(join):
    examples = join(
        "url,kind,genre\nhttp://B.example:80/#top,b,\nhttp://www.a.example/,a,新闻\nurn:gone,c,\n",
        [record("http://www.a.example/"), record("http://b.example/"), record("http://c.example/")],
    )
    kinds = examples.of("kind")
    assert (kinds.labels, kinds.sites) == (("b", "a"), ("b.example", "a.example"))
    assert examples.of("genre").labels == ("news",)
    assert examples.unmatched == ("urn:gone",)


def test_only_labelled_pages_are_parsed_and_html_is_kept_on_request(join):
    parsed = []

    def mapper(parser, batches):
        for batch in batches:
            parsed.extend(raw.url for raw in batch)
            yield parser(batch)

    arguments = "url,kind\nurn:b,x\n", [record("urn:a"), record("urn:b")]
    assert join(*arguments, mapper=mapper).items[0].page.html is None
    assert parsed == ["urn:b"]
    assert join(*arguments, keep_html=True).items[0].page.html == "<p>words</p>"


def test_a_site_column_overrides_the_urls(join):
    labels = "url,kind,site\nhttp://a.example/,x,group\nurn:b,y,\n"
    assert join(labels, [record("http://a.example/"), record("urn:b")]).of("kind").sites == (
        "group",
        "",
    )


def test_the_newest_capture_and_the_last_row_count(join, monkeypatch):
    captures = [
        RawPage("urn:a", text=year, captured=f"{year}-01-01T00:00:00Z")
        for year in ("2021", "2024", "2022")
    ]
    monkeypatch.setattr(joining, "read_paths", lambda paths, options: captures)
    [example] = join("url,kind,tone\nurn:a,old,calm\nurn:a,new,\n", []).items
    assert (example.page.text, example.labels) == ("2024", {"kind": "new", "tone": "calm"})


def test_a_saved_page_can_be_named_by_its_file(tmp_path):
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "a b.html").write_text("<p>words</p>")
    (tmp_path / "labels.csv").write_text("url,kind\nsaved/a b.html,x\n")
    examples = read_examples(tmp_path / "labels.csv", [str(tmp_path / "saved")])
    assert examples.of("kind").labels == ("x",)


def test_a_text_set_is_both_labels_and_pages(tmp_path):
    path = tmp_path / "texts.jsonl.gz"
    row = {"url": "urn:set:1", "title": "", "text": "足球比赛", "topic": "sports"}
    path.write_bytes(gzip.compress(json.dumps(row).encode()))
    sample = read_examples(path, [str(path)]).of("topic")
    assert (sample.pages[0].text, sample.labels) == ("足球比赛", ("sports",))


@pytest.mark.parametrize(
    ("labels", "records", "message"),
    [
        ("url,kind\nurn:a,x\n", [record("urn:b")], "matches a page.*'urn:a'.*'urn:b'"),
        ("url,kind\nurn:a,x\n", [record("urn:a", "<p></p>")], "that has any content"),
        ("url,kind\nurn:a,x\n", [{"url": "urn:a"}], "no readable page"),
        ("url,kind\n", [record("urn:a")], "holds no labels"),
    ],
)
def test_labels_that_match_no_page_say_why(join, labels, records, message):
    with pytest.raises(InputError, match=message):
        join(labels, records)
