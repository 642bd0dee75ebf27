"""The fuzzers' checks on seeded edits of their seeds, and properties of whole files."""

import json

import pytest
from fuzz.targets import TARGETS, read_bytes
from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.core.records import Failed, RawPage
from support.crawls import html_page, response

EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=6)), max_size=3)
READERS = ["archives", "records", "containers"]
SEEDS = {name: seeds() for name, (_, seeds) in TARGETS.items()}


def edited(data, edits):
    for place, dropped, added in edits:
        at = int(place * len(data))
        data = data[:at] + added + data[at + dropped :]
    return data


@pytest.mark.parametrize("name", [*READERS, "decoding"])
@settings(max_examples=300)
@given(st.integers(0, 100), EDITS)
def test_edited_files_give_records_and_never_a_traceback(name, seed, edits):
    check, _ = TARGETS[name]
    check(edited(SEEDS[name][seed % len(SEEDS[name])], edits))


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("piece", [1, 7])
def test_a_slow_pipe_gives_the_same_records(name, piece):
    for seed in SEEDS[name]:
        records = read_bytes(seed)
        assert any(not isinstance(record, Failed) for record in records)
        assert read_bytes(seed, piece) == records


@given(st.floats(0, 1))
def test_a_warc_cut_anywhere_gives_whole_pages_or_says_so(share):
    body = html_page("a").encode()
    record = response("http://example.org/", body)
    size = len(record) + int(share * 2 * len(record))
    whole, rest = divmod(size + 4, len(record))  # a record is whole without its padding
    records = read_bytes((record * 3)[:size])
    assert [page.html for page in records if isinstance(page, RawPage)] == [body] * whole
    assert len(records) == whole + (rest > 4)


@given(
    st.lists(
        st.recursive(
            st.none() | st.integers(-9, 9) | st.text('{}[]",\\\n a字'),
            lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("url"), inner),
            max_leaves=4,
        ),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from([None, 0, 1, 4]),
)
def test_any_json_value_comes_back(values, indent):
    rows = [{"url": "u", "text": "t", "value": value} for value in values]
    records = read_bytes(json.dumps(rows, indent=indent, ensure_ascii=False).encode())
    assert [page.extra["value"] for page in records] == values
