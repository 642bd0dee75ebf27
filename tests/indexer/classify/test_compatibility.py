"""Models of earlier releases, after the parser, the analysis or the word table has changed."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from genrefacet.indexer.classify import compatibility
from genrefacet.indexer.classify.compatibility import InputVersions, page_numbers
from genrefacet.indexer.classify.default import classifier, word_table
from genrefacet.indexer.classify.labeller import Labeller
from genrefacet.indexer.classify.model_archive import pack, unpack
from genrefacet.indexer.classify.model_file import make_model, read_model
from genrefacet.indexer.core.errors import FormatVersionError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.page.parser import PAGE_VERSION, parse_page
from genrefacet.indexer.text.analyzer import ANALYSIS_VERSION, Analyzer
from released import FOLDER
from support.labelled import page_of, startup_sample

RELEASED = FOLDER / "models-1"
READING_NUMBERS = [RELEASED / "default.model", RELEASED / "genre-svm.model"]


def with_new_name(page):
    features = dict(page.features)
    features["links"] = features.pop("link_count")
    return replace(page, features=features)


def rename_in_the_parser(monkeypatch):
    names = frozenset(page_numbers(with_new_name(startup_sample().pages[0])))
    monkeypatch.setattr(compatibility, "_measured_names", lambda: names)


def small_model():
    pages = [page_of(words) for words in ("doctor", "virus", "coach", "basketbal")]
    fitted = classifier.fit(pages, [*"aabb"], {"hidden": 4, "copies": False})
    return make_model("kind", "default", fitted)


def test_a_model_records_what_it_was_trained_on():
    header, _ = unpack(small_model().content)
    assert (header["page_version"], header["analysis_version"]) == (PAGE_VERSION, ANALYSIS_VERSION)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.model")), ids=lambda path: path.stem)
def test_a_released_model_is_of_version_1_and_outlives_it(path, monkeypatch):
    pages = startup_sample().pages[:3]
    expected = read_model(path).classifier.probabilities(pages)
    monkeypatch.setattr(compatibility, "PAGE_VERSION", PAGE_VERSION + 1)
    monkeypatch.setattr(compatibility, "ANALYSIS_VERSION", ANALYSIS_VERSION + 1)
    model = read_model(path)
    assert model.trained_on == InputVersions(1, 1)
    assert np.array_equal(model.classifier.probabilities(pages), expected)


@pytest.mark.parametrize("path", READING_NUMBERS, ids=lambda path: path.stem)
def test_a_number_that_is_gone_is_refused_by_name(path, monkeypatch):
    rename_in_the_parser(monkeypatch)
    with pytest.raises(FormatVersionError, match=f"{path.name}: it reads 'link_count', which"):
        read_model(path)


@pytest.mark.parametrize("path", READING_NUMBERS, ids=lambda path: path.stem)
def test_a_declared_rename_changes_no_prediction(path, monkeypatch):
    stored = startup_sample().pages[:5]
    parsed = list(map(with_new_name, stored))
    before = read_model(path).classifier
    expected = before.probabilities(stored)
    assert not np.array_equal(before.probabilities(parsed), expected)
    rename_in_the_parser(monkeypatch)
    monkeypatch.setitem(compatibility.RENAMED_NUMBERS, "link_count", "links")
    for pages in (stored, parsed):
        assert np.array_equal(read_model(path).classifier.probabilities(pages), expected)


def test_every_page_has_the_same_numbers_and_none_has_a_former_name():
    bare = parse_page(RawPage("urn:1", text="text"), Analyzer())
    names = {frozenset({*page.features, *page.signals}) for page in (bare, *startup_sample().pages)}
    assert names == {compatibility._measured_names()}
    assert set(compatibility.RENAMED_NUMBERS.values()) <= names.pop()


def test_models_with_different_word_tables_predict_side_by_side(tmp_path, monkeypatch):
    pages = startup_sample().pages[:3]
    expected = Labeller().predict(pages)
    first = word_table.table_path(word_table.LATEST_TABLE)
    header, arrays = unpack(first.read_bytes())
    arrays = {name: array[::20] for name, array in arrays.items()}
    arrays["codes"] = arrays["codes"][:, :8]
    monkeypatch.setattr(word_table, "TABLES", tmp_path)
    shutil.copy(first, tmp_path)
    word_table.table_path("second").write_bytes(pack(header | {"version": "second"}, arrays))
    monkeypatch.setattr(classifier, "LATEST_TABLE", "second")
    model = small_model()
    assert model.classifier.table.dimensions == 32
    said = Labeller([model]).predict(pages)
    assert all(one.pop("kind").value in "ab" for one in said)
    assert said == expected
