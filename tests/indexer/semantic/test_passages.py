from hypothesis import given
from hypothesis import strategies as st

from genrefacet.indexer.semantic.passages import PASSAGE_BYTES, passages


@given(st.lists(st.sampled_from(["word ", "x" * 70, "句子", "。", ". ", "\n", "，"]), max_size=400))
def test_passages_are_short_and_hold_all_of_the_text(pieces):
    text = "".join(pieces)
    parts = list(passages(text))
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part.encode()) < PASSAGE_BYTES + 60 for part in parts)


def test_a_passage_ends_with_a_sentence():
    assert all(part.endswith("。") for part in passages("这是一个不长的句子，分成两半。" * 50))
