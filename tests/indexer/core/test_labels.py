from genrefacet.indexer.core.labels import Label, Prediction, winning_labels


def test_a_correction_beats_a_rule_which_beats_the_model():
    said = dict.fromkeys(("genre", "topic", "kind"), Prediction("model's", 0.5))
    assert winning_labels(said, {"genre": "x", "topic": "ruled"}, {"genre": "corrected"}) == {
        "genre": Label("corrected", 1.0, "manual"),
        "topic": Label("ruled", 1.0, "rule"),
        "kind": Label("model's", 0.5, "model"),
    }
