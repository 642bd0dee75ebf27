"""A record's own fields are searched, filtered and counted, on both stores."""

import pytest

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.records import RawPage
from genrefacet.indexer.runs.index import IndexOptions, index_records
from genrefacet.indexer.stores import record_fields
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.record_fields import field_names
from genrefacet.reranker.pipeline import search
from genrefacet.reranker.query.options import build_options
from support.documents import ANALYZER
from support.relabelling import Admin


def product(name, **extra):
    return RawPage(f"http://shop.example/{name}", title=name, text=f"A {name}.", extra=extra)


KETTLE = product(
    "kettle", SKU="QB-ZN77", maker={"name": "美的电器"}, tags=["red", "steel"], price=25
)
TOASTER = product("toaster", SKU="TT-1", maker={"name": "Acme"}, tags=["red"], price=9.5)
LAMP = product("lamp", SKU=40404, tags="brass")
FIELDS = {"search_fields": ("sku", "maker.name"), "filter_fields": ("tags", "price", "maker.name")}


@pytest.fixture
def store(location):
    with open_store(location, create=True) as store:
        yield store


def index(store, *records, **fields):
    index_records(store, records, IndexOptions(workers=1, **fields))


def ask(store, query="", **options):
    return search(store, ANALYZER, query, build_options({"view": "flat", **options}))


def titles(store, query="", **options):
    return sorted(hit.title for hit in ask(store, query, **options).hits)


def test_named_fields_reach_earlier_and_later_pages(store):
    index(store, KETTLE)
    assert titles(store, "QB-ZN77") == []
    index(store, TOASTER, **FIELDS)
    index(store, LAMP)
    for query in ("QB-ZN77", "qbzn77", "美的"):
        assert titles(store, query) == ["kettle"]
    assert titles(store, "40404") == ["lamp"]
    assert titles(store, "steel") == []
    [hit] = ask(store, "acme").hits
    assert [hit.snippet[start:end] for start, end in hit.highlights["snippet"]] == ["Acme"]
    assert ask(store).facets["tags"] == {"red": 2, "brass": 1, "steel": 1}
    assert titles(store, filter="tags=steel") == ["kettle"]
    assert titles(store, filter="price<10") == ["toaster"]
    groups = ask(store, view="groups", group_by="maker_name").groups
    assert {group.value: [hit.title for hit in group.hits] for group in groups if group.value} == {
        "Acme": ["toaster"],
        "美的电器": ["kettle"],
    }
    index(store, search_fields=(), filter_fields=())
    assert titles(store, "QB-ZN77") == []
    assert "tags" not in ask(store).facets


def test_a_filter_finds_a_value_in_any_case_and_a_price_as_a_shop_writes_it(store):
    prices = {"oven": "$1,299.50", "wok": "３０ 元", "pan": "12,5"}
    priced = [product(name, price=price) for name, price in prices.items()]
    index(store, TOASTER, *priced, **FIELDS)
    for maker in ("Acme", "acme", "ACME"):
        assert titles(store, filter=f"maker_name={maker}") == ["toaster"]
    assert ask(store).facets["maker_name"] == {"Acme": 1}
    assert titles(store, filter="price>1000") == ["oven"]
    assert titles(store, filter="price<=30") == ["toaster", "wok"]


def test_a_filter_field_chooses_pages_to_relabel(store, location):
    index(store, KETTLE, TOASTER, LAMP, **FIELDS)
    Admin(location).relabel("set", "--filter", "tags=red", "--label", "aisle=kitchen", "--yes")
    assert set(Admin(location).labels("aisle")) == {KETTLE.url, TOASTER.url}


def test_the_next_run_finishes_a_change_that_was_stopped(store, monkeypatch):
    index(store, KETTLE)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(record_fields, "_rewrite", lambda *_: 1 / 0)
        index(store, **FIELDS)
    index(store)
    assert titles(store, "QB-ZN77") == ["kettle"]


def test_a_field_that_no_page_has_is_named(store, caplog):
    index(store, KETTLE, search_fields=("sku", "tag"))
    assert [message.partition(". ")[0] for message in caplog.messages] == [
        "No page of the index has the field 'tag'"
    ]


@pytest.mark.parametrize("name", ["genre", "url", "9"])
def test_a_filter_field_cannot_take_a_name_of_ours(name):
    with pytest.raises(InputError, match=name):
        field_names(f"brand, {name}", filtered=True)
