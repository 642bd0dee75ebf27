import json

from hypothesis import given
from hypothesis import strategies as st

from genrefacet.reranker.retrieve.upstream.raw_hits import RawHit, members


def opening(value, most_bytes, escaped=False):
    hit = {"_index": "site", "_id": "1", "_source": {"body": value}}
    content = json.dumps(hit, ensure_ascii=escaped).encode()
    return RawHit.of(members(content), whole=True).member("body", most_bytes)


def test_a_long_text_is_cut_with_or_without_spaces():
    assert opening("禽流感" * 100, 12) == "禽流感"
    assert opening("bird flu " * 100, 12) == "bird flu"
    assert opening(["bird flu"] * 3, 12) == ["bird flu"] * 3


@given(st.text('a "\\\n猫é😀', max_size=30), st.integers(1, 40), st.booleans())
def test_no_cut_breaks_a_character_or_an_escape(text, most_bytes, escaped):
    assert text.startswith(opening(text, most_bytes, escaped))
