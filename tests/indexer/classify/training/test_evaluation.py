import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from genrefacet.indexer.classify.training.evaluation import score

TRUTH = ["a", "a", "a", "b", "b"]
SAID = ["a", "a", "b", "b", "c"]
CONFIDENCES = [1.0, 0.9, 0.55, 0.55, 0.3]


def test_scores_worked_out_on_paper():
    assert score(TRUTH, SAID, CONFIDENCES).to_json() == {
        "accuracy": 0.6,
        "macro_f1": 0.4333,
        "calibration_error": 0.1,  # (2 x |0.95 - 1| + 2 x |0.55 - 0.5| + |0.3 - 0|) / 5
        "pages": 5,
        "per_class": {
            "a": {"precision": 1.0, "recall": 0.6667, "f1": 0.8, "support": 3},
            "b": {"precision": 0.5, "recall": 0.5, "f1": 0.5, "support": 2},
            "c": {"precision": 0.0, "recall": 0.0, "f1": 0.0, "support": 0},
        },
        "confusions": [
            {"label": "a", "predicted": "b", "pages": 1},
            {"label": "b", "predicted": "c", "pages": 1},
        ],
    }


def test_repeats_do_not_multiply_the_counts():
    repeated = score(TRUTH * 3, SAID * 3, CONFIDENCES * 3, repeats=3)
    assert repeated.to_json() == score(TRUTH, SAID, CONFIDENCES).to_json()


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("bcd")), min_size=1))
def test_scores_agree_with_scikit_learn(pairs):
    truth, said = zip(*pairs, strict=True)
    scores = score(truth, said, [0.5] * len(pairs))
    assert scores.accuracy == pytest.approx(accuracy_score(truth, said))
    assert scores.macro_f1 == pytest.approx(f1_score(truth, said, average="macro"))
