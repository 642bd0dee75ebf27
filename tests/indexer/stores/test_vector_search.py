import numpy as np
import pytest

from genrefacet.indexer.stores import vector_search
from genrefacet.indexer.stores.vector_search import EXACT_ROWS, PAGE_ROW, VectorTable


@pytest.mark.parametrize("kernels", ["numkong", "numpy"])
def test_a_large_table_gives_the_nearest_pages_that_pass(kernels, monkeypatch):
    if kernels == "numpy":
        monkeypatch.setattr(vector_search, "numkong", None)
    count = EXACT_ROWS  # pages, of two rows each
    rows = np.random.default_rng(0).normal(0, 30, (2 * count, 128)).clip(-127, 127).astype(np.int8)
    pages = np.array([(0, number, 1, 2 * number) for number in range(count)], PAGE_ROW)
    table = VectorTable(rows, np.packbits(rows > 0, axis=1), pages)
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    exact = np.argsort(-(units @ units[15]).reshape(count, 2).max(axis=1))

    def nearest(passes):
        def passing(ids):
            return {id for id in ids if passes(int(id, 16))}

        return [int(one.id, 16) for one in table.nearest(rows[15].tobytes(), 5, -1, passing)]

    assert nearest(lambda _: True) == exact[:5].tolist()
    assert nearest(lambda number: number == exact[-1]) == [exact[-1]]
