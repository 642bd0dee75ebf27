import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.core.errors import InputError
from genrefacet.indexer.core.selection import Filters, Selection
from genrefacet.indexer.text.queries import parse_query, relaxations
from support.documents import ANALYZER

SYNTAX = ['"', "“", "”", "「", "」", "-", " ", "\u3000", "site:", "genre:", "lang:", "since:", ":"]
SYNTAX += ["news", "a.org", "2024", "禽流感", "C++", " OR ", " NOT ", "?", "\0", "\ud800", ",", "*"]


def parse(text, **options):
    return parse_query(text, ANALYZER, **options)


def written(terms):
    return [" ".join(term.words) for term in terms]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("bird flu vaccines", ["bird", "flu", "vaccin"]),
        ("the history of tea", ["histori", "tea"]),
        ("禽流感的症状", ["禽流感", "症状"]),
        ("flu AND cold", ["flu", "cold"]),
        ("WHO guidelines", ["who", "guidelin"]),
        ("the who", ["the", "who"]),
        ("iPhone15 node.js", ["iphon 15", "node js"]),
        ("C++", ["c++"]),
        ("-40 degrees", ["40", "degre"]),
        ("genre:jazz", ["genr", "jazz"]),
        ('one " quote', ["one", "quot"]),
    ],
)
def test_keywords_are_all_required(query, words):
    selection = parse(query)
    assert written(selection.terms) == words
    assert selection.minimum == len(words)
    assert not selection.excluded


@pytest.mark.parametrize(
    "query",
    [
        "how is flu spread",
        "flu spread?",
        "舜天是哪个王朝的建立者？",
        "transfer of heat in layered slabs of metal",
        "flu OR cold",
    ],
)
def test_questions_and_sentences_need_only_some_words(query):
    selection = parse(query)
    assert 1 <= selection.minimum < len(selection.terms)


@pytest.mark.parametrize("quotes", ['""', "“”", "「」", "『』", "«»", "＂＂"])
def test_a_phrase_in_any_quotes_is_required_with_its_stop_words(quotes):
    selection = parse(f"疫苗{quotes[0]}state of the art{quotes[1]}")
    assert written(selection.required) == ["state of the art"]
    assert written(selection.terms) == ["疫苗"]


def test_neighbours_raise_the_score():
    assert written(parse("bird flu").boosts) == ["bird flu"]
    assert written(parse("vitamin a").boosts) == ["vitamin a"]


def test_minus_excludes_only_at_the_start_of_a_word():
    selection = parse('x-ray -cold -"bird flu" NOT cough')
    assert written(selection.terms) == ["x", "ray"]
    assert written(selection.excluded) == ["cold", "bird flu", "cough"]


def test_operators_filter_and_exclude():
    selection = parse("flu site:A.org genre：新闻 genre:faq lang:zh since:2024 -topic:health")
    assert written(selection.terms) == ["flu"]
    assert selection.filters == Filters(
        labels={"genre": ("news", "faq")}, sites=("a.org",), langs=("zh",), since="2024-01-01"
    )
    assert selection.exclusions == (Filters(labels={"topic": ("health",)}),)


def test_operators_narrow_the_given_filters():
    given = Filters(sites=("example.org",))
    assert parse("site:a.example.org", filters=given).filters.sites == ("a.example.org",)
    assert parse("site:example.com", filters=given).nothing


def test_nothing_matches_everything_and_punctuation_matches_nothing():
    assert parse("  ") == Selection()
    assert all(parse(query).nothing for query in ('"', "？！", '""', "***"))


def test_a_query_over_the_limit_is_refused_by_name():
    with pytest.raises(InputError, match=r"limit of 1,000.*--max-query-characters"):
        parse("a" * 1001)
    assert parse("flu " * 500, max_characters=2000).terms


def test_relaxing_parts_compounds_then_drops_words():
    assert [step.minimum for step in relaxations(parse("one two three four"))] == [3, 2, 1]
    assert written(relaxations(parse("北京酒吧"))[0].terms) == ["北京", "酒吧"]
    assert relaxations(parse("flu")) == []


@given(st.text() | st.lists(st.sampled_from(SYNTAX), max_size=12).map("".join))
def test_any_text_gives_a_selection_that_a_store_can_run(text):
    selection = parse(text)
    assert 1 <= selection.minimum <= max(len(selection.terms), 1)
    for term in (*selection.terms, *selection.required, *selection.excluded, *selection.boosts):
        assert term.words
        assert all(word.encode() and word == "".join(word.split()) for word in term.words)
