import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.classify.default.terms import (
    HASH_BITS,
    HASH_MASK,
    ZONES,
    KeyTable,
    count_terms,
    term_texts,
    word_hashes,
)
from genrefacet.indexer.core.page import Page
from support.labelled import page_of


def zone(page, name):
    return {text for key, text in term_texts(page).items() if ZONES[key >> HASH_BITS] == name}


def test_words_pairs_and_letters_fall_in_their_zones():
    page = page_of("bird flu", title="问答", url="https://ask.example.org/q/17")
    assert zone(page, "main") == {"bird", "flu"}
    assert zone(page, "anywhere") == {"问答", "bird", "flu"}
    assert zone(page, "pairs") == {"问答 bird", "bird flu"}
    assert zone(page, "title_letters") == {"问", "答", "问答"}
    assert {"/q/", "/00$"} <= zone(page, "url_letters")
    assert zone(page, "url_shape") == {"ask.", ".org", "/a", "/00$"}


def test_lines_are_known_by_how_they_start():
    page = Page("urn:1", main_text="Q: What is it?\n12:30 today\n第三条 总则")
    assert zone(page, "line_starts") == {"Q:_Wha", "00:00_", "第三"}


def test_where_a_file_is_kept_says_nothing_of_it():
    here, there = (page_of("a b", url=f"file:///{folder}/x.html") for folder in ("news", "shop"))
    assert term_texts(here) == term_texts(there)


def test_a_repeated_word_counts_less_each_time():
    keys, counts = count_terms(Page("urn:1", words={"menus": "a a a b"}))
    assert len(keys) == 2
    assert sorted(counts) == pytest.approx([1, 2.0986], abs=1e-4)


def test_hashes_are_part_of_the_model_format():
    assert word_hashes(["flu", "禽流感"]).tolist() == [131587729, 26003540]


@given(st.lists(st.text("abc禽流𠀀", min_size=1, max_size=6), min_size=1, max_size=30))
def test_a_word_has_one_hash_wherever_it_stands(words):
    texts = term_texts(Page("urn:1", words={"menus": " ".join(words)}))
    hashes = {text: key & HASH_MASK for key, text in texts.items()}
    assert [hashes[word] for word in words] == word_hashes(words).tolist()


@given(st.text(st.characters(), max_size=40), st.sampled_from([1, 1000]))
def test_any_text_of_any_length_gives_sorted_distinct_keys(text, times):
    text *= times
    words = dict.fromkeys([*ZONES, "a zone of a later release"], text)
    keys, counts = count_terms(Page(f"http://{text}/{text}", text, text, text, text, words=words))
    assert keys.tolist() == sorted(set(keys.tolist()))
    assert len(counts) == len(keys)


@pytest.mark.parametrize("size", [1, 2, 50, 20_000])
def test_it_finds_the_known_keys_and_no_others(size):
    random = np.random.default_rng(size)
    known = np.unique(random.integers(0, 2**32, size, np.uint32))
    keys = random.permutation(np.concatenate([known, known + 1, known[:5], np.uint32([0])]))
    places, rows = KeyTable(known).find(keys)
    assert places.tolist() == np.flatnonzero(np.isin(keys, known)).tolist()
    assert known[rows].tolist() == keys[places].tolist()


def test_a_page_may_have_no_keys():
    places, rows = KeyTable(np.uint32([7])).find(np.uint32([]))
    assert (len(places), len(rows)) == (0, 0)
