import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.core.fields import read_fields, strings_at
from genrefacet.indexer.elastic import exact_json
from genrefacet.indexer.stores.foreign.documents import ForeignDocument
from genrefacet.indexer.stores.foreign.targets import Target


def hit(source):
    return ForeignDocument("pages", "doc-7", None, 0, 1, source)


@pytest.mark.parametrize(
    "source",
    [
        {"a": {"b": {"c": ["x", "y"]}}},
        {"a.b.c": ["x", ["y"]]},
        {"a": {"b.c": "x"}, "a.b": {"c": "y"}},
        {"a": [{"b": {"c": "x"}}, {"b": None}, {"b": {"c": "y", "cd": "z"}}]},
        {"a": {"b": {"c": {"en": "x"}, "c.zh": "y"}}},
    ],
)
def test_every_way_to_write_a_path(source):
    assert list(strings_at(source, "a.b.c")) == ["x", "y"]


def test_a_document_without_a_url_goes_by_its_id():
    page = hit({"link": " ", "name": 1984}).raw_page(read_fields("url=link,title=name"))
    assert (page.url, page.title) == ("doc-7", "1984")


def test_markup_in_the_text_field_is_read_as_html():
    fields = read_fields("text=body")
    assert hit({"body": "<p>rivers</p>"}).raw_page(fields).html == "<p>rivers</p>"
    assert hit({"body": "<3 rivers"}).raw_page(fields).html is None


@pytest.mark.parametrize(
    ("mappings", "settings"),
    [
        ({"_source": {"mode": "synthetic"}}, {}),
        ({}, {"index.mapping.source.mode": "SYNTHETIC"}),
        ({}, {"index.mode": "logsdb"}),
    ],
)
def test_a_synthetic_source_is_a_danger(mappings, settings):
    assert "synthetic" in Target("pages", mappings, settings).danger()


@given(
    st.lists(st.from_regex(r"-?[1-9][0-9]{0,25}(\.[0-9]{1,25})?(e-?[0-9]{1,3})?", fullmatch=True))
)
def test_numbers_come_out_as_they_went_in(numbers):
    written = f'{{"a":{{"b":[{",".join(numbers)}]}}}}'.encode()
    assert exact_json.dumps(exact_json.loads(written)) == written


@given(st.text(st.characters(exclude_categories=()) | st.just("\\"), max_size=1))
def test_any_character_comes_out_as_it_went_in(text):
    assert json.loads(exact_json.dumps({text: f"\\{text}"}).decode()) == {text: f"\\{text}"}
