import numpy as np
import pytest

from genrefacet.indexer.classify.default.key_table import KeyTable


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
