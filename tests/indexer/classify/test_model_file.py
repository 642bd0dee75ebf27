import io
import pickle
import zipfile
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.classify.default import classifier
from genrefacet.indexer.classify.model_archive import pack, unpack
from genrefacet.indexer.classify.model_file import load_model, make_model, read_model
from genrefacet.indexer.core.errors import FormatVersionError, InputError
from support.labelled import page_of

PAGES = [page_of(words) for words in ("cat dog", "cat fish", "bus tram", "bus train")]
LABELS = ["pet", "pet", "交通", "交通"]


def train():
    return make_model("kind", "default", classifier.fit(PAGES, LABELS, {"hidden": 4}))


model = cache(train)


def changed(header=None, arrays=None):
    old_header, old_arrays = unpack(model().content)
    return pack(old_header | (header or {}), old_arrays | (arrays or {}))


def test_a_model_reads_back_and_pickles(tmp_path):
    (tmp_path / "kind.model").write_bytes(model().content)
    expected = model().classifier.probabilities(PAGES)
    for again in (read_model(tmp_path / "kind.model"), pickle.loads(pickle.dumps(model()))):
        assert (again.facet, again.classifier.classes) == ("kind", ("pet", "交通"))
        assert np.array_equal(again.classifier.probabilities(PAGES), expected)
    assert [path.name for path in tmp_path.iterdir()] == ["kind.model"]


def test_the_same_examples_give_the_same_bytes():
    assert train().content == model().content


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"version": 99}, "model format 99"),
        ({"method": "oracle"}, "'oracle', is unknown"),
        ({"settings": {"word_table": "0"}}, "word table '0', which this release lacks"),
        ({"settings": {"word_table": "../models/words-0"}}, "which this release lacks"),
        ({"page_version": 99}, "version 99 of the page features.*Upgrade"),
        ({"analysis_version": 99}, "version 99 of the text analysis.*Upgrade"),
    ],
)
def test_a_model_of_another_release_is_refused_by_name(header, message):
    with pytest.raises(FormatVersionError, match=f"kind.model: .*{message}"):
        load_model(changed(header), "kind.model")


@pytest.mark.parametrize(
    ("header", "arrays"),
    [
        ({"format": "other"}, {}),
        ({"facet": "url"}, {}),
        ({"classes": ["one"]}, {}),
        ({"classes": [1, 2]}, {}),
        ({"settings": None}, {}),
        ({"page_version": "one"}, {}),
        ({}, {"0.dense": np.zeros(3)}),
        ({}, {"0.blend": np.full((3, 2), np.nan)}),
    ],
)
def test_a_model_that_makes_no_sense_is_refused(header, arrays):
    with pytest.raises(InputError, match="x: it is damaged"):
        load_model(changed(header, arrays), "x")


@given(st.data())
def test_a_cut_or_altered_file_is_refused_or_unharmed(data):
    content = bytearray(model().content)
    at = data.draw(st.integers(-1200, 300) | st.integers(0, len(content) - 1))
    content[at] ^= data.draw(st.integers(1, 255))
    try:
        loaded = load_model(bytes(content[:at] if data.draw(st.booleans()) else content), "x")
    except InputError as error:
        assert "\n" not in str(error)
    else:
        expected = model().classifier.probabilities(PAGES)
        assert np.array_equal(loaded.classifier.probabilities(PAGES), expected)


def test_a_pickle_inside_a_model_is_refused():
    content, array = io.BytesIO(model().content), io.BytesIO()
    np.save(array, np.array([{"a": 1}], dtype=object))
    with zipfile.ZipFile(content, "a") as archive:
        archive.writestr("extra.npy", array.getvalue())
    with pytest.raises(InputError, match="damaged"):
        load_model(content.getvalue(), "x")


def test_a_path_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read the model .*absent"):
        read_model(tmp_path / "absent")
