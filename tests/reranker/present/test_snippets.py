import pytest
from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.text.queries import parse_query
from genrefacet.reranker.present.highlights import Marker
from genrefacet.reranker.present.results import Question, marked_pieces
from genrefacet.reranker.present.snippets import best_question, quick_snippet, snippet
from support.documents import ANALYZER

FILLER = "Nothing of note happened that week. "


def marker(query):
    return Marker(parse_query(query, ANALYZER), ANALYZER)


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("run", "Running, runs, a rung and a rerun", ["Running", "runs"]),
        ("study dying", "Studies of the dying: they die", ["Studies", "dying", "die"]),
        ("机器学习", "談機器學習", ["機器學習"]),
        ("機器學習", "谈机器学习", ["机器学习"]),
        ("猫", "😀𠮷小猫咪", ["猫"]),
        ("iphone 15", "iPhone15 and 150", ["iPhone15"]),
        ("abc", "买ＡＢＣ吧", ["ＡＢＣ"]),
        ("cafe", "Café, cafe\u0301s", ["Café", "cafe\u0301s"]),
        ("vaccination", "a vac\xadci\xadnation", ["vac\xadci\xadnation"]),
        ("c++", "C, C# and C++.", ["C++"]),
        ("hen", "the hen’s eggs, then", ["hen’s"]),
        ("грипп", "Птичий Грипп", ["Грипп"]),
        ('"state of the art"', "the art of the State-of-the-art", ["State-of-the-art"]),
        ("what is the flu -cold", "what is the flu or a cold", ["flu"]),
    ],
)
def test_words_are_marked_as_they_were_written(query, text, marked):
    assert [text[start:end] for start, end in marker(query).spans(text)] == marked


def test_the_snippet_starts_at_the_sentence_with_most_of_the_words():
    text = f"A bird sang. {FILLER * 20}Then bird flu came.\n{FILLER * 20}"
    found = snippet(text, marker("bird flu"))
    assert found.startswith("Then bird flu came. Nothing")
    assert found.endswith("…")
    assert len(found) <= 242


def test_a_snippet_that_stops_with_a_sentence_has_no_fourth_dot():
    assert snippet("Flu. " * 200, marker("flu")).endswith(" Flu…")


@pytest.mark.parametrize("sentence", ["They meet on Aug. 27 about flu.", "At 3 p.m. the flu came."])
def test_an_abbreviation_does_not_end_a_sentence(sentence):
    assert snippet(f"{FILLER * 20}{sentence} {FILLER * 20}", marker("flu")).startswith(sentence)


def test_a_match_at_the_end_of_two_megabytes_is_found():
    assert snippet("今天无事。" * 140_000 + "发现禽流感。", marker("禽流感")) == "发现禽流感。"


def test_without_a_match_the_snippet_is_the_opening_after_the_title():
    assert snippet("Hens\nThey lay eggs.", marker("flu"), "Hens | Farm") == "They lay eggs."
    assert snippet("Hens", marker("flu"), "Hens") == "Hens"


def test_the_quick_snippet_holds_the_word():
    assert " bird flu " in quick_snippet(f"{FILLER * 30}Then bird flu came.", ["goose", "flu"])
    assert quick_snippet("Short.\nText.", ["flu"]) == "Short. Text."


def test_the_best_question_has_the_words_itself():
    questions = [("Is it safe?", "Eggs are."), ("Can I eat eggs?", "Yes."), ("Why?", "Because.")]
    assert best_question(questions, marker("eggs")).answer == "Yes."
    assert best_question(questions, marker("milk")) is None


TEXTS = st.lists(st.sampled_from(["flu", "流感", " ", "\xad", "。", "\n"]) | st.text(max_size=3))


@given(st.text(max_size=12) | st.just("flu 流感"), TEXTS.map("".join))
def test_marks_are_in_order_and_cover_the_snippet_once(query, text):
    marks = marker(query)
    line = snippet(text, marks)
    pieces = [piece for piece, _ in marked_pieces(line, marks.spans(line))]
    assert "".join(pieces) == line
    assert all(pieces)
    assert "\n" not in line


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (("问：鸡蛋能吃吗？", "答：能。"), ("鸡蛋能吃吗？", "能。")),
        (("【问】鸡蛋能吃吗？", "【回复】能。"), ("鸡蛋能吃吗？", "能。")),
        (("Q3. Are eggs safe?", "Answer: Yes."), ("Are eggs safe?", "Yes.")),
        (("Questions on eggs?", "A cooked one is safe."),) * 2,
        (("问诊要带鸡蛋吗？", "答案是不用。"),) * 2,
    ],
)
def test_a_question_and_its_answer_lose_the_pages_own_labels(written, shown):
    marker = Marker(parse_query("鸡蛋 eggs", ANALYZER), ANALYZER)
    assert best_question([written], marker) == Question(*shown)


def test_an_answer_that_breaks_off_ends_on_a_whole_word():
    marker = Marker(parse_query("eggs", ANALYZER), ANALYZER)
    asked = best_question([("Eggs?", (FILLER * 9)[:300])], marker)
    assert asked.answer.endswith("week. Nothing of…")


def test_a_row_of_bars_is_left_out():
    assert snippet("Otters | Holts\n|\n|\n|\nMore\n|\n|", marker("otters")) == "Otters | Holts More"
