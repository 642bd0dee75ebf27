from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.stores.protocol import Candidate
from genrefacet.reranker.query.options import SearchOptions
from genrefacet.reranker.rank.ordering import by_relevance, is_error
from genrefacet.reranker.rank.policy import Policy
from genrefacet.reranker.rank.views import Grouping, Listing

_numbers = count()


def hit(score, genre="news", host="", signature=0, confidence=1.0):
    return Candidate(str(next(_numbers)), score, genre, genre, host, signature, None, confidence)


def listed(candidates, view="blend", **policy):
    listing = Listing(SearchOptions(view=view), Policy(**policy), sound=0)
    listing.add(candidates)
    return listing.placed


def scores(slots):
    return [slot.candidate.score for slot in slots]


def grouped(candidates, **policy):
    grouping = Grouping(SearchOptions(), Policy(**policy))
    grouping.add(candidates)
    counts = {one.genre: sum(each.genre == one.genre for each in candidates) for one in candidates}
    return {genre: scores(grouping.placed[genre]) for genre in grouping.order(counts)}


MIXED = [hit(10), hit(9), hit(8), hit(6, "faq"), hit(1, "shop")]


def test_diversity_trades_relevance_for_genres():
    assert scores(listed(MIXED, diversity=0)) == [10, 9, 8, 6, 1]
    assert scores(listed(MIXED, diversity=0.5)) == [10, 6, 9, 8, 1]
    assert scores(listed(MIXED, diversity=1)) == [10, 6, 1, 9, 8]


def test_a_precise_question_is_hardly_diversified():
    assert scores(listed(MIXED, diversity=0.7, breadth=0.01)) == [10, 9, 8, 6, 1]


def test_the_intent_lifts_sure_labels_most():
    candidates = [hit(10), hit(6, "faq", confidence=0.4), hit(4, "faq", confidence=0.95)]
    assert scores(listed(candidates, intent="faq", lift=30, diversity=0.7)) == [4, 6, 10]


def test_the_best_hit_is_on_the_first_page_whatever_the_intent():
    candidates = [hit(10), *(hit(5, "faq") for _ in range(30))]
    assert 10 in scores(listed(candidates, intent="faq", lift=30, diversity=0.7))[3:10]


def test_groups_go_by_intent_then_best_hit_then_errors():
    candidates = [hit(99, "error"), hit(9, "faq"), *(hit(8) for _ in range(9)), hit(1, "shop")]
    assert list(grouped(candidates)) == ["faq", "news", "shop", "error"]
    assert list(grouped(candidates, intent="shop")) == ["shop", "faq", "news", "error"]


def test_hosts_take_turns_in_a_group_and_one_host_still_fills_it():
    flood = [hit(score, host="a") for score in (9, 8, 7, 6, 5)]
    assert grouped([*flood, hit(2, host="b")])["news"] == [9, 8, 2, 7, 6, 5]
    assert grouped(flood)["news"] == [9, 8, 7, 6, 5]


def test_only_a_sure_error_page_is_put_last():
    sure, doubtful, plain = hit(9, "error"), hit(8, "error", confidence=0.4), hit(7)
    assert by_relevance([sure, doubtful, plain], Policy()) == [doubtful, plain, sure]


def test_near_duplicates_collapse_into_the_best_that_is_no_error_page():
    text = 0x1234_5678_9ABC_DEF0
    near, far = text ^ sum(1 << bit for bit in range(0, 48, 16)), text ^ 0b1111
    copies = [hit(9, "error", signature=text), hit(8, signature=text), hit(7, "blog", "", near)]
    slots = listed([*copies, hit(6, signature=far), hit(5), hit(4)], view="flat")
    assert [(slot.candidate.score, slot.duplicates) for slot in slots] == [
        (8, 2),
        (6, 0),
        (5, 0),
        (4, 0),
    ]


CANDIDATES = st.lists(
    st.builds(
        hit,
        st.floats(0, 50),
        st.sampled_from(["news", "faq", "shop", "error"]),
        st.sampled_from(["", "a", "b"]),
        st.sampled_from([0, 0, 2**64 - 1, 0xFFFF]),
        st.floats(0, 1),
    ),
    min_size=1,
    max_size=25,
)


@given(CANDIDATES, st.floats(0, 1))
def test_the_blend_loses_nothing_keeps_the_first_hit_and_ends_with_errors(candidates, diversity):
    blend, flat = listed(candidates, diversity=diversity), listed(candidates, view="flat")
    assert sum(1 + slot.duplicates for slot in blend) == len(candidates)
    assert sorted(s.candidate.id for s in blend) == sorted(s.candidate.id for s in flat)
    assert blend[0].candidate == flat[0].candidate
    errors = [is_error(slot.candidate) for slot in blend]
    assert errors == sorted(errors)
