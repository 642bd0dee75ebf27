"""What every store finds, counts and ranks."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genrefacet.indexer.core.labels import lineage
from genrefacet.indexer.core.selection import Filters, Range, Selection, Term
from genrefacet.indexer.core.urls import host_of, host_suffixes
from genrefacet.indexer.stores.embedded import searcher
from genrefacet.indexer.stores.factory import open_store
from genrefacet.indexer.stores.protocol import Candidate, SearchRequest
from genrefacet.indexer.stores.server import multi_search
from genrefacet.indexer.text.analyzer import units
from support.documents import ANALYZER, make_document, put_all

PAGES = {
    "kitten": make_document("http://pets.example.org/kitten", "宠物", "一只小猫咪在睡觉"),
    "sauce": make_document("http://shop.example.com/sauce", "酱油", "珠江桥牌生抽", genre="shop"),
    "country": make_document("http://example.org/country", "历史", "中华人民共和国成立"),
    "bridge": make_document("http://example.org/bridge", "南京市长江大桥", "南京市长江大桥通车"),
    "mayor": make_document("http://example.org/mayor", "会议", "昨天的会议上，市长回答了问题"),
    "phone": make_document("http://example.org/phone", "评测", "iPhone15手机的機器學習"),
    "titled": make_document("http://example.org/titled", "Otter habits", "They swim and dive"),
    "untitled": make_document("http://example.org/untitled", "River habits", "They swim, otters"),
    "zones": make_document(
        "http://example.org/zones", "Notes", "ends with red", side="panda first", menus="招生 login"
    ),
    "dated": make_document(
        "http://news.example.co.uk/dated",
        "Comet",
        "A comet passes",
        genre="blog",
        topic="science/space",
        facets={"tone": "calm=quiet"},
        confidence=0.625,
        published="2024-05-01",
        captured="2024-06-01T08:00:00Z",
        signature=2**64 - 1,
        features={"url_depth": 1.0, "text_link_ratio": 0.1},
    ),
    "older": make_document(
        "http://example.co.uk/older",
        "Comet",
        "Comet after comet",
        topic="science",
        published="1910-05-19",
        captured="2023-01-01T00:00:00Z",
        features={"url_depth": 3.0, "text_link_ratio": -2.5},
    ),
    "undated": make_document(
        "file:///undated", "Sky", "No comet tonight", features={"url_depth": 0}
    ),
}
TWINS = [make_document(f"http://twins.example/{n}", "Twin", "same words") for n in range(150)]
EVERYTHING = [*PAGES.values(), *TWINS]
NAMES = {document.card.id: name for name, document in PAGES.items()}


@pytest.fixture(scope="module")
def store(module_location):
    with open_store(module_location, create=True) as store:
        put_all(store, EVERYTHING[::2])
        put_all(store, EVERYTHING[1::2])
        yield store


def term(text, weight=1.0):
    return Term(tuple(ANALYZER.words(text)), weight)


def matches(store, selection, **options):
    return store.search([SearchRequest(selection, **options)])[0]


def names(store, selection, **options):
    return [NAMES[each.id] for each in matches(store, selection, **options).candidates]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("猫", ["kitten"]),
        ("珠江桥", ["sauce"]),
        ("人民共和国", ["country"]),
        ("市长", ["mayor", "bridge"]),
        ("咪在睡", ["kitten"]),
        ("机器学习", ["phone"]),
        ("iphone 15 手", ["phone"]),
        ("otter", ["titled", "untitled"]),
        ("swim and dive", ["titled"]),
        ("dive and swim", []),
        ("panda", ["zones"]),
        ("red panda", []),
        ("招生", []),
        ("login", []),
    ],
)
def test_a_term_finds_its_pages_best_first(store, query, expected):
    assert names(store, Selection(terms=(term(query),))) == expected


@pytest.mark.parametrize("query", ["招生", "招", "login", "panda"])
def test_menus_match_when_asked(store, query):
    assert names(store, Selection(terms=(term(query),), everywhere=True)) == ["zones"]


def test_weights_and_boosts_reorder_but_add_no_match(store):
    otter, comet = term("otter"), term("comet")
    boosted = Selection(terms=(otter,), boosts=(term("river habits", 9), comet))
    assert names(store, boosted) == ["untitled", "titled"]
    assert names(store, Selection(terms=(otter, term("comet", 50))))[-2:] == ["titled", "untitled"]


def test_filters_leave_scores_alone(store):
    plain = matches(store, Selection(terms=(term("otter"),)))
    filters = Filters(labels={"genre": ("news",)}, sites=("org",))
    assert matches(store, Selection(terms=(term("otter"),), filters=filters)) == plain


def test_a_candidate_carries_what_ranking_needs(store):
    selection = Selection(filters=Filters(labels={"genre": ("blog",)}))
    assert list(matches(store, selection, facet="tone").candidates) == [
        Candidate(
            PAGES["dated"].card.id,
            0.0,
            "blog",
            "calm=quiet",
            "news.example.co.uk",
            2**64 - 1,
            "2024-05-01",
            0.625,
            lang="en",
        )
    ]
    assert matches(store, selection, facet="lang").candidates[0].group == "en"
    assert matches(store, selection, facet="unknown").candidates[0].group == ""


def test_counts_cover_every_match_whatever_the_size(store):
    found = matches(store, Selection(terms=(term("comet"),)), size=0, count=True)
    assert (found.total, list(found.candidates)) == (3, [])
    assert found.facets == {
        "genre": {"news": 2, "blog": 1},
        "topic": {"science": 1, "science/space": 1, "society": 1},
        "lang": {"en": 3},
        "tone": {"calm=quiet": 1},
        "site": {"example.co.uk": 2},
    }


def test_no_match_still_names_the_facets(store):
    found = matches(store, Selection(nothing=True), count=True)
    assert (found.total, found.facets) == (0, {"genre": {}, "topic": {}, "lang": {}, "site": {}})


def test_newest_first_and_undated_last(store):
    assert names(store, Selection(terms=(term("comet"),)), sort="date") == [
        "dated",
        "older",
        "undated",
    ]


@pytest.mark.parametrize("size", [1, 7, 149, 10**9])
@pytest.mark.parametrize("sort", ["score", "date"])
@pytest.mark.parametrize(
    "selection",
    [Selection(terms=(term("twin"),)), Selection(filters=Filters(sites=("twins.example",)))],
)
def test_ties_break_by_id_even_at_the_cut_off(store, selection, sort, size):
    found = matches(store, selection, size=size, sort=sort)
    assert [each.id for each in found.candidates] == sorted(twin.card.id for twin in TWINS)[:size]


@pytest.mark.parametrize("size", [40, 100, 200])
def test_hits_go_on_past_the_most_that_a_server_returns_at_once(store, monkeypatch, size):
    monkeypatch.setattr(multi_search, "_WINDOW", 40)
    found = matches(store, Selection(terms=(term("twin"),)), size=size)
    assert [each.id for each in found.candidates] == sorted(twin.card.id for twin in TWINS)[:size]


def some(*values):
    return st.lists(st.sampled_from(values), max_size=2).map(tuple)


def sometimes(strategy, otherwise):
    return st.integers(0, 3).flatmap(lambda roll: st.just(otherwise) if roll else strategy)


WORDS = ("comet", "otter", "swim", "they swim", "habits", "猫", "市长", "江", "招生", "twin", "zzz")
TERMS = st.lists(st.sampled_from(WORDS).map(term), max_size=4).map(tuple)
DAYS = sometimes(st.sampled_from(["1910-05-19", "2000-01-01", "2024-05-01", "2024-05-02"]), None)
BOUNDS = st.sampled_from([None, -2.5, -0.0, 0.1, 0.5, 1, 3.0, float("inf"), -1e300])
RANGES = st.builds(
    Range, st.sampled_from(["url_depth", "text_link_ratio", "a b:*"]), BOUNDS, BOUNDS
)
FILTERS = st.builds(
    Filters,
    labels=sometimes(
        st.fixed_dictionaries(
            {"genre": some("news", "blog"), "topic": some("science", "science/space", "sci")}
        ),
        {},
    ),
    sites=sometimes(some("org", "example.co.uk", "ample.org", "pets.example.org"), ()),
    langs=sometimes(some("zh", "en"), ()),
    since=DAYS,
    until=DAYS,
    not_seen_since=sometimes(st.just("2024-06-01T08:00:00Z"), None),
    ranges=sometimes(st.tuples(RANGES), ()),
)
SELECTIONS = st.builds(
    Selection,
    terms=TERMS,
    minimum=st.integers(0, 3),
    required=sometimes(TERMS, ()),
    excluded=sometimes(TERMS, ()),
    boosts=sometimes(TERMS, ()),
    filters=sometimes(FILTERS, Filters()),
    exclusions=sometimes(st.tuples(FILTERS), ()),
    everywhere=st.booleans(),
)


def passes(document, filters):
    card, page = document.card, document.page
    seen, day = card.capture.last_seen, page.published
    choices = [
        (filters.sites, host_suffixes(host_of(card.url))),
        (filters.langs, [page.lang]),
        *((values, lineage(card.labels[facet].value)) for facet, values in filters.labels.items()),
    ]
    return (
        all(not wanted or set(wanted) & set(held) for wanted, held in choices)
        and (not filters.since or (day and day >= filters.since))
        and (not filters.until or (day and day <= filters.until))
        and (not filters.not_seen_since or (seen and seen < filters.not_seen_since))
        and all(
            (value := page.features.get(bounds.feature)) is not None
            and (bounds.low is None or value >= bounds.low)
            and (bounds.high is None or value <= bounds.high)
            for bounds in filters.ranges
        )
    )


def is_selected(document, selection):
    """The meaning of a Selection, by brute force."""
    zones = [
        f" {units(words)} "
        for zone, words in document.page.words.items()
        if zone != "menus" or selection.everywhere
    ]

    def holds(term):
        return any(f" {units(' '.join(term.words))} " in zone for zone in zones)

    return (
        (not selection.terms or sum(map(holds, selection.terms)) >= selection.minimum)
        and all(map(holds, selection.required))
        and not any(map(holds, selection.excluded))
        and passes(document, selection.filters)
        and not any(passes(document, filters) for filters in selection.exclusions)
    )


def check_against_brute_force(store, selection):
    expected = [document.card for document in EVERYTHING if is_selected(document, selection)]
    found = matches(store, selection, size=1000, count=True)
    assert {each.id for each in found.candidates} == {card.id for card in expected}
    assert found.total == len(expected)
    assert found.facets["genre"] == Counter(card.labels["genre"].value for card in expected)


@settings(max_examples=120)
@given(selection=SELECTIONS)
def test_any_selection_matches_what_it_says(store, selection):
    check_against_brute_force(store, selection)


@settings(max_examples=60)
@given(filters=FILTERS | st.builds(Filters, ranges=st.tuples(RANGES)))
def test_any_filter_matches_what_it_says(store, filters):
    check_against_brute_force(store, Selection(filters=filters))


def test_the_shortcuts_for_large_indexes_and_one_shard_change_no_answer(
    module_location, store, monkeypatch
):
    requests = [
        SearchRequest(Selection(), count=True),
        SearchRequest(Selection((term("swim"),)), count=True),
    ]
    with open_store(module_location) as opened:
        first = opened.search(requests)
        monkeypatch.setattr(searcher, "WORTH_A_THREAD", 0)
        assert first[1].total == 2 and opened.search(requests) == first


@pytest.mark.parametrize("sites", [30, 150])
def test_sites_that_tie_for_the_last_places_are_chosen_by_name(location, sites):
    urls = [f"http://s{n:03}.example/" for n in range(sites)]
    urls += ["http://z.example/1", "http://z.example/2", "file:///1", "file:///2"]
    with open_store(location, create=True) as store:
        put_all(store, [make_document(url) for url in urls])
        counted = matches(store, Selection(), count=True).facets["site"]
    assert list(counted.items()) == [
        ("z.example", 2),
        *((f"s{n:03}.example", 1) for n in range(19)),
    ]
